//! Remembers the results of dice operations and calls, and keeps a program's memory within bounds.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::value::{Held, Value};
use crate::budget::MOST_BYTES;
use crate::diagnostic::{Cause, Diagnostic, Result};

/// The cache is thinned when everything together holds this much, or half as much again as stayed
/// the last time.
const ROOMY_BYTES: u64 = 48 << 20;

/// What a key's values are the inputs of.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Operator(u8),
    Negation,
    Builtin(u8),
    Sum,
    /// The latest number of copies of a die that was summed.
    LatestSum,
    /// `room` is the depth that was left, if the call ran out of it, or else 0.
    Call {
        function: usize,
        room: usize,
    },
}

impl Subject {
    pub fn key(self) -> Value {
        let (kind, detail) = match self {
            Self::Operator(operator) => (0, operator.into()),
            Self::Negation => (1, 0),
            Self::Builtin(builtin) => (2, builtin.into()),
            Self::Sum => (3, 0),
            Self::LatestSum => (4, 0),
            Self::Call { function, room } => (5, (room as u64) << 24 | function as u64),
        };
        Value::Number((detail << 3 | kind).cast_signed())
    }
}

pub(super) struct Entry {
    pub value: Value,
    /// How many levels of calls it took.
    pub height: usize,
    /// The cache's `insertions` when it was last used.
    used_at: Cell<u64>,
    _held: Held,
}

#[derive(Default)]
pub(super) struct Cache {
    /// Each key starts with its subject.
    entries: FxHashMap<Box<[Value]>, Entry>,
    insertions: u64,
    kept_bytes: u64,
}

impl Cache {
    pub fn get(&self, key: &[Value]) -> Option<&Entry> {
        self.entries.get(key).inspect(|entry| entry.used_at.set(self.insertions))
    }

    pub fn insert(&mut self, key: Box<[Value]>, value: Value, height: usize) {
        self.insertions += 1;
        let (used_at, _held) = (Cell::new(self.insertions), Held::bytes(128 + 16 * key.len() as u64));
        self.entries.insert(key, Entry { value, height, used_at, _held });
    }

    pub fn clear(&mut self) {
        self.entries = FxHashMap::default();
    }

    /// Makes room by forgetting, and refuses if the program's own values take too much.
    #[inline]
    pub fn check_memory(&mut self) -> Result<()> {
        if Held::in_all() <= ROOMY_BYTES.max(self.kept_bytes / 2 * 3) {
            return Ok(());
        }
        self.make_room()
    }

    /// Forgets what has gone unused for longest, since a deep recursion that lost everything would start over.
    #[cold]
    fn make_room(&mut self) -> Result<()> {
        let mut age = self.entries.len() as u64;
        while Held::in_all() > ROOMY_BYTES / 3 * 2 && !self.entries.is_empty() {
            age = age * 2 / 3;
            self.entries.retain(|_, entry| self.insertions - entry.used_at.get() < age);
        }
        self.kept_bytes = Held::in_all();
        if self.kept_bytes <= MOST_BYTES { Ok(()) } else { Err(out_of_memory()) }
    }
}

#[cold]
fn out_of_memory() -> Diagnostic {
    Diagnostic::new(format!("The program holds more than the limit of {} MB at once.", MOST_BYTES >> 20))
        .hint("Use smaller dice, shorter sequences or fewer levels of calls.")
        .because(Cause::Size)
}
