//! Guesses at what a body lets us forget about a pool.

use super::question::Question;

pub(super) const MOST_TALLIED: usize = 2;

/// A guess at how a body reads a pool: from which end, and how far it looks back.
#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub from_lowest: bool,
    /// How many positions or faces are remembered, up to the last one read.
    pub memory: u32,
    /// Whether to forget only whole runs of dice whose face has come out.
    pub is_cautious: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Plain,
    /// The questions that turned out to be forgotten are tallied from the start.
    Tallying,
    Cautious,
}

/// In turn, each with its memory, and each from both ends. The last forgets nothing.
const GUESSES: &[(u32, Manner)] = &[
    (0, Manner::Plain),
    (1, Manner::Plain),
    (0, Manner::Tallying),
    (2, Manner::Plain),
    (1, Manner::Cautious),
    (4, Manner::Plain),
    (u32::MAX, Manner::Cautious),
];

#[derive(Default)]
pub(super) struct Guess {
    number: usize,
    pub tallied: Vec<Question>,
}

impl Guess {
    /// `None` when the guesses have run out.
    pub fn habit(&self) -> Option<Habit> {
        let &(memory, manner) = GUESSES.get(self.number / 2)?;
        Some(Habit { from_lowest: self.number % 2 == 1, memory, is_cautious: manner == Manner::Cautious })
    }

    pub fn revise(&mut self, forgotten: Option<Question>) {
        let has_room = GUESSES[self.number / 2].1 == Manner::Tallying && self.tallied.len() < MOST_TALLIED;
        match forgotten.filter(|_| has_room) {
            Some(question) => self.tallied.push(question),
            None => *self = Self { number: self.number + 1, tallied: Vec::new() },
        }
    }
}
