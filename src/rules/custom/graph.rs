//! The field `graph`: an expression, or a file of DOT, graph6 or edges.

use std::path::Path;

use super::graph6;
use crate::base::Result;
use crate::expr::Graph;
use crate::game::Shape;
use crate::rules::field::Given;
use crate::rules::graph::Arrows;
use crate::rules::loader::Loader;

pub(super) fn load(given: Given<'_>, directed: bool, loader: &Loader<'_>) -> Result<Graph> {
    if let Some(graph) = &loader.definition.graph {
        return Ok(oriented(graph, directed, true));
    }
    if given.is_bracketed() {
        return Graph::evaluate(&given.expression()?, &loader.scope, directed);
    }
    let source = loader.file(given)?;
    let is_graph6 =
        Path::new(source.name()).extension().is_some_and(|it| it.eq_ignore_ascii_case("g6"));
    let (graph, undirected) = if is_graph6 {
        (graph6::single(&source)?, true)
    } else {
        let mut arrows = Arrows::new(loader.budget);
        arrows.read(&source)?;
        (numbered(&arrows).map_err(|error| given.blame(error))?, arrows.undirected)
    };
    Ok(oriented(&graph, directed, undirected))
}

/// In a `directed` game, the edges of a file that is `undirected` go both ways.
fn oriented(graph: &Graph, directed: bool, undirected: bool) -> Graph {
    let reversed =
        graph.edges.iter().filter(|_| directed && undirected).map(|&(from, to)| (to, from));
    Graph { edges: graph.edges.iter().copied().chain(reversed).collect(), directed, ..*graph }
}

/// Vertices keep their numbers if they all have one, and otherwise go in order of appearance.
fn numbered(arrows: &Arrows) -> Result<Graph> {
    if arrows.names.len() > 256 {
        return Err(Graph::too_large());
    }
    let own: Option<Vec<u8>> = arrows.names.iter().map(|name| name.parse().ok()).collect();
    let numbers = own.unwrap_or_else(|| (0..=u8::MAX).take(arrows.names.len()).collect());
    let edges =
        arrows.list.iter().map(|&(from, to, _)| (numbers[from as usize], numbers[to as usize]));
    Ok(Graph {
        vertices: numbers.iter().copied().collect(),
        edges: edges.collect(),
        directed: false,
        shape: Shape::Free,
    })
}
