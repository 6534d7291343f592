//! The die ranges of a table: `1-3`, `01–05`, `96-00`.

use super::{fold, refuse_date, refuse_day_number};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, excerpt};
use crate::number::grouped;
use crate::odds::Dist;

const HIGHEST_FACE: i64 = 1000;

/// A run of faces, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Faces {
    pub low: i64,
    pub high: i64,
}

impl Faces {
    pub fn text(self) -> String {
        if self.low == self.high { self.low.to_string() } else { format!("{}–{}", self.low, self.high) }
    }

    /// Its weight in `roll`.
    pub fn weight(self, roll: &Dist) -> f64 {
        let position = |face: i64| roll.outcomes().partition_point(|&outcome| outcome < face);
        roll.weights()[position(self.low)..position(self.high + 1)].iter().sum()
    }

    fn in_words(self) -> String {
        format!("{} {}", if self.low == self.high { "face" } else { "faces" }, self.text())
    }
}

/// One range, or a list of them.
pub(crate) fn faces(cell: &str) -> Result<Vec<Faces>> {
    refuse_date(cell)?;
    let mut text = fold(cell);
    for dash in ["...", "..", "…", " to ", "~", "--", " -", "- "] {
        text = text.replace(dash, "-");
    }
    // A column of numbers may be saved as 3.0 or 3,00.
    let decimals = [".0", ".00", ",0", ",00"].into_iter().find_map(|zeros| text.strip_suffix(zeros));
    let text = decimals.filter(|whole| whole.parse::<u32>().is_ok()).unwrap_or(&text);
    refuse_day_number(text)?;
    let items = text.split([',', ';', ' ']).filter(|item| !matches!(*item, "" | "or" | "and"));
    let ranges = items.map(|item| range(item, cell)).collect::<Result<Vec<_>>>()?;
    if ranges.is_empty() {
        return Err(Diagnostic::new("The faces are missing.").hint("Type a face or a range, such as 1-3."));
    }
    Ok(ranges)
}

fn range(item: &str, cell: &str) -> Result<Faces> {
    let face = |text: &str| match text {
        "0" => Some(10),
        "00" => Some(100),
        "000" => Some(1000),
        _ => text.parse::<u32>().ok().map(i64::from).filter(|&face| face > 0),
    };
    let (low, high) = item.split_once('-').unwrap_or((item, item));
    let refuse =
        |fault: &str, hint: &str| Err(Diagnostic::new(format!("{} {fault}.", excerpt(cell))).hint(hint));
    match face(low).zip(face(high)) {
        None => refuse("is not a face or a range of faces", "Type it as 4, 1-3 or 96-00."),
        Some((low, high)) if low > high => {
            refuse("runs backwards", "Put the lower face first, and count from 1.")
        }
        Some((_, high)) if high > HIGHEST_FACE => {
            refuse(&format!("is past the limit of {} faces", grouped(HIGHEST_FACE)), "Use a smaller die.")
        }
        Some((low, high)) => Ok(Faces { low, high }),
    }
}

/// What is rolled on a table: one die, or the sum of a few.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableDie {
    pub count: u32,
    pub sides: u32,
}

impl TableDie {
    pub fn single(sides: i64) -> Self {
        Self { count: 1, sides: u32::try_from(sides).unwrap_or(1) }
    }

    /// The die that a column's title names, as in `d20`, `Roll (2d6)` or `d%`.
    pub fn named_in(title: &str) -> Option<Self> {
        fold(title).split(|c: char| !c.is_ascii_alphanumeric() && c != '%').find_map(|word| {
            let (count, sides) = word.split_once(['d', 'w'])?;
            let count = if count.is_empty() { 1 } else { count.parse::<u16>().ok()? };
            let sides = if matches!(sides, "%" | "00") { 100 } else { sides.parse::<u16>().ok()? };
            (count > 0 && sides > 0).then_some(Self { count: count.into(), sides: sides.into() })
        })
    }

    pub fn name(self) -> String {
        if self.count == 1 { format!("d{}", self.sides) } else { format!("{}d{}", self.count, self.sides) }
    }

    pub fn faces(self) -> Faces {
        Faces { low: self.count.into(), high: i64::from(self.count) * i64::from(self.sides) }
    }

    pub fn dist(self, budget: &Budget) -> Result<Dist> {
        Dist::uniform(1, self.sides.into(), budget)?.repeated(self.count.into(), budget)
    }

    /// The first gap, overlap or impossible face, with the position in `ranges` of the one at fault.
    pub fn misfit(self, ranges: &[Faces]) -> Option<(usize, Diagnostic)> {
        let (all, die) = (self.faces(), self.name());
        let fault = |at: usize, message: String| {
            Some((
                at,
                Diagnostic::new(message).hint(format!("Use each of the {} exactly once.", all.in_words())),
            ))
        };
        let mut order: Vec<(i64, usize)> = ranges.iter().map(|range| range.low).zip(0..).collect();
        order.sort_unstable();
        let mut next = all.low;
        for &(_, at) in &order {
            let Faces { low, high } = ranges[at];
            if low < all.low || high > all.high {
                return fault(
                    at,
                    format!("A roll of {die} can’t give {}.", if low < all.low { low } else { high }),
                );
            } else if low < next {
                let twice = Faces { low, high: high.min(next - 1) };
                return fault(at, format!("Two ranges overlap on {}.", twice.in_words()));
            } else if low > next {
                return fault(
                    at,
                    format!("There is a gap at {}.", Faces { low: next, high: low - 1 }.in_words()),
                );
            }
            next = high + 1;
        }
        let last = order.last().filter(|_| next <= all.high)?.1;
        fault(last, format!("There is a gap at {}.", Faces { low: next, ..all }.in_words()))
    }
}
