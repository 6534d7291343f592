//! The page and the widget. Both render a declaration and a report, and know no game.

mod answer;
mod browser;
mod controls;
mod form;
mod page;
mod share;
mod state;
mod tag;
mod widget;

use leptos::prelude::*;

use crate::question::common::EMBED;
use state::State;

/// Replaces the static first screen with the app.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    let typed = browser::take_first_screen();
    leptos::mount::mount_to_body(move || {
        let state = State::start(typed);
        provide_context(state);
        let is_widget = Memo::new(move |_| state.is_on(&EMBED));
        controls::live(move || untrack(if is_widget.get() { widget::widget } else { page::page }))
    });
}
