//! The AnyDice language.

mod lexer;

pub(crate) use lexer::highlight;
