//! Placing the nodes of a graph in columns, so that moves lead to the right.
//!
//! This is Sugiyama's method without dummy nodes: a game's graph has so many long edges that routing them
//! would make a drawing ten times as large.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use petgraph::{Direction, Incoming, Outgoing};

const SWEEPS: usize = 6;

pub(super) struct Layers {
    /// Each node's column.
    pub(super) column: Vec<usize>,
    /// The height of each node's middle. The top of the highest is at 0.
    pub(super) y: Vec<f64>,
}

impl Layers {
    /// The first node must reach all the others. Each takes a height of `room`.
    pub(super) fn new<N, E>(graph: &DiGraph<N, E>, room: &[f64]) -> Self {
        let (mut search, mut order) = (DfsPostOrder::new(graph, NodeIndex::new(0)), Vec::new());
        while let Some(node) = search.next(graph) {
            order.push(node);
        }
        let (mut column, mut is_placed) = (vec![0; room.len()], vec![false; room.len()]);
        for node in order.into_iter().rev() {
            is_placed[node.index()] = true;
            for next in graph.neighbors(node).map(NodeIndex::index).filter(|&it| !is_placed[it]) {
                column[next] = column[next].max(column[node.index()] + 1);
            }
        }
        let mut columns = vec![Vec::new(); column.iter().max().map_or(0, |last| last + 1)];
        column.iter().enumerate().for_each(|(node, &it)| columns[it].push(node));

        let mut layers = Self { column, y: vec![0.0; room.len()] };
        for _ in 0..SWEEPS {
            columns.iter_mut().for_each(|it| layers.settle(graph, it, Incoming, room));
            columns.iter_mut().rev().for_each(|it| layers.settle(graph, it, Outgoing, room));
        }
        let top =
            layers.y.iter().zip(room).map(|(y, room)| y - room / 2.0).fold(f64::MAX, f64::min);
        layers.y.iter_mut().for_each(|y| *y -= top);
        layers
    }

    /// Moves a column's nodes as near to the mean of their neighbours on one side as leaves each its room.
    fn settle<N, E>(
        &mut self,
        graph: &DiGraph<N, E>,
        nodes: &mut [usize],
        side: Direction,
        room: &[f64],
    ) {
        let wish = |node: usize| {
            let neighbours =
                graph.neighbors_directed(NodeIndex::new(node), side).map(NodeIndex::index);
            let (sum, count) = neighbours
                .filter(|&it| (self.column[it] < self.column[node]) == (side == Incoming))
                .fold((0.0, 0.0), |(sum, count), it| (sum + self.y[it], count + 1.0));
            if count > 0.0 { sum / count } else { self.y[node] }
        };
        let mut wishes: Vec<(f64, usize)> = nodes.iter().map(|&it| (wish(it), it)).collect();
        // Ordered from one side only, so that the branches of a tree never cross.
        if side == Incoming {
            wishes.sort_by(|one, other| one.0.total_cmp(&other.0));
        }
        // Pooling adjacent violators: each run of nodes that touch has the mean of their shifts.
        let (mut runs, mut stacked) = (Vec::<(f64, f64, usize)>::new(), 0.0);
        for (place, &(wish, node)) in wishes.iter().enumerate() {
            (nodes[place], self.y[node]) = (node, stacked + room[node] / 2.0);
            stacked += room[node];
            let mut run = (wish - self.y[node], 1.0, place);
            while let Some(last) = runs.pop_if(|last| last.0 / last.1 > run.0 / run.1) {
                run = (last.0 + run.0, last.1 + run.1, last.2);
            }
            runs.push(run);
        }
        let mut end = nodes.len();
        for (sum, count, start) in runs.into_iter().rev() {
            nodes[start..std::mem::replace(&mut end, start)]
                .iter()
                .for_each(|&it| self.y[it] += sum / count);
        }
    }
}
