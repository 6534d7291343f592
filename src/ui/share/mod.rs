//! Share, Embed, Export and Save.

mod embed;
mod exports;
mod qr;
mod saved;

use leptos::prelude::*;

pub(super) use exports::copy_export;

use super::browser;
use super::controls::{button, group, live, named_button, nothing};
use super::state::{State, use_state};
use crate::number::grouped;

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
    view! { <section class="panel" aria-labelledby="pass-on"><h2 id="pass-on">"Pass it on"</h2>{group("row spread", buttons)}</section> }.into_any()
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
    view! { <label class="copy-box">{label}<textarea readonly rows="4" prop:value=move || text.get() /></label> }.into_any()
}

#[component]
pub(super) fn Dialogs(open: RwSignal<Option<Dialog>>) -> impl IntoView {
    let state = use_state();
    let element = NodeRef::<leptos::html::Dialog>::new();
    let content = live(move || {
        let Some(dialog) = open.get() else { return nothing() };
        let (title, body) = untrack(|| match dialog {
            Dialog::Embed => ("Embed in a post", embed::embed()),
            Dialog::Export => ("Export", exports::exports()),
            Dialog::Link => ("Link and QR code", qr::link()),
            Dialog::Saved => ("Saved on this device", saved::saved(open)),
        });
        let close = named_button("×", "Close".to_owned(), "quiet", move || open.set(None));
        view! {
            <div class="dialog-title"><h2 id="dialog-title">{title}</h2>{close}</div>
            {body}
            <p class="notice" role="status">{move || state.notice.get()}</p>
        }
        .into_any()
    });
    Effect::new(move || match (element.get(), open.get()) {
        (Some(element), Some(_)) => _ = element.show_modal(),
        (Some(element), None) => element.close(),
        (None, _) => {}
    });
    view! { <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_: web_sys::Event| open.set(None)>{content}</dialog> }
}
