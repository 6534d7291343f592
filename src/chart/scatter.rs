//! A named point for each row of a table.

use super::axis::{Axis, Unit, extent, plottable};
use super::legend::{Legend, Swatch};
use super::scene::{Align, Area, Label, Scene};
use super::{Geometry, Rgb, Theme, frame};
use crate::report::{Point, Table, Value};

const MOST_NAMED: usize = 60;

#[derive(Clone, Debug, PartialEq)]
struct Spot {
    name: String,
    at: Point,
    /// Where the trials put it.
    seen: Option<Point>,
    readout: String,
    lit: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Scatter {
    titles: [String; 2],
    named_by: String,
    axes: [Axis; 2],
    spots: Vec<Spot>,
}

impl Scatter {
    pub fn new(table: &Table, x: usize, y: usize) -> Option<Self> {
        let titles = [table.columns.get(x)?.clone(), table.columns.get(y)?.clone()];
        let spot = |(row, cells): (usize, &Vec<Value>)| {
            let at = (plottable(cells.get(x)?)?, plottable(cells.get(y)?)?);
            let seen = [x, y].map(|column| table.sampled(row, column).map(|seen| seen.value));
            let name = cells[0].text();
            let [across, up] = [x, y].map(|column| table.text_with_trials(row, column));
            Some(Spot {
                readout: format!("{name} — {}: {across} · {}: {up}", titles[0], titles[1]),
                name,
                at,
                seen: seen[0].or(seen[1]).map(|_| (seen[0].unwrap_or(at.0), seen[1].unwrap_or(at.1))),
                lit: table.highlights.iter().any(|lit| lit.0 == row),
            })
        };
        let spots: Vec<_> = table.rows.iter().enumerate().filter_map(spot).collect();
        let axis = |column: usize, of: fn(Point) -> f64| {
            let (low, high) =
                extent(&mut spots.iter().flat_map(|it| [it.at, it.seen.unwrap_or(it.at)]).map(of));
            Axis::padded(low, high, Unit::of(&mut table.rows.iter().filter_map(|row| row.get(column))))
        };
        let axes = [axis(x, |point| point.0), axis(y, |point| point.1)];
        (!spots.is_empty()).then(|| Self { titles, named_by: table.columns[0].clone(), axes, spots })
    }

    pub fn marks(&self) -> usize {
        self.spots.len()
    }

    pub fn first_lit(&self) -> Option<usize> {
        self.spots.iter().position(|spot| spot.lit)
    }

    pub fn readout(&self, mark: usize) -> String {
        self.spots[mark].readout.clone()
    }

    pub fn description(&self) -> String {
        let [across, up] = &self.titles;
        let example = self.readout(self.first_lit().unwrap_or(0));
        format!("Scatter chart of {up} against {across}, with {} points, such as {example}.", self.marks())
    }

    pub fn legend(&self, theme: Theme, width: f64) -> Legend {
        let mut legend = Legend::new(width);
        legend.add(Swatch::Dot, self.colour(theme), &self.named_by);
        if self.spots.iter().any(|spot| spot.seen.is_some()) {
            legend.add(Swatch::Pin, theme.ink, "Simulated");
        }
        legend
    }

    /// The accent is kept for highlighted points, if there are any.
    fn colour(&self, theme: Theme) -> Rgb {
        if self.first_lit().is_none() { theme.accent } else { theme.muted }
    }

    pub fn draw(&self, scene: &mut Scene, selected: Option<usize>) -> Geometry {
        let (theme, [across, up]) = (scene.theme, self.axes);
        let legend = self.legend(theme, scene.width);
        let (mut area, up) = frame::upright_axis(scene, up, legend.height());
        legend.draw(scene);
        // Points at 0 would crowd the figures of the upright axis.
        area.left += 8.0;
        frame::titles(scene, area, &self.titles[0], &self.titles[1]);
        frame::level_axis(scene, area, &frame::round_ticks(area, across));
        let place = |(x, y): Point| {
            (area.left + across.share(x) * area.width(), area.bottom - up.share(y) * area.height())
        };
        let places: Vec<Point> = self.spots.iter().map(|spot| place(spot.at)).collect();
        let lit: Vec<usize> = (0..self.marks()).filter(|&mark| self.spots[mark].lit).collect();
        let colour = self.colour(theme);
        let radius = if self.marks() > MOST_NAMED { 2.5 } else { 4.0 };
        for (spot, &at) in self.spots.iter().zip(&places) {
            scene.dot(at, radius, colour);
            if let Some(seen) = spot.seen {
                scene.pin(at, place(seen));
            }
        }
        for &mark in &lit {
            scene.marker(3, places[mark], radius + 1.5, theme.accent);
        }
        if let Some(mark) = selected {
            scene.disc(places[mark], radius + 4.0, theme.ink);
            scene.dot(places[mark], radius + 1.0, theme.accent);
        }
        let others = (0..self.marks()).filter(|&mark| !self.spots[mark].lit);
        for mark in lit.iter().copied().chain(others).take(MOST_NAMED) {
            self.name(scene, area, mark, &places);
        }
        Geometry { spots: places, weights: (1.0, 1.0) }
    }

    /// Names a point on the first side that has room, if any has.
    fn name(&self, scene: &mut Scene, area: Area, mark: usize, places: &[Point]) {
        let ((x, y), spot) = (places[mark], &self.spots[mark]);
        let sides = [
            (9.0, 0.0, Align::Left),
            (-9.0, 0.0, Align::Right),
            (0.0, -13.0, Align::Centre),
            (0.0, 13.0, Align::Centre),
            (4.0, -12.0, Align::Left),
            (-4.0, -12.0, Align::Right),
        ];
        let room = Area { top: area.top - 12.0, right: scene.width, ..area };
        let label =
            |(dx, dy, align)| Label::new(&spot.name, (x + dx, y + dy), align).bold(spot.lit).within(140.0);
        let is_clear = |label: &Label| {
            let taken = label.area();
            let hides_a_point = places.iter().any(|&place| Area::around(place, 8.0, 8.0).overlaps(taken));
            room.holds(taken) && !hides_a_point && scene.has_room_for(label)
        };
        if let Some(label) = sides.into_iter().map(label).find(is_clear) {
            scene.text_on_paper(label, scene.theme.ink);
        }
    }
}
