//! Drawing a graph of positions.

use indexmap::IndexSet;
use petgraph::Incoming;
use petgraph::visit::EdgeRef;

use super::Figure;
use super::board::Boards;
use super::canvas::{Anchor, Canvas, FONT_SIZE, GREY, INK, MARGIN, Point, width};
use super::layers::Layers;
use crate::report::graph::{caption, label, tint};
use crate::report::layout::shortened;
use crate::study::{GraphReport, Vertex};

const CELL: f64 = 14.0;
const SMALL: f64 = 10.0;
const PADDING: f64 = 7.0;
const TOP: f64 = 124.0;

/// The least space between columns, and between the nodes of one.
const GAPS: Point = [56.0, 12.0];

/// The most characters of a position, and of a move's name.
const LONGEST: [usize; 2] = [44, 24];

impl Figure {
    /// A graph of positions, from left to right. It suits one within [`Extent::DRAWN`](crate::study::Extent::DRAWN).
    pub fn graph(report: &GraphReport) -> Self {
        let (graph, mut canvas) = (&report.graph, Canvas::default());
        let sizes: Vec<Point> = graph.node_weights().map(size).collect();
        let is_sparse = graph.edge_count() <= 2 * graph.node_count();
        let gap = if is_sparse { GAPS[1] } else { GAPS[0] };
        let room: Vec<f64> = sizes.iter().map(|it| it[1] + gap).collect();
        let Layers { column, y } = Layers::new(graph, &room);

        // Where few moves meet, one that comes alone is named just before its end.
        let lone_label = |node| {
            let mut arrows = graph.edges_directed(node, Incoming);
            let only = arrows
                .next()
                .filter(|it| column[it.source().index()] < column[it.target().index()]);
            only.filter(|_| is_sparse && arrows.next().is_none())
                .map(|it| shortened(&label(it.weight()), LONGEST[1]))
        };
        let labels: Vec<Option<String>> = graph.node_indices().map(lone_label).collect();
        let mut spans = vec![[0.0_f64; 2]; column.iter().max().map_or(0, |last| last + 1)];
        for (node, &it) in column.iter().enumerate() {
            let lead = labels[node].as_ref().map_or(0.0, |it| width(it, SMALL) + 8.0);
            spans[it] = [spans[it][0].max(lead), spans[it][1].max(sizes[node][0])];
        }
        let (mut right, mut lefts) = (MARGIN - GAPS[0], Vec::new());
        for [lead, breadth] in &spans {
            lefts.push(right + GAPS[0] + lead);
            right += GAPS[0] + lead + breadth;
        }
        let frame = |node: usize| {
            let [breadth, height] = sizes[node];
            [lefts[column[node]], TOP + y[node] - height / 2.0, breadth, height]
        };

        let mut arrows: Vec<_> = graph.edge_references().collect();
        arrows.sort_by_key(|it| it.weight().winning);
        for arrow in arrows {
            let (from, to) = (arrow.source().index(), arrow.target().index());
            let lead = if labels[to].is_some() { spans[column[to]][0] } else { 0.0 };
            let curve = route([frame(from), frame(to)], lead, column[to] > column[from] + 1);
            let style = if arrow.weight().winning { (INK, 1.8) } else { ("#bbb", 1.0) };
            canvas.arrow(curve, style, &label(arrow.weight()));
        }
        for (node, vertex) in graph.node_weights().enumerate() {
            let frame @ [left, top, _, height] = frame(node);
            if let Some(label) = &labels[node] {
                canvas.text(
                    label,
                    ([left - 10.0, top + height / 2.0 - 9.0], Anchor::End),
                    INK,
                    SMALL,
                );
            }
            draw(&mut canvas, vertex, frame);
        }
        let bottom = y.iter().zip(&room).map(|(y, room)| TOP + y + room / 2.0).fold(TOP, f64::max);
        let right = right.max(legend(&mut canvas, report));
        canvas.titled("Graph", [&report.subject.game, &report.summary()], [right, bottom])
    }
}

fn text(vertex: &Vertex) -> String {
    if vertex.position.is_empty() {
        "ε".to_owned()
    } else {
        shortened(&vertex.position, LONGEST[0])
    }
}

fn size(vertex: &Vertex) -> Point {
    let plain = || [width(&text(vertex), FONT_SIZE), FONT_SIZE];
    let [breadth, height] = Boards::new(&vertex.scene, CELL).map_or_else(plain, |it| it.size());
    [
        breadth.max(0.9 * width(&caption(vertex), SMALL)) + 2.0 * PADDING,
        height + SMALL + 2.5 * PADDING,
    ]
}

fn draw(canvas: &mut Canvas, vertex: &Vertex, frame @ [left, top, breadth, height]: [f64; 4]) {
    canvas.card(frame, tint(vertex).0, (vertex.ended, vertex.cut));
    let middle = left + breadth / 2.0;
    if let Some(boards) = Boards::new(&vertex.scene, CELL) {
        boards.draw(canvas, [(middle - boards.size()[0] / 2.0).round(), (top + PADDING).round()]);
    } else {
        let at = [middle, top + PADDING + FONT_SIZE / 2.0];
        canvas.text(&text(vertex), (at, Anchor::Middle), INK, FONT_SIZE);
    }
    let at = [middle, top + height - PADDING - SMALL / 2.0 + 1.0];
    canvas.text(&caption(vertex), (at, Anchor::Middle), "#444", SMALL);
}

/// A Bézier curve between two frames, and the end of the straight `lead` after it. One that skips a column is
/// bowed, so that it does not seem to stop there, and one that goes back passes above.
fn route([from, to]: [[f64; 4]; 2], lead: f64, skips: bool) -> [Point; 5] {
    if to[0] <= from[0] {
        let (start, end) = ([from[0] + 0.7 * from[2], from[1]], [to[0] + 0.3 * to[2], to[1]]);
        return [start, [start[0], start[1] - 34.0], [end[0], end[1] - 34.0], end, end];
    }
    let (start, end) = ([from[0] + from[2], from[1] + from[3] / 2.0], [to[0], to[1] + to[3] / 2.0]);
    let [across, rise] = [end[0] - lead - start[0], end[1] - start[1]];
    let bow = if skips && rise.abs() < to[3] { 0.95 * to[3] } else { 0.0 };
    let pull = if skips { GAPS[0].min(across / 2.0) } else { across / 2.0 };
    let before = [end[0] - lead, end[1]];
    [start, [start[0] + pull, start[1] + bow], [before[0] - pull, end[1] + bow], before, end]
}

/// Explains the colours that are used, and gives how far that reaches.
fn legend(canvas: &mut Canvas, report: &GraphReport) -> f64 {
    let mut tints: IndexSet<_> = report.graph.node_weights().map(tint).collect();
    tints.sort_by_key(|it| it.1);
    let (mut x, y) = (MARGIN, MARGIN + 56.0);
    let mut say = |canvas: &mut Canvas, words: &str, gap: f64| {
        canvas.text(words, ([x + gap, y], Anchor::Start), INK, 11.0);
        x += gap + 0.88 * width(words, 11.0) + 14.0;
        x
    };
    let mut next = say(canvas, "The mover", 0.0);
    for (colour, meaning) in tints {
        canvas.card([next, y - 7.0, 14.0, 14.0], colour, (false, false));
        next = say(canvas, meaning, 19.0);
    }
    for (name, style) in [(report.bold(), (INK, 1.8)), ("other move", (GREY, 1.0))] {
        canvas.arrow([0.0, 8.0, 16.0, 24.0, 24.0].map(|it| [next + it, y]), style, name);
        next = say(canvas, name, 29.0);
    }
    next
}
