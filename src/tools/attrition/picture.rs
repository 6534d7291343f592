//! One band after its battles: a row for each value of hit points, and a dot for each orc.

use super::trial::Rank;
use crate::number::grouped;
use crate::report::{Drawing, Ink, Point, Shape};

const WIDTH: f64 = 330.0;
/// The dots lie between a column of hit points and a column of counts.
const LEFT: f64 = 58.0;
const FIELD: f64 = 180.0;
const COUNTS: f64 = (LEFT + FIELD + WIDTH) / 2.0;
const DOTS_IN_A_LINE: i64 = 15;
const PITCH: f64 = FIELD / DOTS_IN_A_LINE as f64;
const DOT: f64 = 9.0;
const GAP: f64 = 10.0;
const TEXT: f64 = 12.0;
const MOST_ROWS: usize = 20;
/// A larger band is drawn as bars.
const MOST_DOTS: i64 = 500;

/// Neighbouring ranks that share a row.
struct Row {
    name: String,
    orcs: i64,
    survivors: i64,
}

impl Row {
    fn of(ranks: &[Rank]) -> Self {
        let name = match ranks {
            [first, .., last] => format!("{}–{}", first.points, last.points),
            _ => ranks[0].points.to_string(),
        };
        let survivors = ranks.iter().map(|rank| rank.survivors).sum();
        Self { name, orcs: ranks.iter().map(|rank| rank.orcs).sum(), survivors }
    }

    fn count(&self) -> String {
        format!("{} of {}", grouped(self.survivors), grouped(self.orcs))
    }
}

fn label(centre: Point, text: impl Into<String>, ink: Ink) -> Shape {
    Shape::Label { centre, text: text.into(), size: TEXT, ink, bold: false, halo: false }
}

/// A dot or a bar: filled for the living, hollow for the fallen.
fn mark(centre: Point, width: f64, lives: bool) -> Shape {
    let (fill, stroke) = if lives { (Ink::Accent, Ink::Accent) } else { (Ink::None, Ink::Muted) };
    Shape::Box { centre, width, height: DOT, radius: DOT.min(width) / 2.0, fill, stroke }
}

pub(super) fn of(ranks: &[Rank]) -> Drawing {
    let rows: Vec<Row> = ranks.chunks(ranks.len().div_ceil(MOST_ROWS).max(1)).map(Row::of).collect();
    let has_dots = rows.iter().map(|row| row.orcs).sum::<i64>() <= MOST_DOTS;
    let longest = rows.iter().map(|row| row.orcs).fold(1, i64::max) as f64;
    let mut y = PITCH;
    let mut shapes = vec![
        label((LEFT / 2.0, y), "HP", Ink::Muted),
        mark((LEFT + PITCH / 2.0, y), DOT, true),
        label((LEFT + 30.0, y), "lives", Ink::Muted),
        mark((LEFT + 6.5 * PITCH, y), DOT, false),
        label((LEFT + 6.0 * PITCH + 30.0, y), "falls", Ink::Muted),
        label((COUNTS, y), "Survivors", Ink::Muted),
    ];
    for row in &rows {
        y += PITCH + GAP;
        shapes.extend([
            label((LEFT / 2.0, y), &row.name, Ink::Text),
            label((COUNTS, y), row.count(), Ink::Text),
        ]);
        if has_dots {
            for orc in 0..row.orcs {
                let (across, down) = ((orc % DOTS_IN_A_LINE) as f64, (orc / DOTS_IN_A_LINE) as f64);
                shapes.push(mark(
                    (LEFT + (across + 0.5) * PITCH, y + down * PITCH),
                    DOT,
                    orc < row.survivors,
                ));
            }
            y += ((row.orcs - 1) / DOTS_IN_A_LINE) as f64 * PITCH;
        } else {
            for (orcs, lives) in
                [(row.orcs, false), (row.survivors, true)].into_iter().filter(|bar| bar.0 > 0)
            {
                let width = FIELD * orcs as f64 / longest;
                shapes.push(mark((LEFT + width / 2.0, y), width, lives));
            }
        }
    }
    let counts: Vec<_> = rows.iter().map(|row| format!("{} with {}", row.count(), row.name)).collect();
    Drawing {
        title: "The band afterwards".to_owned(),
        description: format!("Survivors by hit points: {}.", counts.join("; ")),
        width: WIDTH,
        height: y + PITCH,
        shapes,
    }
}
