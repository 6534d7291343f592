//! Delimited text as a header and rows. The separator and the header are found by the columns' titles.

use std::io::Cursor;

use super::cells::tidy;
use super::{Decimals, TableDie, fold};
use crate::diagnostic::{Diagnostic, Result, Span, excerpt};
use crate::number::grouped;
use crate::question::{Inputs, Kind, Param};
use crate::report::Control;

const DELIMITERS: [u8; 4] = *b",\t;|";
/// How far down the header may stand.
const MOST_TITLE_ROWS: usize = 30;
const MOST_ROWS: usize = 10_000;
const MOST_CELLS: usize = 200_000;
const MOST_ROW_BYTES: usize = 10_000;

/// A column that a table may have.
pub(crate) struct Column {
    pub title: &'static str,
    /// Other titles, parted by spaces, in folded letters alone. `d#` stands for any die.
    pub also: &'static str,
}

impl Column {
    /// 0 for its own title, and more for each later alternative.
    fn rank(&self, title: &str) -> Option<usize> {
        let folded = fold(title);
        let before_unit = folded.split(['(', '[']).next().unwrap_or_default();
        let mut word: String = before_unit.chars().filter(|c| c.is_alphanumeric()).collect();
        if word.is_empty() {
            word.clone_from(&folded);
        }
        let own = fold(self.title).replace(' ', "");
        let fits = |name: &str| match name {
            "" => false,
            "d#" => TableDie::named_in(before_unit).is_some() && word.len() <= "rollon1d1000".len(),
            _ => word == name || word.strip_suffix('s') == Some(name),
        };
        std::iter::once(own.as_str()).chain(self.also.split(' ')).position(fits)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub cells: Vec<String>,
    pub span: Span,
    /// As a spreadsheet numbers it.
    number: usize,
}

impl Row {
    /// Empty where the column or the cell is missing.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// `diagnostic` as a remark on this row.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        let located = Diagnostic::new(format!("Row {}: {}", self.number, diagnostic.message)).at(self.span);
        diagnostic.hint.iter().fold(located, Diagnostic::hint)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Blank, or a Markdown table's rule or fence.
    fn is_spacer(&self) -> bool {
        if self.filled() == 1 && self.cell(0).starts_with("```") {
            return true;
        }
        self.cells
            .iter()
            .all(|cell| cell.is_empty() || (cell.len() >= 3 && cell.trim_matches(['-', ':', '=']).is_empty()))
    }
}

/// A table parameter, with the columns that it knows and the text of its built-in tables.
pub(crate) struct Source {
    pub param: &'static Param,
    pub columns: &'static [Column],
    /// In the order that the parameter declares their names.
    pub built_in: &'static [&'static str],
}

impl Source {
    fn names(&self) -> Vec<&'static str> {
        let Kind::Table(names) = self.param.kind else { return Vec::new() };
        names.iter().map(|&(name, _)| name).collect()
    }

    /// The built-in table that `inputs` name.
    pub fn chosen(&self, inputs: &Inputs) -> Option<usize> {
        let text = fold(inputs.text(self.param)).replace('_', "-");
        self.names().iter().position(|name| fold(name) == text)
    }

    pub fn sheet(&self, inputs: &Inputs) -> Result<Sheet> {
        let text = self.chosen(inputs).map_or_else(|| inputs.text(self.param), |at| self.built_in[at]);
        if !text.trim().contains(['\n', '\r', ',', ';', '\t']) {
            let hint = format!("Give the table’s rows, or one of: {}.", self.names().join(", "));
            let message = match text.trim() {
                "" => "The table is empty.".to_owned(),
                name => format!("There is no built-in table {}.", excerpt(name)),
            };
            return Err(Diagnostic::new(message).hint(hint));
        }
        Sheet::read(text, self.columns)
    }

    /// The cells for the form's editor, whatever errors they hold.
    pub fn grid(&self, inputs: &Inputs) -> Option<Control> {
        let sheet = self.sheet(inputs).ok()?;
        let mut rows: Vec<_> = std::iter::once(sheet.header).chain(sheet.body).map(|row| row.cells).collect();
        let width = rows.iter().map(Vec::len).max()?;
        rows.iter_mut().for_each(|cells| cells.resize(width, String::new()));
        Some(Control::Grid { key: self.param.key.to_owned(), rows })
    }
}

pub(crate) struct Sheet {
    pub header: Row,
    pub decimals: Decimals,
    titles: Vec<Row>,
    body: Vec<Row>,
}

impl Sheet {
    /// The header is the row that names most of `columns`, or failing that the first.
    pub(super) fn read(text: &str, columns: &[Column]) -> Result<Self> {
        /// No title or row of data names three columns, so the search can stop there.
        const SURE: usize = 2 * 3;
        let mut best = (0, DELIMITERS[0], 0);
        'search: for delimiter in DELIMITERS {
            for (at, row) in split(text, delimiter).take(MOST_TITLE_ROWS).map_while(Result::ok).enumerate() {
                let named =
                    columns.iter().filter(|column| row.cells.iter().any(|it| column.rank(it).is_some()));
                let score = 2 * named.count() + usize::from(at == 0 && row.filled() > 1);
                if score > best.0 {
                    best = (score, delimiter, at);
                }
                if score >= SURE {
                    break 'search;
                }
            }
        }
        let (_, delimiter, header_at) = best;
        let (mut titles, mut width) = (Vec::new(), 0);
        for row in split(text, delimiter) {
            let row = row?;
            width = row.cells.len().max(width);
            if titles.len() >= MOST_ROWS || titles.len() * width >= MOST_CELLS {
                let (rows, cells) = (grouped(MOST_ROWS as u64), grouped(MOST_CELLS as u64));
                let message = format!("The table is past the limit of {rows} rows or {cells} cells.");
                return Err(row.blame(Diagnostic::new(message).hint("Use a smaller table.")));
            }
            titles.push(row);
        }
        let body = titles.split_off(titles.len().min(header_at + 1));
        let header = titles.pop().unwrap_or_default();
        let decimals = Decimals::seen_in(&mut body.iter().flat_map(|row| &row.cells), delimiter);
        Ok(Self { header, decimals, titles, body })
    }

    /// Every place where the header names `column`.
    pub fn find_all(&self, column: &Column) -> Vec<usize> {
        let ranks: Vec<_> = self.header.cells.iter().map(|title| column.rank(title)).collect();
        let best = ranks.iter().flatten().min();
        (0..ranks.len()).filter(|&at| best.is_some() && ranks[at].as_ref() == best).collect()
    }

    pub fn find(&self, column: &Column) -> Result<Option<usize>> {
        match self.find_all(column)[..] {
            [_, again, ..] => {
                let message = format!("Two columns are called {}.", excerpt(self.header.cell(again)));
                Err(self.header.blame(Diagnostic::new(message).hint("Rename or remove one.")))
            }
            ref found => Ok(found.first().copied()),
        }
    }

    /// `example` is a whole header, for the hint.
    pub fn require(&self, column: &Column, example: &str) -> Result<usize> {
        self.find(column)?.ok_or_else(|| {
            let hint =
                format!("Begin with a header such as “{example}”, parted by commas, semicolons or tabs.");
            self.header.blame(Diagnostic::new(format!("There is no “{}” column.", column.title)).hint(hint))
        })
    }

    /// The last row, if it only adds up the others.
    fn totals(&self) -> Option<&Row> {
        let last = self.body.iter().rfind(|row| !row.is_spacer())?;
        let label = fold(last.cells.iter().find(|cell| !cell.is_empty())?);
        matches!(label.trim_end_matches(':'), "total" | "totals" | "grand total" | "sum").then_some(last)
    }

    /// The rows that hold something, without totals or repeats of the header. There is at least one.
    pub fn rows(&self) -> Result<Vec<&Row>> {
        let mut rows: Vec<&Row> =
            self.body.iter().filter(|row| !row.is_spacer() && row.cells != self.header.cells).collect();
        rows.pop_if(|_| self.totals().is_some());
        for row in &rows {
            if let Some(stray) = row.cells.get(self.header.cells.len()..).and_then(<[String]>::last) {
                let message = format!("{} stands in a column that has no title.", excerpt(stray));
                let hint = "Give the column a title, or put quotes round a cell that holds a separator.";
                return Err(row.blame(Diagnostic::new(message).hint(hint)));
            }
        }
        if rows.is_empty() {
            return Err(self
                .header
                .blame(Diagnostic::new("There is nothing under this header.").hint("Add a row.")));
        }
        Ok(rows)
    }

    /// Warnings on what is passed over: rows above the header that are more than a title, totals, and
    /// columns that are not `used`.
    pub fn passed_over(&self, used: &dyn Fn(usize) -> bool) -> Vec<Diagnostic> {
        let above = self.titles.iter().filter(|row| row.filled() > 1 && !row.cell(0).starts_with("sep="));
        let mut notes: Vec<_> = above
            .map(|row| row.blame(Diagnostic::new("This stands above the header, so it is read as a title.")))
            .collect();
        let left_out = |row: &Row| row.blame(Diagnostic::new("This is a row of totals, so it is left out."));
        notes.extend(self.totals().map(left_out));
        let holds_something = |column: usize| self.body.iter().any(|row| !row.cell(column).is_empty());
        for column in (0..self.header.cells.len()).filter(|&column| !used(column) && holds_something(column))
        {
            let message =
                format!("Column {}, {}, is not used.", column + 1, excerpt(self.header.cell(column)));
            notes.push(self.header.blame(Diagnostic::new(message)));
        }
        notes
    }
}

/// Each record, without its trailing empty cells.
fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(Cursor::new(with_quotes_first(text, delimiter)));
    let (mut record, mut end, mut number) = (csv::ByteRecord::new(), 0, 0);
    std::iter::from_fn(move || {
        reader.read_byte_record(&mut record).ok().filter(|&found| found)?;
        let start = std::mem::replace(&mut end, usize::try_from(reader.position().byte()).ok()?);
        let with_blank_lines = text.get(start..end)?;
        let raw = with_blank_lines.trim_start_matches(['\r', '\n']);
        let skipped = &with_blank_lines[..with_blank_lines.len() - raw.len()];
        let ends_last_row = skipped.starts_with('\n') && text[..start].ends_with('\r');
        number += 1 + skipped.matches('\n').count() - usize::from(ends_last_row);
        let (start, raw) = (start + skipped.len(), raw.trim_end_matches(['\r', '\n']));
        let row = Row { cells: Vec::new(), span: Span::new(start, start + raw.len()), number };
        Some(check_whole(raw).map_err(|error| row.blame(error)).map(|()| {
            let mut cells: Vec<_> = record.iter().map(|cell| tidy(&String::from_utf8_lossy(cell))).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            Row { cells, ..row }
        }))
    })
}

/// People type `a, "b"`, but a quotation mark opens a cell only as its first byte. So it changes places
/// with the spaces before it, which leaves every row where it was.
fn with_quotes_first(text: &str, delimiter: u8) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut blank_since, mut is_in_quoted_cell, mut is_quoted) = (Some(0), false, false);
    for (at, byte) in text.bytes().enumerate().filter(|_| delimiter != b'|') {
        match (byte, blank_since) {
            (b'"', Some(start)) => {
                bytes.swap(start, at);
                (blank_since, is_in_quoted_cell, is_quoted) = (None, true, true);
            }
            (b'"', None) => is_quoted = is_in_quoted_cell && !is_quoted,
            (b' ', _) => {}
            _ if !is_quoted && [delimiter, b'\r', b'\n'].contains(&byte) => {
                (blank_since, is_in_quoted_cell) = (Some(at + 1), false);
            }
            _ => blank_since = None,
        }
    }
    bytes
}

fn check_whole(raw: &str) -> Result<()> {
    if raw.contains(['\n', '\r']) && raw.matches('"').count() % 2 == 1 {
        return Err(
            Diagnostic::new("A quotation mark opens here and never closes.").hint("Close it or remove it.")
        );
    }
    if raw.len() > MOST_ROW_BYTES {
        let message = format!("This is longer than the limit of {} bytes.", grouped(MOST_ROW_BYTES as u64));
        return Err(Diagnostic::new(message).hint("Shorten it."));
    }
    Ok(())
}
