//! The widget: one answer, and the controls that its author chose, inside someone else's page.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_split_helpers::wasm_split;
use web_sys::MessageEvent;

use super::answer::{Announcer, DamageNotice, Lead, OneRoll, PinnedInWidget, Rest, Work};
use super::browser::frames::{self, ERROR, HEIGHT, LINK};
use super::browser::{address, focus, observe, taps};
use super::common::{Main, Toast};
use super::dock::RollRow;
use super::form::{ChosenFields, Editor};
use super::later::{Later, MissingControls};
use super::state::{Arrival, State, link_to, question_in, use_state};
use super::tabs::Tabs;
use super::title::OwnWords;
use crate::question::common::PLAY;
use crate::share::widget::{PREVIEW_FRAME, unembedded};

#[component]
pub(super) fn Widget() -> impl IntoView {
    let state = use_state();
    focus::watch();
    taps::watch();
    Effect::new(move || untrack(|| fit_into_host(state)));
    let page_address = move || address::site() + &link_to(&unembedded(&state.question.read()));
    view! {
        <Main class="widget">
            <Show when=move || state.frame.read().title().is_none()>
                <h1 class:unseen=move || state.declaration().source().is_some()>{move || state.declaration().title}</h1>
            </Show>
            <OwnWords />
            <DamageNotice />
            <Editor />
            <Tabs />
            <div class="top"><Lead /> <div class="overlay"><Toast /> <Work /></div></div>
            <MissingControls />
            <Later part=under_lead() />
            <p class="open"><a target="_blank" rel="noopener" href=page_address>"Open in Oddsmith"</a></p>
            <Announcer />
        </Main>
    }
}

#[wasm_split(later)]
fn under_lead() -> ViewFn {
    ViewFn::from(|| {
        let state = use_state();
        view! {
            <div class="controls"><ChosenFields /></div>
            <Show when=move || state.may_change(PLAY.key)><RollRow /></Show>
            <div class="rest"><OneRoll /> <Rest /></div>
            <PinnedInWidget />
        }
    })
}

/// Starts work when the widget is seen, and tells the host how tall it is.
fn fit_into_host(state: State) {
    let Ok(Some(root)) = document().query_selector("main.widget") else { return };
    // The Embed sheet needs its preview's height even where the preview is scrolled out of sight.
    if window().name().is_ok_and(|name| name == PREVIEW_FRAME) {
        state.wake();
        serve_as_preview(state);
    } else {
        observe::when_seen(&root, move || state.wake())
    }
    let measured = root.clone();
    // An empty widget would shrink its frame, and pull the unseen ones below it on screen.
    let has_content = Memo::new(move |_| {
        let has_answer = !state.report().sections.is_empty() || !state.asking.status.get().is_busy();
        has_answer && state.later_code.get() != Arrival::Awaited
    });
    let tell = move || {
        if has_content.get_untracked() {
            frames::tell_host(HEIGHT, measured.get_bounding_client_rect().height().ceil());
        }
    };
    observe::on_resize(&root, tell.clone());
    let tell_first = tell.clone();
    Effect::new(move || {
        has_content.track();
        request_animation_frame(tell_first.clone());
    });
    // `embed.js` asks when it loads, which may be after the widget has spoken.
    observe::listen(&window(), "message", move |event| {
        if event.unchecked_ref::<MessageEvent>().data() == "oddsmith:measure" {
            tell();
        }
    });
}

/// Follows the Embed sheet's changes, and tells it of those that the author makes here.
fn serve_as_preview(state: State) {
    let agreed = StoredValue::new(link_to(&state.question.read()));
    observe::listen(&window(), "message", move |event| {
        if let Some(link) = frames::heard(event, LINK).and_then(|it| it.as_string()) {
            state.amend(question_in(&link));
            agreed.set_value(link);
        }
    });
    Effect::new(move || {
        let link = link_to(&state.question.read());
        if link != *agreed.read_value() {
            frames::tell_host(LINK, &link);
            agreed.set_value(link);
        }
    });
    Effect::new(move || {
        frames::tell_host(
            ERROR,
            state.asking.errors.read().first().map_or("", |error| error.message.as_str()),
        );
    });
}
