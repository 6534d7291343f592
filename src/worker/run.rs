//! Shares out one question's work among any number of workers.
//!
//! Tallies are added in the order of their chunks, so the counts so far are always those of a
//! shorter run with the same seed, and a stopped run has a link too.

use std::ops::Range;

use super::protocol::{Packed, Reply, Work};
use crate::diagnostic::Diagnostic;
use crate::number::rounded;

use crate::sim::{CHUNK_TRIALS, Tally};

const BATCH_MILLISECONDS: f64 = 50.0;
const MILLISECONDS_BETWEEN_SAMPLES: f64 = 300.0;
/// Below this much work left, starting another worker would only cost time.
const WORTH_SHARING_MILLISECONDS: f64 = 200.0;
const MOST_LIGHT_CHUNKS: u64 = 1_000_000 / CHUNK_TRIALS;
const MOST_LIGHT_MILLISECONDS: f64 = 20_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The user asked for this.
    Full,
    /// A link asked for this, and must not drain a phone.
    LightOnly,
}

#[derive(Debug)]
pub(crate) enum Event {
    /// How much of the budget, or of the trials, is done.
    Progress(f64),
    Answer {
        report: Packed,
        is_final: bool,
    },
    /// The rest is heavy and waits for a tap.
    Held,
    Failed(Diagnostic),
}

enum Stage {
    Asking,
    Calculating,
    Simulating(Simulating),
    Over,
}

#[derive(Default)]
struct Simulating {
    chunks: u64,
    handed_out: u64,
    added: u64,
    tally: Tally,
    early: Vec<(Range<u64>, Tally)>,
    milliseconds_per_chunk: Option<f64>,
    milliseconds_spent: f64,
    sampled: u64,
    sampled_at: f64,
}

pub(super) struct Run {
    pace: Pace,
    stage: Stage,
}

impl Run {
    pub fn new(pace: Pace) -> Self {
        Self { pace, stage: Stage::Asking }
    }

    /// For when its workers have been lost. A run that is over stays so.
    pub fn start_again(&mut self) {
        if !matches!(self.stage, Stage::Over) {
            self.stage = Stage::Asking;
        }
    }

    /// Whether more workers would speed this up.
    pub fn wants_help(&self) -> bool {
        let Stage::Simulating(run) = &self.stage else { return false };
        run.milliseconds_per_chunk.unwrap_or(0.0) * (run.chunks - run.handed_out) as f64
            > WORTH_SHARING_MILLISECONDS
    }

    /// Work for an idle worker. Only the lead holds the exact answer.
    pub fn next(&mut self, is_lead: bool, now: f64) -> Option<Work> {
        match &mut self.stage {
            Stage::Asking if is_lead => {
                self.stage = Stage::Calculating;
                Some(Work::Exact { only_if_light: self.pace == Pace::LightOnly })
            }
            Stage::Simulating(run) => is_lead.then(|| run.sample(now)).flatten().or_else(|| run.batch()),
            _ => None,
        }
    }

    /// Takes a reply that needed `milliseconds`, and says what the page should hear of it.
    pub fn receive(&mut self, reply: Reply, milliseconds: f64) -> Vec<Event> {
        let is_light_only = self.pace == Pace::LightOnly;
        let events = match (reply, &mut self.stage) {
            (Reply::Progress(share), Stage::Calculating) => return vec![Event::Progress(share)],
            (Reply::TooHeavy, _) => vec![Event::Held],
            (Reply::Exact { report, chunks }, _) => {
                let answer = Event::Answer { report, is_final: chunks == 0 };
                if chunks == 0 {
                    vec![answer]
                } else if is_light_only && chunks > MOST_LIGHT_CHUNKS {
                    vec![answer, Event::Held]
                } else {
                    self.stage = Stage::Simulating(Simulating { chunks, ..Simulating::default() });
                    return vec![answer];
                }
            }
            (Reply::Trials { chunks, tally }, Stage::Simulating(run)) => {
                match tally.and_then(|tally| run.add(chunks, tally, milliseconds)) {
                    Err(error) => vec![Event::Failed(error)],
                    Ok(()) if is_light_only && run.milliseconds_spent > MOST_LIGHT_MILLISECONDS => {
                        vec![Event::Held]
                    }
                    Ok(()) => return vec![Event::Progress(run.added as f64 / run.chunks as f64)],
                }
            }
            (Reply::Sample(report), Stage::Simulating(run)) if run.sampled < run.chunks => {
                return vec![Event::Answer { report, is_final: false }];
            }
            (Reply::Sample(report), Stage::Simulating(_)) => vec![Event::Answer { report, is_final: true }],
            _ => return Vec::new(),
        };
        self.stage = Stage::Over;
        events
    }
}

impl Simulating {
    fn sample(&mut self, now: f64) -> Option<Work> {
        let is_due = self.added == self.chunks || now - self.sampled_at >= MILLISECONDS_BETWEEN_SAMPLES;
        (is_due && self.added > self.sampled).then(|| {
            self.sampled = self.added;
            self.sampled_at = now;
            Work::Sample(self.tally.clone())
        })
    }

    fn batch(&mut self) -> Option<Work> {
        let size = self.milliseconds_per_chunk.map_or(1, |each| rounded(BATCH_MILLISECONDS / each).max(1));
        let start = self.handed_out;
        self.handed_out = start.saturating_add(size.unsigned_abs()).min(self.chunks);
        (start < self.handed_out).then_some(Work::Trials(start..self.handed_out))
    }

    fn add(&mut self, chunks: Range<u64>, tally: Tally, milliseconds: f64) -> Result<(), Diagnostic> {
        // Browsers blur their clocks to as much as a millisecond.
        self.milliseconds_per_chunk = Some(milliseconds.max(1.0) / (chunks.end - chunks.start) as f64);
        self.milliseconds_spent += milliseconds;
        self.early.push((chunks, tally));
        while let Some(next) = self.early.iter().position(|(chunks, _)| chunks.start == self.added) {
            let (chunks, tally) = self.early.swap_remove(next);
            self.tally.add(&tally)?;
            self.added = chunks.end;
        }
        Ok(())
    }
}
