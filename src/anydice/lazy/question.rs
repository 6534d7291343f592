//! What a body can ask of a hidden pool.

use crate::anydice::code::Binary;
use crate::anydice::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// How many dice compare like this with the number.
    Passing(Binary, i64),
    /// How many times its dice are listed here.
    Listed(Value),
    Sum,
    /// The sum of the dice at these positions.
    At {
        positions: Value,
        lowest_first: bool,
    },
}
