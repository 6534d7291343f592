//! The command line.

use std::process::ExitCode;

/// Answers the process's arguments.
pub fn run() -> ExitCode {
    ExitCode::from(2)
}
