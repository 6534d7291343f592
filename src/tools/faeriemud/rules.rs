//! The game's tables and the readings of its rules, as data for both the exact half and the trials.

use std::ops::Range;

use crate::number::{grouped, index};

pub(super) struct Balance {
    /// Also the dice that it gives.
    pub number: i64,
    pub lowest: i64,
    pub highest: i64,
    pub sides: i64,
    /// How many of the lowest faces fail critically, and how many of the highest succeed.
    failure_faces: i64,
    success_faces: i64,
    pub learns_from_failure: bool,
    pub learns_from_success: bool,
    pub points_to_go_up: i64,
}

const fn row(number: i64, levels: [i64; 2], sides: i64, faces: [i64; 2], stars: [bool; 2]) -> Balance {
    Balance {
        number,
        lowest: levels[0],
        highest: levels[1],
        sides,
        failure_faces: faces[0],
        success_faces: faces[1],
        learns_from_failure: stars[0],
        learns_from_success: stars[1],
        points_to_go_up: 1 << (7 - number),
    }
}

pub(super) static BALANCES: [Balance; 7] = [
    row(-1, [1, 2], 2, [0, 0], [false, false]),
    row(0, [3, 10], 3, [0, 0], [false, false]),
    row(1, [11, 18], 5, [1, 1], [false, true]),
    row(2, [19, 36], 7, [1, 1], [false, true]),
    row(3, [37, 54], 11, [1, 1], [true, true]),
    row(4, [55, 86], 13, [3, 4], [true, false]),
    row(5, [87, 118], 17, [4, 5], [true, false]),
];

impl Balance {
    /// The nearest row, for a number off the table.
    pub fn numbered(number: i64) -> &'static Self {
        &BALANCES[index(number + 1).min(BALANCES.len() - 1)]
    }

    pub fn of_level(level: i64) -> &'static Self {
        BALANCES.iter().rfind(|balance| balance.lowest <= level).unwrap_or(&BALANCES[0])
    }
}

/// The table's critical faces for a die. Both ranges are empty for a die that it gives none.
pub(super) struct CriticalFaces {
    pub failure: Range<i64>,
    pub success: Range<i64>,
}

impl CriticalFaces {
    pub fn of(sides: i64) -> Self {
        let balance = BALANCES.iter().find(|balance| balance.sides == sides);
        let (low, high) = balance.map_or((0, 0), |balance| (balance.failure_faces, balance.success_faces));
        Self { failure: 1..low + 1, success: sides + 1 - high..sides + 1 }
    }
}

/// One check: `evaluations` rolls of the same dice against a difficulty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pool {
    pub dice: i64,
    pub sides: i64,
    pub evaluations: i64,
    pub difficulty: i64,
}

impl Pool {
    pub fn can_roll(&self) -> bool {
        self.dice > 0 && self.evaluations > 0
    }

    /// `35 × 3d7`.
    pub fn name(&self) -> String {
        format!("{} × {}d{}", grouped(self.evaluations), self.dice, self.sides)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Criticals {
    Matching,
    Table,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    /// Whether each die is held against the difficulty, rather than their sum.
    pub each_die: bool,
    pub criticals: Criticals,
}

/// The lowest level that gives each difficulty, from 13 down.
pub(super) const LADDER: [i64; 10] = [1, 2, 4, 8, 12, 16, 20, 24, 28, 37];

/// The difficulty that a level of 1 or more sets for the next stage.
pub(super) fn ladder(level: i64) -> i64 {
    LADDER.iter().fold(14, |difficulty, &lowest| difficulty - i64::from(level >= lowest))
}
