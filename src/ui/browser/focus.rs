//! Moves the keyboard's focus when the page changes under it.

use std::cell::RefCell;
use std::iter::successors;

use leptos::prelude::{document, request_animation_frame, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};

use super::observe::listen;

thread_local! {
    /// The control that the keyboard last reached, then its ancestors, which it forgets when it is removed.
    static LINEAGE: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

/// Focuses something in `frame` once the page has caught up with its signals.
pub(in crate::ui) fn soon(frame: Element, selector: &'static str) {
    request_animation_frame(move || {
        if let Ok(Some(wanted)) = frame.query_selector(selector) {
            _ = wanted.unchecked_into::<HtmlElement>().focus();
        }
    });
}

/// Focuses `element` without scrolling to it.
pub(in crate::ui) fn in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.focus_with_options(&options);
}

/// Scrolls to an element, and takes along the keyboard's focus, which would otherwise stay behind.
pub(in crate::ui) fn go_to(id: &str) {
    if let Some(place) = document().get_element_by_id(id) {
        in_place(place.unchecked_ref());
        place.scroll_into_view();
    }
}

/// Puts a phone's keyboard away, as a tap on a button does not do everywhere.
pub(in crate::ui) fn leave_text_box() {
    if let Ok(Some(text_box)) = document().query_selector(":is(input[type=text], textarea):focus") {
        _ = text_box.unchecked_ref::<HtmlElement>().blur();
    }
}

pub(in crate::ui) fn watch() {
    listen(&window(), "focusin", |event| {
        let control = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let by_keyboard = control.filter(|it| it.matches(":focus-visible").unwrap_or(false));
        LINEAGE.set(successors(by_keyboard, |it| it.parent_element()).collect());
    });
    listen(&window(), "click", |_| catch_after_next_change());
}

/// When the focused control goes, a screen reader would start again at the top of the page.
/// So the nearest thing that held the control takes the focus.
pub(in crate::ui) fn catch_after_next_change() {
    if LINEAGE.with_borrow(Vec::is_empty) {
        return;
    }
    request_animation_frame(|| {
        let lineage = LINEAGE.with_borrow(Clone::clone);
        let nearest = lineage.iter().position(|it| it.get_bounding_client_rect().height() > 0.0);
        // A widget whose reader has moved on to the host page leaves the focus there.
        let has_fallen = document().has_focus().unwrap_or(false)
            && document().query_selector(":focus").is_ok_and(|focused| focused.is_none());
        if let (Some(steps @ 1..), true) = (nearest, has_fallen) {
            let holder = &lineage[steps];
            if !holder.has_attribute("tabindex") {
                _ = holder.set_attribute("tabindex", "-1");
            }
            in_place(holder.unchecked_ref());
        }
    });
}
