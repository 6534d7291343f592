//! Share, Embed, Export and Save.

mod embed;
mod exports;
mod qr;
mod saved;

use leptos::prelude::*;

pub(super) use exports::copy_export;

use super::browser;
use super::controls::{button, effect, group, live, named_button, nothing, panel, status_line};
use super::state::{State, use_state};
use crate::number::grouped;
use crate::ui::tag::tag;

/// Discord's limit for a whole message, and the lowest among the common chat apps.
const LONGEST_CHAT_LINK: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialog {
    Embed,
    Export,
    Link,
    Saved,
}

pub(super) fn actions(dialog: RwSignal<Option<Dialog>>) -> AnyView {
    let state = use_state();
    let opener = |label, wanted| button(label, "", move || dialog.set(Some(wanted)));
    let buttons = vec![
        button("Share", "primary", move || share(state, dialog)),
        opener("QR", Dialog::Link),
        opener("Embed", Dialog::Embed),
        opener("Export", Dialog::Export),
        opener("Save", Dialog::Saved),
    ];
    panel("pass-on", "Pass it on", vec![group("row spread", buttons)])
}

fn chat_warning(address: &str) -> Option<String> {
    (address.len() > LONGEST_CHAT_LINK).then(|| {
        let length = grouped(address.len() as u64);
        format!(
            "At {length} characters, this link is too long for some chat apps. Send it by email or in a file."
        )
    })
}

fn share(state: State, dialog: RwSignal<Option<Dialog>>) {
    let (title, address) = untrack(|| (state.title(), state.address()));
    wasm_bindgen_futures::spawn_local(async move {
        let warning = chat_warning(&address).unwrap_or_default();
        if browser::share_sheet(&title, &address).await {
            state.announce(warning);
        } else if browser::copy(js_sys::Promise::resolve(&wasm_bindgen::JsValue::from(&address))).await {
            state.announce(format!("Link copied. {warning}"));
        } else {
            dialog.set(Some(Dialog::Link));
        }
    });
}

/// Text to copy by hand, where the clipboard is out of reach.
fn copy_box(label: &'static str, text: Signal<String>) -> AnyView {
    let area = tag("textarea", "")
        .attr("readonly", "")
        .attr("rows", "4")
        .bind(move |it| it.prop("value", &text.get().into()));
    tag("label", "copy-box").text(label).child(area.view()).view()
}

pub(super) fn dialogs(open: RwSignal<Option<Dialog>>) -> AnyView {
    let state = use_state();
    let element =
        tag("dialog", "").attr("aria-labelledby", "dialog-title").on("close", move |_| open.set(None));
    let content = live(move || {
        let Some(dialog) = open.get() else { return nothing() };
        let (title, body) = untrack(|| match dialog {
            Dialog::Embed => ("Embed in a post", embed::embed()),
            Dialog::Export => ("Export", exports::exports()),
            Dialog::Link => ("Link and QR code", qr::link()),
            Dialog::Saved => ("Saved on this device", saved::saved(open)),
        });
        let close = named_button("×", "Close".to_owned(), "quiet", move || open.set(None));
        let heading = tag("h2", "").attr("id", "dialog-title").text(title).view();
        vec![group("dialog-title", vec![heading, close]), body, status_line("notice", state.notice.into())]
            .into_any()
    });
    effect(move || {
        let element: web_sys::HtmlDialogElement = element.element();
        if open.get().is_some() { _ = element.show_modal() } else { element.close() }
    });
    element.child(content).view()
}
