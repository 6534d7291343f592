//! Reads the cases of a reference file as questions.

use serde_json::Value as Json;

use crate::report::Report;
use crate::testing::{ask, assert_close, reference};

/// The inputs and the result of each case in one of a tool's lists of exact values.
pub(super) fn cases(tool: &str, list: &str) -> Vec<(Json, Json)> {
    let file = reference(tool);
    let cases = file["exact"][list].as_array().unwrap();
    assert!(!cases.is_empty());
    cases.iter().map(|case| (case["inputs"].clone(), case["result"].clone())).collect()
}

/// A value as a link would hold it.
pub(super) fn written(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(written).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// One view's answer, with a case's inputs as the keys.
#[track_caller]
pub(super) fn ask_case(tool: &str, view: &str, inputs: &Json) -> Report {
    let owned: Vec<_> = inputs
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| (key.replace('_', "-"), written(value)))
        .collect();
    let mut keys = vec![("view", view)];
    keys.extend(owned.iter().map(|(key, value)| (key.as_str(), value.as_str())));
    let report = ask(tool, &keys);
    assert_eq!(report.notes, [], "every input is a known key");
    report
}

#[track_caller]
pub(super) fn assert_matches(found: f64, expected: &Json) {
    assert_close(found, expected.as_f64().unwrap(), 1e-10);
}

pub(super) fn headline(report: &Report) -> String {
    report.sections[0].headline.as_ref().unwrap().sentence()
}
