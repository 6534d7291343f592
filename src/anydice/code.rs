//! A compiled program: flat code over numbered slots.
//!
//! Every variable name has one slot, as has every constant and every level of intermediate result.
//! A call saves the slots that its function writes and puts them back, which gives dynamic scope.

use std::ops::Range;

use super::value::Value;
use crate::diagnostic::Span;

pub(super) type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Negate,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Binary {
    Roll,
    At,
    Power,
    Times,
    Over,
    Plus,
    Minus,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

/// One entry between the braces of a sequence: `first`, or `first..last`, so many `times`.
pub(super) struct Part {
    pub first: Slot,
    pub last: Option<Slot>,
    pub times: Option<Slot>,
}

pub(super) enum Op {
    Copy {
        to: Slot,
        from: Slot,
    },
    Unary {
        operator: Unary,
        to: Slot,
        from: Slot,
    },
    Binary {
        operator: Binary,
        to: Slot,
        left: Slot,
        right: Slot,
    },
    Sequence {
        to: Slot,
        parts: Vec<Part>,
    },
    /// `name` is a place in `Program::names`.
    Call {
        to: Slot,
        name: usize,
        arguments: Vec<Slot>,
    },
    Jump {
        target: usize,
    },
    Unless {
        test: Slot,
        target: usize,
    },
    /// Takes the member of `list` after the `done` so far, or goes to `target` if there is none.
    Next {
        to: Slot,
        list: Slot,
        done: Slot,
        target: usize,
    },
    Result {
        from: Slot,
    },
    /// The end of a function or of the program.
    End,
    Output {
        from: Slot,
        label: Option<Vec<Piece>>,
    },
    Set {
        name: String,
        choice: Choice,
    },
    Define {
        function: usize,
    },
}

pub(super) enum Piece {
    Text(String),
    Variable(Slot),
}

pub(super) enum Choice {
    Text(String),
    Number(Slot),
}

impl Op {
    /// Visits the slots that it names as its inputs.
    #[inline]
    pub fn inputs(&self, mut visit: impl FnMut(Slot)) {
        match self {
            Self::Copy { from, .. }
            | Self::Unary { from, .. }
            | Self::Unless { test: from, .. }
            | Self::Result { from }
            | Self::Output { from, .. }
            | Self::Set { choice: Choice::Number(from), .. } => visit(*from),
            Self::Binary { left, right, .. } | Self::Next { list: left, done: right, .. } => {
                visit(*left);
                visit(*right);
            }
            Self::Sequence { parts, .. } => {
                for part in parts {
                    [Some(part.first), part.last, part.times].into_iter().flatten().for_each(&mut visit);
                }
            }
            Self::Call { arguments, .. } => arguments.iter().copied().for_each(visit),
            Self::Jump { .. } | Self::End | Self::Set { .. } | Self::Define { .. } => {}
        }
    }

    /// The slot that it fills before the next op.
    pub fn destination(&self) -> Option<Slot> {
        match *self {
            Self::Copy { to, .. }
            | Self::Unary { to, .. }
            | Self::Binary { to, .. }
            | Self::Sequence { to, .. }
            | Self::Call { to, .. }
            | Self::Next { to, .. } => Some(to),
            _ => None,
        }
    }
}

/// What a parameter makes of its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    Anything,
    Number,
    Sequence,
    Dice,
}

pub(super) struct Function {
    pub name: usize,
    pub heading: Span,
    /// A parameter that repeats an earlier one's name has a slot that nothing reads.
    pub parameters: Vec<Slot>,
    pub takes: Vec<Takes>,
    pub body: Range<usize>,
}

#[derive(Default)]
pub(super) struct Program {
    pub ops: Vec<Op>,
    /// The text behind each op.
    pub spans: Vec<Span>,
    /// What each slot holds at the start.
    pub slots: Vec<Value>,
    /// Each slot's variable, or nothing.
    pub variables: Vec<String>,
    /// The names of the functions that are defined or called, such as `highest ? of ?`.
    pub names: Vec<String>,
    pub functions: Vec<Function>,
    /// The constants that sliders stand for, by where their assignment starts.
    pub adjustable: Vec<(usize, Slot)>,
}
