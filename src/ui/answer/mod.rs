//! A report on the page.

mod blocks;
mod chart;
mod parts;
mod roll_it;
mod status;
mod table;

use leptos::prelude::*;

pub(super) use roll_it::{playthrough, roll_it};
pub(super) use status::announcer;

use super::controls::{group, keyed, live, message, nothing, paragraph};
use super::state::{State, use_state};
use super::tag::tag;
use crate::question::common::FIGURE;
use crate::report::Section;
use parts::{Arrangement, Part};

/// The headline and the first figure, which stand above the form on a phone.
pub(super) fn lead() -> AnyView {
    let state = use_state();
    let figure = parts_of(state, |section| Arrangement::of(section).lead);
    vec![status::unplaced_errors(), dimmed(vec![headline(), figure, notes()]), status::progress()].into_any()
}

pub(super) fn rest() -> AnyView {
    dimmed(vec![parts_of(use_state(), |section| Arrangement::of(section).rest)])
}

/// A widget's answer.
pub(super) fn widget_figure() -> AnyView {
    let state = use_state();
    let choose = move |section: &Section| Arrangement::of(section).for_widget(&state.text(FIGURE.key));
    let figure = dimmed(vec![headline(), parts_of(state, choose), notes()]);
    vec![status::unplaced_errors(), figure, status::progress()].into_any()
}

fn parts_of(state: State, choose: impl Fn(&Section) -> Vec<Part> + Send + Sync + 'static) -> AnyView {
    let chosen = Memo::new(move |_| state.report().sections.first().map(&choose).unwrap_or_default());
    keyed(
        move || chosen.read().iter().map(|part| part.key.clone()).collect(),
        move |key| {
            let part = chosen.read().iter().find(|part| part.key == key).cloned();
            part.map_or_else(nothing, blocks::part)
        },
    )
}

fn dimmed(children: Vec<AnyView>) -> AnyView {
    let asking = use_state().asking;
    tag("div", "")
        .children(children)
        .bind(move |it| it.attr("class", if asking.is_stale.get() { "answer stale" } else { "answer" }))
        .view()
}

fn headline() -> AnyView {
    const MOST_READINGS: usize = 6;
    let state = use_state();
    live(move || {
        let report = state.report();
        let Some(section) = report.sections.first() else { return group("placeholder", Vec::new()) };
        let sentence = section.headline.clone().map(|headline| {
            let words = |name, text: &str| tag(name, "").text(text).view();
            let parts = vec![
                words("span", &headline.before),
                words("strong", &headline.figure.text()),
                words("span", &headline.after),
            ];
            tag("p", "headline").children(parts).view()
        });
        let read: Vec<_> = report.distributions().filter(|it| !it.reading.is_empty()).collect();
        let readings = read.iter().take(MOST_READINGS).map(|it| match read.len() {
            1 => paragraph("reading", &it.reading),
            _ => paragraph("reading", format!("{}: {}", it.name, it.reading)),
        });
        let question = tag("h2", "question").text(&section.title).view();
        [question].into_iter().chain(sentence).chain(readings).collect::<Vec<_>>().into_any()
    })
}

fn notes() -> AnyView {
    let state = use_state();
    let notes = Memo::new(move |_| state.report().all_notes().into_iter().cloned().collect::<Vec<_>>());
    live(move || group("notes", notes.read().iter().map(|note| message("note", note)).collect()))
}
