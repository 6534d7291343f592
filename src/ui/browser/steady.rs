//! Keeps a control under the finger while the answer above it grows or shrinks.

use std::cell::RefCell;

use leptos::prelude::{request_animation_frame, window};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::observe::listen;

thread_local! {
    static LAST_TOUCHED: RefCell<Option<Element>> = const { RefCell::new(None) };
}

/// Safari gives a tapped button no focus, so the focus can't tell which it was.
pub(in crate::ui) fn watch_touches() {
    listen(&window(), "pointerdown", |event| {
        let touched = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        LAST_TOUCHED.set(touched.and_then(|it| it.closest(".side :is(button, input, select)").ok()?));
    });
}

/// Call this just before the page changes.
pub(in crate::ui) fn through_next_change() {
    let Some(control) = LAST_TOUCHED.with_borrow(Clone::clone) else { return };
    let before = control.get_bounding_client_rect().y();
    let screen = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
    if (0.0..screen).contains(&before) {
        request_animation_frame(move || {
            let after = control.get_bounding_client_rect();
            if after.height() > 0.0 && after.y() != before {
                window().scroll_by_with_x_and_y(0.0, after.y() - before);
            }
        });
    }
}
