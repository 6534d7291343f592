//! Tables aligned in a grid of characters.

use super::outline::{beside_its_sample, caption, is_text_column};
use crate::number::{index, rounded, short_percent};
use crate::plain::{width, wrap};
use crate::report::{Layout, Table, Value};

const WIDEST_COLUMN: usize = 28;
const LONGEST_BAR: usize = 20;
const SHORTEST_BAR: usize = 6;

/// The lines of some of a table's columns.
type Group = Vec<String>;

/// The table, and its simulation if that stands apart, each as a caption and as groups of columns
/// that fit in `room`. `bars` has a length for each row, and is drawn if there is room.
pub(super) fn grids(table: &Table, bars: Option<&[f64]>, room: usize) -> Vec<(String, Vec<Group>)> {
    let grid = |table: &Table| {
        let is_dense = matches!(table.layout, Layout::Heat { .. }) && table.columns.len() > 8;
        let has_chances = table.rows.iter().flatten().any(|value| matches!(value, Value::Chance(_)));
        let columns: Vec<_> =
            (0..table.columns.len()).map(|at| Column::new(table, at, is_dense, room)).collect();
        let unit = if is_dense && has_chances { ", in %" } else { "" };
        (caption(table, unit), groups(&columns, if is_dense { " " } else { "  " }, bars, room))
    };
    beside_its_sample(table).iter().map(grid).collect()
}

/// Each group repeats the first column.
fn groups(columns: &[Column], gap: &str, bars: Option<&[f64]>, room: usize) -> Vec<Group> {
    let mut groups = Vec::new();
    let Some((first, mut rest)) = columns.split_first() else { return groups };
    while groups.is_empty() || !rest.is_empty() {
        let (mut group, mut used) = (vec![first], first.width);
        while let [next, others @ ..] = rest
            && (group.len() == 1 || used + gap.len() + next.width <= room)
        {
            group.push(next);
            used += gap.len() + next.width;
            rest = others;
        }
        let spare = room.saturating_sub(used + 1).min(LONGEST_BAR);
        let bars = bars.filter(|_| spare >= SHORTEST_BAR).map(|lengths| draw_bars(lengths, spare));
        groups.push(group_lines(&group, gap, &bars.unwrap_or_default()));
    }
    groups
}

struct Column {
    /// The title and then each row's text, as lines.
    cells: Vec<Vec<String>>,
    width: usize,
    is_text: bool,
}

impl Column {
    fn new(table: &Table, at: usize, is_dense: bool, room: usize) -> Self {
        const SHORT_TITLE: usize = 11;
        let text = |row: &Vec<Value>| match row.get(at) {
            Some(&Value::Chance(chance)) if is_dense && at > 0 => short_percent(chance),
            value => value.map(Value::text).unwrap_or_default(),
        };
        let widest_of =
            |at: usize| table.rows.iter().filter_map(|row| row.get(at)).map(|it| width(&it.text())).max();
        let beside = match table.columns.len() {
            2 => widest_of(1 - at).max(Some(width(&table.columns[1 - at]))).unwrap_or(0),
            _ => room,
        };
        let widest = room.saturating_sub(beside + 2).max(WIDEST_COLUMN);
        let mut cells: Vec<_> = table.rows.iter().map(|row| wrap(&text(row), widest)).collect();
        let widest_line = |cells: &[Vec<String>]| cells.iter().flatten().map(|line| width(line)).max();
        let title = &table.columns[at];
        let longest_word = title.split(' ').map(width).max().unwrap_or(0).min(widest);
        cells.insert(0, wrap(title, widest_line(&cells).unwrap_or(0).max(longest_word).max(SHORT_TITLE)));
        Self { width: widest_line(&cells).unwrap_or(0), cells, is_text: is_text_column(table, at) }
    }

    fn padded(&self, text: &str) -> String {
        let padding = " ".repeat(self.width - width(text));
        if self.is_text { format!("{text}{padding}") } else { format!("{padding}{text}") }
    }
}

fn group_lines(columns: &[&Column], gap: &str, bars: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for row in 0..columns[0].cells.len() {
        let height = columns.iter().map(|column| column.cells[row].len()).max().unwrap_or(0);
        for line in 0..height {
            let cell = |column: &&Column| {
                let lines = &column.cells[row];
                // Titles sit on the rows below them.
                let line = if row == 0 { (line + lines.len()).checked_sub(height) } else { Some(line) };
                column.padded(line.and_then(|line| lines.get(line)).map_or("", String::as_str))
            };
            let bar = row.checked_sub(1).and_then(|row| bars.get(row)).filter(|_| line == 0);
            let cells = columns.iter().map(cell).collect::<Vec<_>>().join(gap);
            lines.push(format!("{cells} {}", bar.map_or("", String::as_str)).trim_end().to_owned());
        }
    }
    lines
}

fn draw_bars(lengths: &[f64], room: usize) -> Vec<String> {
    let longest = lengths.iter().copied().fold(0.0, f64::max);
    let bar = |length: &f64| {
        let halves = index(rounded(length / longest * 2.0 * room as f64)).min(2 * room);
        "█".repeat(halves / 2) + &"▌".repeat(halves % 2)
    };
    lengths.iter().map(bar).collect()
}
