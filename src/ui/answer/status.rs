//! How the work stands, for the eye and for screen readers.

use leptos::prelude::*;

use crate::diagnostic::{Diagnostic, Offer};
use crate::report::Headline;
use crate::ui::controls::{button, group, live, message, paragraph, status_line, when};
use crate::ui::form::has_field;
use crate::ui::state::{Status, use_state};
use crate::ui::tag::tag;

/// Progress with Stop, or the tap that goes on. The style sheet holds it back through quick work.
pub(super) fn progress() -> AnyView {
    let state = use_state();
    let (status, share) = (state.asking.status, state.asking.progress);
    let working = move || {
        let label = move || if status.get() == Status::Simulating { "Rolling" } else { "Calculating" };
        let words = tag("span", "").bind(move |it| it.text(label()));
        let bar = tag("progress", "").bind(move |it| it.prop("value", &share.get().into()));
        group(
            "progress row",
            vec![
                tag("label", "").children(vec![words.view(), bar.view()]).view(),
                button("Stop", "", move || state.stop()),
            ],
        )
    };
    let waiting = move |on: Status, text: &'static str, action: &'static str| {
        let notice = move || {
            group(
                "note row",
                vec![paragraph("", text), button(action, "primary", move || state.run_in_full())],
            )
        };
        when(move || status.get() == on, notice)
    };
    vec![
        when(move || matches!(status.get(), Status::Calculating | Status::Simulating), working),
        waiting(Status::Held, "This link asks for heavy work, which may take a while.", "Run it"),
        waiting(Status::Stopped, "Stopped before the answer was ready.", "Start again"),
        waiting(Status::Failed, "The work did not finish.", "Try again"),
    ]
    .into_any()
}

/// Errors that have no field on screen to stand beside.
pub(super) fn unplaced_errors() -> AnyView {
    let state = use_state();
    let with_way_out = move |error: &Diagnostic| {
        let Some(key) = error.key.as_deref().filter(|key| state.question.read().get(key).is_some()) else {
            return error.clone();
        };
        let (label, default) =
            state.declaration().param(key).map_or((key, ""), |param| (param.label, param.default));
        error.clone().offer(Offer::new(format!("Reset “{label}”")).set(key, default))
    };
    live(move || {
        let errors = state.asking.errors.read();
        let unplaced =
            errors.iter().filter(|error| !error.key.as_deref().is_some_and(|key| has_field(state, key)));
        group("errors", unplaced.map(|error| message("error", &with_way_out(error))).collect())
    })
}

/// Reads out each finished answer or error, and shows passing notices.
pub(in crate::ui) fn announcer() -> AnyView {
    let state = use_state();
    let latest = Memo::new(move |last: Option<&String>| {
        if state.asking.status.get().is_busy() {
            return last.cloned().unwrap_or_default();
        }
        let headline = || state.report().sections.first()?.headline.as_ref().map(Headline::sentence);
        state.asking.errors.read().first().map(Diagnostic::sentence).or_else(headline).unwrap_or_default()
    });
    vec![status_line("unseen", latest.into()), status_line("notice", state.notice.into())].into_any()
}
