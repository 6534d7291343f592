//! The form, which is built from a tool's declaration.

mod editor;
mod examples;
mod grid;
mod inputs;
mod records;
mod sliders;

use leptos::prelude::*;

pub(super) use editor::{editor, is_program};
pub(super) use inputs::checkbox;
pub(super) use sliders::keys as slider_keys;

use super::controls::{fold, group, keyed, live, message, nothing, when};
use super::state::{State, use_state};
use super::tag::tag;
use crate::question::common::{EMBED, PLAY, SEED, TRIALS};
use crate::question::{Declaration, Kind, Param};
use crate::report::Control;
use inputs::Binding;

pub(super) fn form(declaration: &'static Declaration) -> AnyView {
    let state = use_state();
    let is_rare = move |param: &Param| param.rare && is_shown(state, param);
    // Rare settings that are in force must not act out of sight.
    let is_in_force =
        move |param: &Param| state.text(param.key) != param.default || has_error(state, param.key);
    let insists =
        Memo::new(move |_| declaration.params.iter().any(|param| is_rare(param) && is_in_force(param)));
    let rare = move || fold("More options", insists.into(), move || fields(declaration, Box::new(is_rare)));
    let is_usual = move |param: &Param| !param.rare && is_shown(state, param);
    let is_slider = |param: &Param| matches!(param.kind, Kind::Slider { .. });
    let parts = vec![
        // Sliders come first, to be on a phone's screen together with the chart that they move.
        sliders::sliders(),
        fields(declaration, Box::new(move |param| is_usual(param) && is_slider(param))),
        examples::presets(declaration),
        fields(declaration, Box::new(move |param| is_usual(param) && !is_slider(param))),
        when(move || declaration.params.iter().any(is_rare), rare),
        examples::gallery(declaration),
    ];
    tag("section", "panel settings").attr("aria-label", "Settings").children(parts).view()
}

/// The fields that a widget's author chose.
pub(super) fn chosen_fields(declaration: &'static Declaration) -> AnyView {
    let state = use_state();
    let chosen = move |param: &Param| is_shown(state, param) && state.may_change(param.key);
    group("settings", vec![sliders::sliders(), fields(declaration, Box::new(chosen))])
}

fn fields(declaration: &'static Declaration, wanted: Box<dyn Fn(&Param) -> bool + Send + Sync>) -> AnyView {
    let keys = move || {
        declaration.params.iter().filter(|param| wanted(param)).map(|param| param.key.to_owned()).collect()
    };
    group("fields", vec![keyed(keys, move |key| declaration.param(&key).map_or_else(nothing, field))])
}

fn is_shown(state: State, param: &Param) -> bool {
    !matches!(param.kind, Kind::Source(_) | Kind::Hidden)
        && param.shows_in(state.view.get())
        && !is_unused(state, param)
}

pub(super) fn is_unused(state: State, param: &Param) -> bool {
    state.asking.controls.read().iter().any(|it| matches!(it, Control::Unused { key } if key == param.key))
}

/// Whether an error on `key` has a field on screen to stand beside.
pub(super) fn has_field(state: State, key: &str) -> bool {
    let declaration = state.declaration();
    let own = declaration.params.iter().find(|param| param.key == key);
    if own.is_none() && [TRIALS.key, SEED.key].contains(&key) {
        return !state.is_on(&EMBED) || state.may_change(PLAY.key);
    }
    let is_there = own.is_some_and(|param| is_shown(state, param) || matches!(param.kind, Kind::Source(_)));
    (is_there || sliders::keys(state).iter().any(|slider| slider == key)) && state.may_change(key)
}

fn has_error(state: State, key: &str) -> bool {
    state.asking.errors.read().iter().any(|error| error.key.as_deref() == Some(key))
}

/// The errors on one key, for a field's `aria-describedby` to point at.
fn errors_on(key: &str) -> AnyView {
    let (state, key) = (use_state(), key.to_owned());
    let id = format!("{key}-errors");
    let errors = Memo::new(move |_| {
        state
            .asking
            .errors
            .read()
            .iter()
            .filter(|error| error.key.as_ref() == Some(&key))
            .cloned()
            .collect::<Vec<_>>()
    });
    let messages = live(move || {
        errors.read().iter().map(|error| message("error", error)).collect::<Vec<_>>().into_any()
    });
    tag("div", "errors").attr("id", &id).child(messages).view()
}

pub(super) fn field(param: &'static Param) -> AnyView {
    let binding = Binding::to_key(use_state(), param.key);
    let (class, control) = match param.kind {
        Kind::Records { noun, fields, most } => {
            ("field wide", records::records(param, noun, fields, most, binding))
        }
        Kind::Table(built_in) => ("field wide", grid::table_editor(param, built_in, binding)),
        _ => (inputs::width(param), inputs::labelled(param, binding)),
    };
    let help = tag("p", "hint").attr("id", &format!("{}-help", param.key)).text(param.help).view();
    group(class, vec![control, errors_on(param.key), help])
}

/// A switch or a choice with no help, as beside a chart.
pub(super) fn bare_field(param: &'static Param) -> AnyView {
    let state = use_state();
    let text = Signal::derive(move || state.text(param.key));
    local_field(param, text, Callback::new(move |value: String| state.choose(param.key, &value)))
}

/// A field for a value that is no part of the question.
pub(super) fn local_field(param: &'static Param, text: Signal<String>, set: Callback<String>) -> AnyView {
    group("field bare", vec![inputs::labelled(param, Binding::local(text, set))])
}

/// A menu of a tool's views.
pub(super) fn view_menu(
    declaration: &'static Declaration,
    view: Signal<String>,
    set: Callback<String>,
) -> AnyView {
    let (id, options) = (inputs::unique_id(), declaration.views.iter().map(|view| (view.id, view.title)));
    let menu = inputs::menu(&id, options.collect(), "", Binding::local(view, set));
    group("field", vec![inputs::with_label(&id, "View", menu)])
}
