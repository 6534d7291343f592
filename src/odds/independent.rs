//! Chances of events that don't affect each other.

use super::possible;

/// The chance that both happen: 0 only if one is impossible, and 1 only if both are certain.
pub(crate) fn both(first: f64, second: f64) -> f64 {
    if first == 0.0 || second == 0.0 || first.min(second) == 1.0 {
        first * second
    } else {
        possible(first * second)
    }
}
