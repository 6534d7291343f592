//! Ready-made questions: a few as buttons, or many as a gallery to search.

use leptos::prelude::*;

use super::local_field;
use crate::notation::CHEAT_SHEET;
use crate::question::{Declaration, Kind, Language, Param, Preset, VARIABLE_PREFIX};
use crate::ui::controls::{button, fold, group, live, nothing, paragraph};
use crate::ui::state::{State, use_state};
use crate::ui::tag::tag;

const SEARCH: Param =
    Param::new("search", "Search the examples", Kind::Text, "").if_empty("advantage, Fate, pool…");

pub(super) fn presets(declaration: &'static Declaration) -> AnyView {
    let state = use_state();
    if declaration.source().is_some() {
        return nothing();
    }
    let preset_button =
        |preset: &'static Preset| button(preset.label, "chip", move || open(state, preset.keys));
    group("row chips", declaration.presets.iter().map(preset_button).collect())
}

/// For tools that take a roll or a program.
pub(super) fn gallery(declaration: &'static Declaration) -> AnyView {
    let Some(source) = declaration.source() else { return nothing() };
    let state = use_state();
    let mut folds = vec![fold("Examples", false.into(), move || searchable(declaration.presets))];
    if matches!(source.kind, Kind::Source(Language::Notation)) {
        let entry = move |&(roll, meaning): &(&'static str, &'static str)| {
            example("example notation", roll, meaning, Box::new(move || open(state, &[(source.key, roll)])))
        };
        folds.push(fold("Cheat sheet", false.into(), move || {
            group("examples", CHEAT_SHEET.iter().map(entry).collect())
        }));
    }
    folds.into_any()
}

fn searchable(presets: &'static [Preset]) -> AnyView {
    let state = use_state();
    let search = RwSignal::new(String::new());
    let found = live(move || {
        let words = search.get().to_ascii_lowercase();
        let matches = |preset: &&Preset| {
            let text = format!("{} {}", preset.label, preset.about).to_ascii_lowercase();
            words.split_whitespace().all(|word| text.contains(word))
        };
        let entry = |preset: &'static Preset| {
            example("example", preset.label, preset.about, Box::new(move || open(state, preset.keys)))
        };
        let entries: Vec<_> = presets.iter().filter(matches).map(entry).collect();
        if entries.is_empty() {
            paragraph("hint", "No example has those words.")
        } else {
            group("examples", entries)
        }
    });
    vec![local_field(&SEARCH, search.into(), Callback::new(move |text| search.set(text))), found].into_any()
}

fn example(class: &'static str, title: &'static str, about: &'static str, action: Box<dyn Fn()>) -> AnyView {
    let open = move |_: &_| {
        action();
        window().scroll_to_with_x_and_y(0.0, 0.0);
    };
    let words = vec![tag("strong", "").text(title).view(), tag("span", "").text(about).view()];
    tag("button", class).attr("type", "button").children(words).on("click", open).view()
}

/// Sets `keys`, after clearing what another example may have left. A new roll starts afresh.
fn open(state: State, keys: &[(&str, &str)]) {
    let declaration = untrack(|| state.declaration());
    let is_preset =
        |key: &str| declaration.presets.iter().flat_map(|preset| preset.keys).any(|&(it, _)| it == key);
    let belongs_to_text = |key: &str| {
        key.starts_with(VARIABLE_PREFIX)
            || (declaration.source().is_some() && declaration.params.iter().any(|it| it.key == key))
    };
    let mut question = state.question.get_untracked();
    question.retain(|key| !is_preset(key) && !belongs_to_text(key));
    state.go(keys.iter().fold(question, |question, (key, value)| question.with(key, value)));
}
