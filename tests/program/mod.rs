//! Runs the built `oddsmith`.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_oddsmith");

#[derive(Debug, PartialEq)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the program starts");
        // The program may stop reading when it has had too much.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
        let ended = child.wait_with_output().expect("the program ends");
        let text = |bytes| String::from_utf8(bytes).expect("it writes UTF-8");
        Self { status: ended.status.code(), output: text(ended.stdout), errors: text(ended.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }
}
