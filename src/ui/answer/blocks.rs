//! Each kind of block, as the page shows it.

use std::sync::Arc;

use leptos::prelude::*;

use super::chart::chart;
use super::parts::{self, Form, Part};
use super::{roll_it, table};
use crate::chart::drawing_svg;
use crate::export::Format;
use crate::number::decimal;
use crate::plain::escape_html;
use crate::report::{Block, Distribution, Drawing, Entry, Outcome, Table, Value};
use crate::ui::controls::{button, group, keyed, live, nothing, paragraph, scroll_box, subheading, when};
use crate::ui::share::copy_export;
use crate::ui::state::use_state;
use crate::ui::tag::{Tag, tag};

/// One block of the latest report. It keeps its last content while its part is being taken away.
pub(super) type Current = Memo<Arc<Block>>;

pub(super) fn part(part: Part) -> AnyView {
    let state = use_state();
    let name = part.block;
    let block: Current = Memo::new(move |last: Option<&Arc<Block>>| {
        let report = state.report();
        let found =
            report.blocks().enumerate().find(|&(position, block)| parts::name(block, position) == name);
        let fresh = found.map(|(_, block)| Arc::new(block.clone()));
        fresh.or_else(|| last.cloned()).unwrap_or_else(|| Arc::new(Block::Text(String::new())))
    });
    match (part.form, &*block.get_untracked()) {
        (Form::Chart, _) => chart(block),
        (Form::Table, Block::Odds(_)) => table::chances(block),
        (Form::Table, _) => table::table(Signal::derive(move || match &*block.get() {
            Block::Table(table) => Arc::new(table.clone()),
            _ => Arc::default(),
        })),
        (Form::Summary, Block::Odds(_)) => summary(block),
        (_, Block::Offers(_)) => lasting_offers(block),
        (_, Block::List(_)) => list(block),
        _ => live(move || match &*block.get() {
            Block::Text(text) => paragraph("text", text),
            Block::Table(table) => facts(table),
            Block::Drawing(picture) => drawing(picture),

            Block::Dice(playthrough) => roll_it::dice(playthrough),
            Block::Odds(_) | Block::Offers(_) | Block::List(_) => nothing(),
        }),
    }
}

/// Buttons that keep the focus when what they do changes, as "Roll again" does with every tap.
fn lasting_offers(block: Current) -> AnyView {
    let state = use_state();
    let offers = move || if let Block::Offers(offers) = &*block.get() { offers.clone() } else { Vec::new() };
    let offer_button = move |label: String| {
        button(label.clone(), "", move || {
            untrack(offers).iter().filter(|it| it.label == label).for_each(|it| state.follow(it))
        })
    };
    group(
        "row spread offers",
        vec![keyed(move || offers().into_iter().map(|offer| offer.label).collect(), offer_button)],
    )
}

fn summary(block: Current) -> AnyView {
    let only = move || match &*block.get() {
        Block::Odds(odds) if odds.distributions.len() == 1 => Some(averages(&odds.distributions[0])),
        _ => None,
    };
    let is_single = move || matches!(&*block.get(), Block::Odds(odds) if odds.distributions.len() == 1);
    let all = Signal::derive(move || match &*block.get() {
        Block::Odds(odds) => Arc::new(odds.summary_table()),
        _ => Arc::default(),
    });
    vec![live(move || only().unwrap_or_else(nothing)), when(move || !is_single(), move || table::table(all))]
        .into_any()
}

fn averages(distribution: &Distribution) -> AnyView {
    if distribution.points.is_empty() || !distribution.labels.is_empty() {
        return nothing();
    }
    let range = match (distribution.min.map(Outcome::text), distribution.max.map(Outcome::text)) {
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("{min} and up"),
        (None, Some(max)) => format!("up to {max}"),
        (None, None) => "any".to_owned(),
    };
    let figures = [
        ("Mean", decimal(distribution.mean)),
        ("Std. dev.", decimal(distribution.sd)),
        ("Median", distribution.median().map(Outcome::text).unwrap_or_default()),
        ("Range", range),
    ];
    tiles(
        "tiles averages",
        figures.into_iter().map(|(label, figure)| (label.to_owned(), figure, None)).collect(),
    )
}

fn facts(table: &Table) -> AnyView {
    let simulated = table.simulated();
    let tile = |(position, row): (usize, &Vec<Value>)| {
        let was_measured = table.sample.iter().any(|cell| cell.row == position);
        let sample = simulated.as_ref().filter(|_| was_measured).and_then(|it| it.rows[position].get(1));
        let text = |column: usize| row.get(column).map(Value::text).unwrap_or_default();
        (text(0), text(1), sample.map(|value| format!("simulated {}", value.text())))
    };
    tiles("tiles", table.rows.iter().enumerate().map(tile).collect())
}

fn tiles(class: &'static str, tiles: Vec<(String, String, Option<String>)>) -> AnyView {
    let tile = |(label, figure, sample): (String, String, Option<String>)| {
        let figure =
            tag("dd", "").text(&figure).child(tag("small", "").text(&sample.unwrap_or_default()).view());
        group("", vec![tag("dt", "").text(&label).view(), figure.view()])
    };
    tag("dl", class).children(tiles.into_iter().map(tile).collect()).view()
}

pub(super) fn drawing(drawing: &Drawing) -> AnyView {
    // It may shrink a little to fit, and grow a little, and beyond that its box scrolls.
    let size = format!("--natural:{}px", drawing.width.round());
    let svg = drawing_svg(drawing, use_state().theme.get());
    let picture =
        scroll_box("drawing scroll").attr("aria-label", &drawing.title).attr("style", &size).markup(&svg);
    tag("figure", "").children(vec![tag("figcaption", "").text(&drawing.title).view(), picture.view()]).view()
}

/// Its entries change in place, so that the list keeps its scrolling and its focus.
fn list(block: Current) -> AnyView {
    let state = use_state();
    let title =
        move || if let Block::List(list) = &*block.get() { list.title.clone() } else { String::new() };
    let places = move || (0..entries(&block.get()).len()).map(|place| place.to_string()).collect();
    let actions = vec![
        button("Copy as Markdown", "", move || copy_export(state, "Markdown", Format::Markdown)),
        button("Print", "", || _ = window().print()),
    ];
    let items = tag("ol", "entries scroll")
        .attr("tabindex", "0")
        .bind(move |it| it.attr("aria-label", &title()))
        .child(keyed(places, move |place| entry(block, place.parse().unwrap_or(0))));
    group("list", vec![live(move || subheading(&title())), items.view(), group("row", actions)])
}

fn entries(block: &Block) -> &[Entry] {
    if let Block::List(list) = block { &list.entries } else { &[] }
}

fn entry(block: Current, place: usize) -> AnyView {
    let state = use_state();
    let (marker, words) = (tag("p", "marker"), tag("div", ""));
    let follow = move |_: &_| {
        entries(&block.get_untracked())
            .get(place)
            .and_then(|it| it.offer.as_ref())
            .inspect(|it| state.follow(it));
    };
    let action = tag("button", "quiet").attr("type", "button").on("click", follow);
    let fill = move |item: Tag| {
        let block = block.get();
        let Some(entry) = entries(&block).get(place) else { return item };
        let label = entry.offer.as_ref().map_or("", |offer| &offer.label);
        let lines: String = entry.lines.iter().map(|line| format!("<p>{}</p>", escape_html(line))).collect();
        marker.text(&entry.marker);
        words.markup(&format!("<p class=\"heading\">{}</p>{lines}", escape_html(&entry.heading)));
        action.text(label).attr("aria-label", &format!("{label} {}", entry.marker));
        action.attr_if("hidden", label.is_empty().then_some(""));
        item.attr("class", if entry.lines.is_empty() { "bare" } else { "" })
    };
    tag("li", "").children(vec![marker.view(), words.view(), action.view()]).bind(fill).view()
}
