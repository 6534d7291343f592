//! Expanded calls: listing every combination of the arguments' rolls, and mixing the results.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::Takes;
use super::dice::Calculator;
use super::value::{Cut, Die, Held, Value};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::odds::{Mixture, Tails};

/// The least that one combination costs. It is paid at the start, so that a refusal is quick.
pub(super) const STEPS_PER_COMBINATION: f64 = 30.0;
/// A result with more outcomes than this waits, in case it comes again, and is mixed in once.
const NARROW: usize = 64;
const MOST_WAITING_OUTCOMES: usize = 200_000;

/// The arguments that expand, each with its place, its die and its number of dice.
pub(super) fn expanding<'a>(
    arguments: &'a [Value],
    takes: &'a [Takes],
) -> impl Iterator<Item = (usize, &'a Rc<Die>, u32)> {
    arguments.iter().zip(takes).enumerate().filter_map(|(at, pair)| match pair {
        (Value::Pool(die, count), Takes::Number | Takes::Sequence) => Some((at, die, (*count).max(1))),
        _ => None,
    })
}

pub(super) fn expands(arguments: &[Value], takes: &[Takes]) -> bool {
    expanding(arguments, takes).next().is_some()
}

/// How many combinations there are, or a huge number if there are more than that.
pub(super) fn count_combinations(arguments: &[Value], takes: &[Takes]) -> f64 {
    const HUGE: f64 = 1e18;
    let mut combinations = 1.0;
    for (_, die, count) in expanding(arguments, takes) {
        let Some(steps) = (die.dist.len() as u64).checked_sub(1) else { return 0.0 };
        let (few, many) = (steps.min(count.into()), steps.max(count.into()));
        for taken in 1..=few.min(64) {
            combinations = HUGE.min(combinations * (many + taken) as f64 / taken as f64);
        }
    }
    combinations
}

/// One argument's rolls, in AnyDice's order.
struct Wheel {
    die: Rc<Die>,
    is_sequence: bool,
    descends: bool,
    /// For each die, how far its face is from the first face, and the chance of the roll so far.
    dice: Vec<(usize, f64)>,
    value: Value,
}

impl Wheel {
    /// Sets the dice from `first` on to the face that is `step` from the first face.
    fn set(&mut self, first: usize, step: usize) {
        let place = if self.descends { self.die.dist.len() - 1 - step } else { step };
        let (face, weight) = (self.die.dist.outcomes()[place], self.die.dist.weights()[place]);
        let mut chance = first.checked_sub(1).map_or(1.0, |before| self.dice[before].1);
        for (at, run) in (first..self.dice.len()).zip(1_u32..) {
            chance *= weight * (at + 1) as f64 / f64::from(run);
            self.dice[at] = (step, chance);
        }
        if !self.is_sequence {
            self.value = Value::Number(face);
        } else if let Value::Sequence(shared) = &mut self.value
            && let Some(sequence) = Rc::get_mut(shared)
        {
            sequence.members[first..].fill(face);
        } else {
            let mut members = self.value.members()[..first].to_vec();
            members.resize(self.dice.len(), face);
            self.value = Value::sequence(members);
        }
    }

    /// False if it has come round to the first roll again.
    fn turn(&mut self) -> bool {
        let last_step = self.die.dist.len() - 1;
        let movable = self.dice.iter().rposition(|&(step, _)| step < last_step);
        let (first, step) = movable.map_or((0, 0), |at| (at, self.dice[at].0 + 1));
        self.set(first, step);
        movable.is_some()
    }
}

pub(super) struct Combinations {
    /// One for each argument that expands.
    wheels: Vec<Option<Wheel>>,
    is_started: bool,
    is_empty: bool,
    dice: u64,
    _held: Held,
}

impl Combinations {
    pub fn new(arguments: &[Value], takes: &[Takes], lowest_first: bool, budget: &Budget) -> Result<Self> {
        let combinations = count_combinations(arguments, takes);
        budget.spend(crate::number::rounded(combinations * STEPS_PER_COMBINATION).unsigned_abs())?;
        let dice = expanding(arguments, takes).map(|(.., count)| u64::from(count)).sum();
        budget.room_for(dice, 64)?;
        let is_empty = combinations == 0.0;
        let mut wheels: Vec<_> = arguments.iter().map(|_| None).collect();
        for (at, die, count) in expanding(arguments, takes).filter(|_| !is_empty) {
            let is_sequence = takes[at] == Takes::Sequence;
            let descends = is_sequence && count > 1 && !lowest_first;
            let dice = vec![(0, 0.0); count as usize];
            let wheel = Wheel { die: die.clone(), is_sequence, descends, dice, value: Value::Unset };
            wheels[at].insert(wheel).set(0, 0);
        }
        let _held = Held::bytes(640 + 24 * dice + 96 * arguments.len() as u64);
        Ok(Self { wheels, is_started: false, is_empty, dice, _held })
    }

    /// Moves to the next combination and gives its chance. The first argument varies fastest.
    #[inline]
    pub fn advance(&mut self, budget: &Budget) -> Result<Option<f64>> {
        budget.spend(self.dice)?;
        let is_first = !std::mem::replace(&mut self.is_started, true);
        let has_next = !self.is_empty && (is_first || self.wheels.iter_mut().flatten().any(Wheel::turn));
        let chances = self.wheels.iter().flatten().map(|wheel| wheel.dice[wheel.dice.len() - 1].1);
        Ok(has_next.then(|| chances.product()))
    }

    /// Overwrites `value` if the argument at this place expands.
    #[inline]
    pub fn write(&self, at: usize, value: &mut Value) {
        if let Some(wheel) = &self.wheels[at] {
            *value = wheel.value.clone();
        }
    }
}

/// The results of an expanded call so far.
#[derive(Default)]
pub(super) struct Blend {
    mixture: Mixture,
    cut: Cut,
    tails: Tails,
    waiting: Vec<(Rc<Die>, f64)>,
    places: FxHashMap<*const Die, usize>,
    waiting_outcomes: usize,
    /// The size of `mixture` that `held` has counted.
    counted: usize,
    held: Held,
}

impl Blend {
    /// A die with no faces adds nothing, so its branch is dropped.
    #[inline]
    pub fn add(&mut self, result: &Value, weight: f64, calculator: &mut Calculator) -> Result<()> {
        let budget = calculator.budget;
        match result {
            Value::Number(number) => self.mixture.add(*number, weight, budget)?,
            Value::Pool(die, 0 | 1) => self.add_die(die, weight, budget)?,
            Value::Pool(..) => self.add_die(&calculator.summed(result)?, weight, budget)?,
            _ => {
                budget.spend(result.members().len() as u64)?;
                self.mixture.add(result.total()?, weight, budget)?;
            }
        }
        if self.mixture.size() > self.counted {
            self.held.grow(18 * (self.mixture.size() - self.counted) as u64);
            self.counted = self.mixture.size();
        }
        Ok(())
    }

    fn add_die(&mut self, die: &Rc<Die>, weight: f64, budget: &Budget) -> Result<()> {
        self.cut.add(die.cut, weight);
        self.tails = self.tails.plus(Tails { omitted: die.dist.tails.omitted * weight, ..die.dist.tails });
        if die.dist.len() <= NARROW {
            return self.mixture.add_dist(&die.dist, &weight, budget);
        }
        let place = *self.places.entry(Rc::as_ptr(die)).or_insert(self.waiting.len());
        if place == self.waiting.len() {
            self.waiting.push((die.clone(), 0.0));
            self.waiting_outcomes += die.dist.len();
        }
        self.waiting[place].1 += weight;
        if self.waiting_outcomes > MOST_WAITING_OUTCOMES { self.mix_waiting(budget) } else { Ok(()) }
    }

    fn mix_waiting(&mut self, budget: &Budget) -> Result<()> {
        self.places.clear();
        self.waiting_outcomes = 0;
        self.waiting.drain(..).try_for_each(|(die, weight)| self.mixture.add_dist(&die.dist, &weight, budget))
    }

    pub fn finish(mut self, arguments: &[Value], takes: &[Takes], budget: &Budget) -> Result<Value> {
        self.mix_waiting(budget)?;
        for (_, die, count) in expanding(arguments, takes) {
            self.cut = self.cut.or(die.cut.repeated(count.into()));
            self.tails.omitted += die.dist.tails.omitted * f64::from(count);
        }
        budget.spend_each(self.mixture.size() + 100, 4)?;
        Ok(Value::die(self.mixture.finish().normalised().with_tails(self.tails), self.cut))
    }
}
