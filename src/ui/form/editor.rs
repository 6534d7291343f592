//! The box for a roll or a program: a see-through `textarea` over a coloured copy of its text, which
//! keeps the phone's keyboard and the browser's own undo.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDocument, HtmlTextAreaElement, InputEvent};

use super::errors_on;
use super::inputs::{Binding, verbatim, with_label};
use crate::diagnostic::Result;
use crate::export::highlighted_html;
use crate::question::{Kind, Language, Param};
use crate::ui::browser::{files, observe};
use crate::ui::controls::{button, file_opener, group, nothing};
use crate::ui::state::use_state;
use crate::ui::tag::tag;
use crate::{anydice, notation};

const ROLL_KEYS: &[&str] =
    &["d4", "d6", "d8", "d10", "d12", "d20", "+", "-", "kh", "kl", "!", ">=", "(", ")", "d%", "dF"];
const PROGRAM_KEYS: &[&str] =
    &["d", "+", "-", "[", "]", "{", "}", ":", "@", "..", "\"", "=", "<", ">", "output "];
/// Longer texts are not coloured, so that typing stays quick.
const MOST_COLOURED_BYTES: usize = 30_000;

pub(in crate::ui) fn is_program(param: &Param) -> bool {
    matches!(param.kind, Kind::Source(Language::AnyDice))
}

pub(in crate::ui) fn editor(param: &'static Param) -> AnyView {
    let state = use_state();
    let (binding, is_program) = (Binding::to_key(state, param.key), is_program(param));
    let text = Memo::new(move |_| binding.text.get());
    let input = verbatim("textarea", binding).attr("id", "source").attr("rows", "1").bind(move |it| {
        // Setting the value clears the undo history, so leave alone what the user has just typed.
        let text = text.get();
        if it.element::<HtmlTextAreaElement>().value() == text { it } else { it.prop("value", &text.into()) }
    });
    let coloured = move || {
        let text = text.read();
        let tokens = match text.len() {
            0..=MOST_COLOURED_BYTES if is_program => anydice::highlight(&text),
            0..=MOST_COLOURED_BYTES => notation::highlight(&text),
            _ => Vec::new(),
        };
        let errors = state.asking.errors.read();
        let wrong =
            errors.iter().find(|error| error.key.as_deref() == Some(param.key)).and_then(|error| error.span);
        highlighted_html(&text, &tokens, wrong)
    };
    let indent = move |event: &Event| {
        if is_program && event.unchecked_ref::<InputEvent>().input_type() == "insertLineBreak" {
            event.prevent_default();
            insert(&input.element(), &format!("\n{}", next_indent(&input.element())));
        }
    };
    let key = move |&key: &&'static str| button(key, "", move || insert(&input.element(), key));
    let keys: Vec<_> = if is_program { PROGRAM_KEYS } else { ROLL_KEYS }.iter().map(key).collect();
    // Pressing a key must not take the focus, or the phone's keyboard would close.
    let keys = tag("div", "keys")
        .attr("role", "group")
        .attr("aria-label", "Dice keys")
        .children(keys)
        .on("mousedown", Event::prevent_default);
    let copy = tag("pre", "").attr("aria-hidden", "true").bind(move |it| it.markup(&coloured()));
    let layers = group("", vec![copy.view(), input.on("beforeinput", indent).view()]);
    let offset = keyboard_offset();
    tag("div", if is_program { "source program" } else { "source" })
        .bind(move |it| it.attr("style", &offset()))
        .children(vec![
            with_label("source", param.label, group("editor", vec![layers])),
            errors_on(param.key),
            keys.view(),
            if is_program { file_buttons(param) } else { nothing() },
        ])
        .view()
}

fn file_buttons(param: &'static Param) -> AnyView {
    let state = use_state();
    let open = move |text: Result<String>| match text {
        Ok(text) => state.choose(param.key, &text),
        Err(error) => state.announce(error.sentence()),
    };
    let save = move || files::save("program.dice", "application/octet-stream", &state.text(param.key));
    group("row files", vec![file_opener("Open a file", open), button("Save as a file", "", save)])
}

/// Types at the caret. Only `execCommand` does so within the browser's undo history.
fn insert(area: &HtmlTextAreaElement, text: &str) {
    _ = area.focus();
    _ = document().unchecked_into::<HtmlDocument>().exec_command_with_show_ui_and_value(
        "insertText",
        false,
        text,
    );
}

/// The indentation of the caret's line, and one step more after an opening brace.
fn next_indent(area: &HtmlTextAreaElement) -> String {
    let caret = area.selection_start().ok().flatten().unwrap_or(0);
    let before = String::from(js_sys::JsString::from(area.value()).slice(0, caret));
    let line = before.rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    format!("{indent}{}", if line.trim_end().ends_with('{') { "  " } else { "" })
}

/// How far the on-screen keyboard covers the page, for browsers that don't shrink the page for it.
fn keyboard_offset() -> impl Fn() -> String + Send + 'static {
    let covered = RwSignal::new(0.0);
    if let Some(viewport) = window().visual_viewport() {
        for event in ["resize", "scroll"] {
            let visible = viewport.clone();
            observe::listen(&viewport, event, move |_| {
                let page = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0);
                covered.set((page - visible.height() - visible.offset_top()).max(0.0).round());
            });
        }
    }
    move || format!("--keyboard:{}px", covered.get())
}
