//! Tables, a page at a time, each in a box of its own that scrolls.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlTableCellElement, HtmlTableRowElement};

use super::blocks::Current;
use crate::diagnostic::Offer;
use crate::export::table_html;
use crate::number::{grouped, signed};
use crate::plain::mid_sentence;
use crate::report::{Block, Layout, Odds, Show, Table, Value};
use crate::ui::browser::scroll_box_to;
use crate::ui::controls::{button, effect, group, live, paragraph, scroll_box, when};
use crate::ui::state::{State, use_state};
use crate::ui::tag::tag;

/// More than this in the page at once would make typing lag on a phone.
const MOST_CELLS: usize = 2500;
const MOST_ROWS: usize = 150;
const MOST_DISTRIBUTIONS: usize = 12;
const MOST_POINTS_UNASKED: usize = 30_000;

/// One page of something long. Until the user turns it, it is the page with the item of interest.
#[derive(Clone, Copy)]
struct Pages {
    turned_to: RwSignal<Option<usize>>,
    /// How many items there are, how many fill a page, and which is of interest.
    shape: Memo<(usize, usize, usize)>,
}

impl Pages {
    fn new(shape: Box<dyn Fn() -> (usize, usize, usize) + Send + Sync>) -> Self {
        Self { turned_to: RwSignal::new(None), shape: Memo::new(move |_| shape()) }
    }

    fn range(self) -> Range<usize> {
        let (count, size, of_interest) = self.shape.get();
        let start = self.turned_to.get().filter(|&start| start < count);
        let start =
            start.unwrap_or_else(|| of_interest.saturating_sub(size / 2).min(count.saturating_sub(size)));
        start..(start + size).min(count)
    }

    fn buttons(self, noun: &'static str) -> AnyView {
        let earlier = move || self.turned_to.set(Some(self.range().start.saturating_sub(self.shape.get().1)));
        let later =
            move || self.turned_to.set(Some(self.range().end.min(self.shape.get().0 - self.shape.get().1)));
        let place = move || {
            let [first, last, all] =
                [self.range().start + 1, self.range().end, self.shape.get().0].map(|it| grouped(signed(it)));
            paragraph("hint", format!("{noun} {first}–{last} of {all}"))
        };
        when(
            move || self.range().len() < self.shape.get().0,
            move || {
                group(
                    "row pager",
                    vec![button("Earlier", "", earlier), live(place), button("Later", "", later)],
                )
            },
        )
    }
}

pub(super) fn table(table: Signal<Arc<Table>>) -> AnyView {
    let state = use_state();
    let table = Memo::new(move |_| table.get());
    let pages = Pages::new(Box::new(move || {
        let table = table.read();
        let size = (MOST_CELLS / table.columns.len().max(1)).clamp(5, MOST_ROWS);
        (table.rows.len(), size, row_of_interest(&table))
    }));
    let html = move || table_html(&table.read().page(pages.range()), Some(state.theme.get()));
    let on_click = move |event: &Event| {
        if let Some((row, column)) = clicked_cell(event) {
            tap_cell(state, &table.get(), pages.range().start + row, column);
        }
    };
    let frame = scroll_box("scroll");
    let place = Memo::new(move |_| {
        table.with(|it| (it.highlights.first().copied(), pages.range(), row_of_interest(it)))
    });
    effect(move || {
        let (lit, rows, row) = place.get();
        let unlit = || format!("tbody tr:nth-child({}) th", row.saturating_sub(rows.start) + 1);
        scroll_box_to(frame.element(), lit.map_or_else(unlit, |_| ".lit".to_owned()));
    });
    let title = move || table.read().title.clone();
    let key = move || {
        let table = table.read();
        let simulated = if table.sample.is_empty() { "" } else { "Small figures are simulated." };
        let Layout::Heat { across, tap } = &table.layout else { return simulated.to_owned() };
        let is_percent = table.rows.iter().flatten().any(|value| matches!(value, Value::Chance(_)));
        let down = table.columns.first().cloned().unwrap_or_default();
        let opens = !tap.is_empty() && tap.iter().all(|(key, _)| state.may_change(key));
        let (unit, action) =
            (if is_percent { ", in percent" } else { "" }, if opens { "Tap a cell to open it." } else { "" });
        format!("{down} down, {} across{unit}. {action} {simulated}", mid_sentence(across))
    };
    tag("figure", "table")
        .children(vec![
            tag("figcaption", "").attr("aria-hidden", "true").bind(move |it| it.text(&title())).view(),
            frame
                .bind(move |it| it.attr("aria-label", &title()).markup(&html()))
                .on("click", on_click)
                .view(),
            tag("p", "readout").bind(move |it| it.text(&key())).view(),
            pages.buttons("Rows"),
        ])
        .view()
}

/// The highlighted row, or else the first that is past a long tail of slim chances.
fn row_of_interest(table: &Table) -> usize {
    let is_slim = |value: &Value| matches!(value, Value::Chance(chance) if *chance < 0.001);
    let past_the_tail = || table.rows.iter().position(|row| !row.get(1).is_some_and(is_slim));
    table.highlights.first().map(|&(row, _)| row).or_else(past_the_tail).unwrap_or(0)
}

/// The table of chances under a chart of distributions.
pub(super) fn chances(block: Current) -> AnyView {
    let state = use_state();
    let show = Memo::new(move |_| Show::of(&state.question.read()));
    let count = move || if let Block::Odds(odds) = &*block.get() { odds.distributions.len() } else { 0 };
    let pages = Pages::new(Box::new(move || (count(), MOST_DISTRIBUTIONS, 0)));
    let shown = move || match &*block.get() {
        Block::Odds(odds) => {
            let distributions = odds.distributions.get(pages.range()).unwrap_or_default().to_vec();
            Odds {
                target: odds.target.clone(),
                ..Odds::new(&odds.id, &odds.title, &odds.x_label, distributions)
            }
        }
        _ => Odds::default(),
    };
    let is_wanted = RwSignal::new(false);
    let is_built = Memo::new(move |_| {
        is_wanted.get()
            || shown().distributions.iter().map(|it| it.points.len()).sum::<usize>() <= MOST_POINTS_UNASKED
    });
    let chances = Signal::derive(move || {
        if is_built.get() { Arc::new(shown().chance_table(show.get())) } else { Arc::default() }
    });
    vec![
        when(move || is_built.get(), move || table(chances)),
        when(move || !is_built.get(), move || button("Show the long table", "", move || is_wanted.set(true))),
        pages.buttons("Columns"),
    ]
    .into_any()
}

/// Follows a heat map's link from one of its cells.
pub(super) fn tap_cell(state: State, table: &Table, row: usize, column: usize) {
    let Layout::Heat { tap, .. } = &table.layout else { return };
    let row = table.rows.get(row).and_then(|row| row.first()).map(|header| match header {
        Value::Whole(whole) => whole.to_string(),
        other => other.text(),
    });
    let Some((row, column)) = row.zip(table.columns.get(column).filter(|_| column > 0)) else { return };
    if tap.iter().all(|(key, _)| state.may_change(key)) {
        let filled = |value: &String| value.replace("{row}", &row).replace("{column}", column);
        state.follow(&tap.iter().fold(Offer::default(), |offer, (key, value)| offer.set(key, filled(value))));
    }
}

fn clicked_cell(event: &Event) -> Option<(usize, usize)> {
    let cell: HtmlTableCellElement =
        event.target()?.unchecked_into::<Element>().closest("td").ok()??.unchecked_into();
    let row: HtmlTableRowElement = cell.parent_element()?.unchecked_into();
    Some((row.section_row_index().try_into().ok()?, cell.cell_index().try_into().ok()?))
}
