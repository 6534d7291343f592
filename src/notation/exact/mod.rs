//! The exact odds of a roll.
//!
//! An endless roll is cut where the chance left is negligible. If the answer turns out to rest on
//! chances near that cut, it is worked out again with a deeper one.

mod die;
mod evaluate;
mod hands;
mod pool;
mod values;

use std::cell::Cell;

use evaluate::Evaluator;
use values::Values;

use super::Ratio;
use super::syntax::{Binary, Expr, Meaning, Node, Setting, Source};
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::number::grouped;
use crate::odds::{Dist, Fraction, MOST_FRACTION_DIGITS, NEGLIGIBLE, Tails, Weight};

const FIRST_CUT: f64 = 1e-32;
const DEEPEST_CUT: f64 = 1e-300;
/// What is cut may be this share of the smallest chance given.
const ACCURACY: f64 = 1e-11;
const STEPS_TO_GO_DEEPER: u64 = 1_000_000_000;
/// A listed chance that is this much smaller than the tail asked for is worth only a little more work.
const OBSCURE: f64 = 1e-18;
const STEPS_FOR_THE_OBSCURE: u64 = 3_000_000;
const STEPS_FOR_FRACTIONS: u64 = 600_000_000;

/// How far endless rolls are followed, and whether that proved too short.
struct Depth {
    /// The chance at which a tail is cut; 0 where nothing may be.
    rest: f64,
    /// The size of the largest number that a total may be held against.
    reach: f64,
    fell_short: Cell<bool>,
}

impl Depth {
    fn rest(&self) -> Result<f64> {
        if self.rest > 0.0 {
            Ok(self.rest)
        } else {
            Err(Diagnostic::new("Its dice can explode without end."))
        }
    }

    /// What an endless tail does is judged by its outer part, so that must lie past every number.
    fn must_pass(&self, extent: f64, reach: f64) {
        self.fell_short.set(self.fell_short.get() || (reach > 0.0 && extent < 2.0 * reach));
    }

    fn must_span(&self, tails: Tails, low: f64, high: f64, reach: f64) {
        if tails.endless_above {
            self.must_pass(high, reach);
        }
        if tails.endless_below {
            self.must_pass(-low, reach);
        }
    }

    fn must_reach<W: Weight>(&self, die: &Dist<W>, reach: f64) {
        self.must_span(die.tails, die.min() as f64, die.max() as f64, reach);
    }
}

pub(crate) struct Exact {
    pub values: Values,
    /// The chance that the roll's condition holds; 1 if it has none.
    pub condition: f64,
    /// Whether no roll fails the condition.
    pub always_counts: bool,
    /// A bound on the error of each chance, where the rarest could not be made accurate.
    pub doubt: Option<f64>,
}

/// A roll's chances as true fractions.
pub(crate) struct Fractions {
    values: Values<Fraction>,
    total: Fraction,
    /// Each outcome's chance, such as `7/432`.
    pub texts: Vec<(Ratio, String)>,
}

impl Fractions {
    /// The chance of an outcome that passes `test`.
    pub fn share(&self, test: &dyn Fn(f64) -> bool) -> Option<String> {
        // Without this, the linker would keep big integers in the slim engine.
        cfg!(feature = "fractions").then_some(())?;
        let mut sum = Fraction::zero();
        self.values.points.iter().filter(|(value, _)| test(value.to_f64())).for_each(|(_, it)| sum.add(it));
        sum.over(&self.total).text()
    }
}

impl Setting<'_> {
    /// The chance of reaching `target`, and every listed one short of the obscure, is right to a relative 1e-10.
    pub fn exact(self, target: Option<f64>, budget: &Budget) -> Result<Exact> {
        let is_sum = self.is_sum(&self.line.roll);
        let reach = if is_sum { 0.0 } else { self.largest_number() };
        let attempt = |rest: f64, budget: &Budget| {
            let depth = Depth { rest, reach, fell_short: Cell::new(false) };
            let mut evaluator = Evaluator::new(self, &depth, budget);
            let (mut exact, rarest) = finish(evaluator.values(&self.line.roll)?, target, is_sum);
            exact.always_counts = !evaluator.has_left_out;
            Ok::<_, Diagnostic>((exact, if depth.fell_short.get() { Rarest::default() } else { rarest }))
        };
        let mut rest = FIRST_CUT;
        let (mut exact, mut rarest) = attempt(rest, budget)?;
        while let Some(cut) = exact.doubt.filter(|&cut| cut > rarest.listed * ACCURACY && rest > DEEPEST_CUT)
        {
            let matters = cut > rarest.that_matters * ACCURACY;
            let aim = if matters { rarest.that_matters } else { rarest.listed };
            rest = (rest * (aim / cut) * ACCURACY * 1e-3).max(rest * rest).max(DEEPEST_CUT);
            let steps = if matters { STEPS_TO_GO_DEEPER } else { STEPS_FOR_THE_OBSCURE };
            let spare = Budget::new(steps);
            let deeper = attempt(rest, &spare);
            budget.spend(spare.spent().min(steps))?;
            match deeper {
                Ok(deeper) => (exact, rarest) = deeper,
                Err(error) if error.cause == Cause::Input && matters => return Err(error),
                Err(_) => break,
            }
        }
        exact.doubt = exact.doubt.filter(|&cut| cut > rarest.that_matters * ACCURACY && cut > 1e-250);
        if exact.values.points.is_empty() {
            return Err(Diagnostic::new("The condition never holds, so there is nothing to count.")
                .hint("Loosen what follows “given”.")
                .at(self.line.span()));
        }
        Ok(exact)
    }

    /// The chance of each outcome as a true fraction. An error says why there are none.
    pub fn fractions(self, budget: &Budget) -> Result<Fractions> {
        let depth = Depth { rest: 0.0, reach: 0.0, fell_short: Cell::new(false) };
        let own = Budget::new(STEPS_FOR_FRACTIONS);
        let values = Evaluator::<Fraction>::new(self, &depth, &own).values(&self.line.roll);
        budget.spend(own.spent().min(STEPS_FOR_FRACTIONS))?;
        let values = values?;
        let total = values.total();
        let texts = values.points.iter().map(|(value, weight)| Some((*value, weight.over(&total).text()?)));
        let texts = texts.collect::<Option<_>>().ok_or_else(|| {
            Diagnostic::new(format!(
                "They have more digits than the limit of {}.",
                grouped(MOST_FRACTION_DIGITS)
            ))
        })?;
        Ok(Fractions { values, total, texts })
    }

    /// Whether it only adds up dice and numbers, so that a cut tail can't matter to the other end.
    fn is_sum(self, expr: &Expr) -> bool {
        let is_number =
            |expr: &Expr| expr.constant(&|name| self.numbers.get(name).copied()).is_some() && expr.uses == 0;
        match &expr.node {
            Node::Binary(Binary::Add, pair) => pair.iter().all(|part| self.is_sum(part)),
            Node::Binary(Binary::Subtract, pair) => self.is_sum(&pair[0]) && is_number(&pair[1]),
            Node::Pool(_) => expr.node.children().into_iter().all(|part| self.is_sum(part)),
            _ => is_number(expr),
        }
    }

    fn largest_number(self) -> f64 {
        let largest = Cell::new(1.0_f64);
        let see = |number: f64| largest.set(largest.get().max(number.abs()));
        let mut exprs = vec![&self.line.roll];
        for (position, name) in self.script.names.iter().enumerate() {
            match &name.meaning {
                Meaning::Number(_) => see(self.numbers[position] as f64),
                Meaning::Roll(roll) => exprs.push(roll),
            }
        }
        while let Some(expr) = exprs.pop() {
            match &expr.node {
                Node::Number(number) => see(number.to_f64()),
                Node::Bands(_, bands) => {
                    bands.iter().flat_map(|band| &band.tests).for_each(|it| see(it.1.to_f64()))
                }
                Node::Pool(pool) if pool.fixed.is_some() && !matches!(pool.source, Source::Totals(_)) => {
                    continue;
                }
                _ => {}
            }
            exprs.extend(expr.node.children());
        }
        largest.get()
    }
}

/// The smallest chances that a cut may have touched.
#[derive(Clone, Copy, Default)]
struct Rarest {
    listed: f64,
    that_matters: f64,
}

/// Scales and trims a result. `doubt` is then what was cut.
fn finish(mut values: Values, target: Option<f64>, is_sum: bool) -> (Exact, Rarest) {
    let (condition, cut) = (values.total(), values.tails.omitted);
    let scale = if condition > 0.0 { condition } else { 1.0 };
    values.points.iter_mut().for_each(|(_, chance)| *chance /= scale);
    let Tails { endless_below, endless_above, .. } = values.tails;
    let tail = |passes: &dyn Fn(f64, f64) -> bool| {
        let part =
            |target| values.points.iter().filter(|it| passes(it.0.to_f64(), target)).map(|it| it.1).sum();
        target.map_or(1.0, part)
    };
    let upper = if endless_above { tail(&|value, target| value >= target) } else { 1.0 };
    let lower = if endless_below { tail(&|value, target| value <= target) } else { 1.0 };

    let mut omitted = if endless_above || endless_below { cut / scale } else { 0.0 };
    for (is_endless, rest) in [(endless_above, upper * NEGLIGIBLE), (endless_below, lower * NEGLIGIBLE)] {
        let mut spared = 0.0;
        while let Some((_, chance)) =
            values.points.pop_if(|(_, chance)| is_endless && spared + *chance < rest)
        {
            spared += chance;
        }
        omitted += spared;
        values.points.reverse();
    }
    values.tails.omitted = omitted;

    let mode = (0..values.points.len()).max_by(|&a, &b| values.points[a].1.total_cmp(&values.points[b].1));
    let touched = values.points.iter().skip(if is_sum && !endless_below { mode.unwrap_or(0) } else { 0 });
    let rarest = touched.map(|&(_, chance)| chance).fold(upper.min(lower), f64::min);
    let rarest = Rarest { listed: rarest, that_matters: rarest.max(upper.min(lower) * OBSCURE) };
    let rarest = if values.points.is_empty() { Rarest::default() } else { rarest };
    (Exact { values, condition, always_counts: true, doubt: (cut > 0.0).then_some(cut / scale) }, rarest)
}
