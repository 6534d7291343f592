//! The whole page for one tool.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::browser::{offline, scroll_box_to};
use super::controls::{button, delivered, fold, group, live, markup, message, nothing, paragraph, when};
use super::state::{link_to, use_state};
use super::{answer, form, share};

use crate::question::common::VIEW;
use crate::question::{Declaration, Question};
use crate::tools::DECLARATIONS;
use crate::worker::{Delivery, Errand};

const PAUSE_BEFORE_STOCKING_MILLISECONDS: u32 = 500;
const LONGEST_PRINTED_LINK: usize = 400;

#[component]
pub(super) fn Page() -> impl IntoView {
    let state = use_state();
    let dialog = RwSignal::new(None);
    let to_tools = || go_to("tools");
    Effect::new(move |was: Option<&str>| {
        let tool = state.declaration().name;
        if was.is_some_and(|was| was != tool) {
            go_to("top");
        }
        tool
    });
    view! {
        <header class="masthead" id="top" tabindex="-1">
            <a class="brand" href=link_to(&Question::new(DECLARATIONS[0].name))>"Oddsmith"</a>
            {group("row", vec![
                button("Games", "quiet", to_tools),
                button("Saved", "quiet", move || dialog.set(Some(share::Dialog::Saved))),
            ])}
        </header>
        <main aria-busy=move || state.asking.status.get().is_busy().to_string()>
            <UpdateNotice />
            {live(move || {
                let declaration = state.declaration();
                untrack(|| tool_page(declaration, dialog))
            })}
            <p class="on-paper">{move || Some(state.address()).filter(|address| address.len() <= LONGEST_PRINTED_LINK)}</p>
        </main>
        <ToolCards />
        <footer>
            <p>"Everything is calculated on this device. Game names belong to their owners, and Oddsmith is not affiliated with them or with AnyDice."</p>
        </footer>
        <share::Dialogs open=dialog />
        <answer::Announcer />
    }
}

/// Takes the keyboard's focus along, which would otherwise stay behind.
fn go_to(id: &str) {
    if let Some(place) = document().get_element_by_id(id).map(JsCast::unchecked_into::<HtmlElement>) {
        _ = place.focus();
        place.scroll_into_view();
    }
}

fn tool_page(declaration: &'static Declaration, dialog: RwSignal<Option<share::Dialog>>) -> AnyView {
    let state = use_state();
    let about = move || {
        delivered(Errand::About(declaration.name.to_owned()), |delivery| match delivery {
            Delivery::Text(html) => markup("prose", html.clone()),
            _ => nothing(),
        })
    };
    let is_program = declaration.source().is_some_and(form::is_program);
    view! {
        <h1>{declaration.title}</h1>
        {paragraph("summary", declaration.summary)}
        {live(move || state.damage.read().as_ref().map_or_else(nothing, damage_notice))}
        {live(move || state.draft_to_resume().map_or_else(nothing, |link| {
            view! { <p class="resume"><a href=link>"Go back to your last draft"</a></p> }.into_any()
        }))}
        <div class="columns" class:even=is_program>
            {group("side", declaration.source().map(form::editor).into_iter().collect())}
            {group("main", vec![view_tabs(declaration), answer::lead()])}
            {group("side", vec![form::form(declaration), answer::roll_it(), share::actions(dialog)])}
            {group("main", vec![answer::rest(), fold("How this works", false.into(), about)])}
        </div>
    }
    .into_any()
}

pub(super) fn damage_notice(damage: &crate::diagnostic::Diagnostic) -> AnyView {
    let rest = paragraph("hint", "What could be read of it is shown below.");
    view! { <div role="alert" class="damage">{message("error", damage)}{rest}</div> }.into_any()
}

pub(super) fn view_tabs(declaration: &'static Declaration) -> AnyView {
    let state = use_state();
    if declaration.views.len() < 2 {
        return nothing();
    }
    let tabs = declaration.views.iter().map(|view| {
        let is_current = move || (state.view.get() == view.id).then_some("true");
        let choose = move |_| state.choose(VIEW.key, view.id);
        view! { <button type="button" aria-current=is_current on:click=choose>{view.label}</button> }
            .into_any()
    });
    let strip = NodeRef::<leptos::html::Nav>::new();
    Effect::new(move || {
        state.view.track();
        if let Some(strip) = strip.get() {
            request_animation_frame(move || scroll_box_to(&strip, "[aria-current]"));
        }
    });
    view! { <nav class="tabs" aria-label="Views" node_ref=strip>{tabs.collect::<Vec<_>>()}</nav> }.into_any()
}

#[component]
fn ToolCards() -> impl IntoView {
    let state = use_state();
    let card = move |tool: &&'static Declaration| {
        let name = tool.name;
        view! {
            <li hidden=move || state.declaration().name == name>
                <a href=link_to(&Question::new(name))><strong>{tool.title}</strong><span>{tool.summary}</span></a>
            </li>
        }
        .into_any()
    };
    view! {
        <nav id="tools" tabindex="-1" aria-labelledby="tools-title">
            <h2 id="tools-title">"Games and tools"</h2>
            <ul class="cards">{DECLARATIONS.iter().map(card).collect::<Vec<_>>()}</ul>
        </nav>
    }
}

/// Offers a newer build, which never loads unasked.
#[component]
fn UpdateNotice() -> impl IntoView {
    let state = use_state();
    let update = RwSignal::new_local(None);
    // The other tools, and the copy for offline use, can wait until the first answer is in.
    Effect::new(move |is_registered: Option<bool>| {
        let is_due = is_registered != Some(true) && !state.asking.status.get().is_busy();
        if is_due {
            let stock_up = async move {
                state.asking.stock_up().await;
                offline::register(update).await;
            };
            Timeout::new(PAUSE_BEFORE_STOCKING_MILLISECONDS, || wasm_bindgen_futures::spawn_local(stock_up))
                .forget();
        }
        is_due || is_registered == Some(true)
    });
    let reload = move || update.read_untracked().iter().for_each(offline::switch_to);
    when(
        move || update.read().is_some(),
        move || {
            group(
                "note row",
                vec![paragraph("", "A new version of Oddsmith is ready."), button("Reload", "", reload)],
            )
        },
    )
}
