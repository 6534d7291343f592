//! The built-in functions.

use std::rc::Rc;

use super::cache::Subject;
use super::code::{Binary, Takes};
use super::dice::{Calculator, bounded};
use super::expansion::{Blend, Combinations, expands};
use super::value::{Cut, Die, Value};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{index, signed};
use crate::odds::{Dist, NEGLIGIBLE, Tails, keep_mixed, too_large};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Builtin {
    Absolute,
    Contains,
    Count,
    Explode,
    Highest,
    Lowest,
    Middle,
    Higher,
    Lower,
    Maximum,
    Reverse,
    Sort,
}

pub(super) type Signature = (&'static str, Builtin, &'static [Takes]);

pub(super) const BUILTINS: &[Signature] = {
    use Takes::{Dice, Number, Sequence};
    &[
        ("absolute ?", Builtin::Absolute, &[Number]),
        ("? contains ?", Builtin::Contains, &[Sequence, Number]),
        ("count ? in ?", Builtin::Count, &[Sequence, Sequence]),
        ("explode ?", Builtin::Explode, &[Dice]),
        ("highest ? of ?", Builtin::Highest, &[Number, Dice]),
        ("lowest ? of ?", Builtin::Lowest, &[Number, Dice]),
        ("middle ? of ?", Builtin::Middle, &[Number, Dice]),
        ("highest of ? and ?", Builtin::Higher, &[Number, Number]),
        ("lowest of ? and ?", Builtin::Lower, &[Number, Number]),
        ("maximum of ?", Builtin::Maximum, &[Dice]),
        ("reverse ?", Builtin::Reverse, &[Sequence]),
        ("sort ?", Builtin::Sort, &[Sequence]),
        ("highest ? of ? and ?", Builtin::Highest, &[Number, Dice, Dice]),
        ("lowest ? of ? and ?", Builtin::Lowest, &[Number, Dice, Dice]),
        ("highest ? of ? and ? and ?", Builtin::Highest, &[Number, Dice, Dice, Dice]),
        ("lowest ? of ? and ? and ?", Builtin::Lowest, &[Number, Dice, Dice, Dice]),
    ]
};

impl Builtin {
    /// The built-ins that take two plain values and give a number without allocating, with the
    /// steps that they took.
    #[inline]
    pub fn at_once(self, first: &Value, second: &Value) -> Option<(i64, usize)> {
        const SHORT: usize = 64;
        let is_short = |value: &Value| {
            matches!(value, Value::Number(_) | Value::Sequence(_)) && value.members().len() <= SHORT
        };
        let (ours, theirs) = (first.members(), second.members());
        match (self, first, second) {
            (Self::Higher, Value::Number(a), Value::Number(b)) => Some((*a.max(b), 0)),
            (Self::Lower, Value::Number(a), Value::Number(b)) => Some((*a.min(b), 0)),
            (Self::Contains, _, Value::Number(wanted)) if is_short(first) => {
                Some((ours.contains(wanted).into(), ours.len()))
            }
            (Self::Count, ..) if is_short(first) && is_short(second) => {
                let matches = ours.iter().map(|wanted| theirs.iter().filter(|&it| it == wanted).count());
                Some((signed(matches.sum()), ours.len() * theirs.len()))
            }
            _ => None,
        }
    }
}

impl Calculator<'_> {
    /// Makes an argument what its parameter takes. A pool stays one, to be expanded.
    pub fn coerced(&mut self, value: &Value, takes: Takes) -> Result<Value> {
        Ok(match (takes, value) {
            (Takes::Number, Value::Sequence(sequence)) => {
                self.budget.spend(sequence.members.len() as u64)?;
                Value::Number(value.total()?)
            }
            (Takes::Sequence, &Value::Number(number)) => Value::sequence(vec![number]),
            (Takes::Number, Value::Pool(..)) | (Takes::Dice, Value::Number(_) | Value::Sequence(_)) => {
                Value::Pool(self.summed(value)?, 1)
            }
            _ => value.clone(),
        })
    }

    /// `arguments` have been coerced.
    pub fn builtin(&mut self, &(_, builtin, takes): &Signature, arguments: &[Value]) -> Result<Value> {
        if !arguments.iter().any(Value::is_pool) {
            return self.once(builtin, arguments);
        }
        let key = [&[Subject::Builtin(builtin as u8).key()], arguments].concat();
        self.cached(&key, &|this| {
            if !expands(arguments, takes) {
                return this.once(builtin, arguments);
            }
            if let Some(value) = this.without_listing(builtin, arguments)? {
                return Ok(value);
            }
            let mut combinations = Combinations::new(arguments, takes, this.lowest_first, this.budget)?;
            let (mut blend, mut current) = (Blend::default(), arguments.to_vec());
            while let Some(weight) = combinations.advance(this.budget)? {
                current.iter_mut().enumerate().for_each(|(at, value)| combinations.write(at, value));
                let result = this.once(builtin, &current)?;
                blend.add(&result, weight, this)?;
            }
            blend.finish(arguments, takes, this.budget)
        })
    }

    /// An expanded call whose answer follows from the dice as a whole.
    fn without_listing(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Option<Value>> {
        if arguments.iter().any(|it| matches!(it, Value::Pool(die, _) if die.dist.is_empty())) {
            return Ok(None);
        }
        Ok(Some(match (builtin, arguments) {
            (Builtin::Reverse | Builtin::Sort, [pool]) => Value::Pool(self.summed(pool)?, 1),
            (Builtin::Higher | Builtin::Lower, [first, second]) => {
                let (first, second) = (self.summed(first)?, self.summed(second)?);
                let dist = match builtin {
                    Builtin::Higher => first.dist.higher(&second.dist, self.budget)?,
                    _ => first.dist.negated()?.higher(&second.dist.negated()?, self.budget)?.negated()?,
                };
                Value::die(dist, first.cut.or(second.cut))
            }
            (Builtin::Count, [Value::Sequence(listed), Value::Pool(die, count)])
            | (Builtin::Count, [Value::Pool(die, count), Value::Sequence(listed)]) => {
                let listed = sorted(&listed.members, self.budget)?;
                self.budget.spend_each(die.dist.len(), 30)?;
                let each = bounded(die.dist.map(|face| occurrences(face, &listed)));
                Value::die(each.repeated((*count).into(), self.budget)?, die.cut.repeated((*count).into()))
            }
            (Builtin::Absolute, [Value::Pool(die, _)]) => {
                die.dist.min().checked_abs().ok_or_else(too_large)?;
                self.budget.spend_each(die.dist.len(), 10)?;
                let Tails { endless_below, endless_above, omitted } = die.dist.tails;
                let tails =
                    Tails { endless_below: false, endless_above: endless_below || endless_above, omitted };
                Value::die(die.dist.map(i64::abs).with_tails(tails), die.cut)
            }
            (Builtin::Contains, [pool, Value::Number(wanted)]) => {
                let counting = [Value::sequence(vec![*wanted]), pool.clone()];
                let Some(count) = self.without_listing(Builtin::Count, &counting)? else { return Ok(None) };
                self.binary(Binary::Greater, &count, &Value::Number(0))?
            }
            _ => return Ok(None),
        }))
    }

    /// A call with nothing left to expand.
    fn once(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Value> {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        self.budget.spend(20 + first.members().len() as u64)?;
        Ok(match builtin {
            Builtin::Absolute => Value::Number(first.total()?.checked_abs().ok_or_else(too_large)?),
            Builtin::Higher => Value::Number(first.total()?.max(last.total()?)),
            Builtin::Lower => Value::Number(first.total()?.min(last.total()?)),
            Builtin::Contains => Value::Number(first.members().contains(&last.total()?).into()),
            Builtin::Count => Value::Number(self.count(first, last)?),
            Builtin::Reverse => Value::sequence(first.members().iter().rev().copied().collect()),
            Builtin::Sort => {
                let mut members = sorted(first.members(), self.budget)?;
                if !self.lowest_first {
                    members.reverse();
                }
                Value::sequence(members)
            }
            Builtin::Maximum => Value::Number(match first {
                Value::Pool(die, count) => {
                    die.dist.max().checked_mul((*count).into()).ok_or_else(too_large)?
                }
                _ => first.total()?,
            }),
            Builtin::Explode => {
                let die = self.summed(first)?;
                self.explode(&die)?
            }
            Builtin::Highest | Builtin::Lowest | Builtin::Middle => {
                self.keep(builtin, index(first.total()?.clamp(0, i32::MAX.into())), &arguments[1..])?
            }
        })
    }

    /// `[count … in …]` without dice.
    pub fn count(&self, listed: &Value, list: &Value) -> Result<i64> {
        if let Some((count, steps)) = Builtin::Count.at_once(listed, list) {
            return self.budget.spend(steps as u64).map(|()| count);
        }
        let listed = sorted(listed.members(), self.budget)?;
        self.budget.spend_each(list.members().len(), 20)?;
        Ok(list.members().iter().map(|&member| occurrences(member, &listed)).sum())
    }

    fn explode(&self, die: &Rc<Die>) -> Result<Value> {
        let top = die.dist.max();
        let Some(&again) = die.dist.weights().last().filter(|_| self.explode_depth != Some(0)) else {
            return Ok(Value::Pool(die.clone(), 1));
        };
        let Some(depth) = self.explode_depth else {
            return Ok(Value::die(die.dist.exploded(&|face| face == top, NEGLIGIBLE, self.budget)?, die.cut));
        };
        let rolls = depth.saturating_add(1);
        self.budget.room_for(rolls.saturating_mul(die.dist.len() as u64 - 1), 48)?;
        self.budget.spend(rolls.saturating_mul(10 * die.dist.len() as u64))?;
        let (mut pairs, mut so_far, mut chance) = (Vec::new(), 0_i64, 1.0);
        for _ in 0..rolls {
            for (face, weight) in die.dist.iter().take(die.dist.len() - 1) {
                pairs.push((so_far.checked_add(face).ok_or_else(too_large)?, chance * weight));
            }
            (so_far, chance) = (so_far.checked_add(top).ok_or_else(too_large)?, chance * again);
        }
        pairs.push((so_far, chance));
        let cut = die.cut.or(Cut { explosion: chance, recursion: 0.0 });
        Ok(Value::die(Dist::from_pairs(pairs).with_tails(die.dist.tails), cut))
    }

    fn keep(&self, builtin: Builtin, kept: usize, arguments: &[Value]) -> Result<Value> {
        let (mut pools, mut cut) = (Vec::new(), Cut::default());
        for argument in arguments {
            if let Value::Pool(die, count) = argument {
                cut = cut.or(die.cut.repeated((*count).into()));
                pools.extend((!die.dist.is_empty()).then_some((*count as usize, &die.dist)));
            }
        }
        self.budget.room_for(pools.iter().map(|&(count, _)| count as u64).sum(), 64)?;
        let count: usize = pools.iter().map(|&(count, _)| count).sum();
        let spare = count.saturating_sub(kept);
        let skipped = match builtin {
            Builtin::Highest => 0,
            Builtin::Middle => spare / 2,
            _ => spare,
        };
        let ranks = skipped..skipped + count - spare;
        let dist = match pools[..] {
            [] => return Ok(Value::nothing(cut)),
            [(_, die)] => die.keep(count, ranks, self.budget)?,
            _ => keep_mixed(&pools, ranks, &|face| Ok(Dist::constant(face)), self.budget)?,
        };
        Ok(Value::die(dist, cut))
    }
}

pub(super) fn sorted(members: &[i64], budget: &Budget) -> Result<Vec<i64>> {
    budget.spend_each(members.len(), 2 * (members.len() + 1).ilog2() as usize)?;
    let mut members = members.to_vec();
    members.sort_unstable();
    Ok(members)
}

pub(super) fn occurrences(wanted: i64, ascending: &[i64]) -> i64 {
    signed(ascending.partition_point(|&it| it <= wanted) - ascending.partition_point(|&it| it < wanted))
}
