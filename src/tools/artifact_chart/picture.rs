//! The flow chart as a drawing. Where long arrows would tangle it, tags such as "8–10 → S" stand in.

use super::chart::Chart;
use super::layout::{Layers, ranks};
use super::trial::Turn;
use crate::number::{percent, short_percent};
use crate::odds::Verdict;
use crate::report::{Drawing, Ink, Point, Shape};

const PHONE_WIDTH: f64 = 330.0;
const MARGIN: f64 = 6.0;
const NODE_HEIGHT: f64 = 34.0;
/// From one layer to the next: half the way from one rank of nodes to the next.
const PITCH: f64 = 37.0;
const LOOP_WIDTH: f64 = 16.0;
const NAME_SIZE: f64 = 13.0;
const LABEL_SIZE: f64 = 11.5;
const MOST_ARROWS: usize = 1500;
const WIDEST: f64 = 4000.0;

struct Arrow {
    from: usize,
    to: usize,
    faces: String,
}

/// An arrow's way through the layers, from its source. A tag's way ends at its label.
struct Route {
    vertices: Vec<usize>,
    label: String,
    is_tag: bool,
}

/// A chart's first vertices are its positions, and its routes are in the order of its arrows.
struct Placement {
    layers: Layers,
    routes: Vec<Route>,
    width: f64,
    /// Lower is easier to read.
    clutter: f64,
}

struct Figure<'a> {
    chart: &'a Chart,
    arrows: Vec<Arrow>,
    /// The faces on which each position stays put.
    stays: Vec<String>,
    ranks: Vec<usize>,
}

fn text_width(text: &str, size: f64) -> f64 {
    let ems = |c: char| {
        if c >= '\u{2190}' || "MWmw".contains(c) {
            1.0
        } else if c == ' ' {
            0.35
        } else {
            0.62
        }
    };
    text.chars().map(ems).sum::<f64>() * size
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most - 1) {
        Some((cut, _)) if text.chars().count() > most => format!("{}…", text[..cut].trim_end()),
        _ => text.to_owned(),
    }
}

impl<'a> Figure<'a> {
    fn new(chart: &'a Chart) -> Self {
        let (mut arrows, mut stays, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        for (from, position) in chart.positions.iter().enumerate() {
            let faces = |to: usize| {
                let ranges = position.moves.iter().filter(|step| step.to == to).map(|step| step.faces.text());
                shortened(&ranges.collect::<Vec<_>>().join(", "), 20)
            };
            let mut seen = Vec::new();
            for to in position.moves.iter().map(|step| step.to) {
                if to != from && !seen.contains(&to) {
                    seen.push(to);
                    arrows.push(Arrow { from, to, faces: faces(to) });
                }
            }
            stays.push(faces(from));
            targets.push(seen);
        }
        Self { chart, arrows, stays, ranks: ranks(&targets, chart.start) }
    }

    fn name(&self, position: usize) -> String {
        shortened(self.chart.name(position), 16)
    }

    fn node_width(&self, position: usize) -> f64 {
        let least = if self.chart.positions[position].is_open() { 54.0 } else { 66.0 };
        (text_width(&self.name(position), NAME_SIZE) + 18.0).max(least)
    }

    /// Arrows that span more ranks than `reach`, or than `ending_reach` to an ending, become tags.
    fn place(&self, reach: usize, ending_reach: usize) -> Placement {
        let mut layers = Layers::default();
        for (position, stay) in self.stays.iter().enumerate() {
            let half = self.node_width(position) / 2.0;
            let beside = if stay.is_empty() { 0.0 } else { LOOP_WIDTH + 3.0 + text_width(stay, LABEL_SIZE) };
            layers.add(2 * self.ranks[position], half + 4.0, half + beside + 4.0);
        }
        let mut routes = Vec::new();
        for arrow in &self.arrows {
            let (from, to) = (2 * self.ranks[arrow.from], 2 * self.ranks[arrow.to]);
            let reach = if self.chart.positions[arrow.to].is_open() { reach } else { ending_reach };
            let is_tag = from.abs_diff(to) > 2 * reach;
            let label = if is_tag {
                format!("{} → {}", arrow.faces, self.name(arrow.to))
            } else {
                arrow.faces.clone()
            };
            let mut vertices = vec![arrow.from];
            for step in 1..if is_tag { 2 } else { from.abs_diff(to) } {
                let half = if step == 1 { text_width(&label, LABEL_SIZE) / 2.0 + 2.0 } else { 2.0 };
                vertices.push(layers.add(
                    if is_tag || to > from { from + step } else { from - step },
                    half,
                    half,
                ));
            }
            vertices.extend((!is_tag).then_some(arrow.to));
            for (step, pair) in vertices.windows(2).enumerate() {
                let is_lane = step > 0 && step + 2 < vertices.len();
                layers.link(
                    pair[0],
                    pair[1],
                    if is_lane {
                        6.0
                    } else if vertices.len() == 3 {
                        2.0
                    } else {
                        1.0
                    },
                );
            }
            routes.push(Route { vertices, label, is_tag });
        }
        let (width, crossings) = layers.arrange(PHONE_WIDTH - 2.0 * MARGIN);
        let tags = routes.iter().filter(|route| route.is_tag).count();
        let overflow = (width + 2.0 * MARGIN - PHONE_WIDTH).max(0.0);
        Placement { layers, routes, width, clutter: tags as f64 + 1.5 * crossings as f64 + overflow / 8.0 }
    }

    fn best_placement(&self) -> Option<Placement> {
        let reaches: &[(usize, usize)] = match self.arrows.len() {
            0..=60 => &[(8, 8), (8, 2), (4, 2), (2, 2), (1, 1)],
            61..=MOST_ARROWS => &[(2, 2), (1, 1)],
            _ => &[],
        };
        let placements = reaches.iter().map(|&(reach, ending_reach)| self.place(reach, ending_reach));
        placements.min_by(|a, b| a.clutter.total_cmp(&b.clutter)).filter(|best| best.width <= WIDEST)
    }
}

impl Placement {
    fn full_width(&self) -> f64 {
        (self.width + 2.0 * MARGIN).max(PHONE_WIDTH)
    }

    fn centre(&self, vertex: usize) -> Point {
        let vertex = &self.layers.vertices[vertex];
        (
            vertex.x + (self.full_width() - self.width) / 2.0,
            MARGIN + NODE_HEIGHT / 2.0 + PITCH * vertex.layer as f64,
        )
    }

    /// Where a route meets `node` from its vertex `next`. Routes share an edge in the order they arrive.
    fn port(&self, node: usize, next: usize, node_width: f64) -> Point {
        let ((x, y), (next_x, next_y)) = (self.centre(node), self.centre(next));
        let neighbours = self.layers.neighbours(node, next_y > y);
        let before = neighbours.iter().filter(|&&(other, _)| self.centre(other).0 < next_x).count();
        let spacing = ((node_width - 16.0) / neighbours.len() as f64).min(18.0);
        let offset = (before as f64 - (neighbours.len() - 1) as f64 / 2.0) * spacing;
        (x + offset, y + (NODE_HEIGHT / 2.0 + 1.0).copysign(next_y - y))
    }
}

/// Cubic segments through `points`, which never swing wide of them.
fn smooth(points: &[Point]) -> Vec<Point> {
    let slope = |from: usize| (points[from + 1].0 - points[from].0) / (points[from + 1].1 - points[from].1);
    let tangent = |at: usize| match at {
        0 => slope(0) * 0.6,
        _ if at + 1 == points.len() => slope(at - 1) * 0.6,
        _ if slope(at - 1) * slope(at) <= 0.0 => 0.0,
        _ => 2.0 * slope(at - 1) * slope(at) / (slope(at - 1) + slope(at)),
    };
    let mut curve = vec![points[0]];
    for (at, pair) in points.windows(2).enumerate() {
        let ((x0, y0), (x1, y1)) = (pair[0], pair[1]);
        let third = (y1 - y0) / 3.0;
        curve.extend([
            (x0 + tangent(at) * third, y0 + third),
            (x1 - tangent(at + 1) * third, y1 - third),
            (x1, y1),
        ]);
    }
    curve
}

fn label(centre: Point, text: String, size: f64, ink: Ink, bold: bool) -> Shape {
    Shape::Label { centre, text, size, ink, bold, halo: false }
}

/// How one position looks.
struct Look {
    shade: Option<f64>,
    caption: String,
}

fn line(points: Vec<Point>, is_taken: bool, arrow: bool) -> Shape {
    let (ink, width) = if is_taken { (Ink::Accent, 2.2) } else { (Ink::Muted, 1.2) };
    Shape::Curve { points, ink, width, arrow }
}

impl Figure<'_> {
    fn draw(&self, look: &dyn Fn(usize) -> Look, turns: &[Turn]) -> Option<Drawing> {
        let placement = self.best_placement()?;
        let is_taken = |from: usize, to: usize| turns.iter().any(|turn| (turn.from, turn.to) == (from, to));
        let (mut shapes, mut on_top) = (Vec::new(), Vec::new());
        for (arrow, route) in self.arrows.iter().zip(&placement.routes) {
            let mut points: Vec<Point> =
                route.vertices.iter().map(|&vertex| placement.centre(vertex)).collect();
            let (centre, last) = (points[1], points.len() - 1);
            points[0] = placement.port(arrow.from, route.vertices[1], self.node_width(arrow.from));
            points[last] = match route.is_tag {
                true => (centre.0, centre.1 - 7.0),
                false => placement.port(arrow.to, route.vertices[last - 1], self.node_width(arrow.to)),
            };
            shapes.push(line(smooth(&points), is_taken(arrow.from, arrow.to), !route.is_tag));
            let (width, stroke) = (
                text_width(&route.label, LABEL_SIZE) + 4.0,
                if route.is_tag { Ink::Faint } else { Ink::None },
            );
            on_top.push(Shape::Box { centre, width, height: 14.0, radius: 5.0, fill: Ink::Paper, stroke });
            on_top.push(label(centre, route.label.clone(), LABEL_SIZE, Ink::Text, false));
        }
        shapes.append(&mut on_top);
        for position in 0..self.stays.len() {
            self.draw_stay(position, placement.centre(position), is_taken(position, position), &mut shapes);
            self.draw_node(position, placement.centre(position), look(position), &mut shapes);
        }
        let lowest =
            (0..placement.layers.vertices.len()).map(|it| placement.centre(it).1).fold(0.0, f64::max);
        let height = lowest + NODE_HEIGHT / 2.0 + MARGIN;
        Some(Drawing { width: placement.full_width(), height, shapes, ..Drawing::default() })
    }

    fn draw_stay(&self, position: usize, (x, y): Point, is_taken: bool, shapes: &mut Vec<Shape>) {
        let (faces, edge) = (&self.stays[position], x + self.node_width(position) / 2.0 + 1.0);
        if !faces.is_empty() {
            let reach = edge + LOOP_WIDTH * 1.3;
            shapes.push(line(
                vec![(edge, y - 7.0), (reach, y - 15.0), (reach, y + 15.0), (edge, y + 7.0)],
                is_taken,
                true,
            ));
            let centre = (edge + LOOP_WIDTH + 2.0 + text_width(faces, LABEL_SIZE) / 2.0, y);
            shapes.push(label(centre, faces.clone(), LABEL_SIZE, Ink::Text, false));
        }
    }

    fn draw_node(&self, position: usize, centre: Point, look: Look, shapes: &mut Vec<Shape>) {
        let (fill, ink) =
            look.shade.map_or((Ink::Paper, Ink::Text), |shade| (Ink::Shade(shade), Ink::OnShade(shade)));
        let (width, height) = (self.node_width(position), NODE_HEIGHT);
        let ring = match self.chart.positions[position].verdict {
            Verdict::Win => Some(Ink::Good),
            Verdict::Loss => Some(Ink::Bad),
            Verdict::Draw => Some(Ink::Muted),
            Verdict::Open => None,
        };
        shapes.extend(ring.map(|ink| Shape::Box {
            centre,
            width,
            height,
            radius: height / 2.0,
            fill: ink,
            stroke: ink,
        }));
        shapes.push(match ring {
            Some(_) => Shape::Box {
                centre,
                width: width - 4.0,
                height: height - 4.0,
                radius: height / 2.0 - 2.0,
                fill,
                stroke: Ink::Paper,
            },
            None => Shape::Box { centre, width, height, radius: 6.0, fill, stroke: Ink::Muted },
        });
        let lift = if look.caption.is_empty() { 0.0 } else { 6.5 };
        shapes.push(label((centre.0, centre.1 - lift), self.name(position), NAME_SIZE, ink, true));
        if lift > 0.0 {
            shapes.push(label((centre.0, centre.1 + 7.0), look.caption, LABEL_SIZE - 0.5, ink, false));
        }
    }
}

/// Each position shaded by its chance. `None` if the chart is too tangled to draw.
pub(super) fn shaded(chart: &Chart, chances: &[f64], title: &str) -> Option<Drawing> {
    let look = |position: usize| {
        let chance = chances[position];
        let is_plain = chance == 0.0 || chance == 1.0 || (0.001..0.999).contains(&chance);
        let caption = if is_plain { percent(chance) } else { short_percent(chance) + "%" };
        // The root keeps small chances apart from each other.
        Look { shade: (chance > 0.0).then(|| chance.sqrt()), caption }
    };
    let likeliest = (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b]))?;
    let description = format!(
        "A flow chart from {}, with the faces of {} on its arrows. The marker is likeliest to be at {} ({}).",
        chart.name(chart.start),
        chart.die.name(),
        chart.name(likeliest),
        percent(chances[likeliest]),
    );
    Some(Drawing { title: title.to_owned(), description, ..Figure::new(chart).draw(&look, &[])? })
}

/// The marker `at` a position, with the arrows that it has followed.
pub(super) fn marker(chart: &Chart, turns: &[Turn], at: usize) -> Option<Drawing> {
    let look = |position: usize| {
        let was_here = turns.iter().any(|turn| turn.from == position || turn.to == position);
        let shade = if position == at { Some(1.0) } else { was_here.then_some(0.15) };
        Look { shade, caption: if position == at { "here" } else { "" }.to_owned() }
    };
    let description = format!("The flow chart, with the marker at {}.", chart.name(at));
    Some(Drawing {
        title: "The marker’s way".to_owned(),
        description,
        ..Figure::new(chart).draw(&look, turns)?
    })
}
