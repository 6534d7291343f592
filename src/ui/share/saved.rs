//! The dialog for saved questions and drafts.

use leptos::prelude::*;

use super::Dialog;
use crate::diagnostic::{Diagnostic, Result};
use crate::number::{counted, signed};
use crate::question::{Kind, Param};
use crate::share::saved::{self, Item, Shelf, Store};
use crate::ui::browser::storage::{self, Device};
use crate::ui::browser::{files, focus, observe};
use crate::ui::controls::{
    alert, button, file_opener, group, live, message, named_button, nothing, paragraph, subheading, when,
};
use crate::ui::form::local_field;
use crate::ui::state::{link_to, use_state};
use crate::ui::tag::{Tag, tag};
use crate::worker::{Delivery, Errand};

const NAME: Param = Param::new("name", "Name for this question", Kind::Text, "").if_empty("");
const NEW_NAME: Param = Param::new("name", "New name", Kind::Text, "").if_empty("");

#[derive(Clone, Copy)]
struct Library {
    dialog: RwSignal<Option<Dialog>>,
    shelf: RwSignal<Shelf>,
    error: RwSignal<Option<Diagnostic>>,
    /// What was deleted, latest last, for Undo.
    deleted: RwSignal<Vec<(String, Item)>>,
}

pub(super) fn saved(dialog: RwSignal<Option<Dialog>>) -> AnyView {
    let state = use_state();
    let library = Library {
        dialog,
        shelf: RwSignal::default(),
        error: RwSignal::default(),
        deleted: RwSignal::default(),
    };
    library.after(Device.check());
    observe::listen(&window(), "storage", move |_| library.shelf.set(Shelf::read(&Device)));
    let name = RwSignal::new(state.title());
    let save = move || {
        let name = Some(name.get()).filter(|name| !name.trim().is_empty()).unwrap_or_else(|| state.title());
        let item = Item { name, link: link_to(&state.question.read()), time: storage::now() };
        let is_twin = |(_, other): &(String, Item)| (&other.name, &other.link) == (&item.name, &item.link);
        if !library.shelf.read().saved.iter().any(is_twin) {
            library.after(saved::put(&Device, &saved::saved_key(&storage::new_id()), &item));
        }
    };
    let take = move |delivery: Result<Delivery>| match delivery {
        Ok(Delivery::Text(text)) => files::save("oddsmith-saved.json", "application/json", &text),
        Ok(Delivery::Saved(file)) => {
            let added = saved::import(&Device, file, &storage::new_id);
            library.after(added.map(|added| {
                state.announce(format!("Added {}.", counted(signed(added), "question", "questions")))
            }));
        }
        other => library.after(other.map(drop)),
    };
    let export =
        move || state.asking.send(Errand::WriteSaved(Shelf::read(&Device).to_file()), Box::new(take));
    let import = move |text: Result<String>| match text {
        Ok(text) => state.asking.send(Errand::ReadSaved(text), Box::new(take)),
        Err(error) => take(Err(error)),
    };
    let error =
        live(move || library.error.read().as_ref().map_or_else(nothing, |error| message("error", error)));
    vec![
        name_box(&NAME, name, ("Save", "primary"), Box::new(save)).view(),
        alert(vec![error]),
        library.undo(),
        live(move || library.lists()),
        group("row", vec![button("Export all", "", export), file_opener("Import a file", import)]),
    ]
    .into_any()
}

fn name_box(
    param: &'static Param,
    name: RwSignal<String>,
    (label, class): (&str, &str),
    submit: Box<dyn Fn()>,
) -> Tag {
    let field = local_field(param, name.into(), Callback::new(move |text| name.set(text)));
    tag("form", "name-box").children(vec![field, tag("button", class).text(label).view()]).on(
        "submit",
        move |event| {
            event.prevent_default();
            submit();
        },
    )
}

impl Library {
    fn after(self, outcome: Result<()>) {
        // An import may end after its dialog has closed.
        self.error.try_set(outcome.err());
        self.shelf.try_set(Shelf::read(&Device));
    }

    fn undo(self) -> AnyView {
        let restore = move || {
            let Some((key, item)) = self.deleted.read().last().cloned() else { return };
            self.after(saved::put(&Device, &key, &item).map(|()| _ = self.deleted.write().pop()));
        };
        let last = move || {
            self.deleted
                .read()
                .last()
                .map_or_else(nothing, |(_, it)| paragraph("", format!("Deleted “{}”.", it.name)))
        };
        when(
            move || !self.deleted.read().is_empty(),
            move || group("note row", vec![live(last), button("Undo", "", restore)]),
        )
    }

    fn lists(self) -> AnyView {
        let shelf = self.shelf.read();
        let mut parts = Vec::new();
        if !shelf.damaged.is_empty() {
            let count = counted(signed(shelf.damaged.len()), "saved item is", "saved items are");
            parts.push(paragraph(
                "note",
                format!("{count} damaged and can’t be opened. “Export all” keeps the damaged text."),
            ));
        }
        if shelf.saved.is_empty() {
            parts.push(paragraph("hint", "Nothing is saved yet."));
        }
        parts.extend(shelf.saved.iter().map(|entry| self.row(entry.clone(), true)));
        parts.extend((!shelf.drafts.is_empty()).then(|| subheading("Recent drafts")));
        parts.extend(shelf.drafts.iter().map(|entry| self.row(entry.clone(), false)));
        group("shelf", parts)
    }

    fn row(self, (key, item): (String, Item), can_rename: bool) -> AnyView {
        let (name, is_renaming) = (RwSignal::new(item.name.clone()), RwSignal::new(false));
        // Only a fragment is followed, whatever an imported file holds.
        let link = format!("#{}", item.link.rsplit('#').next().unwrap_or_default());
        let open = tag("a", "")
            .attr("href", &link)
            .text(&item.name)
            .on("click", move |_| self.dialog.set(None))
            .view();
        let (rename_label, delete_label) = (format!("Rename {}", item.name), format!("Delete {}", item.name));
        let entry = StoredValue::new((key, item));
        let rename = move || {
            let (key, item) = entry.get_value();
            let name = Some(name.get()).filter(|name| !name.trim().is_empty()).unwrap_or(item.name);
            self.after(saved::put(&Device, &key, &Item { name, ..item }));
        };
        let delete = move || {
            Device.remove(&entry.read_value().0);
            self.deleted.write().push(entry.get_value());
            self.after(Ok(()));
        };
        let start_renaming = named_button("Rename", rename_label, "quiet", move || is_renaming.set(true));
        let parts = vec![
            open,
            if can_rename { start_renaming } else { nothing() },
            named_button("Delete", delete_label, "quiet", delete),
            when(
                move || is_renaming.get(),
                move || {
                    let form = name_box(&NEW_NAME, name, ("Done", ""), Box::new(rename));
                    focus::soon(form.element(), "input");
                    form.view()
                },
            ),
        ];
        group("saved", parts)
    }
}
