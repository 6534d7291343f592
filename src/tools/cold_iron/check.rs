//! What an adjustment makes of a check.

use crate::number::grouped;

/// The modifier of each of `declaration::STANCES`.
pub(super) const STANCE_MODIFIERS: [i64; 4] = [0, -3, -6, -8];
pub(super) const DETECTING_MAGIC: i64 = -2;

#[derive(Clone, Copy)]
pub(super) struct Check {
    pub ability: i64,
    pub difficulty: i64,
    pub crit_margin: i64,
    pub crit_step: i64,
    pub ties_succeed: bool,
    pub fumble_at: Option<i64>,
}

impl Check {
    pub fn modified(self, by: i64) -> Self {
        Self { ability: self.ability + by, ..self }
    }

    /// `11 against 14`.
    pub fn name(&self) -> String {
        format!("{} against {}", grouped(self.ability), grouped(self.difficulty))
    }

    pub fn margin(&self, adjustment: i64) -> i64 {
        self.ability + adjustment - self.difficulty
    }

    /// The damage multiplier, which is 0 for a miss.
    pub fn multiplier(&self, adjustment: i64) -> i64 {
        match self.margin(adjustment) {
            margin if margin >= self.crit_margin => 2 + (margin - self.crit_margin) / self.crit_step,
            margin => i64::from(margin > 0 || (margin == 0 && self.ties_succeed)),
        }
    }

    /// The lowest adjustment that gives at least this multiplier, from 1 up.
    pub fn needed(&self, multiplier: i64) -> i64 {
        let margin = match multiplier {
            1 => i64::from(!self.ties_succeed),
            _ => self.crit_margin + (multiplier - 2) * self.crit_step,
        };
        margin + self.difficulty - self.ability
    }

    /// `a critical for ×2 damage`.
    pub fn verdict(&self, adjustment: i64) -> String {
        let result = match self.multiplier(adjustment) {
            0 => "a failure".to_owned(),
            1 => "a success".to_owned(),
            multiplier => format!("a critical for ×{multiplier} damage"),
        };
        if self.fumble_at.is_some_and(|fumble| adjustment <= fumble) {
            result + " and a fumble"
        } else {
            result
        }
    }
}
