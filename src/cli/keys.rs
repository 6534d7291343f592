//! A parameter in words, for `--help` and for the manual's table of keys.

use crate::number::decimal;
use crate::question::{Kind, Param};

/// What stands for the value in `--help`.
pub(super) fn placeholder(kind: Kind) -> &'static str {
    match kind {
        Kind::Whole { .. } | Kind::Slider { .. } | Kind::Limit { .. } => "N",
        Kind::Wholes { .. } | Kind::Records { .. } => "LIST",
        Kind::Chance => "CHANCE",
        Kind::Real { .. } => "NUMBER",
        Kind::Switch => "true|false",
        Kind::Choice(_) => "CHOICE",
        Kind::Dice => "DICE",
        Kind::Digits => "DIGITS",
        Kind::Table(_) => "TABLE",
        Kind::Text | Kind::Source(_) | Kind::Hidden => "TEXT",
    }
}

/// The values that a kind takes.
pub(super) fn values(kind: Kind) -> String {
    let names = |options: &[(&str, &str)]| options.iter().map(|it| it.0).collect::<Vec<_>>().join(", ");
    match kind {
        Kind::Whole { min, max } | Kind::Slider { min, max } => format!("{min} to {max}"),
        Kind::Limit { min, max } => format!("{min} to {max}, or unlimited"),
        Kind::Wholes { min, max, most } => format!("up to {most} numbers from {min} to {max}"),
        Kind::Chance => "0 to 1".to_owned(),
        Kind::Real { min, max } => format!("{} to {}", decimal(min), decimal(max)),
        Kind::Switch => "true, false".to_owned(),
        Kind::Choice(options) => names(options),
        Kind::Dice => "dice, such as 2d8+1".to_owned(),
        Kind::Digits => "digits".to_owned(),
        Kind::Text | Kind::Source(_) | Kind::Hidden => "text".to_owned(),
        Kind::Table([]) => "a table".to_owned(),
        Kind::Table(built_in) => format!("{}, or a table", names(built_in)),
        Kind::Records { noun, fields, most } => {
            let details: Vec<_> = fields.iter().skip(1).map(|field| field.key).collect();
            let first = fields.first().map_or("", |field| field.key);
            format!(
                "1 to {most} entries, each a {noun}'s {first} and any :KEY=VALUE of {}",
                details.join(", ")
            )
        }
    }
}

/// The default on one line, or what leaving the key out stands for.
pub(super) fn default(param: &Param) -> String {
    const LONGEST: usize = 60;
    match param.default {
        "" => param.if_empty.to_owned(),
        text if text.len() > LONGEST || text.contains('\n') => "an example".to_owned(),
        text => text.to_owned(),
    }
}

pub(super) fn meaning(param: &Param) -> String {
    format!("{}. {}", param.label.trim_end_matches(['.', '?']), param.help).trim_end().to_owned()
}
