//! Aligned text that fits a chat message.

use super::Document;
use super::outline::{Part, beside_its_sample, is_text_column, joined, parts, readings};
use super::plain::{one_line, width, wrap};
use crate::number::{index, rounded, short_percent};
use crate::report::{Layout, List, Odds, Show, Table, Value};

pub(super) const WIDTH: usize = 64;
const WIDEST_COLUMN: usize = 28;
const LONGEST_BAR: usize = 20;
const SHORTEST_BAR: usize = 6;

pub(super) fn render(document: &Document) -> String {
    let mut paragraphs = vec![underlined(document.title, "=")];
    for part in parts(document) {
        match part {
            Part::Heading(title) => paragraphs.push(underlined(title, "-")),
            Part::Headline(headline) => paragraphs.push(wrap(&headline.sentence(), WIDTH)),
            Part::Paragraph(text) => paragraphs.push(wrap(&text, WIDTH)),
            Part::Odds(odds) => paragraphs.extend(odds_paragraphs(odds, Show::of(document.question))),
            Part::Table(table) => paragraphs.extend(table_paragraphs(table, None)),
            Part::Drawing(it) => paragraphs.push(wrap(&joined(&it.title, ": ", &it.description), WIDTH)),
            Part::List(list) => paragraphs.push(list_lines(list)),
            Part::Lines(lines) => paragraphs.push(lines.iter().flat_map(|line| hanging("", line)).collect()),
        }
    }
    paragraphs.push(vec![one_line(document.link)]);
    let paragraphs = paragraphs.iter().map(|lines| lines.join("\n")).filter(|text| !text.is_empty());
    paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn underlined(title: &str, rule: &str) -> Vec<String> {
    let mut lines = wrap(title, WIDTH);
    lines.push(rule.repeat(lines.iter().map(|line| width(line)).max().unwrap_or(0)));
    lines
}

/// Wrapped, with the lines after the first set further in.
fn hanging(indent: &str, text: &str) -> Vec<String> {
    let lines = wrap(text, WIDTH - indent.len() - 2).into_iter().enumerate();
    lines.map(|(number, line)| format!("{indent}{}{line}", if number == 0 { "" } else { "  " })).collect()
}

fn list_lines(list: &List) -> Vec<String> {
    let mut lines = wrap(&list.title, WIDTH);
    for entry in &list.entries {
        lines.extend(hanging("", &joined(&entry.marker, ". ", &entry.heading)));
        lines.extend(entry.lines.iter().flat_map(|line| hanging("   ", line)));
    }
    lines
}

fn odds_paragraphs(odds: &Odds, show: Show) -> Vec<Vec<String>> {
    let mut summary = odds.summary_table();
    summary.title.clone_from(&odds.title);
    let mut paragraphs = vec![readings(odds).iter().flat_map(|reading| hanging("", reading)).collect()];
    paragraphs.extend(table_paragraphs(&summary, None));
    let mut chances = odds.brief_chance_table(show);
    let bars = (odds.distributions.len() == 1).then(|| {
        let column = 1 + Show::ALL.iter().position(|&it| it == show).unwrap_or(0);
        chances.sample.retain(|cell| cell.column == column);
        chances.rows.iter().map(|row| row[column].number().unwrap_or(0.0)).collect::<Vec<_>>()
    });
    paragraphs.extend(table_paragraphs(&chances, bars.as_deref()));
    paragraphs
}

/// A table in groups of columns that fit the width, each with the first column. `bars` has a length
/// for each row, and is drawn if there is room.
pub(super) fn table_paragraphs(table: &Table, bars: Option<&[f64]>) -> Vec<Vec<String>> {
    let mut paragraphs = Vec::new();
    for table in beside_its_sample(table) {
        let is_dense = matches!(table.layout, Layout::Heat { .. }) && table.columns.len() > 8;
        let columns: Vec<_> = (0..table.columns.len()).map(|at| Column::new(&table, at, is_dense)).collect();
        let Some((first, mut rest)) = columns.split_first() else { continue };
        let gap = if is_dense { " " } else { "  " };
        let mut lines = wrap(&caption(&table, is_dense), WIDTH);
        loop {
            let mut used = first.width;
            let fits = |column: &&Column| {
                let fits = used + gap.len() + column.width <= WIDTH;
                used += if fits { gap.len() + column.width } else { 0 };
                fits
            };
            let count = rest.iter().take_while(fits).count().max(1).min(rest.len());
            let group: Vec<&Column> = std::iter::once(first).chain(&rest[..count]).collect();
            let room = WIDTH.saturating_sub(used + 1).min(LONGEST_BAR);
            let bars = bars.filter(|_| room >= SHORTEST_BAR).map(|lengths| draw_bars(lengths, room));
            lines.extend(group_lines(&group, gap, &bars.unwrap_or_default()));
            paragraphs.push(std::mem::take(&mut lines));
            rest = &rest[count..];
            if rest.is_empty() {
                break;
            }
        }
    }
    paragraphs
}

fn caption(table: &Table, is_dense: bool) -> String {
    let Layout::Heat { across, .. } = &table.layout else { return table.title.clone() };
    let has_chances = table.rows.iter().flatten().any(|value| matches!(value, Value::Chance(_)));
    let unit = if is_dense && has_chances { ", in %" } else { "" };
    format!("{}{unit} (across: {})", table.title, across.to_lowercase())
}

struct Column {
    /// The title and then each row's text, as lines.
    cells: Vec<Vec<String>>,
    width: usize,
    is_text: bool,
}

impl Column {
    fn new(table: &Table, at: usize, is_dense: bool) -> Self {
        const SHORT_TITLE: usize = 11;
        let text = |row: &Vec<Value>| match row.get(at) {
            Some(&Value::Chance(chance)) if is_dense && at > 0 => short_percent(chance),
            value => value.map(Value::text).unwrap_or_default(),
        };
        let widest = if at == 0 && table.columns.len() <= 2 { WIDTH - 22 } else { WIDEST_COLUMN };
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
