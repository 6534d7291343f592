//! Small parts that the whole page uses.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlInputElement;

use super::browser::{self, files};
use super::state::{State, use_state};
use crate::diagnostic::{Diagnostic, Offer, Result};
use crate::worker::{Delivery, Errand};

// Actions are boxed so that every button shares one copy of the code.
pub(super) fn button(label: impl Into<String>, class: &'static str, action: impl Fn() + 'static) -> AnyView {
    boxed_button(label.into(), None, class, Box::new(action))
}

/// A button whose face, such as "+", needs a longer `name` to be understood.
pub(super) fn named_button(
    face: &str,
    name: String,
    class: &'static str,
    action: impl Fn() + 'static,
) -> AnyView {
    boxed_button(face.to_owned(), Some(name), class, Box::new(action))
}

fn boxed_button(label: String, name: Option<String>, class: &'static str, action: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-label=name on:click=move |_| action()>{label}</button> }
        .into_any()
}

pub(super) fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub(super) fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    fn plain(class: &'static str, text: String) -> AnyView {
        view! { <p class=class>{text}</p> }.into_any()
    }
    plain(class, text.into())
}

pub(super) fn subheading(text: &str) -> AnyView {
    view! { <h3>{text.to_owned()}</h3> }.into_any()
}

pub(super) fn nothing() -> AnyView {
    ().into_any()
}

/// A view that is built anew whenever a signal that `build` reads has changed.
pub(super) fn live(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn shared(build: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        // Patching one view into another of the same type would keep the first one's effects.
        let builds = std::sync::atomic::AtomicBool::new(false);
        (move || {
            let is_odd = builds.fetch_xor(true, std::sync::atomic::Ordering::Relaxed);
            if is_odd {
                leptos::either::Either::Left(build())
            } else {
                leptos::either::Either::Right(build())
            }
        })
        .into_any()
    }
    shared(Box::new(build))
}

/// A view that stays in place, focus and all, for as long as `condition` holds.
pub(super) fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    build: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn shared(
        condition: Box<dyn Fn() -> bool + Send + Sync>,
        build: Box<dyn Fn() -> AnyView + Send + Sync>,
    ) -> AnyView {
        let holds = Memo::new(move |_| condition());
        live(move || if holds.get() { untrack(&build) } else { nothing() })
    }
    shared(Box::new(condition), Box::new(build))
}

/// A view for each key. Those whose keys stay are left in place.
pub(super) fn keyed(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    build: impl Fn(String) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    type Build = std::sync::Arc<dyn Fn(String) -> AnyView + Send + Sync>;
    fn shared(keys: Box<dyn Fn() -> Vec<String> + Send + Sync>, build: Build) -> AnyView {
        let keys = Memo::new(move |_| keys());
        view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| build(key)) /> }
            .into_any()
    }
    shared(Box::new(keys), std::sync::Arc::new(build))
}

/// Content that folds away under `summary`. It is built when first opened, and opens when `insists`.
pub(super) fn fold(
    summary: &str,
    insists: Signal<bool>,
    build: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn shared(
        summary: String,
        insists: Signal<bool>,
        build: Box<dyn Fn() -> AnyView + Send + Sync>,
    ) -> AnyView {
        let was_opened = RwSignal::new(false);
        let details = NodeRef::<leptos::html::Details>::new();
        Effect::new(move || {
            if let (true, Some(details)) = (insists.get(), details.get()) {
                was_opened.set(true);
                details.set_open(true);
            }
        });
        view! {
            <details node_ref=details on:toggle=move |_| was_opened.set(true)>
                <summary>{summary}</summary>
                {when(move || was_opened.get(), build)}
            </details>
        }
        .into_any()
    }
    shared(summary.to_owned(), insists, Box::new(build))
}

pub(super) fn offer_buttons(offers: &[Offer]) -> AnyView {
    let state = use_state();
    let offer_button = |offer: &Offer| {
        let offer = offer.clone();
        button(offer.label.clone(), "", move || state.follow(&offer))
    };
    group("row", offers.iter().map(offer_button).collect())
}

/// An error or a note, with its place, its hint and its repairs.
pub(super) fn message(class: &'static str, diagnostic: &Diagnostic) -> AnyView {
    let place = diagnostic
        .position
        .filter(|_| diagnostic.key.is_some())
        .map(|at| format!("Line {}, column {}: ", at.line, at.column));
    let mut parts = vec![paragraph("", place.unwrap_or_default() + &diagnostic.message)];
    parts.extend(diagnostic.hint.as_ref().map(|hint| paragraph("hint", hint)));
    parts.push(offer_buttons(&diagnostic.offers));
    group(class, parts)
}

/// HTML or SVG that we wrote, with all of the user's text escaped.
pub(super) fn markup(class: &'static str, html: String) -> AnyView {
    view! { <div class=class inner_html=html /> }.into_any()
}

/// What an errand brings back, once it has.
pub(super) fn delivered(errand: Errand, show: fn(&Delivery) -> AnyView) -> AnyView {
    let outcome = RwSignal::new(None);
    use_state().asking.send(errand, Box::new(move |delivery| _ = outcome.try_set(Some(delivery))));
    live(move || match &*outcome.read() {
        Some(Ok(delivery)) => show(delivery),
        Some(Err(error)) => message("note", error),
        None => paragraph("hint", "One moment…"),
    })
}

pub(super) fn copy(state: State, what: &'static str, text: String) {
    copy_when_ready(state, what, Promise::resolve(&JsValue::from(text)));
}

pub(super) fn copy_when_ready(state: State, what: &'static str, text: Promise) {
    wasm_bindgen_futures::spawn_local(async move {
        let outcome = if browser::copy(text).await { "copied" } else { "could not be copied" };
        state.announce(format!("{what} {outcome}."));
    });
}

pub(super) fn file_opener(label: &'static str, on_text: impl Fn(Result<String>) + 'static) -> AnyView {
    fn shared(label: &'static str, on_text: std::rc::Rc<dyn Fn(Result<String>)>) -> AnyView {
        let on_change = move |event: web_sys::Event| {
            let Some(input) = event.target().map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            let on_text = on_text.clone();
            wasm_bindgen_futures::spawn_local(async move {
                on_text(files::read(&file).await);
                // Otherwise choosing the same file again would not count as a change.
                input.set_value("");
            });
        };
        view! { <label class="button">{label}<input type="file" class="unseen" on:change=on_change /></label> }.into_any()
    }
    shared(label, std::rc::Rc::new(on_text))
}
