//! Ranges of hit points that are counted together.

use super::declaration::MOST_HIT_POINTS;
use crate::diagnostic::{Diagnostic, Result};
use crate::number::counted;
use crate::question::{Inputs, Param, value};

const MOST_GROUPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub low: i64,
    pub high: i64,
}

impl Group {
    pub fn only(points: i64) -> Self {
        Self { low: points, high: points }
    }

    /// A list such as `3 or less, 5+, 7-8`.
    pub fn read_all(inputs: &Inputs, param: &Param) -> Result<Vec<Self>> {
        let items = inputs.text(param).split([',', ';']).filter(|item| !item.trim().is_empty());
        let groups = items.map(Self::read).collect::<Result<Vec<_>>>().map_err(|error| {
            let hint = "Type hit points from 1 to 1,000, such as 1, 7-8, 3 or less or 5 or more.";
            error.hint(hint).on(param.key)
        })?;
        if groups.len() > MOST_GROUPS {
            let message = format!("That is more groups than the limit of {MOST_GROUPS}.");
            return Err(Diagnostic::new(message).hint("Join some, or leave some out.").on(param.key));
        }
        Ok(groups)
    }

    fn read(text: &str) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase().replace('_', " ");
        let before = |endings: &[&str]| endings.iter().find_map(|ending| text.strip_suffix(ending));
        let points = |text| value::whole_within(text, 1, MOST_HIT_POINTS);
        if let Some(low) = before(&["or more", "+", ".."]) {
            return Ok(Self { low: points(low)?, high: MOST_HIT_POINTS });
        }
        if let Some(high) = before(&["or less", "or fewer"]).or(text.strip_prefix("..")) {
            return Ok(Self { low: 1, high: points(high)? });
        }
        let run = value::wholes_within(&text.replace(" or ", " "), 1, MOST_HIT_POINTS, usize::MAX)?;
        if run.windows(2).any(|pair| pair[1] != pair[0] + 1) {
            return Err(Diagnostic::new("A group’s hit points must follow one another."));
        }
        Ok(Self { low: run[0], high: run[run.len() - 1] })
    }

    pub fn holds(self, points: i64) -> bool {
        (self.low..=self.high).contains(&points)
    }

    /// `3 or less`, for a table.
    pub fn name(self) -> String {
        match (self.low, self.high) {
            (low, high) if low == high => low.to_string(),
            (low, MOST_HIT_POINTS) => format!("{low} or more"),
            (1, high) => format!("{high} or less"),
            (low, high) => format!("{low}–{high}"),
        }
    }

    /// `Orcs with 1 hit point`, to open a sentence.
    pub fn orcs(self) -> String {
        match (self.low, self.high) {
            (low, high) if low == high => format!("Orcs with {}", counted(low, "hit point", "hit points")),
            (low, MOST_HIT_POINTS) => format!("Orcs with {low} hit points or more"),
            (1, high) => format!("Orcs with {high} hit points or less"),
            (low, high) => format!("Orcs with {low}–{high} hit points"),
        }
    }
}
