//! A position as a picture made of text.

use std::fmt::{self, Display, Formatter};

use super::layout::{drawing, inert};
use crate::game::{Diagram, Held, Scene, Shape};
use crate::study::View;

/// The most counters in a row, and the most rows.
const MOST: [usize; 2] = [40, 30];

impl Display for View {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", inert(&self.subject.game), picture(self))
    }
}

/// Its lines, indented by two.
pub(super) fn picture(view: &View) -> String {
    if let Some(drawing) = drawing(&view.subject) {
        return drawing;
    }
    let parts = view.scene.terms().iter().map(|it| lines(it, view.diagram.as_ref()));
    let lines = parts.collect::<Vec<_>>().join(&"+".to_owned());
    lines
        .iter()
        .map(|it| format!("  {}", inert(it)).trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

fn lines(scene: &Scene, diagram: Option<&Diagram>) -> Vec<String> {
    match scene {
        Scene::Heaps { heaps } if heaps.is_empty() => vec!["no heaps".to_owned()],
        Scene::Heaps { heaps } => counters(heaps).unwrap_or_else(|| vec![joined(heaps, " ")]),
        Scene::Word { word } => vec![format!("{word}_")],
        Scene::Token { vertex } => vec![format!("The token is on {vertex}.")],
        Scene::Variables { variables } => {
            let lattice = diagram.map(|it| lattice(variables, it)).unwrap_or_default();
            if lattice.is_empty() { variables.iter().flat_map(variable).collect() } else { lattice }
        }
        Scene::Board { .. } | Scene::Sum { .. } => vec!["an empty board".to_owned()],
    }
}

/// A row for each size, if they are few and small.
fn counters<T: Copy + TryInto<usize>>(sizes: &[T]) -> Option<Vec<String>> {
    let row = |&size: &T| {
        let size = size.try_into().ok().filter(|&it| it <= MOST[0] && sizes.len() <= MOST[1])?;
        Some(format!("{size:>2} {}", " ●".repeat(size)))
    };
    sizes.iter().map(row).collect()
}

fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

fn variable((name, held): &(String, Held)) -> Vec<String> {
    match held {
        Held::Integer(value) => vec![format!("{name} = {value}")],
        Held::Set(set) => vec![format!("{name} = {{{}}}", joined(set, ", "))],
        Held::List(list) => {
            let head = format!("{name} = [{}]", joined(list, ", "));
            [head].into_iter().chain(counters(list).unwrap_or_default()).collect()
        }
    }
}

/// On a grid, each vertex shows the initials of the sets that hold it, or else its number.
fn lattice(variables: &[(String, Held)], diagram: &Diagram) -> Vec<String> {
    let (Shape::Lattice { cols: cols @ 1.., slanted }, false) =
        (diagram.shape, diagram.numbers_edges)
    else {
        return Vec::new();
    };
    let mut marks: Vec<(char, &[u8])> = Vec::new();
    for (name, held) in variables {
        let Held::Set(members) = held else { return Vec::new() };
        let unused = name
            .to_uppercase()
            .chars()
            .chain('A'..='Z')
            .find(|it| it.is_ascii_alphabetic() && marks.iter().all(|mark| mark.0 != *it));
        if members.iter().any(|&it| usize::from(it) >= diagram.vertices.len()) || unused.is_none() {
            return Vec::new();
        }
        marks.extend(unused.map(|it| (it, &members[..])));
    }
    let cell = |vertex: usize| {
        let holders = marks.iter().filter(|it| it.1.iter().any(|&it| usize::from(it) == vertex));
        let marks: String = holders.map(|it| it.0).collect();
        format!("{:>4}", if marks.is_empty() { vertex.to_string() } else { marks })
    };
    let cells: Vec<String> = (0..diagram.vertices.len()).map(cell).collect();
    let rows = cells.chunks(cols).enumerate();
    let rows =
        rows.map(|(row, cells)| "  ".repeat(if slanted { row } else { 0 }) + &cells.concat());
    let key: Vec<String> =
        marks.iter().zip(variables).map(|(mark, it)| format!("{}: {}", mark.0, it.0)).collect();
    rows.chain([String::new(), key.join(", ")]).collect()
}
