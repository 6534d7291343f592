//! Small parts that the whole page uses.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlInputElement;

use super::browser::{self, files};
use super::state::{State, use_state};
use super::tag::{Tag, tag};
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
    tag("button", class)
        .attr("type", "button")
        .attr_if("aria-label", name.as_deref())
        .text(&label)
        .on("click", move |_| action())
        .view()
}

pub(super) fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    tag("div", class).children(children).view()
}

pub(super) fn paragraph(class: &'static str, text: impl AsRef<str>) -> AnyView {
    tag("p", class).text(text.as_ref()).view()
}

/// Content that a screen reader reads out as soon as it appears.
pub(super) fn alert(children: Vec<AnyView>) -> AnyView {
    tag("div", "").attr("role", "alert").children(children).view()
}

/// Text that a screen reader reads out whenever it changes.
pub(super) fn status_line(class: &'static str, text: Signal<String>) -> AnyView {
    tag("p", class).attr("role", "status").bind(move |it| it.text(&text.get())).view()
}

/// A part of the form under its own heading.
pub(super) fn panel(id: &'static str, title: &str, children: Vec<AnyView>) -> AnyView {
    let heading = tag("h2", "").attr("id", id).text(title).view();
    tag("section", &format!("panel {id}"))
        .attr("aria-labelledby", id)
        .child(heading)
        .children(children)
        .view()
}

/// A box that scrolls by itself, by keyboard too.
pub(super) fn scroll_box(class: &'static str) -> Tag {
    tag("div", class).attr("tabindex", "0").attr("role", "group")
}

/// Runs `action` once the current views are in the page, and again when a signal that it reads has changed.
pub(super) fn effect(action: impl Fn() + 'static) {
    fn shared(action: Box<dyn Fn()>) {
        Effect::new(action);
    }
    shared(Box::new(action));
}

pub(super) fn subheading(text: &str) -> AnyView {
    tag("h3", "").text(text).view()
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
        let details = tag("details", "").on("toggle", move |_| was_opened.set(true));
        effect(move || {
            if insists.get() {
                was_opened.set(true);
                details.attr("open", "");
            }
        });
        details
            .child(tag("summary", "").text(&summary).view())
            .child(when(move || was_opened.get(), build))
            .view()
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
        .filter(|_| diagnostic.key.is_some() && !diagnostic.message.starts_with("Row "))
        .map(|at| format!("Line {}, column {}: ", at.line, at.column));
    let mut parts = vec![paragraph("", place.unwrap_or_default() + &diagnostic.message)];
    parts.extend(diagnostic.hint.as_ref().map(|hint| paragraph("hint", hint)));
    parts.push(offer_buttons(&diagnostic.offers));
    group(class, parts)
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
        let on_change = move |event: &web_sys::Event| {
            let Some(input) = event.target().map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            let on_text = on_text.clone();
            wasm_bindgen_futures::spawn_local(async move {
                on_text(files::read(&file).await);
                // Otherwise choosing the same file again would not count as a change.
                input.set_value("");
            });
        };
        let input = tag("input", "unseen").attr("type", "file").on("change", on_change);
        tag("label", "button").text(label).child(input.view()).view()
    }
    shared(label, std::rc::Rc::new(on_text))
}
