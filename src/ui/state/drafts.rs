//! Keeps what the user is working on. Each run of edits is a draft of its own, so opening a link,
//! editing it, or working in a second tab never replaces an earlier one.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::{State, link_to};
use crate::question::common::EMBED;
use crate::question::link;
use crate::share::saved::{self, Item, Shelf};
use crate::tools::DECLARATIONS;
use crate::ui::browser::storage::{self, Device};

const PAUSE_MILLISECONDS: u32 = 300;

#[derive(Clone, Copy)]
pub(super) struct Drafts {
    id: StoredValue<String>,
    pending: StoredValue<Option<Timeout>, LocalStorage>,
    has_warned: StoredValue<bool>,
}

impl Drafts {
    pub fn new() -> Self {
        Self {
            id: StoredValue::default(),
            pending: StoredValue::new_local(None),
            has_warned: StoredValue::new(false),
        }
    }

    pub fn start_another(self) {
        // The last edits of the earlier draft are still to be written.
        if let Some(pending) = self.pending.write_value().take() {
            pending.forget();
        }
        self.id.set_value(storage::new_id());
    }
}

/// The link of the newest draft for a tool.
pub(super) fn latest(tool: &str) -> Option<String> {
    let is_for_tool =
        |link: &String| link::read(link, DECLARATIONS).question.is_some_and(|it| it.tool() == tool);
    Shelf::read(&Device).drafts.into_iter().map(|(_, item)| item.link).find(is_for_tool)
}

impl State {
    pub(super) fn keep_draft(self) {
        if untrack(|| self.is_on(&EMBED)) {
            return;
        }
        let (id, question) = (self.drafts.id.get_value(), self.question.get_untracked());
        let title = untrack(|| self.title());
        self.drafts.pending.set_value(Some(Timeout::new(PAUSE_MILLISECONDS, move || {
            let is_current = question == *self.question.read_untracked();
            let name = if is_current { untrack(|| self.title()) } else { title };
            let item = Item { name, link: link_to(&question), time: storage::now() };
            if let (Err(error), false) =
                (saved::put_draft(&Device, &id, &item), self.drafts.has_warned.get_value())
            {
                self.drafts.has_warned.set_value(true);
                self.announce(error.sentence());
            }
        })));
    }
}
