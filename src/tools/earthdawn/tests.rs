use serde_json::Value as Json;

use super::levels::RESULT_LEVELS;
use super::steps::Edition;
use crate::question::value::as_ranges;
use crate::report::Report;
use crate::testing::{ask, assert_close, assert_trials_agree, figure, reference, refusal, table};

fn exact(name: &str) -> Json {
    reference("earthdawn")["exact"][name].clone()
}

fn number(json: &Json) -> f64 {
    json.as_f64().unwrap()
}

/// Asks with a reference case's inputs as keys.
fn ask_case(view: &str, inputs: &Json) -> Report {
    let text = |value: &Json| match value {
        Json::String(text) => text.clone(),
        Json::Array(dice) => dice.iter().map(|sides| format!("d{sides}")).collect::<Vec<_>>().join("+"),
        other => other.to_string(),
    };
    let keys: Vec<_> =
        inputs.as_object().unwrap().iter().map(|(key, it)| (key.replace('_', "-"), text(it))).collect();
    let keys: Vec<_> =
        keys.iter().map(|(key, value)| (key.as_str(), value.as_str())).chain([("view", view)]).collect();
    ask("earthdawn", &keys)
}

fn cases(name: &str) -> Vec<(Json, Json)> {
    exact(name)
        .as_array()
        .unwrap()
        .iter()
        .map(|case| (case["inputs"].clone(), case["result"].clone()))
        .collect()
}

#[test]
fn every_step_has_its_dice_mean_and_variance() {
    for (edition, steps) in exact("steps_by_edition").as_object().unwrap() {
        let range = format!("1..{}", Edition::numbered(edition).last_step());
        let report = ask("earthdawn", &[("view", "curve"), ("edition", edition), ("step", &range)]);
        for (step, expected) in steps.as_object().unwrap() {
            let mut dice = Edition::numbered(edition).dice(step.parse().unwrap());
            let mut sides: Vec<u32> = serde_json::from_value(expected["dice"].clone()).unwrap();
            sides.sort_unstable();
            dice.sides.sort_unstable();
            assert_eq!((dice.sides, dice.modifier), (sides, expected["modifier"].as_i64().unwrap()));
            assert_close(figure(&report, "steps", step, "Mean"), number(&expected["mean"]), 1e-12);
            assert_close(figure(&report, "steps", step, "Variance"), number(&expected["variance"]), 1e-12);
        }
    }
}

#[test]
fn the_whole_table_matches() {
    let report = ask("earthdawn", &[("view", "table")]);
    for (step, row) in exact("success_edition_3_difficulties_4_to_40").as_object().unwrap() {
        for (difficulty, chance) in (4..).zip(row.as_array().unwrap()) {
            assert_close(figure(&report, "success", step, &difficulty.to_string()), number(chance), 1e-12);
        }
    }
    assert_eq!(
        report.sections[0].headline.as_ref().unwrap().sentence(),
        "Step 8 reaches 10 in 30.6% of rolls."
    );
}

#[test]
fn single_tests_match_far_into_the_tail() {
    for (inputs, chance) in cases("success") {
        let report = ask_case("table", &inputs);
        assert_close(table(&report, "success").rows[0][1].number().unwrap(), number(&chance), 1e-12);
    }
    let report = ask("earthdawn", &[("view", "table"), ("step", "4"), ("difficulty", "300")]);
    assert_close(figure(&report, "success", "4", "300"), libm::pow(6.0, -50.0), 1e-12);
}

#[test]
fn degrees_of_success_match() {
    for (inputs, chances) in cases("at_least_1_to_4_successes") {
        let report = ask_case("levels", &inputs);
        for (count, chance) in (1..).zip(chances.as_array().unwrap()) {
            assert_close(
                figure(&report, "successes", &count.to_string(), "This or better"),
                number(chance),
                1e-12,
            );
        }
    }
    for (inputs, levels) in cases("result_levels") {
        for row in &table(&ask_case("levels", &inputs), "result-levels").rows {
            assert_close(row[2].number().unwrap(), number(&levels[row[0].text().to_lowercase()]), 1e-12);
        }
    }
    let published = &reference("earthdawn")["result_levels_3"]["lowest_poor_good_excellent_extraordinary"];
    for (difficulty, row) in (2..).zip(RESULT_LEVELS) {
        assert_eq!(published[difficulty.to_string()], serde_json::json!(row));
    }
}

#[test]
fn steps_needed_match() {
    for (inputs, step) in cases("step_needed") {
        assert_eq!(table(&ask_case("needed", &inputs), "needed").rows[0][1].number(), step.as_f64());
    }
}

#[test]
fn reversals_match() {
    let report = ask("earthdawn", &[("view", "quirks")]);
    let found: Vec<_> =
        table(&report, "reversals").rows.iter().map(|row| (row[1].text(), row[2].text())).collect();
    let expected = exact("step_up_lowers_success_edition_3");
    let expected = expected.as_array().unwrap().iter().map(|case| {
        let difficulties: Vec<i64> = serde_json::from_value(case["difficulties"].clone()).unwrap();
        (case["step"].to_string(), as_ranges(&difficulties))
    });
    assert_eq!(found, expected.collect::<Vec<_>>());
}

#[test]
fn trials_agree_with_every_view() {
    assert_trials_agree(&ask("earthdawn", &[("trials", "3000")]));
    let options =
        [("step", "1..9"), ("difficulty", "1..9"), ("target", "2"), ("focus", "2"), ("edition", "4")];
    let keys = [&options[..], &[("rule-of-one", "true"), ("extra-dice", "d6"), ("trials", "3000")]].concat();
    assert_trials_agree(&ask("earthdawn", &keys));
}

#[test]
fn the_first_edition_ends_at_step_31() {
    assert_eq!(table(&ask("earthdawn", &[("edition", "1"), ("view", "table")]), "success").rows.len(), 28);
    assert_eq!(refusal("earthdawn", &[("edition", "1"), ("step", "32")]).key.as_deref(), Some("step"));
}

#[test]
fn bad_extra_dice_are_refused_at_their_place() {
    assert_eq!(refusal("earthdawn", &[("extra-dice", "d6+d1")]).position.unwrap().column, 4);
    assert!(refusal("earthdawn", &[("extra-dice", "21d6")]).message.contains("limit of 20"));
}

#[test]
fn a_rare_chance_is_not_worded_as_a_share_of_rolls() {
    // Four sixes in a row are 1 in 1,296.
    let report = ask("earthdawn", &[("view", "table"), ("step", "4"), ("difficulty", "25")]);
    assert_eq!(crate::tools::cases::headline(&report), "Step 4 reaches 25 with a chance of 1 in 1,300.");
}
