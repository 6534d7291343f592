//! Layered layout of a directed graph, after Sugiyama: rank, order, then line up in columns.
//!
//! Nodes stand on even layers. An arrow has a vertex on every layer that it crosses, so that it gets
//! a lane of its own, and the one beside its source holds its label.

use crate::sim::Stream;

const ORDERING_SWEEPS: usize = 6;
/// Fresh starts at ordering are made until this many vertices have been ordered.
const ORDERING_EFFORT: usize = 1200;
const SPACING_SWEEPS: usize = 30;
/// How many layers are tried upright one by one, each at the cost of a whole packing.
const MOST_STRAIGHTENED: usize = 60;
const GAP: f64 = 12.0;

/// How hard a link pulls to be upright. Along a long arrow:
pub(super) const LANE: f64 = 6.0;
/// On to a node just below:
pub(super) const ONWARD: f64 = 3.0;
/// To an ending just below:
pub(super) const SHORT: f64 = 2.0;
/// Anywhere else. These alone are never forced upright.
pub(super) const SLACK: f64 = 1.0;

/// A place on a layer: a node, a label or a bend.
#[derive(Clone, Debug, Default)]
pub(super) struct Vertex {
    pub layer: usize,
    pub x: f64,
    /// The room that it takes on each side of `x`.
    pub left: f64,
    pub right: f64,
    /// Its neighbours on the layers above and below, each with how hard it pulls.
    links: [Vec<(usize, f64)>; 2],
}

#[derive(Default)]
pub(super) struct Layers {
    pub vertices: Vec<Vertex>,
    /// The vertices of each layer, from the left.
    order: Vec<Vec<usize>>,
}

/// Each node's rank: the longest way to it that uses no arrow which closes a loop.
pub(super) fn ranks(targets: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut seen, mut finished) = (vec![false; targets.len()], Vec::new());
    for root in std::iter::once(start).chain(0..targets.len()) {
        let mut path = if std::mem::replace(&mut seen[root], true) { Vec::new() } else { vec![root] };
        while let Some(&node) = path.last() {
            match targets[node].iter().find(|&&to| !seen[to]) {
                Some(&to) => {
                    seen[to] = true;
                    path.push(to);
                }
                None => finished.extend(path.pop()),
            }
        }
    }
    let (mut ranks, mut is_ranked) = (vec![0; targets.len()], vec![false; targets.len()]);
    for &node in finished.iter().rev() {
        is_ranked[node] = true;
        for &to in targets[node].iter().filter(|&&to| !is_ranked[to]) {
            ranks[to] = ranks[to].max(ranks[node] + 1);
        }
    }
    ranks
}

impl Layers {
    pub fn add(&mut self, layer: usize, left: f64, right: f64) -> usize {
        self.order.resize(self.order.len().max(layer + 1), Vec::new());
        self.order[layer].push(self.vertices.len());
        self.vertices.push(Vertex { layer, left, right, ..Vertex::default() });
        self.vertices.len() - 1
    }

    /// Joins vertices on neighbouring layers.
    pub fn link(&mut self, a: usize, b: usize, pull: f64) {
        let (upper, lower) = if self.vertices[a].layer < self.vertices[b].layer { (a, b) } else { (b, a) };
        self.vertices[upper].links[1].push((lower, pull));
        self.vertices[lower].links[0].push((upper, pull));
    }

    pub fn neighbours(&self, vertex: usize, below: bool) -> &[(usize, f64)] {
        &self.vertices[vertex].links[usize::from(below)]
    }

    /// Orders the layers, and gives the number of crossings. Meanwhile `x` is a vertex's place in its layer.
    pub fn untangle(&mut self) -> usize {
        let (mut best, mut stream) = ((usize::MAX, Vec::new()), Stream::new("", "layout", 0));
        for _ in 0..=ORDERING_EFFORT / self.vertices.len() {
            (0..self.order.len()).for_each(|layer| self.number(layer));
            for sweep in 0..ORDERING_SWEEPS {
                let (side, layers) = (sweep % 2, self.order.len());
                for step in 0..layers {
                    self.sort_by_neighbours(if side == 0 { step } else { layers - 1 - step }, side);
                }
                (0..layers).for_each(|layer| self.swap_neighbours(layer, sweep % 4 >= 2));
                let crossings = self.all_crossings();
                if crossings < best.0 {
                    best = (crossings, self.order.clone());
                }
            }
            if best.0 == 0 {
                break;
            }
            for layer in &mut self.order {
                (1..layer.len()).for_each(|last| layer.swap(last, stream.pick(last + 1)));
            }
        }
        self.order = best.1;
        best.0
    }

    fn number(&mut self, layer: usize) {
        for (place, &vertex) in self.order[layer].iter().enumerate() {
            self.vertices[vertex].x = place as f64;
        }
    }

    /// Sorts by the mean place of the neighbours on one side. A vertex with none there stays put.
    fn sort_by_neighbours(&mut self, layer: usize, side: usize) {
        let (mut places, mut sorted) = (Vec::new(), Vec::<(f64, usize)>::new());
        for (place, &vertex) in self.order[layer].iter().enumerate() {
            let links = &self.vertices[vertex].links[side];
            if !links.is_empty() {
                let mean = links.iter().map(|&(it, _)| self.vertices[it].x).sum::<f64>() / links.len() as f64;
                sorted.insert(sorted.partition_point(|&(other, _)| other <= mean), (mean, vertex));
                places.push(place);
            }
        }
        places.into_iter().zip(sorted).for_each(|(place, (_, vertex))| self.order[layer][place] = vertex);
        self.number(layer);
    }

    /// Swapping on a tie as well lets a later sweep escape a poor order.
    fn swap_neighbours(&mut self, layer: usize, on_ties: bool) {
        for place in 1..self.order[layer].len() {
            let (a, b) = (self.order[layer][place - 1], self.order[layer][place]);
            let tangle = |left, right| self.crossings(left, right, 0) + self.crossings(left, right, 1);
            if tangle(b, a) < tangle(a, b) || (on_ties && tangle(a, b) > 0 && tangle(b, a) == tangle(a, b)) {
                self.order[layer].swap(place - 1, place);
            }
        }
        self.number(layer);
    }

    fn crossings(&self, left: usize, right: usize, side: usize) -> usize {
        let places =
            |vertex: usize| self.vertices[vertex].links[side].iter().map(|&(it, _)| self.vertices[it].x);
        places(left).map(|ours| places(right).filter(|&theirs| theirs < ours).count()).sum()
    }

    fn all_crossings(&self) -> usize {
        let within = |layer: &Vec<usize>| -> usize {
            let pairs = (0..layer.len()).flat_map(|right| (0..right).map(move |left| (left, right)));
            pairs.map(|(left, right)| self.crossings(layer[left], layer[right], 1)).sum()
        };
        self.order.iter().map(within).sum()
    }

    /// Places the ordered vertices, with the left edge at 0, and gives the width.
    pub fn line_up(&mut self, room: f64) -> f64 {
        (0..self.order.len()).for_each(|layer| self.number(layer));
        let mut beside = vec![[None; 2]; self.vertices.len()];
        for pair in self.order.iter().flat_map(|layer| layer.windows(2)) {
            (beside[pair[0]][1], beside[pair[1]][0]) = (Some(pair[1]), Some(pair[0]));
        }
        let (columns, room) = self.straightest_columns(&beside, room);
        // Half way between packed to the left and packed to the right, no columns collide.
        let [from_left, from_right] = [0, 1].map(|side| self.packed(&columns, &beside, side));
        for (at, vertex) in self.vertices.iter_mut().enumerate() {
            vertex.x = (from_left[at] + room - from_right[at]) / 2.0;
        }
        for _ in 0..SPACING_SWEEPS {
            columns.iter().for_each(|column| self.settle(column, &beside, room));
        }
        let left = self.vertices.iter().map(|it| it.x - it.left).fold(f64::INFINITY, f64::min);
        self.vertices.iter_mut().for_each(|vertex| vertex.x -= left);
        self.vertices.iter().map(|it| it.x + it.right).fold(0.0, f64::max)
    }

    /// Makes links upright as far as they fit in `room`: lanes first, then the rest from the top down.
    /// With the columns comes the room, which is larger if nothing fits.
    fn straightest_columns(&self, beside: &[[Option<usize>; 2]], room: f64) -> (Vec<Vec<usize>>, f64) {
        let width = |least_pulls: &[f64]| {
            let from_left = self.packed(&self.columns(least_pulls), beside, 0);
            from_left.iter().zip(&self.vertices).map(|(x, vertex)| x + vertex.right).fold(0.0, f64::max)
        };
        let everywhere = |least_pull: f64| vec![least_pull; self.order.len()];
        let room = room.max(width(&everywhere(f64::INFINITY)));
        let fitting = [SHORT, LANE].into_iter().find(|&least_pull| width(&everywhere(least_pull)) <= room);
        let mut least_pulls = everywhere(fitting.unwrap_or(f64::INFINITY));
        if fitting != Some(SHORT) {
            for layer in 0..self.order.len().min(MOST_STRAIGHTENED) {
                let before = std::mem::replace(&mut least_pulls[layer], SHORT);
                if width(&least_pulls) > room {
                    least_pulls[layer] = before;
                }
            }
        }
        (self.columns(&least_pulls), room)
    }

    /// Runs of vertices that stand one above another, by links that never cross and that pull at
    /// least as hard as their lower layer asks.
    fn columns(&self, least_pulls: &[f64]) -> Vec<Vec<usize>> {
        let (mut columns, mut column_of) = (Vec::<Vec<usize>>::new(), vec![0; self.vertices.len()]);
        for (layer, &least_pull) in self.order.iter().zip(least_pulls) {
            let mut links: Vec<(f64, usize, usize)> = Vec::new();
            for &lower in layer {
                for &(upper, pull) in self.vertices[lower].links[0].iter().filter(|link| link.1 >= least_pull)
                {
                    links.insert(links.partition_point(|link| link.0 >= pull), (pull, upper, lower));
                }
            }
            let mut upright: Vec<(usize, usize)> = Vec::new();
            let gap = |a: usize, b: usize| self.vertices[a].x - self.vertices[b].x;
            for (_, upper, lower) in links {
                if upright.iter().all(|&(top, foot)| gap(top, upper) * gap(foot, lower) > 0.0) {
                    upright.push((upper, lower));
                }
            }
            for &vertex in layer {
                let above = upright.iter().find(|link| link.1 == vertex);
                column_of[vertex] = above.map_or(columns.len(), |link| column_of[link.0]);
                columns.resize(columns.len().max(column_of[vertex] + 1), Vec::new());
                columns[column_of[vertex]].push(vertex);
            }
        }
        columns
    }

    /// Each vertex's distance from the left edge (side 0) or the right, with the columns packed against it.
    fn packed(&self, columns: &[Vec<usize>], beside: &[[Option<usize>; 2]], side: usize) -> Vec<f64> {
        let reach =
            |vertex: usize, side: usize| [self.vertices[vertex].left, self.vertices[vertex].right][side];
        let (mut distances, mut has_moved) = (vec![0.0; self.vertices.len()], true);
        while std::mem::take(&mut has_moved) {
            for column in columns {
                let clear_of = |other: usize| distances[other] + reach(other, 1 - side) + GAP;
                let least = column.iter().map(|&it| beside[it][side].map_or(0.0, clear_of) + reach(it, side));
                let distance = least.fold(0.0, f64::max);
                has_moved |= distance > distances[column[0]];
                column.iter().for_each(|&vertex| distances[vertex] = distance);
            }
        }
        distances
    }

    /// Moves a column as near to what it is linked with as those beside it allow.
    fn settle(&mut self, column: &[usize], beside: &[[Option<usize>; 2]], room: f64) {
        let x = self.vertices[column[0]].x;
        let (mut low, mut high, mut pulls, mut moment) = (0.0_f64, room, 0.01, 0.01 * x);
        for &at in column {
            let (vertex, [left, right]) =
                (&self.vertices[at], beside[at].map(|it| it.map(|it| &self.vertices[it])));
            low = low.max(left.map_or(0.0, |it| it.x + it.right + GAP) + vertex.left);
            high = high.min(right.map_or(room, |it| it.x - it.left - GAP) - vertex.right);
            for &(other, pull) in vertex.links.iter().flatten().filter(|link| self.vertices[link.0].x != x) {
                pulls += pull;
                moment += pull * self.vertices[other].x;
            }
        }
        column.iter().for_each(|&vertex| self.vertices[vertex].x = (moment / pulls).max(low).min(high));
    }
}
