//! The page's state: one question, and what follows from it.

mod asking;
mod drafts;
mod seed;

use std::sync::Arc;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

pub(super) use asking::{Asking, Status};

use super::browser::{self, address, observe};
use crate::chart::Theme;
use crate::diagnostic::{Diagnostic, Offer};
use crate::export;
use crate::question::common::{CONTROLS, EMBED, PLAY, SEED, THEME, TRIALS, VIEW};
use crate::question::{Declaration, Inputs, Kind, Param, Question, View, link, value};
use crate::report::Report;
use crate::tools::{DECLARATIONS, declaration};
use crate::worker::Pace;

#[derive(Clone, Copy)]
pub(super) struct State {
    pub question: RwSignal<Question>,
    /// The question's tool, which changes far less often than its keys.
    tool: Memo<String>,
    pub view: Memo<&'static str>,
    pub theme: Memo<Theme>,
    /// What was wrong with the link that was opened.
    pub damage: RwSignal<Option<Diagnostic>>,
    /// A passing message, such as "Link copied".
    pub notice: RwSignal<String>,
    pub asking: Asking,
    history: StoredValue<address::History, LocalStorage>,
    /// The key being typed. Its further edits share one entry in the history.
    editing: StoredValue<Option<String>>,
    drafts: drafts::Drafts,
    notice_timer: StoredValue<Option<Timeout>, LocalStorage>,
}

pub(super) fn use_state() -> State {
    expect_context()
}

fn declaration_of(tool: &str) -> &'static Declaration {
    declaration(tool).unwrap_or(DECLARATIONS[0])
}

pub(super) fn link_to(question: &Question) -> String {
    link::write(question, declaration_of(question.tool()))
}

pub(super) fn view_of(question: &Question) -> &'static View {
    let views = declaration_of(question.tool()).views;
    views.iter().find(|view| value::choice(question.text(&VIEW), &[view.id]).is_ok()).unwrap_or(&views[0])
}

impl State {
    /// `typed` is what the user put in the roll box before the app had loaded.
    pub fn start(typed: Option<String>) -> Self {
        let question = RwSignal::new(Question::new(DECLARATIONS[0].name));
        let state = Self {
            question,
            tool: Memo::new(move |_| question.read().tool().to_owned()),
            view: Memo::new(move |_| view_of(&question.read()).id),
            theme: follow_theme(question),
            damage: RwSignal::new(None),
            notice: RwSignal::default(),
            asking: Asking::new(),
            history: StoredValue::new_local(address::History::default()),
            editing: StoredValue::new(None),
            drafts: drafts::Drafts::new(),
            notice_timer: StoredValue::new_local(None),
        };
        state.connect_workers();
        state.open_address();
        observe::listen(&window(), "hashchange", move |_| state.open_address());
        if let (Some(typed), Some(source)) = (typed, DECLARATIONS[0].source()) {
            state.edit(source.key, &typed);
        }
        Effect::new(move || document().set_title(&format!("{} · Oddsmith", state.title())));
        state
    }

    pub fn declaration(self) -> &'static Declaration {
        declaration_of(&self.tool.read())
    }

    pub fn text(self, key: &str) -> String {
        let default = self.declaration().param(key).map_or("", |param| param.default);
        self.question.read().get(key).unwrap_or(default).to_owned()
    }

    pub fn is_on(self, switch: &Param) -> bool {
        value::switch(self.question.read().text(switch)).unwrap_or(false)
    }

    pub fn report(self) -> Arc<Report> {
        self.asking.report.get()
    }

    pub fn title(self) -> String {
        export::title(&self.question.read(), self.declaration(), &self.report())
    }

    pub fn address(self) -> String {
        address::site() + &link_to(&self.question.read())
    }

    pub fn announce(self, text: impl Into<String>) {
        const SHOWN_MILLISECONDS: u32 = 6000;
        self.notice.set(text.into());
        self.notice_timer
            .set_value(Some(Timeout::new(SHOWN_MILLISECONDS, move || self.notice.set(String::new()))));
    }

    /// A keystroke, or a move of a slider.
    pub fn edit(self, key: &str, value: &str) {
        let is_new_entry = self.editing.read_value().as_deref() != Some(key);
        self.change(self.question.get_untracked().with(key, value), is_new_entry);
        self.editing.set_value(Some(key.to_owned()));
    }

    /// A drag on a chart, which may run past what the key takes.
    pub fn edit_within_range(self, key: &str, number: f64) {
        let number = match untrack(|| self.declaration()).param(key).map(|param| param.kind) {
            Some(Kind::Whole { min, max } | Kind::Slider { min, max }) => {
                number.round().clamp(min as f64, max as f64)
            }
            _ => number,
        };
        self.edit(key, &number.to_string());
    }

    /// A widget's readers may change only the keys that its author chose.
    pub fn may_change(self, key: &str) -> bool {
        !self.is_on(&EMBED) || self.text(CONTROLS.key).split(',').any(|chosen| chosen.trim() == key)
    }

    /// A tap, which Back undoes on its own.
    pub fn go(self, question: Question) {
        self.change(question, true);
        self.editing.set_value(None);
    }

    pub fn choose(self, key: &str, value: &str) {
        self.go(self.question.get_untracked().with(key, value));
    }

    /// Undoes a change without adding to the history.
    pub fn take_back(self, key: &str, value: &str) {
        self.change(self.question.get_untracked().with(key, value), false);
    }

    pub fn follow(self, offer: &Offer) {
        self.change(self.question.get_untracked().following(offer), !offer.automatic);
        self.editing.set_value(None);
    }

    fn change(self, question: Question, is_new_entry: bool) {
        let question = seeded(question);
        if question == *self.question.read_untracked() {
            return;
        }
        if question.tool() != self.question.read_untracked().tool() {
            self.drafts.start_another();
        }
        self.damage.set(None);
        self.show(question, is_new_entry);
        self.ask(Pace::Full);
        self.keep_draft();
    }

    /// Makes `question` the current one, in the address too. A widget leaves the history alone.
    fn show(self, question: Question, is_new_entry: bool) {
        let link = link_to(&question);
        self.question.set(question);
        if !untrack(|| self.is_on(&EMBED)) {
            let history = self.history.read_value();
            if is_new_entry && link != address::fragment() {
                history.push(link)
            } else {
                history.replace(link)
            }
        }
    }

    fn open_address(self) {
        self.history.read_value().forget();
        self.editing.set_value(None);
        self.drafts.start_another();
        let fragment = address::fragment();
        let draft = fragment.is_empty().then(|| drafts::latest(DECLARATIONS[0].name)).flatten();
        let reading = link::read(draft.as_deref().unwrap_or(&fragment), DECLARATIONS);
        let written = reading.question.unwrap_or_else(|| Question::new(DECLARATIONS[0].name));
        let question = seeded(written.clone());
        // A damaged link stays in the address until the user changes something.
        if reading.damage.is_none() && (draft.is_some() || question != written) {
            self.show(question, false);
        } else {
            self.question.set(question);
        }
        self.damage.set(reading.damage);
        self.ask(Pace::LightOnly);
    }

    /// The latest draft for this tool, while its page stands at the defaults.
    pub fn draft_to_resume(self) -> Option<String> {
        let question = self.question.read();
        let is_untouched = question.keys().all(|(key, _)| key == SEED.key);
        is_untouched
            .then(|| drafts::latest(question.tool()))
            .flatten()
            .filter(|link| *link != link_to(&question))
    }

    pub fn reseed(self) {
        self.choose(SEED.key, &seed::fresh(browser::random()));
    }
}

fn is_set(question: &Question, param: &Param) -> bool {
    question.text(param) != param.default
}

/// The page picks a seed where dice are to be rolled and none was ever given. Dice that a link has
/// rolled already came from the usual seed, which then stays.
fn seeded(question: Question) -> Question {
    let inputs = Inputs::new(question.clone());
    let followers = || declaration_of(question.tool()).params.iter().filter(|param| param.follows_dice);
    let view_rolls = followers().any(|param| param.shows_in(view_of(&question).id));
    if question.get(SEED.key).is_some() || !(view_rolls || inputs.has(&TRIALS) || inputs.has(&PLAY)) {
        return question;
    }
    let has_rolled = followers().any(|param| inputs.has(param));
    question
        .with(SEED.key, &if has_rolled { SEED.if_empty.to_owned() } else { seed::fresh(browser::random()) })
}

/// The link's theme, or else the device's. Paper is always light.
fn follow_theme(question: RwSignal<Question>) -> Memo<Theme> {
    const DARK: &str = "(prefers-color-scheme: dark)";
    let (prefers_dark, is_printing) = (RwSignal::new(browser::matches_media(DARK)), RwSignal::new(false));
    if let Ok(Some(preference)) = window().match_media(DARK) {
        observe::listen(&preference, "change", move |_| prefers_dark.set(browser::matches_media(DARK)));
    }
    observe::listen(&window(), "beforeprint", move |_| is_printing.set(true));
    observe::listen(&window(), "afterprint", move |_| is_printing.set(false));
    let is_dark = Memo::new(move |_| match value::choice(question.read().text(&THEME), &["light", "dark"]) {
        _ if is_printing.get() => false,
        Ok(chosen) => chosen == "dark",
        Err(_) => prefers_dark.get(),
    });
    Effect::new(move || {
        browser::set_root_attribute("data-theme", if is_dark.get() { "dark" } else { "light" })
    });
    Memo::new(move |_| if is_dark.get() { Theme::DARK } else { Theme::LIGHT })
}
