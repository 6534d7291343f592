//! An editor for a table that the user brings: a built-in one, cells to edit, text to paste, or a file.

use leptos::prelude::*;

use super::inputs::{Binding, menu, text_box, unique_id, verbatim, with_label};
use crate::diagnostic::{Diagnostic, Offer, Result};
use crate::export::{csv_line, guard_formula};
use crate::question::{Param, value};
use crate::report::Control;
use crate::ui::browser::{files, focus};
use crate::ui::controls::{
    alert, button, effect, file_opener, fold, group, live, message, named_button, nothing, paragraph, when,
};
use crate::ui::state::{State, Status, use_state};
use crate::ui::tag::tag;

const MOST_CELLS: usize = 6000;

#[derive(Clone, Copy)]
struct Grid {
    state: State,
    key: &'static str,
    binding: Binding,
    /// The header, then the rows.
    rows: RwSignal<Vec<Vec<String>>>,
    /// The text that the cells last wrote. While it stands, the cells are ahead of the worker's copy.
    written: StoredValue<String>,
}

pub(super) fn table_editor(
    param: &'static Param,
    built_in: &'static [(&str, &str)],
    binding: Binding,
) -> AnyView {
    let state = use_state();
    let grid =
        Grid { state, key: param.key, binding, rows: RwSignal::default(), written: StoredValue::default() };
    effect(move || grid.follow_report());
    let is_built_in = move || {
        value::choice(&binding.text.read(), &built_in.iter().map(|it| it.0).collect::<Vec<_>>()).is_ok()
    };
    let text =
        Signal::derive(move || if is_built_in() { grid.csv(str::to_owned) } else { binding.text.get() });
    let paste_box = move || {
        let area = verbatim("textarea", binding).attr("class", "paste").attr("rows", "8").attr("wrap", "off");
        area.attr("aria-label", &format!("{} as text", param.label))
            .bind(move |it| it.prop("value", &text.get().into()))
            .view()
    };
    let (opener, refusal) = importer(state, param.key, binding);
    let save = move || files::save(&format!("{}.csv", param.key), "text/csv", &grid.csv(guard_formula));
    let id = unique_id();
    vec![
        with_label(&id, param.label, menu(&id, built_in.to_vec(), "Your own", binding)),
        group("row", vec![opener, button("Save as CSV", "", save)]),
        refusal,
        fold("Edit the cells", false.into(), move || grid.cells()),
        fold("Paste or edit as text", false.into(), paste_box),
    ]
    .into_any()
}

/// The button that opens a file, and the message for one that was refused. Only the worker can read
/// a table, so the file is tried, and taken back if it has an error.
fn importer(state: State, key: &'static str, binding: Binding) -> (AnyView, AnyView) {
    let replaced = StoredValue::new(None::<String>);
    let refused = RwSignal::new(None::<(Diagnostic, String)>);
    let import = move |text: Result<String>| match text {
        Ok(text) => {
            replaced.set_value(Some(binding.text.get_untracked()));
            state.choose(key, &text);
        }
        Err(error) => refused.set(Some((error, binding.text.get_untracked()))),
    };
    effect(move || {
        let is_read = state.asking.status.get() != Status::Calculating;
        let Some(old) = replaced.write_value().take_if(|_| is_read) else { return };
        let error =
            state.asking.errors.read_untracked().iter().find(|it| it.key.as_deref() == Some(key)).cloned();
        refused.set(error.map(|error| {
            let anyway = Offer::new("Open it anyway, to mend it").set(key, binding.text.get_untracked());
            state.take_back(key, &old);
            (error.offer(anyway), old)
        }));
    });
    let refusal = live(move || match refused.get().filter(|(_, kept)| *kept == binding.text.get()) {
        Some((error, _)) => {
            let kept = paragraph("hint", "The file was not taken, and the table is as it was.");
            alert(vec![message("error", &error), kept])
        }
        None => nothing(),
    });
    (file_opener("Open a file", import), refusal)
}

impl Grid {
    fn follow_report(self) {
        let controls = self.state.asking.controls.read();
        let found = controls.iter().find_map(|control| match control {
            Control::Grid { key, rows } if key == self.key => Some(rows),
            _ => None,
        });
        if let Some(rows) = found.filter(|_| *self.written.read_value() != self.binding.text.get_untracked())
        {
            let width = rows.iter().map(Vec::len).max().unwrap_or(0);
            let padded = |row: &Vec<String>| {
                row.iter().cloned().chain(std::iter::repeat(String::new())).take(width).collect()
            };
            self.rows.set(rows.iter().map(padded).collect());
            self.written.set_value(String::new());
        }
    }

    fn csv(self, cell: fn(&str) -> String) -> String {
        let line = |row: &Vec<String>| csv_line(&row.iter().map(|text| cell(text)).collect::<Vec<_>>());
        self.rows
            .read()
            .iter()
            .map(|row| line(row).trim_end_matches(['\r', '\n']).to_owned() + "\n")
            .collect()
    }

    fn change(self, change: &dyn Fn(&mut Vec<Vec<String>>)) {
        self.rows.update(|rows| change(rows));
        let text = untrack(|| self.csv(str::to_owned));
        self.written.set_value(text.clone());
        self.binding.set.run(text);
    }

    fn error(self, row: usize) -> Option<Diagnostic> {
        let errors = self.state.asking.errors.read();
        let is_here = |error: &&Diagnostic| {
            error.key.as_deref() == Some(self.key) && error.position.is_some_and(|at| at.line == row + 1)
        };
        let lines_are_rows = |_: &_| self.binding.text.read().lines().count() == self.rows.read().len();
        errors.iter().find(is_here).filter(lines_are_rows).cloned()
    }

    fn cell(self, row: usize, column: usize) -> AnyView {
        let text = move || {
            self.rows.read().get(row).and_then(|cells| cells.get(column).cloned()).unwrap_or_default()
        };
        let set = move |text: String| self.change(&|rows| text.clone_into(&mut rows[row][column]));
        let name = match row {
            0 => format!("Title of column {}", column + 1),
            _ => format!("{}, line {}", self.rows.read_untracked()[0][column], row + 1),
        };
        let binding = Binding::local(Signal::derive(text), Callback::new(set));
        text_box(
            &unique_id(),
            Some(name),
            "",
            "text",
            Binding { is_wrong: Signal::derive(move || self.error(row).is_some()), ..binding },
        )
    }

    fn cells(self) -> AnyView {
        let shape = Memo::new(move |_| self.rows.with(|rows| (rows.len(), rows.first().map_or(0, Vec::len))));
        let line = move |row: usize, width: usize| {
            let remove = named_button("×", format!("Remove line {}", row + 1), "quiet", move || {
                self.change(&|rows| _ = rows.remove(row))
            });
            let cells = (0..width).map(|column| self.cell(row, column)).chain((row > 0).then_some(remove));
            let cells = group(
                "cells",
                std::iter::once(paragraph("hint", (row + 1).to_string())).chain(cells).collect(),
            );
            vec![cells, live(move || self.error(row).map_or_else(nothing, |it| message("error", &it)))]
                .into_any()
        };
        let lines = live(move || match shape.get() {
            (height, width) if height * width > MOST_CELLS => {
                paragraph("hint", "This table is too large for cells. Edit it as text.")
            }
            (height, width) => {
                untrack(|| (0..height).map(|row| line(row, width)).collect::<Vec<_>>().into_any())
            }
        });
        let frame = tag("div", "grid scroll").child(lines);
        let add_row = move || {
            self.change(&|rows| rows.push(vec![String::new(); rows.first().map_or(0, Vec::len)]));
            focus::soon(frame.element(), ".cells:not(:has(~ .cells)) input");
        };
        let add_column = move || self.change(&|rows| rows.iter_mut().for_each(|row| row.push(String::new())));
        let additions = move || {
            group("row", vec![button("Add a row", "", add_row), button("Add a column", "", add_column)])
        };
        vec![frame.view(), when(move || shape.get().0 > 0, additions)].into_any()
    }
}
