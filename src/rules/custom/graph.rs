//! The field `graph`: an expression, or a file of DOT, graph6 or edges.

use std::path::Path;

use crate::base::{Error, Result, Source, count};
use crate::expr::Graph;
use crate::rules::field::Given;
use crate::rules::graph::Arrows;
use crate::rules::loader::Loader;

pub(super) fn load(given: Given<'_>, directed: bool, loader: &Loader<'_>) -> Result<Graph> {
    if given.is_bracketed() {
        return Graph::evaluate(&given.expression()?, &loader.scope, directed);
    }
    let source = loader.file(given)?;
    let is_graph6 =
        Path::new(source.name()).extension().is_some_and(|it| it.eq_ignore_ascii_case("g6"));
    let (graph, undirected) = if is_graph6 {
        (graph6(&source)?, true)
    } else {
        let mut arrows = Arrows::new(loader.budget);
        arrows.read(&source)?;
        (numbered(&arrows).map_err(|error| given.blame(error))?, arrows.undirected)
    };
    let reversed =
        graph.edges.iter().filter(|_| directed && undirected).map(|&(from, to)| (to, from));
    Ok(Graph { edges: graph.edges.iter().copied().chain(reversed).collect(), directed, ..graph })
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
    })
}

/// The format graph6: the number of vertices, and then the upper triangle by columns, six bits a byte.
fn graph6(source: &Source) -> Result<Graph> {
    let mut lines = source
        .lines()
        .map(|it| it.trim().trim_start_matches(">>graph6<<"))
        .filter(|it| !it.is_empty());
    let line = lines.next().unwrap_or(source.text());
    let invalid = |line, cause: String| {
        source.blame(
            line,
            Error::input(cause).help("the file holds one graph in graph6, such as `Cx`"),
        )
    };
    if let Some(second) = lines.next() {
        return Err(invalid(second, "there is more than one graph".to_owned()));
    }
    let sixes: Option<Vec<u8>> =
        line.bytes().map(|it| it.checked_sub(63).filter(|&it| it < 64)).collect();
    let (vertices, triangle) = match sixes.as_deref() {
        Some([63, size @ ..]) if let Some((size, rest)) = size.split_at_checked(3) => {
            (size.iter().fold(0, |sum, &six| 64 * sum + usize::from(six)), rest)
        }
        Some([size @ ..63, rest @ ..]) => (usize::from(*size), rest),
        _ => return Err(invalid(line, "this is not graph6".to_owned())),
    };
    if vertices > 256 {
        return Err(source.blame(line, Graph::too_large()));
    }
    let all = || (0..=u8::MAX).take(vertices);
    let pairs: Vec<(u8, u8)> = all().flat_map(|to| (0..to).map(move |from| (from, to))).collect();
    if triangle.len() != pairs.len().div_ceil(6) {
        let needed = count(pairs.len().div_ceil(6) as u64, "character");
        return Err(invalid(
            line,
            format!("{vertices} vertices need {needed} for their edges, not {}", triangle.len()),
        ));
    }
    let present = (0..).map(|bit: usize| triangle[bit / 6] >> (5 - bit % 6) & 1 == 1);
    let edges =
        pairs.into_iter().zip(present).filter_map(|(pair, present)| present.then_some(pair));
    Ok(Graph { vertices: all().collect(), edges: edges.collect(), directed: false })
}
