//! The graph on which rules are played, and the families that have names.

use super::syntax::{Expr, ExprKind};
use super::{Members, Scope, Value};
use crate::base::{Error, Result};
use crate::game::Shape;

/// The families, each with the names of its arguments.
const FAMILIES: [(&str, &[&str]); 7] = [
    ("path", &["n"]),
    ("cycle", &["n"]),
    ("complete", &["n"]),
    ("bipartite", &["m", "n"]),
    ("grid", &["rows", "cols"]),
    ("hexgrid", &["rows", "cols"]),
    ("petersen", &["n", "k"]),
];

/// A graph on at most 256 vertices, since a set must hold them.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub(crate) vertices: Members,
    pub(crate) edges: Vec<(u8, u8)>,
    pub(crate) directed: bool,
    pub(crate) shape: Shape,
}

impl Graph {
    /// A named graph, or a list of pairs.
    pub(crate) fn evaluate(expr: &Expr, scope: &Scope, directed: bool) -> Result<Self> {
        let graph = match &expr.kind {
            ExprKind::Call(name, arguments)
                if !super::compile::BUILTINS.contains(&name.as_str()) =>
            {
                let unknown = || Error::unknown("family of graphs", name, &FAMILIES.map(|it| it.0));
                let (_, names) =
                    FAMILIES.iter().find(|it| it.0 == name).ok_or_else(|| expr.blame(unknown()))?;
                let (given, named) = (&arguments.positional, &arguments.named);
                let argument = |(at, name): (usize, &&str)| {
                    given.get(at).or(named.iter().find(|it| it.0 == *name).map(|it| &it.1))
                };
                let sizes: Option<Vec<&Expr>> = names.iter().enumerate().map(argument).collect();
                let Some(sizes) = sizes.filter(|it| it.len() == given.len() + named.len()) else {
                    let error = Error::input(format!("`{name}` does not take these arguments"));
                    return Err(
                        expr.blame(error.help(format!("write `{name}({})`", names.join(", "))))
                    );
                };
                let size =
                    |it: &Expr| scope.evaluate(it)?.integer().map_err(|error| it.blame(error));
                family(name, &sizes.into_iter().map(size).collect::<Result<Vec<_>>>()?, directed)
            }
            _ => listed(scope.evaluate(expr)?, directed),
        };
        graph.map_err(|error| expr.blame(error))
    }

    /// The edges as arrows: as they are written, and if `both_ways` also reversed.
    pub(super) fn arcs(&self, both_ways: bool) -> impl Iterator<Item = (u8, u8)> {
        let reversed = self.edges.iter().filter(move |_| both_ways).map(|&(from, to)| (to, from));
        self.edges.iter().copied().chain(reversed)
    }

    /// The error for a graph past the limit.
    pub(crate) fn too_large() -> Error {
        Error::input("a graph has at most 256 vertices, numbered from 0 to 255")
            .help("for one token on a larger graph, use the kind `Graph`")
    }
}

fn vertex(number: i64) -> Result<u8> {
    u8::try_from(number).map_err(|_| Graph::too_large())
}

fn listed(pairs: Value, directed: bool) -> Result<Graph> {
    let edge = |pair: Value| match pair.integers().as_deref() {
        Ok(&[from, to]) => Ok((vertex(from)?, vertex(to)?)),
        _ => Err(Error::input("an edge is a pair of vertices").help("write `[(0, 1), (1, 2)]`")),
    };
    let edges: Vec<(u8, u8)> = pairs.items()?.into_iter().map(edge).collect::<Result<_>>()?;
    Ok(Graph {
        vertices: edges.iter().flat_map(|&(from, to)| [from, to]).collect(),
        edges,
        directed,
        shape: Shape::Free,
    })
}

fn family(name: &str, sizes: &[i64], directed: bool) -> Result<Graph> {
    if let Some(size) = sizes.iter().find(|&&size| size < 0) {
        return Err(
            Error::input(format!("a graph's size cannot be {size}")).help("sizes are 0 or more")
        );
    }
    let (m, n) = (sizes[0], sizes[sizes.len() - 1]);
    let count = match name {
        "bipartite" => m.saturating_add(n),
        "grid" | "hexgrid" => m.saturating_mul(n),
        "petersen" => m.saturating_mul(2),
        _ => n,
    };
    if count > 256 {
        return Err(Graph::too_large());
    }
    let in_ring = |a: i64, b: i64, step: i64, length: i64| {
        (a + step % length) % length == b || (b + step % length) % length == a
    };
    let joined = |a: i64, b: i64| match name {
        "path" => b == a + 1,
        "cycle" => in_ring(a, b, 1, n),
        "complete" => a < b,
        "bipartite" => a < m && m <= b,
        "petersen" if b < m => in_ring(a, b, 1, m),
        "petersen" if a < m => b == a + m,
        "petersen" => in_ring(a - m, b - m, n, m),
        _ => {
            let step = (b / n - a / n, b % n - a % n);
            step == (0, 1) || step == (1, 0) || name == "hexgrid" && step == (1, -1)
        }
    };
    let pairs =
        (0..count).flat_map(|a| (a..count).map(move |b| (a, b))).filter(|&(a, b)| joined(a, b));
    let edges = pairs.map(|(a, b)| Ok((vertex(a)?, vertex(b)?))).collect::<Result<_>>()?;
    let [first, cols] = [m, n].map(|it| usize::try_from(it).unwrap_or(0));
    let shape = match name {
        "cycle" | "complete" => Shape::Rings { rings: 1 },
        "petersen" => Shape::Rings { rings: 2 },
        "bipartite" => Shape::Sides { first },
        _ => Shape::Lattice { cols, slanted: name == "hexgrid" },
    };
    Ok(Graph { vertices: (0..count).map(vertex).collect::<Result<_>>()?, edges, directed, shape })
}
