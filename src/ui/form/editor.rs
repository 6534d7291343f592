//! The box for a roll or a program: a see-through `textarea` over a coloured copy of its text, which
//! keeps the phone's keyboard and the browser's own undo.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDocument, HtmlTextAreaElement, InputEvent, MouseEvent};

use super::errors_on;
use super::inputs::Binding;
use crate::diagnostic::Result;
use crate::export::highlighted_html;
use crate::question::{Kind, Language, Param};
use crate::ui::browser::{files, observe};
use crate::ui::controls::{button, file_opener, group, nothing};
use crate::ui::state::use_state;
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
    let area = NodeRef::<leptos::html::Textarea>::new();
    Effect::new(move || {
        // Setting the value clears the undo history, so leave alone what the user has just typed.
        let text = text.get();
        area.get().filter(|area| area.value() != text).inspect(|area| area.set_value(&text));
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
    let indent = move |event: InputEvent| {
        if let (true, Some(area)) =
            (is_program && event.input_type() == "insertLineBreak", area.get_untracked())
        {
            event.prevent_default();
            insert(&area, &format!("\n{}", next_indent(&area)));
        }
    };
    let key = move |&key: &&'static str| {
        button(key, "", move || area.get_untracked().iter().for_each(|area| insert(area, key)))
    };
    let keys: Vec<_> = if is_program { PROGRAM_KEYS } else { ROLL_KEYS }.iter().map(key).collect();
    view! {
        <div class="source" class:program=is_program style=keyboard_offset()>
            <label for="source">{param.label}</label>
            <div class="editor">
                <div>
                    <pre aria-hidden="true" inner_html=coloured />
                    <textarea
                        id="source"
                        node_ref=area
                        rows="1"
                        autocomplete="off"
                        autocapitalize="off"
                        {..leptos::attr::custom::custom_attribute("autocorrect", "off")}
                        spellcheck="false"
                        aria-describedby=format!("{}-errors", param.key)
                        aria-invalid=move || binding.is_wrong.get().then_some("true")
                        on:input=move |event| binding.set.run(event_target_value(&event))
                        on:beforeinput=indent
                    />
                </div>
            </div>
            {errors_on(param.key)}
            // Pressing a key must not take the focus, or the phone's keyboard would close.
            <div class="keys" role="group" aria-label="Dice keys" on:mousedown=|event: MouseEvent| event.prevent_default()>{keys}</div>
            {if is_program { file_buttons(param) } else { nothing() }}
        </div>
    }
    .into_any()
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
