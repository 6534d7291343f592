//! Runs an expanded call once for all rolls, and not once for each.
//!
//! The arguments start hidden. The body runs until it reads one: a die's face, or a count, a sorted
//! position or the sum of a pool. There the run forks on the answer. Runs that reach the same op with
//! the same live variables and the same knowledge of the pools merge, and their chances add up.
//!
//! Pools merge only if what has been read is forgotten. What may be forgotten is guessed, and the
//! guess is checked: a body that asks for something forgotten is run again under the next guess.
//! The answer is exact under any guess that gets through. If the body does something else with a pool,
//! or too little merges, the caller lists every roll after all.

mod graph;
mod guess;
mod joined;
mod knowledge;
mod masses;
mod question;
mod reading;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use graph::{Graph, Lead};
use guess::Guess;
use knowledge::{Pool, Turn, UNREAD};
use masses::Masses;
use question::Question;
use reading::Need;

use super::code::Takes;
use super::expansion::{Blend, expanding};
use super::machine::Machine;
use super::value::{Held, Value};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};

/// A state is one number with a field for each pool's knowledge.
const MOST_POOLS: usize = 8;
const MOST_BYTES: u64 = 48 << 20;
const BYTES_PER_STATE: u64 = 40;
const STEPS_PER_STATE: u64 = 6;

enum Halt {
    Failed(Diagnostic),
    Need(Need),
    /// The guess for this pool was wrong, perhaps in forgetting the answer to a question.
    Misjudged(usize, Option<Question>),
    /// This argument, a single die, is being read as a pool.
    Unpooled(usize),
    GiveUp,
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

type Step<T> = Result<T, Halt>;

/// Memory runs out long before there are 2³² of anything.
fn id(count: usize) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

/// Counts the work and memory of merging, so as to give up when listing would be cheaper.
struct Meter<'a> {
    budget: &'a Budget,
    steps_left: u64,
    /// What lasts for the whole call, and what lasts for one guess.
    kept_bytes: u64,
    passing_bytes: u64,
    held: Held,
}

impl Meter<'_> {
    #[inline]
    fn pay(&mut self, steps: u64, bytes: u64) -> Step<()> {
        self.budget.spend(steps)?;
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Halt::GiveUp)?;
        self.passing_bytes += bytes;
        if self.kept_bytes + self.passing_bytes > MOST_BYTES { Err(Halt::GiveUp) } else { Ok(()) }
    }

    fn keep(&mut self, steps: u64, bytes: u64) -> Step<()> {
        self.kept_bytes += bytes;
        self.pay(steps, 0)
    }

    /// Adds to `masses`, and counts a new state's memory without checking it.
    #[inline]
    fn add(&mut self, masses: &mut Masses, state: u64, chance: f64) {
        let before = masses.len();
        masses.add(state, chance);
        self.passing_bytes += BYTES_PER_STATE * (masses.len() - before) as u64;
    }

    fn release(&mut self, states: usize) {
        self.passing_bytes -= BYTES_PER_STATE * states as u64;
    }
}

pub(super) struct Explored {
    pub blend: Blend,
    /// How many stretches of the body it ran.
    pub runs: u64,
}

/// The results of the machine's innermost call, which has just begun, or `None` if its rolls must be
/// listed. `allowance` is the steps that merging may take beside running the body.
pub(super) fn explore(
    machine: &mut Machine,
    arguments: &[Value],
    takes: &[Takes],
    allowance: u64,
) -> Result<Option<Explored>> {
    let mut pools: Vec<_> = expanding(arguments, takes)
        .filter(|&(.., count)| count > 1)
        .map(|(argument, ..)| (argument, Guess::default()))
        .collect();
    if arguments.len() > 64 {
        return Ok(None);
    }
    let (budget, depth) = (machine.calculator.budget, machine.frames.len());
    let mut meter =
        Meter { budget, steps_left: allowance, kept_bytes: 0, passing_bytes: 0, held: Held::default() };
    let mut graph = Graph::new(arguments, takes, depth);

    let mut attempt = || {
        let start = graph.start(machine, &mut meter)?;
        while pools.len() <= MOST_POOLS {
            meter.passing_bytes = 0;
            let mut pass = Pass { bits: 64 / id(pools.len().max(1)), ..Pass::default() };
            for (argument, guess) in &pools {
                let Value::Pool(die, count) = &arguments[*argument] else { return Err(Halt::GiveUp) };
                let habit = guess.habit().ok_or(Halt::GiveUp)?;
                pass.pools
                    .push((*argument, Pool::new(&die.dist, *count, habit, &guess.tallied, &mut meter)?));
            }
            match pass.run(&start, arguments, &mut graph, machine, &mut meter) {
                Err(Halt::Misjudged(pool, forgotten)) => pools[pool].1.revise(forgotten),
                Err(Halt::Unpooled(argument)) => pools.push((argument, Guess::default())),
                outcome => return outcome.map(|()| pass.blend),
            }
        }
        Err(Halt::GiveUp)
    };
    match attempt() {
        Ok(blend) => Ok(Some(Explored { blend, runs: graph.runs })),
        Err(Halt::Failed(error)) => Err(error),
        Err(_) => {
            (depth..machine.frames.len()).for_each(|_| machine.unwind());
            Ok(None)
        }
    }
}

/// Carries the chances through the graph under one guess for each pool.
#[derive(Default)]
struct Pass {
    /// Each with its place among the arguments.
    pools: Vec<(usize, Pool)>,
    /// The width of one pool's field in a state.
    bits: u32,
    /// The states that wait at each point, and the points that have any, earliest first.
    waiting: Vec<Masses>,
    queue: BinaryHeap<Reverse<(Rc<[usize]>, u32)>>,
    /// While a point is worked on: its states by their answer, and those not yet answered by their stage.
    answered: Vec<Vec<(u64, f64)>>,
    pending: Vec<Masses>,
    blend: Blend,
}

impl Pass {
    fn run(
        &mut self,
        start: &Lead,
        arguments: &[Value],
        graph: &mut Graph,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Step<()> {
        let unread = (0..self.pools.len()).map(|pool| u64::from(UNREAD) << self.shift(pool)).sum();
        self.send(&[(unread, 1.0)], 1.0, start, graph, machine, meter)?;
        while let Some(Reverse((_, point))) = self.queue.pop() {
            meter.held.resize(meter.kept_bytes + meter.passing_bytes);
            machine.calculator.cache.check_memory().map_err(|_| Halt::GiveUp)?;
            let states = std::mem::take(&mut self.waiting[point as usize]).into_entries();
            match graph.points[point as usize].need {
                Need::Face { argument, .. } => {
                    let Value::Pool(die, _) = &arguments[usize::from(argument)] else {
                        return Err(Halt::GiveUp);
                    };
                    for (face, &chance) in die.dist.iter() {
                        let lead = graph.follow(point, face, machine, meter)?;
                        self.send(&states, chance, &lead, graph, machine, meter)?;
                    }
                }
                Need::Answer { argument, ref question, .. } => {
                    let pool = self
                        .pools
                        .iter()
                        .position(|pool| pool.0 == usize::from(argument))
                        .ok_or(Halt::Unpooled(argument.into()))?;
                    let question =
                        self.pools[pool].1.ask(question, graph.points[point as usize].is_last, meter)?;
                    self.answer(&states, pool, question, meter)?;
                    for place in 0..self.pools[pool].1.answers(question).len().min(self.answered.len()) {
                        let mut sharing = std::mem::take(&mut self.answered[place]);
                        if !sharing.is_empty() {
                            let lead = graph.follow(
                                point,
                                self.pools[pool].1.answers(question)[place],
                                machine,
                                meter,
                            )?;
                            self.send(&sharing, 1.0, &lead, graph, machine, meter)?;
                        }
                        meter.release(sharing.len());
                        sharing.clear();
                        sharing.shrink_to(1024);
                        self.answered[place] = sharing;
                    }
                }
            }
            meter.release(states.len());
        }
        Ok(())
    }

    fn shift(&self, pool: usize) -> u32 {
        id(pool) * self.bits
    }

    fn field(&self, pool: usize) -> u64 {
        u64::MAX >> (64 - self.bits) << self.shift(pool)
    }

    /// Passes on states, with their chances times `factor`.
    fn send(
        &mut self,
        states: &[(u64, f64)],
        factor: f64,
        lead: &Lead,
        graph: &Graph,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Step<()> {
        meter.pay(STEPS_PER_STATE * states.len() as u64, 0)?;
        let number = match lead {
            Lead::Point(number) => *number,
            Lead::Result(result) => {
                let chance = factor * states.iter().map(|state| state.1).sum::<f64>();
                return Ok(self.blend.add(result, chance, &mut machine.calculator)?);
            }
        };
        let point = &graph.points[number as usize];
        let is_held = |pool: &usize| point.pools >> self.pools[*pool].0 & 1 == 1;
        let mask: u64 = (0..self.pools.len()).filter(is_held).map(|pool| self.field(pool)).sum();
        self.waiting.resize_with(graph.points.len(), Masses::default);
        let waiting = &mut self.waiting[number as usize];
        if waiting.len() == 0 {
            self.queue.push(Reverse((point.clock.clone(), number)));
        }
        states.iter().for_each(|&(state, chance)| meter.add(waiting, state & mask, chance * factor));
        Ok(())
    }

    /// Sorts `states` into `answered`. Those that need the same split take it together.
    fn answer(&mut self, states: &[(u64, f64)], number: usize, question: u32, meter: &mut Meter) -> Step<()> {
        let (shift, field, pool) = (self.shift(number), self.field(number), &mut self.pools[number].1);
        let knowledge = |state: u64| u32::try_from((state & field) >> shift).unwrap_or(0);
        let mut router = Router {
            answered: &mut self.answered,
            pending: &mut self.pending,
            shift,
            field,
            lowest: usize::MAX,
        };
        meter.pay(50 + STEPS_PER_STATE * states.len() as u64, 0)?;
        for &(state, chance) in states {
            let turn = pool
                .open(knowledge(state), question, meter)?
                .ok_or_else(|| Halt::Misjudged(number, pool.question(question)))?;
            router.route(state, turn, chance, meter);
        }
        while router.lowest < router.pending.len() {
            let states = std::mem::take(&mut router.pending[router.lowest]).into_entries();
            router.lowest += 1;
            for &(state, chance) in &states {
                let branches = pool.split(knowledge(state), meter)?;
                meter.pay(STEPS_PER_STATE * branches.len() as u64, 0)?;
                branches.iter().for_each(|&(turn, share)| router.route(state, turn, chance * share, meter));
            }
            meter.pay(2, 0)?;
            meter.release(states.len());
            if pool.is_bloated() {
                return Err(Halt::Misjudged(number, None));
            }
            if pool.size() > field >> shift {
                return Err(Halt::GiveUp);
            }
        }
        if pool.size() > field >> shift { Err(Halt::GiveUp) } else { Ok(()) }
    }
}

/// Files each state under its answer, or under the split that it waits for.
struct Router<'a> {
    answered: &'a mut Vec<Vec<(u64, f64)>>,
    pending: &'a mut Vec<Masses>,
    shift: u32,
    field: u64,
    /// No stage below this has states.
    lowest: usize,
}

impl Router<'_> {
    #[inline]
    fn route(&mut self, state: u64, turn: Turn, chance: f64, meter: &mut Meter) {
        let (Turn::Answered { knowledge, .. } | Turn::Pending { knowledge, .. }) = turn;
        let state = state & !self.field | u64::from(knowledge) << self.shift & self.field;
        match turn {
            Turn::Answered { answer, .. } => {
                grown(self.answered, answer as usize).push((state, chance));
                meter.passing_bytes += BYTES_PER_STATE;
            }
            Turn::Pending { stage, .. } => {
                self.lowest = self.lowest.min(stage as usize);
                meter.add(grown(self.pending, stage as usize), state, chance);
            }
        }
    }
}

#[inline]
fn grown<T: Default>(items: &mut Vec<T>, place: usize) -> &mut T {
    if place >= items.len() {
        items.resize_with(place + 1, T::default);
    }
    &mut items[place]
}
