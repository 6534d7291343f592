//! Layered layout of a directed graph, after Sugiyama: rank, order, then space out.
//!
//! Nodes stand on even layers. An arrow has a vertex on every layer that it crosses, so that it gets
//! a lane of its own, and the one beside its source holds its label.

const ORDERING_SWEEPS: usize = 8;
const SPACING_SWEEPS: usize = 60;
const GAP: f64 = 10.0;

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

    /// Places every vertex, with the left edge at 0. Gives the width and the number of crossings.
    pub fn arrange(&mut self, room: f64) -> (f64, usize) {
        let crossings = self.untangle();
        let needed = |layer: &Vec<usize>| -> f64 {
            layer.iter().map(|&it| self.vertices[it].left + self.vertices[it].right + GAP).sum::<f64>() - GAP
        };
        let room = self.order.iter().map(needed).fold(room, f64::max);
        self.vertices.iter_mut().for_each(|vertex| vertex.x = room / 2.0);
        for sweep in 0..SPACING_SWEEPS {
            for step in 0..self.order.len() {
                self.space_out(if sweep % 2 == 0 { step } else { self.order.len() - 1 - step }, room);
            }
        }
        let left = self.vertices.iter().map(|it| it.x - it.left).fold(f64::INFINITY, f64::min);
        self.vertices.iter_mut().for_each(|vertex| vertex.x -= left);
        (self.vertices.iter().map(|it| it.x + it.right).fold(0.0, f64::max), crossings)
    }

    /// Orders the layers for few crossings. Meanwhile `x` is a vertex's place in its layer.
    fn untangle(&mut self) -> usize {
        (0..self.order.len()).for_each(|layer| self.number(layer));
        let mut best = (usize::MAX, Vec::new());
        for sweep in 0..ORDERING_SWEEPS {
            let side = sweep % 2;
            for step in 0..self.order.len() {
                self.sort_by_neighbours(if side == 0 { step } else { self.order.len() - 1 - step }, side);
            }
            (0..self.order.len()).for_each(|layer| self.swap_neighbours(layer, sweep % 4 >= 2));
            let crossings = self.all_crossings();
            if crossings < best.0 {
                best = (crossings, self.order.clone());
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

    /// Moves a layer's vertices as near their neighbours as order and `room` allow. Those that would
    /// collide move as one block (the pool-adjacent-violators algorithm).
    fn space_out(&mut self, layer: usize, room: f64) {
        struct Block {
            size: usize,
            pull: f64,
            moment: f64,
        }
        let (mut blocks, mut offsets, mut edge) = (Vec::<Block>::new(), Vec::new(), 0.0);
        for vertex in self.order[layer].iter().map(|&it| &self.vertices[it]) {
            let offset = edge + vertex.left;
            edge = offset + vertex.right + GAP;
            offsets.push(offset);
            let mut block = Block { size: 1, pull: 0.01, moment: 0.01 * (vertex.x - offset) };
            for &(neighbour, pull) in vertex.links.iter().flatten() {
                block.pull += pull;
                block.moment += pull * (self.vertices[neighbour].x - offset);
            }
            while let Some(last) = blocks.pop_if(|last| last.moment / last.pull > block.moment / block.pull) {
                block = Block {
                    size: block.size + last.size,
                    pull: block.pull + last.pull,
                    moment: block.moment + last.moment,
                };
            }
            blocks.push(block);
        }
        let slack = (room - edge + GAP).max(0.0);
        let shifts = blocks
            .iter()
            .flat_map(|it| std::iter::repeat_n((it.moment / it.pull).clamp(0.0, slack), it.size));
        for ((&vertex, offset), shift) in self.order[layer].iter().zip(offsets).zip(shifts) {
            self.vertices[vertex].x = offset + shift;
        }
    }
}
