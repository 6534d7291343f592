//! Markov chains: a marker that moves among states by chance until it reaches an ending.

use super::prospect::product;
use super::{Prospect, Verdict};
use crate::budget::Budget;
use crate::diagnostic::Result;

const STEPS_PER_MOVE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct State {
    /// `Open` unless this is an ending.
    pub verdict: Verdict,
    /// Where one step can lead, with chances above 0 that add up to 1. An ending has none.
    pub moves: Vec<(usize, f64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub states: Vec<State>,
    pub start: usize,
}

/// Where the marker is in the end.
#[derive(Clone, Debug)]
pub(crate) struct Fate {
    /// The weight of each state; 0 only where the marker can't be.
    pub at: Vec<f64>,
    /// The mean number of steps until it ends, runs out of steps, or is trapped.
    pub steps: f64,
}

impl Chain {
    pub(super) fn is_open(&self, state: usize) -> bool {
        self.states[state].verdict == Verdict::Open
    }

    /// Pays for `passes` over every move.
    pub(super) fn pay(&self, passes: usize, budget: &Budget) -> Result<()> {
        let moves: usize = self.states.iter().map(|state| state.moves.len() + 1).sum();
        budget.spend_each(passes, moves * STEPS_PER_MOVE)
    }

    /// The same chain for one who goes back to the start, for free, from each marked state.
    pub fn restarting_at(&self, marked: &[bool]) -> Self {
        let mut chain = self.clone();
        for (state, _) in chain.states.iter_mut().zip(marked).filter(|(_, marked)| **marked) {
            state.moves.clone_from(&self.states[self.start].moves);
        }
        chain
    }

    fn at_start(&self) -> Fate {
        let mut at = vec![0.0; self.states.len()];
        at[self.start] = 1.0;
        Fate { at, steps: 0.0 }
    }

    /// One more step. With `afresh`, an open marker takes it from the start.
    fn step(&self, fate: &Fate, afresh: bool) -> Fate {
        let mut next = Fate { at: vec![0.0; self.states.len()], steps: fate.steps };
        for (state, &weight) in fate.at.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            if !self.is_open(state) {
                next.at[state] += weight;
                continue;
            }
            next.steps += weight;
            for &(to, chance) in &self.states[if afresh { self.start } else { state }].moves {
                next.at[to] += product(weight, chance);
            }
        }
        next
    }

    /// After `steps` (`None` for no limit), going back to the start after every `period` of them.
    pub fn after(&self, steps: Option<usize>, period: Option<usize>, budget: &Budget) -> Result<Fate> {
        match (steps, period) {
            (Some(steps), _) => {
                self.pay(steps, budget)?;
                let afresh = |done: usize| period.is_some_and(|period| done.is_multiple_of(period));
                Ok((0..steps).fold(self.at_start(), |fate, done| self.step(&fate, afresh(done))))
            }
            (None, Some(_)) => Ok(self.repeated_until_it_ends(self.after(period, None, budget)?)),
            (None, None) => Ok(self.fates(budget)?.swap_remove(self.start)),
        }
    }

    fn repeated_until_it_ends(&self, once: Fate) -> Fate {
        let ended = self.prospect(&once).ended();
        if ended == 0.0 {
            return self.at_start();
        }
        let share = |(state, weight): (usize, &f64)| if self.is_open(state) { 0.0 } else { weight / ended };
        Fate { at: once.at.iter().enumerate().map(share).collect(), steps: once.steps / ended }
    }

    pub fn prospect(&self, fate: &Fate) -> Prospect {
        let mut prospect = Prospect { weights: [0.0; 4], steps: fate.steps };
        for (state, weight) in self.states.iter().zip(&fate.at) {
            prospect.weights[state.verdict as usize] += weight;
        }
        prospect
    }

    /// The prospect after each number of steps from 0 to `most`.
    pub fn by_steps(&self, most: usize, budget: &Budget) -> Result<Vec<Prospect>> {
        self.pay(most, budget)?;
        let fates = std::iter::successors(Some(self.at_start()), |fate| Some(self.step(fate, false)));
        Ok(fates.take(most + 1).map(|fate| self.prospect(&fate)).collect())
    }

    /// The states that can be reached, nearest first, each with the state before it on the way.
    pub fn reachable(&self) -> Vec<(usize, usize)> {
        let mut seen = vec![false; self.states.len()];
        seen[self.start] = true;
        let mut found = vec![(self.start, self.start)];
        let mut next = 0;
        while let Some(&(from, _)) = found.get(next) {
            for &(to, _) in &self.states[from].moves {
                if !std::mem::replace(&mut seen[to], true) {
                    found.push((to, from));
                }
            }
            next += 1;
        }
        found
    }

    /// The states on a shortest way from the start to one that is `wanted`, both included.
    pub fn shortest_path(&self, wanted: &dyn Fn(usize) -> bool) -> Option<Vec<usize>> {
        let found = self.reachable();
        let mut path = vec![found.iter().find(|&&(state, _)| wanted(state))?.0];
        for &(state, before) in found[1..].iter().rev() {
            if path.last() == Some(&state) {
                path.push(before);
            }
        }
        path.reverse();
        Some(path)
    }

    /// For each state, whether no ending can be reached from it.
    pub fn traps(&self) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.moves.iter().for_each(|&(to, _)| sources[to].push(from));
        }
        let mut trapped: Vec<bool> = (0..self.states.len()).map(|state| self.is_open(state)).collect();
        let mut free: Vec<usize> = (0..self.states.len()).filter(|&state| !trapped[state]).collect();
        while let Some(state) = free.pop() {
            free.extend(sources[state].iter().filter(|&&from| std::mem::take(&mut trapped[from])));
        }
        trapped
    }
}
