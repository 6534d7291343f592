//! A chart on a canvas, with its values on touch, hover and arrow keys.

use std::sync::Arc;

use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlCanvasElement, KeyboardEvent, MouseEvent, PointerEvent};

use super::blocks::Current;
use super::table::tap_cell;
use crate::chart::{Canvas, Geometry, Plot};
use crate::number::rounded;
use crate::question::common::{LOG_SCALE, SHOW};
use crate::report::{Block, Show};
use crate::ui::browser::observe;
use crate::ui::controls::{effect, group, when};
use crate::ui::form::bare_field;
use crate::ui::state::{State, use_state};
use crate::ui::tag::tag;

#[derive(Clone, Copy)]
struct Chart {
    state: State,
    block: Current,
    plot: Memo<Option<Arc<Plot>>>,
    selected: RwSignal<Option<usize>>,
    geometry: StoredValue<Option<Geometry>, LocalStorage>,
}

pub(super) fn chart(block: Current) -> AnyView {
    let state = use_state();
    let drawn_as = Memo::new(move |_| (Show::of(&state.question.read()), state.is_on(&LOG_SCALE)));
    let build = move |_: Option<&_>| match (&*block.get(), drawn_as.get()) {
        (Block::Odds(odds), (show, log)) => Plot::of_odds(odds, show, log).map(Arc::new),
        (Block::Table(table), _) => Plot::of_table(table, false).map(Arc::new),
        _ => None,
    };
    let plot = Memo::new_with_compare(build, |_, _| true);
    let chart =
        Chart { state, block, plot, selected: RwSignal::new(None), geometry: StoredValue::new_local(None) };
    let is_odds = matches!(&*block.get_untracked(), Block::Odds(_));
    let switches = move || group("row switches", vec![bare_field(&SHOW), bare_field(&LOG_SCALE)]);
    when(
        move || plot.read().is_some(),
        move || {
            vec![chart.figure(), when(move || is_odds && state.may_change(SHOW.key), switches)].into_any()
        },
    )
}

impl Chart {
    fn figure(self) -> AnyView {
        let canvas = tag("canvas", "").attr("tabindex", "0").attr("role", "img");
        let (width, watched) = (RwSignal::new(0), canvas.element::<HtmlCanvasElement>());
        observe::on_resize(&canvas.element(), move || _ = width.try_set(watched.client_width()));
        let width = Memo::new(move |_| width.get());
        effect(move || {
            width.track();
            self.draw(&canvas.element());
        });
        let title = move || match &*self.block.get() {
            Block::Odds(odds) => odds.title.clone(),
            Block::Table(table) => table.title.clone(),
            _ => String::new(),
        };
        let pointer = |event: &Event| event.clone().unchecked_into::<PointerEvent>();
        canvas
            .bind(move |it| {
                it.attr_if("aria-label", self.plot.get().map(|plot| plot.description()).as_deref())
            })
            .on("pointermove", move |event| self.point(&pointer(event), pointer(event).buttons() == 1))
            .on("pointerleave", move |event| {
                if pointer(event).pointer_type() == "mouse" {
                    self.selected.set(None);
                }
            })
            .on("click", move |event| {
                self.point(event.unchecked_ref(), true);
                self.open_cell();
            })
            .on("keydown", move |event| self.press(event.unchecked_ref()));
        let caption = tag("figcaption", "").bind(move |it| it.text(&title()));
        let readout =
            tag("p", "readout").attr("aria-live", "polite").bind(move |it| it.text(&self.readout()));
        tag("figure", "chart").children(vec![caption.view(), canvas.view(), readout.view()]).view()
    }

    fn draw(self, canvas: &HtmlCanvasElement) {
        let (Some(plot), theme, selected) = (self.plot.get(), self.state.theme.get(), self.selected.get())
        else {
            return;
        };
        let (width, scale) = (f64::from(canvas.client_width()), window().device_pixel_ratio().max(1.0));
        if width == 0.0 {
            return;
        }
        let height = plot.height(width);
        let pixels = |length: f64| u32::try_from(rounded(length * scale)).unwrap_or(0);
        canvas.set_width(pixels(width));
        canvas.set_height(pixels(height));
        let backend = CanvasBackend::with_canvas_object(canvas.clone());
        self.geometry.set_value(
            backend.map(|backend| plot.draw(backend, Canvas { width, height, scale, theme }, selected)),
        );
    }

    fn readout(self) -> String {
        let readout = self.selected.get().zip(self.plot.get()).map(|(mark, plot)| plot.readout(mark));
        readout.unwrap_or_else(|| match &*self.block.get() {
            Block::Odds(odds) if odds.target.as_ref().is_some_and(|it| self.state.may_change(&it.key)) => {
                "Tap or drag on the chart to move the target.".to_owned()
            }
            _ => "Touch the chart to read its values.".to_owned(),
        })
    }

    fn point(self, event: &MouseEvent, is_pressed: bool) {
        let (x, y) = (f64::from(event.offset_x()), f64::from(event.offset_y()));
        let mark = self.geometry.read_value().as_ref().and_then(|geometry| geometry.mark_at(x, y));
        if mark != self.selected.get_untracked() {
            self.selected.set(mark);
        }
        if is_pressed {
            self.move_target();
        }
    }

    fn press(self, event: &KeyboardEvent) {
        let (dx, dy) = match event.key().as_str() {
            "ArrowLeft" => (-1, 0),
            "ArrowRight" => (1, 0),
            "ArrowUp" => (0, -1),
            "ArrowDown" => (0, 1),
            "Enter" => {
                self.move_target();
                return self.open_cell();
            }
            _ => return,
        };
        event.prevent_default();
        let plot = self.plot.get_untracked();
        self.selected.update(|mark| *mark = plot.and_then(|plot| plot.neighbour(*mark, dx, dy)).or(*mark));
    }

    fn chosen(self) -> Option<(usize, Arc<Plot>)> {
        self.selected.get_untracked().zip(self.plot.get_untracked())
    }

    fn move_target(self) {
        let outcome = self.chosen().and_then(|(mark, plot)| plot.outcome(mark));
        if let (Block::Odds(odds), Some(outcome)) = (&*self.block.get_untracked(), outcome)
            && let Some(target) = odds.target.as_ref().filter(|target| self.state.may_change(&target.key))
        {
            self.state.edit_within_range(&target.key, outcome);
        }
    }

    fn open_cell(self) {
        let cell = self.chosen().and_then(|(mark, plot)| plot.cell(mark));
        if let (Block::Table(table), Some((row, column))) = (&*self.block.get_untracked(), cell) {
            tap_cell(self.state, table, row, column);
        }
    }
}
