//! Helpers for the tests of every module.

use proptest::test_runner::{Config, RngSeed};

use crate::diagnostic::Diagnostic;
use crate::question::Question;
use crate::report::{Report, Table};
use crate::tools::Job;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64, relative: f64) {
    assert!((found - expected).abs() <= relative * expected.abs(), "found {found:e}, expected {expected:e}");
}

pub(crate) fn question(tool: &str, keys: &[(&str, &str)]) -> Question {
    keys.iter().fold(Question::new(tool), |question, (key, value)| question.with(key, value))
}

/// The whole answer; any error fails the test.
#[track_caller]
pub(crate) fn ask(tool: &str, keys: &[(&str, &str)]) -> Report {
    let report = Job::answer(&question(tool, keys));
    assert_eq!(report.errors, [], "{tool} {keys:?}");
    report
}

/// The first error; an answer fails the test.
#[track_caller]
pub(crate) fn refusal(tool: &str, keys: &[(&str, &str)]) -> Diagnostic {
    let errors = Job::answer(&question(tool, keys)).errors;
    errors.into_iter().next().unwrap_or_else(|| panic!("{tool} {keys:?} was not refused"))
}

#[track_caller]
pub(crate) fn table<'a>(report: &'a Report, id: &str) -> &'a Table {
    report.tables().find(|table| table.id == id).unwrap_or_else(|| panic!("no table {id}"))
}

/// The number in a table, by the text of its row's first cell and its column's title.
#[track_caller]
pub(crate) fn figure(report: &Report, id: &str, row: &str, column: &str) -> f64 {
    let table = table(report, id);
    let cells = table.rows.iter().find(|cells| cells[0].text() == row);
    let position = table.columns.iter().position(|title| title == column);
    let number = cells.zip(position).and_then(|(cells, position)| cells[position].number());
    number.unwrap_or_else(|| panic!("no number in {id} at {row}, {column}"))
}

/// A file of `tests/reference`.
pub(crate) fn reference(name: &str) -> serde_json::Value {
    let path = format!("{}/tests/reference/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Checks every simulated figure against its exact value. A count may stray by five standard
/// deviations plus five, and a mean by five standard errors; chance alone does that about once in a
/// million comparisons. What is impossible must never come up, and what is certain must always.
#[track_caller]
pub(crate) fn assert_trials_agree(report: &Report) {
    let mut compared = 0;
    report.compare_chances(&mut |exact, share, size| {
        compared += 1;
        let spread = (exact * (1.0 - exact) * size as f64).sqrt();
        let allowed = if spread == 0.0 { 0.0 } else { 5.0 * spread + 5.0 };
        assert!(
            (share - exact).abs() * size as f64 <= allowed,
            "exact {exact}, but {share} in {size} trials"
        );
    });
    for table in report.tables() {
        for (cell, error) in table.sample.iter().filter_map(|cell| Some((cell, cell.error?))) {
            compared += 1;
            let exact = table.rows[cell.row][cell.column].number().unwrap();
            let allowed = 5.0 * error + 5.0 / cell.size as f64;
            assert!((cell.value - exact).abs() <= allowed, "{}: exact {exact}, but {cell:?}", table.id);
        }
    }
    assert!(compared > 0, "nothing was simulated");
}

/// Every way that dice with these sides can fall.
pub(crate) fn every_roll(sides: &[i64]) -> Vec<Vec<i64>> {
    sides.iter().fold(vec![Vec::new()], |rolls, &sides| {
        rolls.iter().flat_map(|roll| (1..=sides).map(move |face| [&roll[..], &[face]].concat())).collect()
    })
}

pub(crate) fn power(base: f64, exponent: i32) -> f64 {
    libm::pow(base, exponent.into())
}
