//! Links last: each of `v1/links.txt` must give what `v1/answers.txt` has on record, natively and in a
//! browser. `docs/links.md` says how to record more.
//!
//! The record holds no wording, and an answer may gain views and tables that it doesn't know.

#![cfg(any(feature = "cli", feature = "worker"))]

use std::fmt::Write;

use oddsmith::{Format, Question};
use serde_json::Value;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const LINKS: &str = include_str!("v1/links.txt");
const ANSWERS: &str = include_str!("v1/answers.txt");
const TOLERANCE: f64 = 1e-9;
/// Where an endless roll's list of outcomes ends is no part of the promise.
const NEGLIGIBLE: f64 = 1e-12;

#[test]
fn links_give_their_recorded_answers() {
    let links = LINKS.lines().filter(|line| line.starts_with("#/"));
    let answers: Vec<_> = links.map(|link| (link, record_of(&json_of(link)))).collect();
    if std::env::var_os("RECORD").is_some() {
        let text: String = answers.iter().map(|(link, record)| format!("{link}\n{record}\n")).collect();
        return std::fs::write("tests/v1/answers.txt", text.trim_end().to_owned() + "\n")
            .expect("a writable record");
    }
    let answers_on_record = ANSWERS.replace('\r', "");
    let recorded: Vec<_> = answers_on_record
        .split("\n\n")
        .map(|it| it.split_once('\n').expect("a link, then its answer"))
        .collect();
    assert!(
        recorded.iter().map(|it| it.0).eq(answers.iter().map(|it| it.0)),
        "links.txt and answers.txt list different links"
    );
    let mut breaks = String::new();
    for ((link, expected), (_, found)) in recorded.iter().zip(&answers) {
        for line in expected.lines().filter(|line| !found.lines().any(|it| agree(line, it))) {
            let now = found.lines().find(|it| it.split(':').next() == line.split(':').next());
            writeln!(breaks, "{link}\n  was {line}\n  now {}", now.unwrap_or("missing"))
                .expect("room in a string");
        }
    }
    assert!(breaks.is_empty(), "{breaks}");
}

#[test]
fn the_record_notices_a_changed_tail_but_not_rounding() {
    let record = |tail: f64| {
        let mut cells = vec![0.5; 100];
        cells[7] = tail;
        format!("table: {}", digest(&cells))
    };
    assert!(agree(&record(1e-40), &record(1.000_000_000_1e-40)));
    assert!(!agree(&record(1e-40), &record(1.000_001e-40)));
    assert!(!agree(&record(1e-40), &record(0.0)));
}

#[test]
fn a_newer_link_says_so_and_an_unknown_key_gets_a_note() {
    let refusal = Question::from_link("#/v2/earthdawn?step=8").expect_err("a refusal");
    assert!(refusal.to_string().contains("newer version"));
    let question = Question::from_link("#/v1/earthdawn?moon=full").expect("a question");
    let answer = oddsmith::answer(&question);
    assert!(answer.is_whole() && answer.render(Format::Text).contains("“moon”"));
}

fn json_of(link: &str) -> Value {
    let question = Question::from_link(link).unwrap_or_else(|error| panic!("{link}: {error}"));
    let json = oddsmith::answer(&question).render(Format::Json);
    let answer: Value = serde_json::from_str(&json).unwrap_or_else(|error| panic!("{link}: {error}"));
    assert_eq!(answer["error"], Value::Null, "{link}");
    assert!(!answer["notes"].to_string().contains("is not known here"), "{link}: {}", answer["notes"]);
    answer
}

/// Words must be the same, and numbers the same within the tolerance.
fn agree(expected: &str, found: &str) -> bool {
    let is_same = |(expected, found): (&str, &str)| match (expected.parse::<f64>(), found.parse::<f64>()) {
        (Ok(expected), Ok(found)) => (expected - found).abs() <= TOLERANCE * expected.abs(),
        _ => expected == found,
    };
    let (expected, found) = (expected.split(' '), found.split(' '));
    expected.clone().count() == found.clone().count() && expected.zip(found).all(is_same)
}

/// A line for each headline, table and roll of dice, and for each view's distributions.
fn record_of(answer: &Value) -> String {
    let mut lines = Vec::new();
    for view in items(&answer["views"]) {
        let id = view["id"].as_str().unwrap_or_default();
        lines.extend(view["figure"].as_f64().map(|figure| format!("headline {id}: {}", short(figure))));
        let (mut exact, mut counts) = (Vec::new(), Vec::new());
        for distribution in items(&answer["distributions"]).filter(|it| it["view"] == id) {
            let least = if distribution["omitted"] == 0.0 { 0.0 } else { NEGLIGIBLE };
            let points = items(&distribution["points"]).filter(|point| point[1].as_f64() > Some(least));
            exact.extend(points.flat_map(numbers));
            counts.extend(numbers(&distribution["sample"]["counts"]));
        }
        lines.extend((!exact.is_empty()).then(|| format!("distributions {id}: {}", digest(&exact))));
        lines.extend(seeded(&format!("counts {id}"), &counts));
        lines.extend(seeded(
            &format!("dice {id}"),
            &items(&view["rolls"]).flat_map(faces).collect::<Vec<_>>(),
        ));
    }
    for table in items(&answer["tables"]) {
        let cells = numbers(&table["rows"]);
        match table["sample_of"].as_str() {
            Some(id) => lines.extend(seeded(&format!("sample {id}"), &cells)),
            None => {
                lines.push(format!("table {}: {}", table["id"].as_str().unwrap_or_default(), digest(&cells)))
            }
        }
    }
    lines.extend(seeded("dice", &faces(&answer["playthrough"])));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_f64().into_iter().chain(items(value).flat_map(numbers)).collect()
}

fn faces(playthrough: &Value) -> Vec<f64> {
    let dice = items(&playthrough["lines"]).flat_map(|line| items(&line["dice"]));
    dice.filter_map(|die| die["face"].as_f64()).collect()
}

/// How many numbers there are, three of them, and a geometric mean that weighs each by its place and
/// sign. The rarest chance moves that mean as much as the commonest does.
fn digest(numbers: &[f64]) -> String {
    let (mut logs, mut weights) = (0.0, 1.0);
    for (place, number) in numbers.iter().enumerate().filter(|(_, number)| **number != 0.0) {
        let weight = 1.0 + (place as f64 * 0.618_034).fract() + f64::from(*number < 0.0);
        logs += weight * (libm::log(number.abs()) + 1.0);
        weights += weight;
    }
    let picks = [1, 2, 3].map(|quarter| numbers.get((numbers.len() * quarter / 4) | 1).map_or(0.0, |it| *it));
    format!(
        "{} numbers, mean {} with {}",
        numbers.len(),
        short(libm::exp(logs / weights)),
        picks.map(short).join(" ")
    )
}

/// An FNV-1a hash, since what a seed gives must not change at all.
fn seeded(name: &str, numbers: &[f64]) -> Option<String> {
    let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    (!numbers.is_empty()).then(|| format!("{name}: {} numbers, hash #{hash:016x}", numbers.len()))
}

/// To twelve digits.
fn short(number: f64) -> String {
    let rounded = format!("{number:.11e}").parse().unwrap_or(number);
    format!("{rounded:?}").trim_end_matches(".0").to_owned()
}
