//! Sums over some of the sorted dice in a pool of like dice.
//!
//! Faces are dealt from the highest down. A state is the number of dice placed so far, and it is
//! finished once every kept rank is filled, so the cost depends on the ranks and hardly on the pool.

use std::ops::Range;

use super::{Dist, Tails, Weight, binomial_weights, too_large};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::signed;

impl<W: Weight> Dist<W> {
    /// The sum of the dice at `ranks` among `count` copies of this die, where rank 0 is the highest.
    pub fn keep(&self, count: usize, ranks: Range<usize>, budget: &Budget) -> Result<Self> {
        let ranks = ranks.start.min(count)..ranks.end.min(count);
        if ranks.is_empty() {
            return Ok(Self::constant(0));
        }
        if ranks.len() == count {
            return self.repeated(count as u64, budget);
        }
        let kept = if count - ranks.start < ranks.end {
            let from_below = count - ranks.end..count - ranks.start;
            self.negated()?.deal_from_the_top(count, from_below, budget)?.negated()?
        } else {
            self.deal_from_the_top(count, ranks, budget)?
        };
        let omitted = (self.tails.omitted * count as f64).min(1.0);
        Ok(kept.with_tails(Tails { omitted, ..self.tails }))
    }

    fn deal_from_the_top(&self, count: usize, ranks: Range<usize>, budget: &Budget) -> Result<Self> {
        budget.room_for(count as u64, 64)?;
        let finished = ranks.end;
        let mut sums: Vec<Vec<(i64, W)>> = vec![Vec::new(); finished + 1];
        sums[0].push((0, W::one()));
        let lower = self.weights_below();
        for (position, (face, weight)) in self.iter().enumerate().rev() {
            for placed in (0..finished).rev() {
                let before = Self::from_pairs(std::mem::take(&mut sums[placed]));
                if before.is_empty() {
                    continue;
                }
                let open = finished - placed;
                budget.spend_each(8 * (count - placed) + 20 * open * before.len(), W::STEPS)?;
                budget.room_for((finished as u64).pow(2).saturating_mul(before.len() as u64), 8)?;
                let mut showing = binomial_weights(count - placed, weight, &lower[position]);
                showing[open] = W::total(&showing[open..]);
                // Every die that is left shows the lowest face.
                let fewest = if position == 0 { open } else { 0 };
                for (here, chance) in showing.iter().enumerate().take(open + 1).skip(fewest) {
                    let kept = (placed + here).saturating_sub(placed.max(ranks.start));
                    let gain = face.checked_mul(signed(kept)).ok_or_else(too_large)?;
                    for (sum, share) in before.iter() {
                        let sum = sum.checked_add(gain).ok_or_else(too_large)?;
                        sums[placed + here].push((sum, share.times(chance)));
                    }
                }
            }
            let done = Self::from_pairs(std::mem::take(&mut sums[finished]));
            sums[finished] = done.outcomes.into_iter().zip(done.weights).collect();
        }
        Ok(Self::from_pairs(sums.swap_remove(finished)))
    }

    /// For each outcome, the weight of all lower ones.
    fn weights_below(&self) -> Vec<W> {
        let mut total = W::zero();
        let running = self.weights.iter().map(|weight| {
            let below = total.clone();
            total.add(weight);
            below
        });
        running.collect()
    }
}
