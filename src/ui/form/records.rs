//! An editor for a list of records, such as a party's members.

use leptos::prelude::*;

use super::inputs::{Binding, fieldset, labelled, text_box, unique_id, width};
use crate::diagnostic::Diagnostic;
use crate::question::{Kind, Param, Question, records};
use crate::ui::controls::{button, fold, group, keyed, live, message, named_button, nothing, when};
use crate::ui::state::use_state;

#[derive(Clone, Copy)]
struct Editor {
    noun: &'static str,
    fields: &'static [Param],
    records: Memo<Option<Vec<Question>>>,
    binding: Binding,
    errors: RwSignal<Vec<Diagnostic>>,
}

pub(super) fn records(
    param: &Param,
    noun: &'static str,
    fields: &'static [Param],
    most: usize,
    binding: Binding,
) -> AnyView {
    let records =
        Memo::new(move |_| records::read(&binding.text.read(), fields).ok().filter(|all| all.len() <= most));
    let editor = Editor { noun, fields, records, binding, errors: use_state().asking.errors };
    let add = move || {
        editor.change(&|all| {
            let first = fields
                .first()
                .filter(|field| !matches!(field.kind, Kind::Text))
                .zip(all.last())
                .map(|(field, last)| Question::default().with(field.key, last.text(field)));
            all.push(first.unwrap_or_default());
        });
    };
    let label = param.label;
    let parts = vec![
        keyed(
            move || (0..editor.count()).map(|it| it.to_string()).collect(),
            move |it| editor.record(it.parse().unwrap_or(0)),
        ),
        // Text that can't be read as a list is mended as text.
        when(
            move || records.read().is_none(),
            move || text_box(&unique_id(), Some(label.to_owned()), "", "text", binding),
        ),
        when(
            move || records.read().is_some() && editor.count() < most,
            move || button(format!("Add a {noun}"), "", add),
        ),
    ];
    fieldset(label.to_owned(), group("records", parts))
}

impl Editor {
    fn count(self) -> usize {
        self.records.read().as_ref().map_or(0, Vec::len)
    }

    fn change(self, change: &dyn Fn(&mut Vec<Question>)) {
        let mut all = self.records.get_untracked().unwrap_or_default();
        change(&mut all);
        self.binding.set.run(records::write(&all, self.fields));
    }

    fn text(self, position: usize, field: &Param) -> String {
        let all = self.records.read();
        all.as_ref()
            .and_then(|all| all.get(position))
            .map_or(field.default, |record| record.text(field))
            .to_owned()
    }

    fn field(self, position: usize, field: &'static Param) -> AnyView {
        let set = move |value: String| {
            self.change(&|all| all.iter_mut().skip(position).take(1).for_each(|it| it.set(field.key, &value)))
        };
        let binding = Binding::local(Signal::derive(move || self.text(position, field)), Callback::new(set));
        let is_wrong = Signal::derive(move || self.error(position, field).is_some());
        group(width(field), vec![labelled(field, Binding { is_wrong, ..binding })])
    }

    fn error(self, position: usize, field: &Param) -> Option<Diagnostic> {
        let place = records::place(field, self.noun, position + 1);
        self.errors.read().iter().find(|error| error.message.starts_with(&place)).cloned()
    }

    fn record(self, position: usize) -> AnyView {
        const ALWAYS_SHOWN: usize = 2;
        let name = format!("{} {}", self.noun, position + 1);
        let is_folded = |number: usize, field: &Param| {
            field.rare || (number >= ALWAYS_SHOWN && self.fields.iter().all(|it| !it.rare))
        };
        let (folded, shown): (Vec<_>, Vec<_>) = self
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| !matches!(field.kind, Kind::Hidden))
            .partition(|&(number, field)| is_folded(number, field));
        let fields = move |fields: &[(usize, &'static Param)]| {
            group("fields", fields.iter().map(|(_, it)| self.field(position, it)).collect())
        };
        let error = move || self.fields.iter().find_map(|field| self.error(position, field));
        let mut parts =
            vec![fields(&shown), live(move || error().map_or_else(nothing, |it| message("error", &it)))];
        if !folded.is_empty() {
            let details = folded.clone();
            let is_set = Memo::new(move |_| {
                details.iter().any(|(_, field)| self.text(position, field) != field.default)
            });
            parts.push(fold("Details", is_set.into(), move || fields(&folded)));
        }
        if position > 0 {
            let swap = move || self.change(&|all| all.swap(position - 1, position));
            parts.push(named_button("↑", format!("Move {name} up"), "quiet raise", swap));
        }
        let remove = format!("Remove {name}");
        parts.push(when(
            move || self.count() > 1,
            move || {
                named_button("×", remove.clone(), "quiet remove", move || {
                    self.change(&|all| _ = all.remove(position))
                })
            },
        ));
        fieldset(name, group("record", parts))
    }
}
