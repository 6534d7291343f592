//! The page and the widget. Both render a declaration and a report, and know no game.
//!
//! Imports point down this list: `page` and `widget`; `dock`, `library`, `tabs`, `title` and `updates`;
//! `answer`; `share`; `form`; `inputs`, `later` and `common`; `state`; `browser`.

mod answer;
mod browser;
mod common;
mod dock;
mod form;
mod inputs;
mod later;
mod library;
mod page;
mod share;
mod state;
mod tabs;
mod title;
mod updates;
mod widget;

use leptos::prelude::*;

use crate::question::common::EMBED;
use browser::first_screen::FirstScreen;
use page::Page;
use state::State;
use widget::Widget;

/// Replaces the static first screen with the app.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    let first_screen = FirstScreen::find();
    let typed = first_screen.typed();
    leptos::mount::mount_to_body(move || view! { <App typed /> });
    first_screen.hand_over(form::SOURCE_ID);
}

#[component]
fn App(
    /// What the user put in the roll box before the app had loaded.
    typed: Option<String>,
) -> impl IntoView {
    let state = State::start(typed);
    provide_context(state);
    later::fetch_after_first_answer(state);
    view! {
        <Show when=move || state.is_on(&EMBED) fallback=Page>
            <Widget />
        </Show>
    }
}
