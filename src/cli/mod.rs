//! The command line: arguments to a question, its work on threads, and the answer to standard output.

mod command;
mod diagnostics;
mod keys;
mod request;
mod threads;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use crate::answer::Answer;
use crate::export::Format;
use crate::plain::printable;
use crate::report::Report;
use request::Request;

const NO_ANSWER: u8 = 1;
const WRONG_CALL: u8 = 2;

/// Answers the process's arguments.
pub fn run() -> ExitCode {
    let matches = match command::parse(std::env::args_os().collect()) {
        Ok(matches) => matches,
        Err(complaint) if complaint.use_stderr() => {
            complain(&printable(&complaint.to_string()));
            return ExitCode::from(WRONG_CALL);
        }
        Err(help) => return finish(&help.to_string(), true),
    };
    let request = Request::read(&matches);
    let answer = answer(&request);
    let has_output = request.format == Format::Json || !answer.report.sections.is_empty();
    let output =
        if has_output { answer.render_for_site(&request.base, request.format) } else { String::new() };
    let status = finish(&output, answer.is_whole());
    if request.format != Format::Json {
        let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        for error in &answer.report.errors {
            complain(&diagnostics::render(error, &request, in_colour));
        }
    }
    status
}

fn answer(request: &Request) -> Answer {
    let mut report =
        request.question.as_ref().map_or_else(Report::default, |it| threads::answer(it, request.threads));
    report.errors.splice(..0, request.fault.clone());
    for note in report.sections.iter_mut().flat_map(|section| &mut section.notes) {
        diagnostics::name_dialect_flag(note);
    }
    Answer::new(request.question.clone().unwrap_or_default(), report)
}

fn finish(output: &str, is_whole: bool) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` may leave when it has seen enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            complain(&format!("error: The answer could not be written: {error}.\n"));
            ExitCode::from(NO_ANSWER)
        }
        _ if is_whole => ExitCode::SUCCESS,
        _ => ExitCode::from(NO_ANSWER),
    }
}

fn complain(text: &str) {
    // If standard error is closed too, the exit status is all that is left.
    let _ = io::stderr().write_all(text.as_bytes());
}
