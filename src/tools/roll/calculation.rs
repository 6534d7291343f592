//! One roll's distribution: exact if that can be had, or else left for the trials to estimate.

use super::{Model, trial};
use crate::budget::Budget;
use crate::diagnostic::{Cause, Diagnostic, Offer, Result};
use crate::notation::{Exact, Fractions, Gives, Ratio, Setting};
use crate::number::percent;
use crate::odds::possible;
use crate::question::common::TRIALS;
use crate::report::{Distribution, Outcome, Section};

const STEPS_PER_POINT: usize = 15;
/// A mean that is this share of the spread is what rounding left of zero.
const ROUNDING: f64 = 1e-13;

pub(super) struct Calculated {
    pub distribution: Distribution,
    /// The chance that the roll's condition holds, unless it is estimated.
    pub condition: Option<f64>,
    doubt: Option<f64>,
}

fn outcome(value: Ratio) -> Outcome {
    value.whole().map_or_else(|| Outcome::Fraction(value.to_f64()), Outcome::Whole)
}

fn distribution(name: String, Exact { values, .. }: &Exact) -> Distribution {
    let points = values.points.iter().map(|&(value, chance)| (outcome(value), chance));
    let mut distribution = Distribution::from_points(name, points.collect());
    distribution.min = distribution.min.filter(|_| !values.tails.endless_below);
    distribution.max = distribution.max.filter(|_| !values.tails.endless_above);
    distribution.omitted = values.tails.omitted;
    if distribution.mean.abs() < ROUNDING * distribution.sd {
        distribution.mean = 0.0;
    }
    distribution
}

impl Model {
    pub(super) fn calculate(
        &self,
        setting: Setting,
        target: Option<f64>,
        budget: &Budget,
    ) -> Result<Calculated> {
        let name = setting.line.name.clone();
        let exact = setting.exact(target, budget).and_then(|exact| {
            budget.spend_each(exact.values.points.len(), STEPS_PER_POINT)?;
            Ok(exact)
        });
        let (mut distribution, condition, doubt) = match exact {
            Ok(exact) => {
                let condition = if exact.always_counts { 1.0 } else { possible(exact.condition) };
                (distribution(name, &exact), Some(condition), exact.doubt)
            }
            Err(error) if error.cause == Cause::Input => return Err(self.at_setting(error, setting)),
            Err(_) if self.has_trials => (Distribution::to_be_estimated(name), None, None),
            Err(error) => return Err(self.with_estimate(error.at(setting.line.span()), setting)),
        };
        if setting.line.gives == Gives::Truth {
            distribution.labels = vec![(0, "no".to_owned()), (1, "yes".to_owned())];
        } else {
            let can_come_up =
                |number| distribution.points.iter().any(|point| point.0 == Outcome::Whole(number));
            let labels = setting.line.outcomes.iter().filter(|it| distribution.estimate || can_come_up(it.0));
            distribution.labels = labels.cloned().collect();
        }
        distribution = distribution.counted_by(trial::results(setting));
        if !self.script.is_whole(setting.line) {
            distribution = distribution.counted_as_reals();
        }
        Ok(Calculated { distribution, condition, doubt })
    }

    /// In a sweep, an error says at which values it came up.
    fn at_setting(&self, error: Diagnostic, setting: Setting) -> Diagnostic {
        let opening = self.sliders.opening(setting.numbers);
        let Some((first, rest)) = error.message.split_at_checked(1).filter(|_| !opening.is_empty()) else {
            return error;
        };
        Diagnostic::new(format!("{opening}{}{rest}", first.to_ascii_lowercase()))
            .hint("Sweep a range without that value.")
            .at(error.span.unwrap_or_default())
    }

    fn with_estimate(&self, error: Diagnostic, setting: Setting) -> Diagnostic {
        let Some(trials) = trial::affordable(setting, self.sliders.every_setting().len()) else {
            return error;
        };
        let hint = format!("Use fewer dice or fewer sides, or set trials to {trials} for an estimate.");
        error.hint(hint).offer(Offer::new("Estimate it by simulation").set(TRIALS.key, trials))
    }

    /// Makes a distribution ready to be shown, with its notes and, if they are wanted, its fractions.
    pub(super) fn finish(
        &self,
        setting: Setting,
        calculated: &mut Calculated,
        section: &mut Section,
        budget: &Budget,
    ) -> Option<Fractions> {
        let (distribution, name) = (&mut calculated.distribution, self.subject(setting.line));
        if distribution.estimate {
            section.note(format!(
                "{name} is too large to calculate, so its figures are estimates from the trials."
            ));
            return None;
        }
        if let Some(doubt) = calculated.doubt {
            section.note(format!(
                "{name} was not followed to its rarest results: a chance may be off by {}.",
                percent(doubt)
            ));
        }
        match (cfg!(feature = "fractions") && self.wants_fractions).then(|| setting.fractions(budget))? {
            Ok(fractions) => {
                distribution.fractions =
                    fractions.texts.iter().map(|(value, text)| (outcome(*value), text.clone())).collect();
                Some(fractions)
            }
            Err(why) => {
                section.note(format!("{name} gets no true fractions. {}", why.message));
                None
            }
        }
    }
}
