//! The format graph6: a graph a line, as its number of vertices and then the upper triangle of its
//! matrix by columns, six bits a character.

use crate::base::{Error, Result, Source, count};
use crate::expr::Graph;
use crate::game::Shape;

/// The graphs of a file, unread.
pub(crate) fn lines(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().map(|it| it.trim().trim_start_matches(">>graph6<<")).filter(|it| !it.is_empty())
}

/// The only graph of a file.
pub(super) fn single(source: &Source) -> Result<Graph> {
    let mut lines = lines(source);
    let line = lines.next().unwrap_or(source.text());
    if let Some(second) = lines.next() {
        let error = Error::input("there is more than one graph");
        return Err(
            source.blame(second, error.help("`bouton table --vary graph=FILE` takes each in turn"))
        );
    }
    read(line).map_err(|error| source.blame(line, error))
}

pub(crate) fn read(line: &str) -> Result<Graph> {
    let invalid =
        |cause: String| Error::input(cause).help("a graph in graph6 is a line such as `Cx`");
    let sixes: Option<Vec<u8>> =
        line.bytes().map(|it| it.checked_sub(63).filter(|&it| it < 64)).collect();
    let (vertices, triangle) = match sixes.as_deref() {
        Some([63, size @ ..]) if let Some((size, rest)) = size.split_at_checked(3) => {
            (size.iter().fold(0, |sum, &six| 64 * sum + usize::from(six)), rest)
        }
        Some([size @ ..63, rest @ ..]) => (usize::from(*size), rest),
        _ => return Err(invalid("this is not graph6".to_owned())),
    };
    if vertices > 256 {
        return Err(Graph::too_large());
    }
    let all = || (0..=u8::MAX).take(vertices);
    let pairs: Vec<(u8, u8)> = all().flat_map(|to| (0..to).map(move |from| (from, to))).collect();
    if triangle.len() != pairs.len().div_ceil(6) {
        let needed = count(pairs.len().div_ceil(6) as u64, "character");
        return Err(invalid(format!(
            "{vertices} vertices need {needed} for their edges, not {}",
            triangle.len()
        )));
    }
    let present = (0..).map(|bit: usize| triangle[bit / 6] >> (5 - bit % 6) & 1 == 1);
    let edges =
        pairs.into_iter().zip(present).filter_map(|(pair, present)| present.then_some(pair));
    Ok(Graph {
        vertices: all().collect(),
        edges: edges.collect(),
        directed: false,
        shape: Shape::Free,
    })
}
