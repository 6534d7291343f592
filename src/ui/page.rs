//! The whole page for one tool.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::browser::{focus, observe, offline, scroll_box_to, steady};
use super::controls::{
    alert, button, delivered, effect, fold, group, live, message, nothing, paragraph, when,
};
use super::state::{link_to, use_state};
use super::tag::{Tag, tag};
use super::{answer, form, share};

use crate::question::common::VIEW;
use crate::question::{Declaration, Question};
use crate::tools::DECLARATIONS;
use crate::worker::{Delivery, Errand};

const PAUSE_BEFORE_STOCKING_MILLISECONDS: u32 = 500;
const SMALL_PRINT: &str = "Everything is calculated on this device. Game names belong to their owners, and \
    Oddsmith is not affiliated with them or with AnyDice.";
const LONGEST_PRINTED_LINK: usize = 400;

pub(super) fn page() -> AnyView {
    let state = use_state();
    let dialog = RwSignal::new(None);
    observe::listen(&window(), "hashchange", move |_| dialog.set(None));
    steady::watch_touches();
    focus::watch();

    Effect::new(move |was: Option<&str>| {
        let tool = state.declaration().name;
        if was.is_some_and(|was| was != tool) {
            go_to("top");
        }
        tool
    });
    let brand =
        tag("a", "brand").attr("href", &link_to(&Question::new(DECLARATIONS[0].name))).text("Oddsmith");
    let menu = vec![
        button("Games", "quiet", || go_to("tools")),
        button("Saved", "quiet", move || dialog.set(Some(share::Dialog::Saved))),
    ];
    let tool = live(move || {
        let declaration = state.declaration();
        untrack(|| tool_page(declaration, dialog))
    });
    let printed_link = move || {
        Some(state.address()).filter(|address| address.len() <= LONGEST_PRINTED_LINK).unwrap_or_default()
    };
    vec![
        landing("header", "top")
            .attr("class", "masthead")
            .children(vec![brand.view(), group("row", menu)])
            .view(),
        main("")
            .children(vec![
                update_notice(),
                tool,
                tag("p", "on-paper").bind(move |it| it.text(&printed_link())).view(),
            ])
            .view(),
        tool_cards(),
        tag("footer", "").child(paragraph("", SMALL_PRINT)).view(),
        share::dialogs(dialog),
        answer::announcer(),
    ]
    .into_any()
}

pub(super) fn main(class: &str) -> Tag {
    let status = use_state().asking.status;
    tag("main", class)
        .bind(move |it| it.attr("aria-busy", if status.get().is_busy() { "true" } else { "false" }))
}

/// A place for `go_to`.
fn landing(name: &str, id: &str) -> Tag {
    tag(name, "").attr("id", id).attr("tabindex", "-1")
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
            Delivery::Text(html) => tag("div", "prose").markup(html).view(),
            _ => nothing(),
        })
    };
    let is_program = declaration.source().is_some_and(form::is_program);
    let resume = |link: String| {
        tag("p", "resume")
            .child(tag("a", "").attr("href", &link).text("Go back to your last draft").view())
            .view()
    };
    let columns = vec![
        group("side", declaration.source().map(form::editor).into_iter().collect()),
        group("main", vec![view_tabs(declaration), answer::lead()]),
        group("side", vec![form::form(declaration), answer::roll_it(), share::actions(dialog)]),
        group("main", vec![answer::rest(), fold("How this works", false.into(), about)]),
    ];
    vec![
        tag("h1", "").text(declaration.title).view(),
        paragraph("summary", declaration.summary),
        damage_notice(),
        live(move || state.draft_to_resume().map_or_else(nothing, resume)),
        group(if is_program { "columns even" } else { "columns" }, columns),
    ]
    .into_any()
}

pub(super) fn damage_notice() -> AnyView {
    let damage = use_state().damage;
    let rest = || paragraph("hint", "What could be read of it is shown below.");
    live(move || {
        damage
            .read()
            .as_ref()
            .map_or_else(nothing, |it| alert(vec![group("damage", vec![message("error", it), rest()])]))
    })
}

pub(super) fn view_tabs(declaration: &'static Declaration) -> AnyView {
    let state = use_state();
    if declaration.views.len() < 2 {
        return nothing();
    }
    let tabs = declaration.views.iter().map(|view| {
        let is_current = move || (state.view.get() == view.id).then_some("true");
        let choose = move |_: &_| state.choose(VIEW.key, view.id);
        let tab = tag("button", "").attr("type", "button").text(view.label);
        tab.on("click", choose).bind(move |it| it.attr_if("aria-current", is_current())).view()
    });
    let strip = tag("nav", "tabs").attr("aria-label", "Views");
    effect(move || {
        state.view.track();
        scroll_box_to(strip.element(), "[aria-current]".to_owned());
    });
    strip.children(tabs.collect()).view()
}

fn tool_cards() -> AnyView {
    let state = use_state();
    let card = move |tool: &&'static Declaration| {
        let name = tool.name;
        let words =
            vec![tag("strong", "").text(tool.title).view(), tag("span", "").text(tool.summary).view()];
        let link = tag("a", "").attr("href", &link_to(&Question::new(name))).children(words);
        tag("li", "")
            .child(link.view())
            .bind(move |it| it.attr_if("hidden", (state.declaration().name == name).then_some("")))
            .view()
    };
    let heading = tag("h2", "").attr("id", "tools-title").text("Games and tools").view();
    let cards = tag("ul", "cards").children(DECLARATIONS.iter().map(card).collect()).view();
    landing("nav", "tools").attr("aria-labelledby", "tools-title").children(vec![heading, cards]).view()
}

/// Offers a newer build, which never loads unasked.
fn update_notice() -> AnyView {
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
