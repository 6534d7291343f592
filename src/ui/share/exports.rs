//! The answer as a file, a picture, or text for a chat.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::copy_box;
use crate::chart::Plot;
use crate::export::Format;
use crate::question::common::LOG_SCALE;
use crate::report::{Block, Headline, Show};
use crate::ui::browser::files;
use crate::ui::controls::{button, copy_when_ready, group, named_button, paragraph, when};
use crate::ui::state::{State, use_state};
use crate::worker::{Delivery, Errand};

/// Each with its name, file ending and media type.
const FORMATS: [(Format, &str, &str, &str); 6] = [
    (Format::Text, "Text for a chat", "txt", "text/plain"),
    (Format::Markdown, "Markdown", "md", "text/markdown"),
    (Format::Html, "HTML table", "html", "text/html"),
    (Format::Csv, "CSV", "csv", "text/csv"),
    (Format::Json, "JSON", "json", "application/json"),
    (Format::Svg, "SVG picture", "svg", "image/svg+xml"),
];

/// Calls `then` with the answer in `format`, or with nothing after saying what went wrong.
fn render(state: State, format: Format, then: Box<dyn FnOnce(Option<String>)>) {
    let (question, title, link) = untrack(|| (state.question.get(), state.title(), state.address()));
    let errand = Errand::Export { question, report: state.asking.packed.get_value(), title, link, format };
    state.asking.send(
        errand,
        Box::new(move |delivery| match delivery.inspect_err(|error| state.announce(error.sentence())) {
            Ok(Delivery::Text(text)) => then(Some(text)),
            _ => then(None),
        }),
    );
}

pub(in crate::ui) fn copy_export(state: State, name: &'static str, format: Format) {
    let text = Promise::new(&mut |resolve, reject| {
        render(
            state,
            format,
            Box::new(move |text| {
                _ = if text.is_some() { resolve } else { reject }.call1(&JsValue::NULL, &text.into());
            }),
        );
    });
    copy_when_ready(state, name, text);
}

pub(super) fn exports() -> AnyView {
    let state = use_state();
    let is_ready = move || !state.asking.is_stale.get();
    let waiting =
        || paragraph("note", "There is no answer to export yet. Mend any error, or let the work finish.");
    vec![when(is_ready, move || formats(state)), when(move || !is_ready(), waiting)].into_any()
}

fn formats(state: State) -> AnyView {
    let tool = state.declaration().name;
    let file_name = move |ending: &str| format!("oddsmith-{tool}.{ending}");
    let row = |&(format, name, ending, media_type): &(Format, &'static str, &'static str, &'static str)| {
        let save = move || {
            render(
                state,
                format,
                Box::new(move |text| {
                    text.iter().for_each(|text| files::save(&file_name(ending), media_type, text))
                }),
            )
        };
        let copy = named_button("Copy", format!("Copy {name}"), "", move || copy_export(state, name, format));
        group(
            "format",
            vec![paragraph("", name), copy, named_button("Save", format!("Save {name}"), "", save)],
        )
    };
    let save_png = move || {
        render(
            state,
            Format::Svg,
            Box::new(move |svg| {
                wasm_bindgen_futures::spawn_local(async move {
                    if let Some(svg) = svg
                        && files::save_as_png(&file_name("png"), &svg).await.is_err()
                    {
                        state.announce("This browser could not make the PNG. Save the SVG picture instead.");
                    }
                });
            }),
        )
    };
    let mut rows: Vec<_> = FORMATS.iter().map(row).collect();
    rows.push(group(
        "format",
        vec![paragraph("", "PNG picture"), named_button("Save", "Save PNG picture".to_owned(), "", save_png)],
    ));
    rows.push(copy_box("Suggested alt text for the picture", Signal::derive(move || alt_text(state))));
    rows.push(group("row", vec![button("Print", "", || _ = window().print())]));
    rows.into_any()
}

fn alt_text(state: State) -> String {
    let (report, show, log) = (state.report(), Show::of(&state.question.read()), state.is_on(&LOG_SCALE));
    let picture = report.blocks().find_map(|block| match block {
        Block::Odds(odds) => Plot::of_odds(odds, show, log).map(|plot| plot.description()),
        Block::Table(table) => Plot::of_table(table, false).map(|plot| plot.description()),
        Block::Drawing(drawing) => Some(drawing.description.clone()),
        _ => None,
    });
    let headline =
        report.sections.first().and_then(|section| section.headline.as_ref()).map(Headline::sentence);
    headline.into_iter().chain(picture).collect::<Vec<_>>().join(" ")
}
