//! One number that is read off a distribution, for a headline or a cell.

use super::trial;
use crate::notation::Setting;
use crate::number::rounded;
use crate::odds::possible;
use crate::report::{Block, Cell, Distribution, Measure, Outcome, Section, Value};

const ESTIMATED: &str = " (estimate)";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Mean,
    AtLeast(f64),
    AtMost(f64),
    Exactly(i64),
}

impl Figure {
    pub const TRUE: Self = Self::Exactly(1);

    pub fn target(self) -> Option<f64> {
        if let Self::AtLeast(target) | Self::AtMost(target) = self { Some(target) } else { None }
    }

    pub fn counts(self, outcome: f64) -> bool {
        match self {
            Self::Mean => false,
            Self::AtLeast(target) => outcome >= target,
            Self::AtMost(target) => outcome <= target,
            Self::Exactly(number) => outcome == number as f64,
        }
    }

    /// Empty while an estimate waits for its trials.
    pub fn of(self, distribution: &Distribution) -> Value {
        match self {
            _ if distribution.points.is_empty() => Value::Empty,
            Self::Mean => Value::Real(distribution.mean),
            Self::AtLeast(target) => Value::Chance(distribution.at_least(target)),
            Self::AtMost(target) => Value::Chance(distribution.at_most(target)),
            Self::Exactly(number) => {
                let outcome = Outcome::Whole(number);
                // An end of the range is possible even where its chance is too small to be listed.
                let unlisted = if [distribution.min, distribution.max].contains(&Some(outcome)) {
                    possible(0.0)
                } else {
                    0.0
                };
                Value::Chance(
                    distribution
                        .points
                        .iter()
                        .find(|point| point.0 == outcome)
                        .map_or(unlisted, |point| point.1),
                )
            }
        }
    }

    /// A cell with `value`, which the trials of `setting` measure.
    pub fn cell(self, value: Value, setting: Setting) -> Cell {
        let (counter, is_whole) = (trial::results(setting), setting.script.is_whole(setting.line));
        let key = |real: f64, whole: f64| {
            if is_whole { rounded(whole) } else { Outcome::key_of_real(real) }
        };
        value.measured(match self {
            Self::Mean if is_whole => Measure::mean(&counter),
            Self::Mean => trial::fractional_mean(setting),
            Self::AtLeast(target) => Measure::at_least(&counter, key(target, target.ceil())),
            Self::AtMost(target) => Measure::at_most(&counter, key(target, target.floor())),
            Self::Exactly(number) => Measure::exactly(&counter, key(number as f64, number as f64)),
        })
    }
}

/// Gives the cells that could not be calculated what the trials found, and marks their tables.
pub(super) fn fill_in_estimates(section: &mut Section) {
    for block in &mut section.blocks {
        let Block::Table(table) = block else { continue };
        let (rows, before) = (&mut table.rows, table.sample.len());
        table.sample.retain(|cell| {
            let value = &mut rows[cell.row][cell.column];
            let is_exact = *value != Value::Empty;
            if !is_exact {
                *value =
                    if cell.error.is_some() { Value::Real(cell.value) } else { Value::Chance(cell.value) };
            }
            is_exact
        });
        if table.sample.len() < before {
            table.title += ESTIMATED;
        }
    }
}
