//! The flow chart as a drawing. Where long arrows would tangle it, tags such as "8–10 → S" stand in,
//! to the left of their position.

use super::chart::Chart;
use super::layout::{LANE, Layers, ONWARD, SHORT, SLACK, ranks};
use super::trial::Turn;
use crate::number::{percent, short_percent};
use crate::odds::Verdict;
use crate::report::{Drawing, Ink, Point, Shape};

const PHONE_WIDTH: f64 = 330.0;
const MARGIN: f64 = 6.0;
const NODE_HEIGHT: f64 = 36.0;
/// From one layer to the next: half the way from one rank of nodes to the next.
const PITCH: f64 = 40.0;
const LOOP_WIDTH: f64 = 16.0;
const LABEL_HEIGHT: f64 = 15.0;
const TAG_GAP: f64 = 7.0;
/// How many tags stand one above another.
const TAG_ROWS: usize = 3;
const NAME_SIZE: f64 = 13.0;
const LABEL_SIZE: f64 = 12.0;
const MOST_ARROWS: usize = 1500;
const WIDEST: f64 = 4000.0;

struct Arrow {
    from: usize,
    to: usize,
    faces: String,
}

/// A chart's first vertices are its positions.
struct Placement {
    layers: Layers,
    /// Each arrow's vertices from its source, of which the second holds its label. A tag has none.
    routes: Vec<Vec<usize>>,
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

    /// An ending with a mere letter for a name says what it is.
    fn title(&self, position: usize) -> String {
        match (self.name(position), self.chart.positions[position].verdict) {
            (name, Verdict::Win) if name.chars().count() <= 3 => name + ": success",
            (name, Verdict::Loss) if name.chars().count() <= 3 => name + ": accident",
            (name, _) => name,
        }
    }

    fn node_width(&self, position: usize) -> f64 {
        let least = if self.chart.positions[position].is_open() { 58.0 } else { 66.0 };
        (text_width(&self.title(position), NAME_SIZE) + 15.0).max(least)
    }

    fn tag(&self, arrow: &Arrow) -> String {
        format!("{} → {}", arrow.faces, self.name(arrow.to))
    }

    /// A position's tags in columns, from the nearest, each with its width.
    fn tag_columns(&self, position: usize, is_tag: &dyn Fn(usize) -> bool) -> Vec<(Vec<&Arrow>, f64)> {
        let own = (0..self.arrows.len()).filter(|&at| self.arrows[at].from == position && is_tag(at));
        let tags: Vec<&Arrow> = own.map(|at| &self.arrows[at]).collect();
        let width =
            |tags: &[&Arrow]| tags.iter().map(|it| text_width(&self.tag(it), LABEL_SIZE)).fold(0.0, f64::max);
        tags.chunks(TAG_ROWS).rev().map(|column| (column.to_vec(), width(column) + 4.0)).collect()
    }

    /// Arrows that span more ranks than `reach`, or than `ending_reach` to an ending, become tags.
    fn place(&self, reach: usize, ending_reach: usize) -> Placement {
        const ROOM: f64 = PHONE_WIDTH - 2.0 * MARGIN;
        let is_tag = |at: usize| {
            let Arrow { from, to, .. } = self.arrows[at];
            let reach = if self.chart.positions[to].is_open() { reach } else { ending_reach };
            self.ranks[from].abs_diff(self.ranks[to]) > reach
        };
        let mut layers = Layers::default();
        for (position, stay) in self.stays.iter().enumerate() {
            let half = self.node_width(position) / 2.0;
            let tags: f64 =
                self.tag_columns(position, &is_tag).iter().map(|(_, width)| width + TAG_GAP).sum();
            let stay = if stay.is_empty() { 0.0 } else { LOOP_WIDTH + 2.0 + text_width(stay, LABEL_SIZE) };
            layers.add(2 * self.ranks[position], half + tags, half + stay);
        }
        let route = |at: usize| {
            if is_tag(at) { Vec::new() } else { self.route(&self.arrows[at], &mut layers) }
        };
        let routes: Vec<_> = (0..self.arrows.len()).map(route).collect();
        let (tags, crossings) = (routes.iter().filter(|route| route.is_empty()).count(), layers.untangle());
        let width = layers.line_up(ROOM);
        let clutter = (tags + 2 * crossings) as f64 + (width - ROOM).max(0.0) / 8.0;
        Placement { layers, routes, width, clutter }
    }

    fn route(&self, arrow: &Arrow, layers: &mut Layers) -> Vec<usize> {
        let (from, to) = (2 * self.ranks[arrow.from], 2 * self.ranks[arrow.to]);
        let (mut vertices, length) = (vec![arrow.from], from.abs_diff(to));
        for step in 1..length {
            // The room kept after the label stops other arrows from hooking round it.
            let half = if step <= 2 { text_width(&arrow.faces, LABEL_SIZE) / 2.0 } else { 1.0 };
            vertices.push(layers.add(if to > from { from + step } else { from - step }, half, half));
        }
        vertices.push(arrow.to);
        // Arrows that fan out to the next rank look best spread evenly.
        let below = |other: &&Arrow| other.from == arrow.from && 2 * self.ranks[other.to] == from + 2;
        let is_only_step = to > from && self.arrows.iter().filter(below).count() == 1;
        for (step, pair) in vertices.windows(2).enumerate() {
            let pull = match length {
                2 if is_only_step && self.chart.positions[arrow.to].is_open() => ONWARD,
                2 if is_only_step => SHORT,
                _ if step > 0 && step + 2 < length => LANE,
                _ => SLACK,
            };
            layers.link(pair[0], pair[1], pull);
        }
        vertices
    }

    fn best_placement(&self) -> Option<Placement> {
        let reaches: &[(usize, usize)] = match self.arrows.len() {
            0..=60 => &[(8, 8), (8, 2), (4, 2), (2, 2), (1, 1)],
            61..=MOST_ARROWS => &[(2, 2), (1, 1)],
            _ => &[],
        };
        let mut best: Option<Placement> = None;
        for &(reach, ending_reach) in reaches {
            if best.as_ref().is_none_or(|best| best.clutter >= 1.0) {
                let next = self.place(reach, ending_reach);
                best = best.filter(|best| best.clutter <= next.clutter).or(Some(next));
            }
        }
        best.filter(|best| best.width <= WIDEST)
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
        let side = if next_x == x { 0.0 } else { (next_x - x).signum() };
        let outwards =
            || neighbours.iter().map(|&(other, _)| (self.centre(other).0 - x) * side).filter(|&it| it > 0.0);
        let place = outwards().filter(|&distance| distance <= (next_x - x).abs()).count();
        let spacing = ((node_width / 2.0 - 7.0) / outwards().count().max(1) as f64).min(14.0);
        let offset = side * (place as f64 * spacing).min((next_x - x).abs());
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

/// A label on a ground of its own.
fn plate(centre: Point, text: String, width: f64, stroke: Ink) -> [Shape; 2] {
    let ground = Shape::Box { centre, width, height: LABEL_HEIGHT, radius: 4.0, fill: Ink::Paper, stroke };
    [ground, label(centre, text, LABEL_SIZE, Ink::Text, false)]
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
        for (arrow, route) in self.arrows.iter().zip(&placement.routes).filter(|(_, route)| !route.is_empty())
        {
            let mut points: Vec<Point> = route.iter().map(|&vertex| placement.centre(vertex)).collect();
            let (mut centre, last) = (points[1], points.len() - 1);
            if last > 2 && points[2].0 == centre.0 {
                // Past the bend, where the arrows outside this one don't graze it.
                centre.1 += (points[2].1 - centre.1) / 4.0;
            }
            points[0] = placement.port(arrow.from, route[1], self.node_width(arrow.from));
            points[last] = placement.port(arrow.to, route[last - 1], self.node_width(arrow.to));
            shapes.push(line(smooth(&points), is_taken(arrow.from, arrow.to), true));
            on_top.extend(plate(
                centre,
                arrow.faces.clone(),
                text_width(&arrow.faces, LABEL_SIZE),
                Ink::None,
            ));
        }
        shapes.append(&mut on_top);
        for position in 0..self.stays.len() {
            let (x, y) = placement.centre(position);
            let mut edge = x - self.node_width(position) / 2.0;
            for (tags, width) in self.tag_columns(position, &|at| placement.routes[at].is_empty()) {
                shapes.push(line(vec![(edge, y), (edge, y), (edge, y), (edge - TAG_GAP, y)], false, false));
                edge -= TAG_GAP + width;
                for (row, arrow) in tags.iter().enumerate() {
                    let down = (row as f64 - (tags.len() - 1) as f64 / 2.0) * LABEL_HEIGHT;
                    let stroke = if is_taken(arrow.from, arrow.to) { Ink::Accent } else { Ink::Faint };
                    shapes.extend(plate((edge + width / 2.0, y + down), self.tag(arrow), width, stroke));
                }
            }
            self.draw_stay(position, (x, y), is_taken(position, position), &mut shapes);
            self.draw_node(position, (x, y), look(position), &mut shapes);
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
        let lift = if look.caption.is_empty() { 0.0 } else { 7.0 };
        shapes.push(label((centre.0, centre.1 - lift), self.title(position), NAME_SIZE, ink, true));
        if lift > 0.0 {
            shapes.push(label((centre.0, centre.1 + 7.5), look.caption, LABEL_SIZE, ink, false));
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
