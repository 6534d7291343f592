//! Sums of independent rolls, by direct convolution: an FFT would bury the tails in noise.

use std::ops::Range;

use super::dist::BYTES_PER_OUTCOME;
use super::{Dist, Weight, too_large};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{index, signed};

impl<W: Weight> Dist<W> {
    pub fn plus(&self, other: &Self, budget: &Budget) -> Result<Self> {
        let tails = self.tails.plus(other.tails);
        if self.is_empty() || other.is_empty() {
            return Ok(Self::from_pairs(Vec::new()));
        }
        let low = self.min().checked_add(other.min()).ok_or_else(too_large)?;
        let high = self.max().checked_add(other.max()).ok_or_else(too_large)?;
        let width = high.abs_diff(low).saturating_add(1);
        let (short, long) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        if long.max().abs_diff(long.min()) / 8 > long.len() as u64
            || width / 8 > short.len() as u64 * long.len() as u64
        {
            return self.combine(other, budget, &|a, b| Ok(a + b));
        }
        budget.room_for(width, 2 * BYTES_PER_OUTCOME)?;
        budget.spend(4 * width)?;

        let row = long.spread();
        let live = nonzero_part(&row);
        budget.spend_each(nonzero_part(&short.weights).len(), live.len() * W::STEPS)?;
        let mut sums = vec![W::zero(); index(high - low + 1)];
        for (outcome, weight) in short.iter().filter(|(_, weight)| !weight.is_zero()) {
            let start = index(outcome - short.min()) + live.start;
            W::add_scaled(&mut sums[start..], &row[live.clone()], weight);
        }
        if short.is_run() && long.is_run() {
            return Ok(Self::from_run(low, sums).with_tails(tails));
        }
        let reached = short.reached_by_sum(long, sums.len(), budget)?;
        let listed = sums.into_iter().enumerate().filter(|&(offset, _)| reached[offset]);
        let (outcomes, weights) = listed.map(|(offset, weight)| (low + signed(offset), weight)).unzip();
        Ok(Self { outcomes, weights, tails })
    }

    /// The sum of `count` independent copies, by repeated squaring.
    pub fn repeated(&self, count: u64, budget: &Budget) -> Result<Self> {
        if count == 0 {
            return Ok(Self::constant(0));
        }
        let fewest_outcomes = (self.len() as u64).saturating_sub(1).saturating_mul(count);
        budget.room_for(fewest_outcomes, 2 * BYTES_PER_OUTCOME)?;
        let mut sum = self.clone();
        for bit in (0..count.ilog2()).rev() {
            sum = sum.plus(&sum, budget)?;
            if count >> bit & 1 == 1 {
                sum = sum.plus(self, budget)?;
            }
        }
        // Rounding errors in the total compound with each squaring.
        Ok(if count > 8 { sum.normalised() } else { sum })
    }

    /// The weight of every whole number from the minimum to the maximum.
    pub(super) fn spread(&self) -> Vec<W> {
        let mut row = vec![W::zero(); index(self.max() - self.min() + 1)];
        for (outcome, weight) in self.iter() {
            row[index(outcome - self.min())] = weight.clone();
        }
        row
    }

    /// Which sums are possible. Weights can't tell, since they underflow.
    fn reached_by_sum(&self, other: &Self, width: usize, budget: &Budget) -> Result<Vec<bool>> {
        let mut row = vec![false; index(other.max() - other.min() + 1)];
        other.outcomes.iter().for_each(|outcome| row[index(outcome - other.min())] = true);
        budget.spend_each(self.len(), row.len() / 8)?;
        let mut reached = vec![false; width];
        for outcome in &self.outcomes {
            let window = &mut reached[index(outcome - self.min())..];
            window.iter_mut().zip(&row).for_each(|(sum, face)| *sum |= face);
        }
        Ok(reached)
    }
}

fn nonzero_part<W: Weight>(weights: &[W]) -> Range<usize> {
    let start = weights.iter().position(|weight| !weight.is_zero()).unwrap_or(0);
    let end = weights.iter().rposition(|weight| !weight.is_zero()).map_or(0, |last| last + 1);
    start..end
}
