//! Best play on a chain whose marker may go back to the start, for free, before any step.

use std::cmp::Ordering;

use super::{Chain, Prospect, Verdict, beyond_rounding};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// What to do with some number of steps left.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// For each state, whether to go back to the start.
    pub restart: Vec<bool>,
    /// From each state, with best play.
    pub prospects: Vec<Prospect>,
}

impl Chain {
    /// The stage for each number of steps left, from 1 to `steps`. Ties go to staying put.
    pub fn best_restarts(&self, steps: usize, cost: f64, budget: &Budget) -> Result<Vec<Stage>> {
        self.pay(steps.saturating_mul(2), budget)?;
        budget.room_for(steps as u64 * self.states.len() as u64, 41)?;
        let at_the_end: Vec<_> = self.states.iter().map(|state| Prospect::certain(state.verdict)).collect();
        let mut stages: Vec<Stage> = Vec::with_capacity(steps);
        for _ in 0..steps {
            let mut prospects = self.one_step_before(stages.last().map_or(&at_the_end, |it| &it.prospects));
            let afresh = prospects[self.start];
            let mut restart = vec![false; prospects.len()];
            for (state, prospect) in prospects.iter_mut().enumerate() {
                if self.is_open(state) && afresh.compare(prospect, cost).is_gt() {
                    (restart[state], *prospect) = (true, afresh);
                }
            }
            stages.push(Stage { restart, prospects });
        }
        Ok(stages)
    }

    /// Best play with no limit on steps, by policy iteration. Ties go to fewer steps.
    pub fn best_lasting_restarts(&self, cost: f64, budget: &Budget) -> Result<Stage> {
        let mut restart = vec![false; self.states.len()];
        let mut tried = Vec::new();
        loop {
            budget.spend_each(restart.len(), 4 * restart.len())?;
            let fates = self.restarting_at(&restart).fates(budget)?;
            let prospects: Vec<_> = fates.iter().map(|fate| self.prospect(fate)).collect();
            let staying = self.one_step_before(&prospects);
            let choose = |(state, stay): (usize, &Prospect)| {
                let afresh = &staying[self.start];
                let always_ends = afresh.chance(Verdict::Open) == 0.0 && stay.chance(Verdict::Open) == 0.0;
                let by_length =
                    if always_ends { beyond_rounding(stay.steps, afresh.steps) } else { Ordering::Equal };
                let order = afresh.compare(stay, cost).then(by_length);
                self.is_open(state) && (order.is_gt() || (order.is_eq() && restart[state]))
            };
            let better: Vec<bool> = staying.iter().enumerate().map(choose).collect();
            tried.push(restart.clone());
            // Only rounding could lead back to an earlier policy than the last.
            if tried.contains(&better) {
                return Ok(Stage { restart, prospects });
            }
            restart = better;
        }
    }

    /// The prospect of taking a step from each state, given the prospects `later`.
    fn one_step_before(&self, later: &[Prospect]) -> Vec<Prospect> {
        let from = |state: usize| {
            if !self.is_open(state) {
                return later[state];
            }
            let mut prospect = Prospect { weights: [0.0; 4], steps: 1.0 };
            self.states[state].moves.iter().for_each(|&(to, chance)| prospect.add(chance, &later[to]));
            prospect
        };
        (0..self.states.len()).map(from).collect()
    }
}
