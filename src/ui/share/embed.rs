//! The Embed dialog: choices, a live preview, and the snippet.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use super::copy_box;
use crate::number::rounded;
use crate::question::common::{CONTROLS, EMBED, FIGURE, PLAY, SHOW, THEME, VIEW};
use crate::question::{Kind, Param, Question, VARIABLE_PREFIX};
use crate::share::widget::{PREVIEW_FRAME, Snippet, unembedded};
use crate::ui::browser::{address, observe};
use crate::ui::controls::{button, copy, group, keyed, live, subheading};
use crate::ui::form::{checkbox, is_unused, local_field, slider_keys, view_menu};
use crate::ui::state::{State, link_to, use_state, view_of};
use crate::ui::tag::tag;

const HEIGHT_BEFORE_MEASURING: i64 = 560;
/// Room for a headline that takes another line on a narrower page.
const SPARE_HEIGHT: i64 = 40;

pub(super) fn embed() -> AnyView {
    let state = use_state();
    let first_choice = choosable(state, &state.question.read()).into_iter().map(|(key, _)| key);
    let first_choice: Vec<_> = first_choice.filter(|key| is_usual(state, key)).take(3).collect();
    let widget = RwSignal::new(
        state.question.get().with(EMBED.key, "true").with(CONTROLS.key, &first_choice.join(",")),
    );
    let (height, resizes) = (RwSignal::new(HEIGHT_BEFORE_MEASURING), RwSignal::new(true));
    let setting = move |param: &'static Param| {
        let text = Signal::derive(move || widget.read().text(param).to_owned());
        (text, Callback::new(move |value: String| widget.update(|it| it.set(param.key, &value))))
    };
    let field = |param| local_field(param, setting(param).0, setting(param).1);
    let snippet = Signal::derive(move || {
        let (widget, page) = widget.with(|it| (link_to(it), link_to(&unembedded(it))));
        let (site, title, height) = (address::site(), state.title(), height.get() + SPARE_HEIGHT);
        Snippet { site: &site, widget: &widget, page: &page, title: &title, height, resizes: resizes.get() }
            .html()
    });
    let choices = vec![
        view_menu(
            state.declaration(),
            Signal::derive(move || view_of(&widget.read()).id.to_owned()),
            setting(&VIEW).1,
        ),
        field(&FIGURE),
        field(&THEME),
        subheading("Readers may change"),
        group(
            "checks",
            vec![keyed(
                move || choosable(state, &widget.read()).into_iter().map(|it| it.0).collect(),
                move |key| permit(state, widget, key),
            )],
        ),
        checkbox(
            "Add the script that fits its height",
            resizes.into(),
            Callback::new(move |is_on| resizes.set(is_on)),
        ),
        copy_box("HTML for your post", snippet),
        group("row", vec![button("Copy the HTML", "primary", move || copy(state, "HTML", snippet.get()))]),
    ];
    group("embed", vec![group("", choices), group("", vec![subheading("Preview"), preview(widget, height)])])
}

/// The keys that a widget can show, with their labels.
fn choosable(state: State, widget: &Question) -> Vec<(String, String)> {
    let declaration = state.declaration();
    let own = declaration.params.iter().filter(|it| {
        !matches!(it.kind, Kind::Hidden) && it.shows_in(view_of(widget).id) && !is_unused(state, it)
    });
    let general = [(VIEW.key, "The view"), (SHOW.key, "Exactly, at least or at most"), (PLAY.key, "Roll it")];
    let fixed = own
        .map(|param| (param.key, param.label))
        .chain(general)
        .map(|(key, label)| (key.to_owned(), label.to_owned()));
    let sliders = slider_keys(state).into_iter().map(|key| (key.clone(), key.replace(VARIABLE_PREFIX, "")));
    sliders.chain(fixed).collect()
}

/// Sliders and single numbers suit a widget; editors take too much room to be there unasked.
fn is_usual(state: State, key: &str) -> bool {
    let is_small = |param: &Param| {
        matches!(param.kind, Kind::Whole { .. } | Kind::Slider { .. } | Kind::Real { .. } | Kind::Chance)
    };
    key.starts_with(VARIABLE_PREFIX)
        || state.declaration().params.iter().any(|it| it.key == key && !it.rare && is_small(it))
}

fn permit(state: State, widget: RwSignal<Question>, key: String) -> AnyView {
    let label = choosable(state, &widget.read()).into_iter().find(|(it, _)| *it == key).unwrap_or_default().1;
    let key = StoredValue::new(key);
    let is_on =
        Signal::derive(move || widget.read().text(&CONTROLS).split(',').any(|it| it == *key.read_value()));
    let set = move |is_on: bool| {
        let (old, key) = (widget.read().text(&CONTROLS).to_owned(), key.get_value());
        let others = old.split(',').filter(|it| !it.is_empty() && *it != key);
        let keys: Vec<_> = others.chain(is_on.then_some(key.as_str())).collect();
        widget.update(|it| it.set(CONTROLS.key, &keys.join(",")));
    };
    checkbox(&label, is_on, Callback::new(set))
}

fn preview(widget: RwSignal<Question>, height: RwSignal<i64>) -> AnyView {
    observe::listen(&window(), "message", move |event| {
        let event: &MessageEvent = event.unchecked_ref();
        let told =
            js_sys::Reflect::get(&event.data(), &"oddsmithHeight".into()).ok().and_then(|it| it.as_f64());
        if let Some(told) = told.filter(|_| event.origin() == window().origin()) {
            height.set(rounded(told));
        }
    });
    // A new frame for each choice: changing one frame's address would add to the history.
    live(move || {
        let source = address::site() + &link_to(&widget.read());
        let frame = tag("iframe", "")
            .attr("name", PREVIEW_FRAME)
            .attr("title", "Preview of the widget")
            .attr("src", &source);
        frame.bind(move |it| it.attr("height", &height.get().to_string())).view()
    })
}
