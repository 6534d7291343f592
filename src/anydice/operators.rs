//! The operators on numbers and sequences.

use std::cmp::Ordering;

use super::code::{Binary, Part, Unary};
use super::value::Value;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::number::{index, signed};
use crate::odds::too_large;

impl Binary {
    pub fn compares(self) -> bool {
        matches!(
            self,
            Self::Equal | Self::Unequal | Self::Less | Self::AtMost | Self::Greater | Self::AtLeast
        )
    }

    /// The comparison that holds with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            _ => self,
        }
    }

    /// Whether a comparison holds between two things in this order.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        self.on_numbers(order as i64, 0) == Some(1)
    }

    /// `None` for an overflow, and for `d` and `@`, which aren't arithmetic.
    #[inline]
    pub fn on_numbers(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Roll | Self::At => None,
            Self::Power => power(left, right),
            Self::Times => left.checked_mul(right),
            Self::Over if right == 0 => Some(0),
            Self::Over => left.checked_div(right),
            Self::Plus => left.checked_add(right),
            Self::Minus => left.checked_sub(right),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Greater => Some((left > right).into()),
            Self::AtLeast => Some((left >= right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        }
    }

    /// How many `members` compare like this with `other`.
    #[inline]
    pub fn passing(self, members: &[i64], other: i64) -> i64 {
        let (mut below, mut level) = (0, 0);
        for &member in members {
            below += i64::from(member < other);
            level += i64::from(member == other);
        }
        match self {
            Self::Equal => level,
            Self::Unequal => signed(members.len()) - level,
            Self::Less => below,
            Self::AtMost => below + level,
            Self::Greater => signed(members.len()) - below - level,
            _ => signed(members.len()) - below,
        }
    }

    /// Any operator but `d`, where neither side is dice.
    #[inline]
    pub fn on_plain(self, left: &Value, right: &Value, lowest_first: bool) -> Result<i64> {
        Ok(match (left, right) {
            _ if self == Self::At => pick(left.members(), right, lowest_first).ok_or_else(too_large)?,
            (Value::Sequence(_), Value::Sequence(_)) if self.compares() => {
                self.holds(left.members().cmp(right.members())).into()
            }
            (Value::Sequence(_), &Value::Number(other)) if self.compares() => {
                self.passing(left.members(), other)
            }
            (&Value::Number(other), Value::Sequence(_)) if self.compares() => {
                self.mirrored().passing(right.members(), other)
            }
            _ => self.on_numbers(left.total()?, right.total()?).ok_or_else(too_large)?,
        })
    }
}

impl Unary {
    pub fn on_plain(self, value: &Value) -> Result<i64> {
        Ok(match (self, value) {
            (Self::Length, &Value::Number(number)) => digits(number).into(),
            (Self::Length, _) => signed(value.members().len()),
            (Self::Not, _) => (value.total()? == 0).into(),
            (Self::Negate, _) => value.total()?.checked_neg().ok_or_else(too_large)?,
        })
    }
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    match base {
        _ if exponent == 0 => Some(1),
        0 => (exponent > 0).then_some(0),
        1 | -1 => Some(if exponent % 2 == 0 { 1 } else { base }),
        _ if exponent < 0 => Some(0),
        _ => base.checked_pow(u32::try_from(exponent).ok()?),
    }
}

fn digits(number: i64) -> u32 {
    number.unsigned_abs().checked_ilog10().map_or(1, |log| log + 1)
}

/// Where a position, counted from 1, lies among `length` things.
#[inline]
pub(super) fn place(position: i64, length: usize) -> Option<usize> {
    usize::try_from(position).ok()?.checked_sub(1).filter(|&place| place < length)
}

/// The sum of a number's digits, or a sequence's members, at `positions`.
#[inline]
fn pick(positions: &[i64], from: &Value, lowest_first: bool) -> Option<i64> {
    let at = |position: i64| match *from {
        Value::Number(number) => {
            let count = digits(number) as usize;
            let place = place(position, count)?;
            let below = if lowest_first { place } else { count - 1 - place };
            Some((0..below).fold(number, |rest, _| rest / 10) % 10)
        }
        _ => place(position, from.members().len()).map(|place| from.members()[place]),
    };
    positions.iter().try_fold(0_i64, |sum, &position| sum.checked_add(at(position).unwrap_or(0)))
}

/// Builds `{…}`. A die adds its distinct outcomes, so the caller sums any pool first.
pub(super) fn sequence(parts: &[Part], slots: &[Value], budget: &Budget) -> Result<Value> {
    let number = |slot: usize| match slots[slot] {
        Value::Pool(..) => Err(Diagnostic::new("A range or a repeat needs a number, but this is a die.")
            .hint("Pass the die to a function with a :n parameter, and build the sequence there.")),
        ref plain => budget.spend(plain.members().len() as u64).and_then(|()| plain.total()),
    };
    let usual_length = |part: &Part| slots[part.first].members().len().min(64);
    let mut members = Vec::with_capacity(parts.iter().map(usual_length).sum());
    for part in parts {
        let times = part.times.map_or(Ok(1), number)?.max(0);
        let start = members.len();
        let pay = |length: u64| {
            let added = length.saturating_mul(times.unsigned_abs());
            budget.room_for(added.saturating_add(start as u64), 16).and_then(|()| budget.spend(added + 5))
        };
        if let Some(last) = part.last {
            let (first, last) = (number(part.first)?, number(last)?);
            if first <= last && times > 0 {
                pay(last.abs_diff(first).saturating_add(1))?;
                members.extend(first..=last);
            }
        } else if times > 0 {
            let listed = match &slots[part.first] {
                Value::Pool(die, _) => die.dist.outcomes(),
                plain => plain.members(),
            };
            pay(listed.len() as u64)?;
            members.extend_from_slice(listed);
        }
        let once = start..members.len();
        if !once.is_empty() {
            (1..index(times)).for_each(|_| members.extend_from_within(once.clone()));
        }
    }
    Ok(Value::sequence(members))
}
