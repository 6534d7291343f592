//! The widget: one answer, and the controls that its author chose, inside someone else's page.

use leptos::prelude::*;
use web_sys::Element;

use super::browser::{address, observe};
use super::controls::{effect, live, nothing};
use super::state::{link_to, use_state};
use super::tag::tag;
use super::{answer, form, page};
use crate::question::common::{CONTROLS, PLAY, VIEW};
use crate::share::widget::{PREVIEW_FRAME, unembedded};

pub(super) fn widget() -> AnyView {
    let state = use_state();
    let root = page::main("widget");
    effect(move || {
        let root: Element = root.element();
        // The Embed dialog needs its preview's height even where the preview is scrolled out of sight.
        if window().name().is_ok_and(|name| name == PREVIEW_FRAME) {
            untrack(|| state.wake())
        } else {
            observe::when_seen(&root, move || state.wake())
        }
        let measured = root.clone();
        observe::on_resize(&root, move || {
            // An empty widget would shrink its frame, and pull the unseen ones below it on screen.
            if !state.asking.report.read_untracked().sections.is_empty()
                || !state.asking.status.get_untracked().is_busy()
            {
                tell_host_height(measured.get_bounding_client_rect().height().ceil());
            }
        });
    });
    let keys = Memo::new(move |_| state.text(CONTROLS.key));
    let body = live(move || {
        keys.track();
        let declaration = state.declaration();
        let has = |key| state.may_change(key);
        untrack(|| {
            vec![
                if has(VIEW.key) { page::view_tabs(declaration) } else { nothing() },
                declaration.source().filter(|source| has(source.key)).map_or_else(nothing, form::editor),
                answer::widget_figure(),
                form::chosen_fields(declaration),
                if has(PLAY.key) { answer::roll_it() } else { answer::playthrough() },
            ]
            .into_any()
        })
    });
    let page_address = move || address::site() + &link_to(&unembedded(&state.question.read()));
    let open = tag("a", "").attr("target", "_blank").attr("rel", "noopener").text("Open in Oddsmith");
    root.children(vec![
        tag("h1", "").bind(move |it| it.text(state.declaration().title)).view(),
        page::damage_notice(),
        body,
        tag("p", "open").child(open.bind(move |it| it.attr("href", &page_address())).view()).view(),
        answer::announcer(),
    ])
    .view()
}

/// The message that `embed.js` listens for. It holds nothing private, so any host may hear it.
fn tell_host_height(height: f64) {
    let message = js_sys::Object::new();
    _ = js_sys::Reflect::set(&message, &"oddsmithHeight".into(), &height.into());
    if let Ok(Some(host)) = window().parent() {
        _ = host.post_message(&message, "*");
    }
}
