//! The address bar and the history.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use leptos::prelude::window;
use wasm_bindgen::JsValue;

/// Browsers ignore or refuse a flood of changes, so a dragged slider's are spaced out.
const PAUSE_MILLISECONDS: u32 = 60;

pub(in crate::ui) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The address of the app's folder.
pub(in crate::ui) fn site() -> String {
    let address = window().location().href().unwrap_or_default();
    let page = address.split(['#', '?']).next().unwrap_or_default();
    page[..page.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
}

#[derive(Clone, Default)]
pub(in crate::ui) struct History(Rc<RefCell<Writes>>);

#[derive(Default)]
struct Writes {
    /// What the current entry should hold, and may not yet.
    wanted: Option<String>,
    pause: Option<Timeout>,
}

impl History {
    pub fn push(&self, link: String) {
        self.write();
        _ = window()
            .history()
            .and_then(|history| history.push_state_with_url(&JsValue::NULL, "", Some(&link)));
        self.replace(link);
    }

    pub fn replace(&self, link: String) {
        self.0.borrow_mut().wanted = Some(link);
        if self.0.borrow().pause.is_none() {
            self.write();
        }
    }

    /// The user has gone to another entry, which a late write must not change.
    pub fn forget(&self) {
        self.0.take();
    }

    /// Tries again after each pause until the browser has taken the address.
    fn write(&self) {
        let mut writes = self.0.borrow_mut();
        writes.wanted.take_if(|link| *link == fragment());
        writes.pause = writes.wanted.as_ref().map(|link| {
            _ = window()
                .history()
                .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(link)));
            let history = self.clone();
            Timeout::new(PAUSE_MILLISECONDS, move || history.write())
        });
    }
}
