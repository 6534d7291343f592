//! The operators on dice. Every result goes through the cache.

use std::cmp::Ordering;
use std::rc::Rc;

use super::cache::{Cache, Subject};
use super::code::{Binary, Unary};
use super::operators::place;
use super::value::{Cut, Die, Value};
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::number::grouped;
use crate::odds::{Dist, Mixture, Tails, too_large};

const STEPS_PER_LOOKUP: u64 = 30;
/// What it costs to make and keep even the smallest die.
const STEPS_PER_DIE: u64 = 700;

pub(super) struct Calculator<'a> {
    pub budget: &'a Budget,
    pub cache: Cache,
    pub lowest_first: bool,
    /// `None` is unlimited.
    pub explode_depth: Option<u64>,
}

impl Calculator<'_> {
    pub fn cached(&mut self, key: &[Value], make: &dyn Fn(&mut Self) -> Result<Value>) -> Result<Value> {
        self.budget.spend(STEPS_PER_LOOKUP + key.iter().map(|it| it.members().len() as u64).sum::<u64>())?;
        if let Some(entry) = self.cache.get(key) {
            return Ok(entry.value.clone());
        }
        let value = make(self)?;
        self.budget.spend(STEPS_PER_DIE + 2 * value.size())?;
        self.cache.insert(key.into(), value.clone(), 0);
        self.cache.check_memory()?;
        Ok(value)
    }

    /// Anything as one die: a pool's sum, or a die with one face.
    pub fn summed(&mut self, value: &Value) -> Result<Rc<Die>> {
        let sum = match value {
            Value::Pool(die, 0 | 1) => return Ok(die.clone()),
            _ => self.cached(&[Subject::Sum.key(), value.clone()], &|this| match value {
                Value::Pool(die, count) => this.sum_of(die, *count),
                _ => Ok(Value::die(Dist::constant(value.total()?), Cut::default())),
            })?,
        };
        self.summed(&sum)
    }

    /// A loop over the number of dice builds each sum on the one before.
    fn sum_of(&mut self, die: &Rc<Die>, count: u32) -> Result<Value> {
        let latest = [Subject::LatestSum.key(), Value::Pool(die.clone(), 1)];
        let earlier = self.cache.get(&latest).and_then(|entry| match &entry.value {
            Value::Pool(sum, fewer) if (count - count / 4 - 1..count).contains(fewer) => Some((sum, *fewer)),
            _ => None,
        });
        let dist = match earlier {
            Some((sum, fewer)) if count - fewer == 1 => sum.dist.plus(&die.dist, self.budget)?,
            Some((sum, fewer)) => {
                sum.dist.plus(&die.dist.repeated((count - fewer).into(), self.budget)?, self.budget)?
            }
            None => die.dist.repeated(count.into(), self.budget)?,
        };
        let sum = Die::new(dist, die.cut.repeated(count.into()));
        self.cache.insert(latest.into(), Value::Pool(sum.clone(), count), 0);
        Ok(Value::Pool(sum, 1))
    }

    pub fn unary(&mut self, operator: Unary, value: &Value) -> Result<Value> {
        match (operator, value) {
            (Unary::Length, Value::Pool(_, count)) => Ok(Value::Number((*count).into())),
            (Unary::Negate, Value::Pool(die, count)) => Ok(Value::Pool(self.negated(die)?, *count)),
            (Unary::Not, Value::Pool(..)) => self.binary(Binary::Equal, value, &Value::Number(0)),
            _ => {
                self.budget.spend(value.members().len() as u64)?;
                operator.on_plain(value).map(Value::Number)
            }
        }
    }

    fn negated(&mut self, die: &Rc<Die>) -> Result<Rc<Die>> {
        let key = [Subject::Negation.key(), Value::Pool(die.clone(), 1)];
        let negated = self.cached(&key, &|_| Ok(Value::die(die.dist.negated()?, die.cut)))?;
        self.summed(&negated)
    }

    pub fn binary(&mut self, operator: Binary, left: &Value, right: &Value) -> Result<Value> {
        if operator == Binary::Roll {
            return self.roll(left, right);
        }
        if !left.is_pool() && !right.is_pool() {
            self.budget.spend((left.members().len() + right.members().len()) as u64)?;
            return operator.on_plain(left, right, self.lowest_first).map(Value::Number);
        }
        let key = [Subject::Operator(operator as u8).key(), left.clone(), right.clone()];
        self.cached(&key, &|this| match (operator, left, right) {
            (Binary::At, Value::Pool(die, _), _) if die.dist.is_empty() => Ok(left.clone()),
            (Binary::At, Value::Pool(..), _) => {
                Err(Diagnostic::new("A position must be a number or a sequence, but this is a die.")
                    .hint("Pass the die to a function with a :n parameter, and use @ there."))
            }
            (Binary::At, _, Value::Pool(die, count)) => this.sorted_dice(left.members(), die, *count),
            _ => {
                let (left, right) = (this.summed(left)?, this.summed(right)?);
                Ok(Value::die(
                    arithmetic(operator, &left.dist, &right.dist, this.budget)?,
                    left.cut.or(right.cut),
                ))
            }
        })
    }

    fn sorted_dice(&self, positions: &[i64], die: &Die, count: u32) -> Result<Value> {
        let is_picked = |&position: &i64| place(position, count as usize).is_some();
        if count == 0 || (die.dist.is_empty() && positions.iter().any(is_picked)) {
            return Ok(Value::nothing(die.cut));
        }
        self.budget.room_for(count.into(), 64)?;
        self.budget.spend(count.into())?;
        let mut times = vec![0; count as usize];
        for place in positions.iter().filter_map(|&position| place(position, count as usize)) {
            times[place] += 1;
        }
        if self.lowest_first {
            times.reverse();
        }
        let dist = if times.iter().all(|&times| times == 1) {
            die.dist.repeated(count.into(), self.budget)?
        } else {
            die.dist.keep_each(&times, self.budget)?
        };
        Ok(Value::die(dist, die.cut.repeated(count.into())))
    }

    /// The die that `sides` stands for on the right of a `d`.
    fn die(&mut self, sides: &Value) -> Result<Rc<Die>> {
        if sides.is_pool() {
            return self.summed(sides);
        }
        let die = self.cached(&[Subject::Operator(Binary::Roll as u8).key(), sides.clone()], &|this| {
            let dist = match *sides {
                Value::Number(sides) => Dist::uniform(sides.min(1), sides.max(-1), this.budget)?,
                _ => faces(sides.members(), this.budget)?,
            };
            Ok(Value::die(dist, Cut::default()))
        })?;
        self.summed(&die)
    }

    fn roll(&mut self, count: &Value, sides: &Value) -> Result<Value> {
        if count.is_pool() {
            let key = [Subject::Operator(Binary::Roll as u8).key(), count.clone(), sides.clone()];
            return self.cached(&key, &|this| {
                let (counts, die) = (this.summed(count)?, this.die(sides)?);
                varying_number(&counts, &die, this.budget)
            });
        }
        self.budget.spend(count.members().len() as u64)?;
        let count = count.total()?;
        if count == 1 && sides.is_pool() {
            return Ok(sides.clone());
        }
        let die = self.die(sides)?;
        let size = u32::try_from(count.unsigned_abs()).map_err(|_| {
            Diagnostic::new(format!("That is more dice than the limit of {}.", grouped(u32::MAX)))
                .hint("Roll fewer dice.")
                .because(Cause::Size)
        })?;
        Ok(match count.cmp(&0) {
            _ if die.dist.is_empty() => Value::Pool(die, 0),
            Ordering::Greater => Value::Pool(die, size),
            Ordering::Equal => Value::Pool(self.die(&Value::Number(0))?, 1),
            Ordering::Less => Value::Pool(self.negated(&die)?, size),
        })
    }
}

/// A die with these faces.
pub(super) fn faces(members: &[i64], budget: &Budget) -> Result<Dist> {
    budget.room_for(members.len() as u64, 32)?;
    budget.spend_each(members.len(), 20)?;
    Ok(Dist::from_faces(members))
}

fn varying_number(counts: &Die, die: &Die, budget: &Budget) -> Result<Value> {
    if counts.dist.is_empty() || die.dist.is_empty() {
        // AnyDice counts this as one die, although it has no faces.
        return Ok(Value::Pool(Die::new(Dist::from_pairs(Vec::new()), counts.cut.or(die.cut)), 1));
    }
    let (mut mixture, mut cut) = (Mixture::default(), Cut::default());
    let mut tails = Tails { omitted: counts.dist.tails.omitted, ..Tails::default() };
    for is_negative in [false, true] {
        let mut sizes = counts.dist.filter(|count| (count < 0) == is_negative);
        if sizes.is_empty() {
            continue;
        }
        let mut one = die.dist.clone();
        if is_negative {
            (sizes, one) = (sizes.negated()?, one.negated()?);
        }
        let (mut sum, mut rolled) = (Dist::constant(0), 0);
        for (size, weight) in sizes.iter() {
            budget.spend(STEPS_PER_DIE)?;
            sum = match size - rolled {
                1 => sum.plus(&one, budget)?,
                more => sum.plus(&one.repeated(more.unsigned_abs(), budget)?, budget)?,
            };
            rolled = size;
            mixture.add_dist(&sum, weight, budget)?;
            cut.add(die.cut.repeated(size.unsigned_abs()), *weight);
            tails = tails.plus(Tails { omitted: sum.tails.omitted * weight, ..sum.tails });
        }
        tails.endless_above |= sizes.tails.endless_above && one.max() > 0;
        tails.endless_below |= sizes.tails.endless_above && one.min() < 0;
    }
    Ok(Value::die(mixture.finish().with_tails(tails), cut.or(counts.cut)))
}

/// The same distribution, with no claim that it goes on past its listed outcomes.
pub(super) fn bounded(dist: Dist) -> Dist {
    let omitted = dist.tails.omitted;
    dist.with_tails(Tails { omitted, ..Tails::default() })
}

fn arithmetic(operator: Binary, left: &Dist, right: &Dist, budget: &Budget) -> Result<Dist> {
    if left.is_empty() != right.is_empty() && matches!(operator, Binary::Plus | Binary::Minus | Binary::Or) {
        let zero = Dist::constant(0);
        let (left, right) = if left.is_empty() { (&zero, right) } else { (left, &zero) };
        return arithmetic(operator, left, right, budget);
    }
    let is_certain = |dist: &Dist| dist.len() == 1 && dist.tails == Tails::default();
    let scales = |dist: &Dist| is_certain(dist) && dist.min() > 0;
    match operator {
        Binary::Plus if is_certain(left) => right.shifted(left.min()),
        Binary::Plus if is_certain(right) => left.shifted(right.min()),
        Binary::Plus => left.plus(right, budget),
        Binary::Minus => arithmetic(Binary::Plus, left, &right.negated()?, budget),
        _ if operator.compares() => compare(operator, left, right, budget),
        _ => {
            let join = |left, right| operator.on_numbers(left, right).ok_or_else(too_large);
            let dist = left.combine(right, budget, &join)?;
            let keeps_tails = match operator {
                Binary::Times => scales(left) || scales(right),
                Binary::Over => scales(right),
                _ => false,
            };
            Ok(if keeps_tails { dist } else { bounded(dist) })
        }
    }
}

/// In one pass over each side, with every tail summed from its own end.
fn compare(operator: Binary, left: &Dist, right: &Dist, budget: &Budget) -> Result<Dist> {
    budget.spend_each(left.len() + right.len(), 12)?;
    let mut verdicts = Mixture::default();
    let (below, mut above) = (right.weights_below(), vec![0.0; right.len() + 1]);
    for (at, weight) in right.weights().iter().enumerate().rev() {
        above[at] = above[at + 1] + weight;
    }
    let mut lower = 0;
    for (outcome, weight) in left.iter() {
        lower += right.outcomes()[lower..].iter().take_while(|&&theirs| theirs < outcome).count();
        let higher = lower + usize::from(right.outcomes().get(lower) == Some(&outcome));
        let mut add =
            |order, chance: f64| verdicts.add(operator.holds(order).into(), weight * chance, budget);
        if lower > 0 {
            add(Ordering::Greater, below[lower - 1] + right.weights()[lower - 1])?;
        }
        if higher > lower {
            add(Ordering::Equal, right.weights()[lower])?;
        }
        if higher < right.len() {
            add(Ordering::Less, above[higher])?;
        }
    }
    Ok(bounded(verdicts.finish().normalised().with_tails(left.tails.plus(right.tails))))
}
