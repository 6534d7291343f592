//! Reading d10s, each from 0 to 9, as a chance adjustment.

use super::method::{Method, Tail, first_passing, log_tail};
use crate::diagnostic::{Diagnostic, Result, Span, excerpt};
use crate::number::{index, signed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    /// At least this many more dice must be rolled.
    Due(usize),
    Done {
        adjustment: i64,
        used: usize,
    },
}

/// Digits as people type them: `9909`, `9 9 0 9`, `9 9 10 9`, `.9909` or `0.9909`.
pub(super) fn parse(text: &str) -> Result<Vec<i64>> {
    let trimmed = text.trim_start();
    let start = text.len() - trimmed.strip_prefix("0.").unwrap_or(trimmed).len();
    let is_gap = |c: char| c.is_whitespace() || ",-".contains(c);
    let dice = || text.split(is_gap).filter(|die| !die.is_empty());
    let is_die_by_die = dice().count() > 1 && dice().all(|die| die.len() == 1 || die == "10");
    let mut digits = Vec::new();
    for (at, character) in text.char_indices().filter(|&(at, _)| at >= start) {
        match character.to_digit(10) {
            Some(1) if is_die_by_die && text[at..].starts_with("10") => {}
            Some(digit) => digits.push(digit.into()),
            None if is_gap(character) || character == '.' => {}
            None => {
                let span = Span::new(at, at + character.len_utf8());
                return Err(Diagnostic::new(format!(
                    "{} is not a digit.",
                    excerpt(&text[span.within(text)])
                ))
                .hint("Type each d10 as one digit from 0 to 9, such as 9909. A 10 is 0.")
                .at(span));
            }
        }
    }
    Ok(digits)
}

pub(super) fn written(digits: &[i64]) -> String {
    digits.iter().map(i64::to_string).collect()
}

impl Method {
    pub fn read(&self, digits: &[i64]) -> Reading {
        let run = opening_run(digits);
        let used = run + 2;
        match self {
            Self::WhiteMinusBlack => white_minus_black(digits),
            _ if digits.len() < used => Reading::Due(used - digits.len()),
            Self::Normal { sd } => read_unrounded(digits, run, *sd),
            Self::Chart(chart) => {
                let (pair, power) = (number(&digits[run..used]), -signed(used));
                let adjustment = if digits[0] < 5 {
                    let roll = Tail::new(pair, power, 2);
                    -first_passing(&|row| chart.tail(row) <= roll)
                } else {
                    let rest = Tail::new(100 - pair, power, 2);
                    first_passing(&|row| chart.tail(row) < rest) - 1
                };
                Reading::Done { adjustment, used }
            }
        }
    }
}

/// How many zeros, or nines, the roll starts with.
pub(super) fn opening_run(digits: &[i64]) -> usize {
    digits.iter().take_while(|&&digit| digit == digits[0] && matches!(digit, 0 | 9)).count()
}

fn number(digits: &[i64]) -> i64 {
    digits.iter().fold(0, |number, digit| 10 * number + digit)
}

/// Without rounded rows, dice are due for as long as a later one could still change the row.
fn read_unrounded(digits: &[i64], run: usize, sd: f64) -> Reading {
    const MOST_PLACES: u32 = 12;
    for places in 2..=MOST_PLACES {
        let used = run + index(places.into());
        let Some(lowest) = digits.get(run..used).map(number) else { return Reading::Due(1) };
        let row_at = |roll: i64| {
            let is_low = digits[0] < 5;
            let tail =
                libm::log10(if is_low { roll } else { 10_i64.pow(places) - roll } as f64) - used as f64;
            let beyond = first_passing(&|row| log_tail(row as f64 / sd) < tail);
            if is_low { -beyond } else { beyond - 1 }
        };
        let adjustment = row_at(lowest);
        if adjustment == row_at(lowest + 1) || places == MOST_PLACES {
            return Reading::Done { adjustment, used };
        }
    }
    Reading::Due(1)
}

/// The white die, the black die, then the rerolls of whichever showed 9.
fn white_minus_black(digits: &[i64]) -> Reading {
    let &[white, black, ref rerolls @ ..] = digits else { return Reading::Due(2 - digits.len()) };
    if white == black || (white != 9 && black != 9) {
        return Reading::Done { adjustment: white - black, used: 2 };
    }
    let Some(last) = rerolls.iter().position(|&digit| digit != 9) else { return Reading::Due(1) };
    let added: i64 = rerolls[..=last].iter().sum();
    Reading::Done { adjustment: white - black + if white == 9 { added } else { -added }, used: last + 3 }
}
