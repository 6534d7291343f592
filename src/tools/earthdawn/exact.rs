//! The exact totals of steps.

use super::steps::StepDice;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::odds::{Dist, NEGLIGIBLE};

/// Builds totals that are accurate out to a given difficulty, sharing the sums that steps have in common.
pub(super) struct Totals<'a> {
    highest_asked: i64,
    /// Higher totals are counted as this one.
    ceiling: i64,
    rule_of_one: bool,
    budget: &'a Budget,
    sums: Vec<(Vec<u32>, Dist)>,
}

impl<'a> Totals<'a> {
    pub fn new(highest_asked: i64, rule_of_one: bool, budget: &'a Budget) -> Self {
        const LARGEST_PENALTY: i64 = 3;
        // The Rule of One needs the lowest total of the most dice kept apart from the next.
        const PAST_ALL_ONES: i64 = 40;
        let highest_asked = highest_asked + LARGEST_PENALTY;
        Self {
            highest_asked,
            ceiling: highest_asked.max(PAST_ALL_ONES),
            rule_of_one,
            budget,
            sums: Vec::new(),
        }
    }

    /// Keeps the totals beyond the highest difficulty apart, for curves and means.
    pub fn in_full(self) -> Self {
        Self { ceiling: i64::MAX, ..self }
    }

    pub fn of(&mut self, dice: &StepDice) -> Result<Dist> {
        let position = self.sum(&dice.sides)?;
        self.sums[position].1.shifted(dice.modifier)
    }

    /// The chance of reaching each difficulty.
    pub fn success(&mut self, dice: &StepDice, difficulties: &[i64]) -> Result<Vec<f64>> {
        let total = self.of(dice)?;
        // Only a roll of all ones gives the lowest total.
        let least = total.min() + i64::from(self.rule_of_one);
        Ok(total.at_least_each(&difficulties.iter().map(|&it| it.max(least)).collect::<Vec<_>>()))
    }

    /// Where the sum of these dice is kept.
    fn sum(&mut self, sides: &[u32]) -> Result<usize> {
        if let Some(position) = self.sums.iter().position(|(known, _)| known == sides) {
            return Ok(position);
        }
        let sum = if let [sides] = *sides {
            let sides = i64::from(sides);
            let rarest = libm::pow(sides as f64, -(self.highest_asked / sides + 1) as f64);
            Dist::uniform(1, sides, self.budget)?.exploded(
                &|face| face == sides,
                NEGLIGIBLE * rarest,
                self.budget,
            )?
        } else {
            let (first, rest) = (self.sum(&sides[..1])?, self.sum(&sides[1..])?);
            let sum = self.sums[first].1.plus(&self.sums[rest].1, self.budget)?;
            let rarest = sum.at_least(self.highest_asked);
            sum.trimmed(NEGLIGIBLE * rarest)
        };
        let sum = if sum.max() > self.ceiling { sum.map(|total| total.min(self.ceiling)) } else { sum };
        self.sums.push((sides.to_vec(), sum));
        Ok(self.sums.len() - 1)
    }
}
