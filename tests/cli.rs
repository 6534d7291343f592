//! The command line, as scripts rely on it.

#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod program;

use std::process::{Command, Stdio};

use program::{PROGRAM, Run};
use serde_json::{Value, json};

fn run_with(words: &[&str], input: &[u8]) -> Run {
    Run::of(Command::new(PROGRAM).args(words).current_dir(env!("CARGO_TARGET_TMPDIR")), input)
}

fn run(call: &str) -> Run {
    run_with(&call.split_whitespace().collect::<Vec<_>>(), b"")
}

#[track_caller]
fn answer(call: &str) -> Value {
    let run = run(&format!("{call} --format json"));
    assert_eq!((run.status, &*run.errors), (Some(0), ""), "{call}: {}", run.output);
    run.json()
}

fn save(name: &str, bytes: &[u8]) {
    std::fs::write(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")), bytes).expect("the folder is ours");
}

#[test]
fn json_has_the_promised_fields() {
    let answer = answer("roll d4 --trials 100");
    assert_eq!(answer["link"], "#/v1/roll?q=d4&trials=100&seed=1");
    let d4 = &answer["distributions"][0];
    let expected = json!({"name": "d4", "mean": 2.5, "sd": 1.25_f64.sqrt(), "min": 1, "max": 4, "omitted": 0.0,
        "points": [[1, 0.25], [2, 0.25], [3, 0.25], [4, 0.25]]});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&d4[field], value, "{field}");
    }
    let counts = d4["sample"]["counts"].as_array().unwrap().iter().map(|count| count[1].as_u64().unwrap());
    assert_eq!((counts.sum::<u64>(), &d4["sample"]["trials"]), (100, &json!(100)));
    assert!(answer["tables"].is_array() && answer["notes"].is_array());
}

#[test]
fn an_endless_roll_has_no_maximum() {
    let roll = &answer("roll d6!")["distributions"][0];
    assert_eq!(roll["max"], Value::Null);
    assert!((f64::MIN_POSITIVE..1e-15).contains(&roll["omitted"].as_f64().unwrap()));
}

#[test]
fn a_simulated_table_follows_its_exact_one() {
    let tables = &answer("earthdawn --view table --step 8 --difficulty 4,10 --trials 50")["tables"];
    assert_eq!(tables[1]["sample_of"], tables[0]["id"]);
    assert_eq!(tables[1]["columns"], tables[0]["columns"]);
}

#[test]
fn the_exit_status_tells_bad_input_from_a_wrong_call() {
    let cases = [
        (
            0,
            &[
                "roll d6",
                "--help",
                "--version",
                "dungeon --help",
                "roll -- -d6",
                "artifact-chart --modifier -1 --view accuracy",
            ][..],
        ),
        (
            1,
            &[
                "roll 2d6+",
                "earthdawn --step many",
                "roll d6 --trials -1",
                "open #nonsense",
                "open https://example.org/odds/",
                "open https://anydice.com/program/1a2b",
                "program absent.dice",
            ],
        ),
        (
            2,
            &[
                "",
                "poker",
                "roll d6 --colour red",
                "roll d6 --format pdf",
                "roll d6 --threads 0",
                "open",
                "roll --seed",
            ],
        ),
    ];
    for (status, calls) in cases {
        for call in calls {
            let run = run(call);
            assert_eq!(run.status, Some(status), "{call}");
            assert_eq!((run.output.is_empty(), run.errors.is_empty()), (status != 0, status == 0), "{call}");
        }
    }
}

#[test]
fn an_error_is_shown_at_its_place() {
    let words = ["roll", "d6", "2d6 + ?", "--format", "json"];
    let run = run_with(&words, b"");
    let error = &run.json()["error"];
    assert_eq!((run.status, &error["line"], &error["column"]), (Some(1), &json!(2), &json!(7)));
    assert!(error["message"].is_string() && error["hint"].is_string());
    assert!(run_with(&words[..3], b"").errors.contains("2 | 2d6 + ?\n  |       ^"));
}

#[test]
fn results_before_an_error_are_kept() {
    let run = run_with(&["program", "-", "--format", "json"], b"output d2\noutput [no such thing]");
    assert_eq!((run.status, &run.json()["error"]["line"]), (Some(1), &json!(2)));
    assert_eq!(run.json()["distributions"][0]["mean"], 1.5);
}

#[test]
fn a_newer_link_is_an_error_beside_what_could_be_read() {
    let run = run("open #/v9/roll?q=d2 --format json");
    assert!(run.status == Some(1) && run.json()["error"]["message"].to_string().contains("newer version"));
    assert_eq!(run.json()["distributions"][0]["mean"], 1.5);
}

#[test]
fn text_comes_from_files_and_standard_input_in_any_encoding() {
    let utf16: Vec<u8> = "\u{feff}output 2d6\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    save("two.dice", &utf16);
    save("roll.txt", b"2d6\n");
    let piped = run_with(&["roll", "-", "--format", "json"], b"2d6\n").json();
    let answers = ["program two.dice", "program --q @two.dice", "roll @roll.txt"].map(answer);
    for answer in answers.iter().chain([&piped]) {
        assert_eq!(answer["distributions"][0]["points"].as_array().map(Vec::len), Some(11));
    }
    save("seed.txt", b"orcs\n");
    assert_eq!(answer("roll d6 --trials 9 --seed @seed.txt"), answer("roll d6 --trials 9 --seed orcs"));
    assert_eq!(answer("roll d6 --trials 9 --seed @@home")["simulation"]["seed"], "@home");
    assert!(run("roll @absent.txt").errors.contains("“absent.txt” could not be read"));
}

#[test]
fn the_seed_alone_decides_the_counts() {
    let simulated = |flags: &str| answer(&format!("roll 4d6kh3 --trials 50000 {flags}"));
    let first = simulated("--threads 1");
    assert_eq!(first, simulated("--threads 3 --seed 1"));
    assert_ne!(first["distributions"], simulated("--seed orcs")["distributions"]);
}

#[test]
fn an_answers_link_opens_the_same_answer() {
    let first = answer("group-check --party 2,1,0,-1 --trials 30 --base https://example.org/odds/");
    let link = first["link"].as_str().unwrap();
    assert!(link.starts_with("https://example.org/odds/#/v1/group-check?"));
    assert_eq!(answer(&format!("open {link} --base https://example.org/odds/")), first);
    assert_eq!(answer(&format!("open {link} --trials 7"))["simulation"]["trials"], 7);
}

#[test]
fn each_format_has_its_name() {
    let openings = [
        ("text", "Odds of d6\n="),
        ("csv", "Odds of d6\n#"),
        ("markdown", "## "),
        ("html", "<h2>"),
        ("svg", "<svg"),
    ];
    for (format, opening) in openings {
        assert!(run(&format!("roll d6 --format {format}")).output.starts_with(opening), "{format}");
    }
}

#[test]
fn arguments_cannot_steer_the_terminal() {
    for call in
        ["roll d6+\u{1b}[2J", "roll --\u{1b}[2J", "roll @\u{1b}[2J", "roll d6 --trials 1 --seed \u{1b}[2J"]
    {
        let Run { output, errors, .. } = run(call);
        assert!(!(output + &errors).contains('\u{1b}'), "{call:?}");
    }
}

#[test]
fn a_reader_may_leave_early() {
    let mut command = Command::new(PROGRAM);
    command.args(["roll", "d20000", "--format", "csv"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn an_operator_joins_the_words_of_a_roll() {
    for (words, means) in [
        ("2d6 +3", &[10.0][..]),
        ("2d6 + 3 d4", &[10.0, 2.5]),
        ("2d6+ 3", &[10.0]),
        ("2d6 - 1", &[6.0]),
        ("2d6 -1", &[6.0]),
        ("3d6 >= 11", &[0.5]),
        ("-- d4 -d4", &[2.5, -2.5]),
    ] {
        let answer = run(&format!("roll --format json {words}")).json();
        let found = answer["distributions"].as_array().unwrap();
        assert_eq!(found.len(), means.len(), "{words}");
        for (roll, mean) in found.iter().zip(means) {
            assert!((roll["mean"].as_f64().unwrap() - mean).abs() < 1e-12, "{words}");
        }
    }
}

#[test]
fn a_dialect_note_names_its_flag() {
    assert!(answer("roll 2d6r1")["notes"][0].as_str().unwrap().ends_with("--dialect foundry."));
    assert_eq!(answer("open #/v1/roll?q=2d6r1 --dialect foundry"), answer("roll 2d6r1 --dialect foundry"));
}

#[test]
fn named_outcomes_get_only_the_figures_that_mean_something() {
    for format in ["text", "csv", "markdown", "html", "svg"] {
        let has_summary =
            |roll: &str| run_with(&["roll", roll, "--format", format], b"").output.contains("Median");
        assert_eq!(
            ["d20", "d20+5>=15", "2d6: 10+ hit, 7-9 graze, 6- miss"].map(has_summary),
            [true, false, false]
        );
    }
    let table = run("roll d20+5>=15 --show at-most").output;
    assert!(table.contains("55.0%") && !table.contains("At least"), "{table}");
}

#[test]
fn text_keeps_names_and_fractional_outcomes_as_they_are() {
    assert!(run("roll (N)d10>=T --var.N 1..3 --var.T 6..8").output.contains("(across: T)"));
    for (roll, outcomes) in [
        ("d100/1000+5", ["5.001 ", "5.002 ", "5.099 "]),
        ("1000+d4/4", ["1,000.25 ", "1,000.5 ", "1,000.75 "]),
        ("d3/30000+5.5", ["5.500033 ", "5.500067 ", "5.5001 "]),
    ] {
        let output = run(&format!("roll {roll}")).output;
        let heads_a_row = |outcome| output.lines().any(|line| line.trim_start().starts_with(outcome));
        assert_eq!(outcomes.map(heads_a_row), [true; 3], "{output}");
    }
}
