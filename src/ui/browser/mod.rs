//! The browser's services. Any of them may be missing or refuse, and none may take the page down.

pub(super) mod address;
pub(super) mod files;
pub(super) mod focus;
pub(super) mod observe;
pub(super) mod offline;
pub(super) mod steady;
pub(super) mod storage;

use leptos::prelude::{document, request_animation_frame, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardItem, Element, HtmlTextAreaElement, ShareData};

/// Removes the HTML that stood in for the app, and gives what the user typed into it meanwhile.
pub(super) fn take_first_screen() -> Option<String> {
    let screen = document().get_element_by_id("first-screen")?;
    let roll_box = screen.query_selector("textarea").ok().flatten();
    screen.remove();
    let roll_box: HtmlTextAreaElement = roll_box?.unchecked_into();
    Some(roll_box.value()).filter(|typed| roll_box.default_value().is_ok_and(|given| given != *typed))
}

/// The folder of this build's own files, which `index.html` names.
pub(super) fn build_folder() -> String {
    document().document_element().and_then(|root| root.get_attribute("data-build")).unwrap_or_default() + "/"
}

pub(super) fn set_root_attribute(name: &str, value: &str) {
    if let Some(root) = document().document_element() {
        _ = root.set_attribute(name, value);
    }
}

pub(super) fn has(object: &wasm_bindgen::JsValue, member: &str) -> bool {
    js_sys::Reflect::get(object, &member.into()).is_ok_and(|member| !member.is_undefined())
}

pub(super) fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// Scrolls the box alone: `scrollIntoView` would move the page, or a widget's host, too.
pub(super) fn scroll_box_to(frame: Element, selector: String) {
    request_animation_frame(move || scroll_at_once(&frame, &selector));
}

fn scroll_at_once(frame: &Element, selector: &str) {
    let Ok(Some(wanted)) = frame.query_selector(selector) else { return };
    let (outer, inner) = (frame.get_bounding_client_rect(), wanted.get_bounding_client_rect());
    let off_centre = |start: f64, length: f64, box_start: f64, box_length: f64| {
        let is_clear = start >= box_start + length && start + 1.5 * length <= box_start + box_length;
        if is_clear || length > box_length / 2.0 {
            0.0
        } else {
            start + length / 2.0 - box_start - box_length / 2.0
        }
    };
    frame.scroll_by_with_x_and_y(
        off_centre(inner.x(), inner.width(), outer.x(), outer.width()),
        off_centre(inner.y(), inner.height(), outer.y(), outer.height()),
    );
}

pub(super) fn mark(name: &str) {
    if let Some(performance) = window().performance() {
        _ = performance.mark(name);
    }
}

pub(super) fn random() -> u64 {
    getrandom::u64().unwrap_or_else(|_| js_sys::Math::random().to_bits())
}

/// Safari lets only a tap copy, so the clipboard is asked at once and given the text when it is ready.
pub(super) async fn copy(text: js_sys::Promise) -> bool {
    let navigator = window().navigator();
    if !has(&navigator, "clipboard") {
        return false;
    }
    let record = js_sys::Object::new();
    _ = js_sys::Reflect::set(&record, &"text/plain".into(), &text);
    if let Ok(item) = ClipboardItem::new_with_record_from_str_to_str_promise(&record)
        && JsFuture::from(navigator.clipboard().write(&js_sys::Array::of1(&item))).await.is_ok()
    {
        return true;
    }
    let Some(text) = JsFuture::from(text).await.ok().and_then(|text| text.as_string()) else { return false };
    JsFuture::from(navigator.clipboard().write_text(&text)).await.is_ok()
}

/// Opens a phone's share sheet. False if there is none, or if it refused.
pub(super) async fn share_sheet(title: &str, url: &str) -> bool {
    let navigator = window().navigator();
    if !has(&navigator, "share") || !matches_media("(pointer: coarse)") {
        return false;
    }
    let data = ShareData::new();
    data.set_title(title);
    data.set_url(url);
    match JsFuture::from(navigator.share_with_data(&data)).await {
        Ok(_) => true,
        Err(error) => error.unchecked_into::<js_sys::Error>().name() == "AbortError",
    }
}
