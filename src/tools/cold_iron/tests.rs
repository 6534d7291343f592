use serde_json::{Value as Json, json};

use crate::diagnostic::Offer;
use crate::question::Question;
use crate::report::{Block, Report};
use crate::testing::{ask, assert_close, assert_trials_agree, figure, reference, refusal, table};
use crate::tools::Job;
use crate::tools::cases::{ask_case, assert_matches, cases, headline};

const TOOL: &str = "cold-iron";

fn entries(json: &Json) -> impl Iterator<Item = (&str, &Json)> {
    json.as_object().unwrap().iter().map(|(key, value)| (key.as_str(), value))
}

fn reading(mode: &str, digits: &str, fact: &str) -> f64 {
    figure(&ask(TOOL, &[("view", "roller"), ("mode", mode), ("digits", digits)]), "reading", fact, "Value")
}

/// Each adjustment of the printed layout with its roll, in reading order.
fn printed_rows(keys: &[(&str, &str)]) -> Vec<(i64, String)> {
    let report = ask(TOOL, &[keys, &[("view", "chart")]].concat());
    let chart = table(&report, "chart");
    let groups = (0..chart.columns.len()).step_by(2);
    let pairs = groups.flat_map(|at| chart.rows.iter().map(move |row| (row[at].text(), row[at + 1].text())));
    pairs.filter_map(|(adjustment, roll)| Some((adjustment.replace('−', "-").parse().ok()?, roll))).collect()
}

fn assert_chart_is(keys: &[(&str, &str)], expected: &Json) {
    let rows = printed_rows(keys);
    assert_eq!(rows.len(), entries(expected).count());
    for (adjustment, roll) in rows {
        assert_eq!(roll.parse::<f64>().ok(), expected[adjustment.to_string()].as_f64(), "{adjustment}");
    }
}

#[test]
fn every_mode_has_its_tail_mean_and_spread() {
    let exact = &reference(TOOL)["exact"];
    for (mode, chances) in entries(&exact["at_least"]) {
        let report = ask(TOOL, &[("mode", mode), ("range", "-30..30")]);
        let rows = &table(&report, "at-least").rows;
        for (adjustment, row) in (-30..=30).zip(rows) {
            let column = if mode == "d10" { 2 } else { 1 };
            assert_matches(row[column].number().unwrap(), &chances[adjustment.to_string()]);
        }
        let adjustments = report.distributions().next().unwrap();
        assert_matches(adjustments.mean, &exact["mean_and_standard_deviation"][mode][0]);
        assert_matches(adjustments.sd, &exact["mean_and_standard_deviation"][mode][1]);
    }
}

#[test]
fn the_chart_matches_for_every_spread() {
    let file = reference(TOOL);
    assert_chart_is(&[], &file["published"]["chart"]["threshold"]);
    for (sd, thresholds) in entries(&file["exact"]["rounded_thresholds_by_sd"]) {
        assert_chart_is(&[("sd", sd), ("range", "-15..15")], thresholds);
    }
    let report = ask(TOOL, &[("view", "chart")]);
    let strip: Vec<i64> =
        table(&report, "strip").rows[0][1..].iter().map(|it| it.text().parse().unwrap()).collect();
    assert_eq!(json!(strip), file["published"]["rules"]["short_chart_0_to_8"]);
    assert_eq!(printed_rows(&[("decimal-points", "false"), ("range", "-9")]), [(-9, "088".to_owned())]);
}

#[test]
fn the_usual_chart_fits_one_page_at_any_spread() {
    for sd in ["0.01", "20/3", "20", "1000"] {
        let report = ask(TOOL, &[("view", "chart"), ("sd", sd)]);
        assert!(table(&report, "chart").rows.len() <= 26 && table(&report, "chart").columns.len() <= 12);
    }
}

#[test]
fn sample_rolls_are_read_as_published() {
    let file = reference(TOOL);
    let published = [("printed", &file["published"]["readings"]["digits"])];
    for (mode, readings) in entries(&file["exact"]["readings"]).chain(published) {
        for (digits, adjustment) in entries(readings) {
            assert_eq!(Some(reading(mode, digits, "Adjustment")), adjustment.as_f64(), "{mode} {digits}");
        }
    }
    for (digits, needed) in entries(&file["exact"]["digits_needed"]) {
        assert_matches(
            reading("printed", digits, "Dice read") + reading("printed", digits, "Dice due"),
            needed,
        );
    }
    assert_matches(reading("printed", "", "Mean dice a roll"), &file["exact"]["mean_digits_rolled"]);
    assert_eq!(
        ["12", "88", "60", "69"].map(|it| reading("printed", it, "Adjustment")),
        [-8.0, 8.0, 1.0, 3.0]
    );
    assert_eq!(
        headline(&ask(TOOL, &[("view", "roller"), ("digits", "0.99 09")])),
        "The adjustment is +15, so 11 + 15 = 26 against 14: a critical for ×4 damage."
    );
}

#[test]
fn the_roller_reads_the_other_modes() {
    let read = |digits| reading("d10", digits, "Adjustment");
    assert_eq!(["72", "99", "3992", "940"].map(read), [5.0, 0.0, -17.0, 5.0]);
    assert_eq!(reading("d10", "949", "Dice due"), 1.0);
    // Φ(3 / sd) is 0.673645.
    assert_eq!(["67", "673", "6736"].map(|digits| reading("normal", digits, "Dice due")), [1.0; 3]);
    assert_eq!(
        ["672", "674", "49", "50"].map(|it| reading("normal", it, "Adjustment")),
        [2.0, 3.0, -1.0, 0.0]
    );
}

#[test]
fn attacks_match() {
    for (inputs, result) in cases(TOOL, "checks") {
        let report = ask_case(TOOL, "attack", &inputs);
        let facts = [
            ("success", "Hit"),
            ("critical", "Critical"),
            ("mean_multiplier", "Mean multiplier"),
            ("fumble", "Fumble"),
        ];
        for (key, fact) in facts.into_iter().filter(|(key, _)| !result[key].is_null()) {
            assert_matches(figure(&report, "attack", fact, "Value"), &result[key]);
        }
        for (times, chance) in entries(&result["multiplier_exactly"]) {
            assert_matches(figure(&report, "multipliers", &format!("×{times}"), "Chance"), chance);
        }
        assert_matches(
            table(&report, "multipliers").rows[5][2].number().unwrap(),
            &result["multiplier_5_or_more"],
        );
    }
    let report = ask(TOOL, &[]);
    let hit = &table(&report, "multipliers").rows[1];
    assert_eq!([hit[3].text(), hit[4].text()], ["+3", ".67"]);
}

#[test]
fn stances_match() {
    for (inputs, chance) in cases(TOOL, "concentration") {
        let report = ask_case(TOOL, "concentration", &inputs);
        assert_matches(report.sections[0].headline.as_ref().unwrap().figure.number().unwrap(), &chance);
        let stances = table(&report, "stances");
        let (row, column) = stances.highlights[0];
        assert_matches(stances.rows[row][column].number().unwrap(), &chance);
    }
}

#[test]
fn new_margins_come_nearest_to_the_charts_rates() {
    let report = ask(TOOL, &[("view", "compare")]);
    // The chart's .067 at +10 lies nearest to the .072 at +8, and its .00048 at +22 to the .00045 at +28.
    assert_eq!(["×2", "×8"].map(|times| figure(&report, "margins", times, "New margin")), [5.0, 25.0]);
    let contrast = "Beside the chart, white minus black is less likely to reach +2 to +13; \
        as likely to reach +14; more likely to reach +1 and +15 to +25.";
    assert!(report.blocks().any(|block| *block == Block::Text(contrast.to_owned())));
}

#[test]
fn far_tails_keep_their_digits() {
    let hit = |keys: &[(&str, &str)]| {
        figure(&ask(TOOL, &[keys, &[("view", "attack")]].concat()), "attack", "Hit", "Value")
    };
    // Q(30) = 4.906713927148187e-198, and Q(100) = 1.344e-2174.
    assert_close(hit(&[("mode", "normal"), ("difficulty", "211")]), 4.906_713_927_148_187e-198, 1e-10);
    assert_close(hit(&[("difficulty", "211")]), 4.9e-198, 1e-12);
    assert_close(hit(&[("mode", "d10"), ("difficulty", "912")]), 0.45e-100, 1e-12);
    assert_eq!(printed_rows(&[("sd", "1"), ("range", "-100")])[0].1, ".(2173 zeros)13");
    assert!(hit(&[("ability", "-1000"), ("difficulty", "1000")]) > 0.0);
    assert!(hit(&[("ability", "1000"), ("difficulty", "-1000")]) < 1.0);
    assert_eq!(reading("printed", &format!("{}51", "9".repeat(197)), "Adjustment"), 200.0);
}

#[test]
fn extreme_inputs_give_whole_distributions() {
    for mode in ["printed", "normal", "d10"] {
        for (sd, ability) in [("0.01", "1000"), ("0.01", "-1000"), ("1000", "1000")] {
            let keys = [("mode", mode), ("sd", sd), ("ability", ability), ("crit-step", "1"), ("play", "1")];
            for distribution in ask(TOOL, &keys).distributions() {
                assert_close(distribution.points.iter().map(|point| point.1).sum(), 1.0, 1e-10);
            }
        }
    }
}

#[test]
fn trials_agree_with_every_view() {
    let options = [
        ("ties-succeed", "false"),
        ("fumble-at", "-9"),
        ("crit-margin", "3"),
        ("crit-step", "3"),
        ("detect-magic", "true"),
        ("modifier", "5"),
    ];
    for mode in ["printed", "rounded", "normal", "d10"] {
        assert_trials_agree(&ask(TOOL, &[("mode", mode), ("trials", "10000")]));
        for sd in ["0.5", "100"] {
            assert_trials_agree(&ask(
                TOOL,
                &[&options[..], &[("mode", mode), ("sd", sd), ("trials", "3000")]].concat(),
            ));
        }
    }
}

fn offer(report: &Report, label: &str) -> Offer {
    let mut offers =
        report.blocks().flat_map(|block| if let Block::Offers(offers) = block { &offers[..] } else { &[] });
    offers.find(|offer| offer.label == label).unwrap().clone()
}

#[test]
fn taps_extend_a_roll_or_give_a_new_one() {
    let tap = |question: &Question, label| question.following(&offer(&Job::answer(question), label));
    let mut question = Question::new(TOOL).with("view", "roller").with("digits", "99");
    let longer = tap(&question, "Roll a d10");
    assert!(longer.get("digits").is_some_and(|digits| digits.len() == 3 && digits.starts_with("99")));
    let mut rolls = std::collections::BTreeSet::new();
    for _ in 0..20 {
        question = tap(&question, "Roll a new one");
        assert_eq!(figure(&Job::answer(&question), "reading", "Dice due", "Value"), 0.0);
        rolls.insert(question.get("digits").unwrap().to_owned());
    }
    assert!(rolls.len() >= 14);
}

#[test]
fn bad_values_are_refused_at_their_place() {
    let error = refusal(TOOL, &[("digits", "9x")]);
    assert_eq!((error.key.as_deref(), error.position.unwrap().column), (Some("digits"), 2));
    for (key, value) in [("sd", "0"), ("crit-step", "0"), ("taps", "-1")] {
        assert_eq!(refusal(TOOL, &[(key, value)]).key.as_deref(), Some(key));
    }
}

#[test]
fn a_ten_among_separate_dice_is_a_zero() {
    for (typed, digits) in
        [("10 10 4 5", &[0, 0, 4, 5][..]), ("1,10", &[1, 0]), ("10", &[1, 0]), ("10 45", &[1, 0, 4, 5])]
    {
        assert_eq!(super::digits::parse(typed).unwrap(), digits, "{typed}");
    }
}
