//! Where a chain ends when steps are unlimited, and how long it takes.
//!
//! States are eliminated one at a time, as Grassmann, Taksar and Heyman do it. Nothing is
//! subtracted, so a rare ending keeps its relative accuracy.

use super::prospect::product;
use super::{Chain, Fate};
use crate::budget::Budget;
use crate::diagnostic::Result;

impl Chain {
    /// The fate of a marker that sets out from each state. It stops at an ending or on entering a trap.
    pub(super) fn fates(&self, budget: &Budget) -> Result<Vec<Fate>> {
        let size = self.states.len();
        budget.room_for(size as u64 * size as u64, 8)?;
        let traps = self.traps();
        let moves_on = |state: usize| self.is_open(state) && !traps[state];
        let one_step = |state: usize| {
            let mut at = vec![0.0; size];
            if !moves_on(state) {
                at[state] = 1.0;
                return Fate { at, steps: 0.0 };
            }
            self.states[state].moves.iter().for_each(|&(to, chance)| at[to] += chance);
            Fate { at, steps: 1.0 }
        };
        let mut fates: Vec<Fate> = (0..size).map(one_step).collect();

        // Nearest first: a long climb with falls back to the start then never underflows.
        let mut order: Vec<usize> = self.reachable().into_iter().map(|(state, _)| state).collect();
        let unreached: Vec<usize> = (0..size).filter(|state| !order.contains(state)).collect();
        order.extend(unreached);
        for state in order.into_iter().filter(|&state| moves_on(state)) {
            eliminate(&mut fates, state, budget)?;
        }
        Ok(fates)
    }
}

/// Replaces every move to `state` by the moves that lead out of it.
fn eliminate(fates: &mut [Fate], state: usize, budget: &Budget) -> Result<()> {
    let own = &mut fates[state];
    own.at[state] = 0.0;
    let leaving: f64 = own.at.iter().sum();
    own.at.iter_mut().for_each(|weight| *weight /= leaving);
    own.steps /= leaving;
    let steps = own.steps;
    let exits: Vec<(usize, f64)> = own.at.iter().copied().enumerate().filter(|exit| exit.1 > 0.0).collect();
    for fate in fates.iter_mut().filter(|fate| fate.at[state] > 0.0) {
        budget.spend_each(exits.len(), 2)?;
        let entering = std::mem::take(&mut fate.at[state]);
        exits.iter().for_each(|&(to, chance)| fate.at[to] += product(entering, chance));
        fate.steps += entering * steps;
    }
    Ok(())
}
