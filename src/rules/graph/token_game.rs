//! The game of one token on a directed graph.

use indexmap::IndexSet;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::arrows::{self, Arrows, Names};
use crate::base::{Error, Result};
use crate::game::{
    Diagram, Ending, Game, Moves, Notation, Packable, Packing, Player, Scene, Scenic, Shape, Traits,
};

/// The most vertices in a diagram.
const MOST_DRAWN: usize = 32;

pub(in crate::rules) struct TokenGame {
    /// A vertex may end the game, and an arrow may belong to one player.
    graph: DiGraph<Option<Ending>, Option<Player>>,
    names: Names,
    stuck: Ending,
    traits: Traits,
}

impl TokenGame {
    pub(super) fn new(arrows: Arrows, ends: &[(u32, Ending)], stuck: Ending) -> Result<Self> {
        let Arrows { names, mut list, mut pace, .. } = arrows;
        pace.budget.claim(32 * names.len() + 20 * list.len())?;
        let mut graph = DiGraph::with_capacity(names.len(), list.len());
        for _ in &names {
            graph.add_node(None);
        }
        for &(vertex, ending) in ends {
            graph[NodeIndex::from(vertex)] = Some(ending);
        }
        // A vertex's arrows then lie together. They go in backwards, as petgraph lists the newest first.
        list.sort_by_key(|&(from, ..)| from);
        for &(from, to, only) in list.iter().rev() {
            pace.work(1)?;
            if graph[NodeIndex::from(from)].is_none() {
                graph
                    .try_add_edge(from.into(), to.into(), only)
                    .map_err(|_| Error::out_of_memory())?;
            }
        }
        let allowed = Traits::of_endings(ends.iter().map(|&(_, ending)| ending).chain([stuck]));
        let acyclic = toposort(&graph, None).is_ok();
        let traits = Traits {
            impartial: allowed.impartial && list.iter().all(|&(.., only)| only.is_none()),
            acyclic,
            loopy: !acyclic,
            ..allowed
        };
        Ok(Self { graph, names, stuck, traits })
    }
}

impl Game for TokenGame {
    type Position = u32;

    const MAY_SCORE: bool = false;

    #[allow(clippy::cast_possible_truncation, reason = "the graph's indices have 32 bits")]
    fn moves(&self, &vertex: &u32, mover: Player, moves: &mut Moves<u32>) -> Result<()> {
        let arrows = self.graph.edges(vertex.into());
        let open = arrows.filter(|arrow| arrow.weight().is_none_or(|only| only == mover));
        moves.extend(open.map(|arrow| arrow.target().index() as u32))
    }

    fn ending(&self, &vertex: &u32, _: Player) -> Result<Option<Ending>> {
        Ok(self.graph[NodeIndex::from(vertex)])
    }

    fn stuck(&self, _: &u32) -> Ending {
        self.stuck
    }

    fn traits(&self) -> Traits {
        self.traits
    }

    fn index(&self, &vertex: &u32) -> Option<u32> {
        Some(vertex)
    }

    fn index_count(&self) -> Option<u32> {
        u32::try_from(self.names.len()).ok()
    }
}

impl Packable for TokenGame {
    fn packing(&self, _: &u32) -> Result<impl Packing<Position = u32>> {
        Ok(Vertices(self.names.len()))
    }
}

/// How many there are.
struct Vertices(usize);

impl Packing for Vertices {
    type Position = u32;

    fn bits(&self) -> usize {
        self.0.next_power_of_two().ilog2() as usize
    }

    fn pack(&self, &vertex: &u32, key: &mut [u64]) {
        key[0] = vertex.into();
    }

    #[allow(clippy::cast_possible_truncation, reason = "it was packed from 32 bits")]
    fn unpack(&self, key: &[u64]) -> u32 {
        key[0] as u32
    }
}

impl Notation for TokenGame {
    fn show(&self, &vertex: &u32) -> String {
        self.names[vertex as usize].to_string()
    }

    fn parse(&self, text: &str) -> Result<u32> {
        let vertex =
            [text, text.trim()].into_iter().find_map(|name| arrows::find(&self.names, name));
        vertex.ok_or_else(|| arrows::unknown(&self.names, text))
    }
}

impl Scenic for TokenGame {
    fn scene(&self, vertex: &u32) -> Scene {
        Scene::Token { vertex: self.show(vertex) }
    }

    /// All of a small graph, and otherwise what the tokens reach first.
    fn diagram(&self, around: &[&u32]) -> Option<Diagram> {
        let whole = self.names.len() <= MOST_DRAWN;
        let mut drawn: IndexSet<NodeIndex> = if whole {
            self.graph.node_indices().collect()
        } else {
            around.iter().map(|&&it| it.into()).collect()
        };
        for at in 0..MOST_DRAWN {
            let Some(&from) = drawn.get_index(at) else { break };
            for to in self.graph.neighbors(from) {
                if drawn.len() < MOST_DRAWN {
                    drawn.insert(to);
                }
            }
        }
        let arrows = drawn.iter().enumerate().flat_map(|(from, &vertex)| {
            self.graph.edges(vertex).map(move |it| (from, it.target(), *it.weight()))
        });
        let edges =
            arrows.filter_map(|(from, to, only)| Some((from, drawn.get_index_of(&to)?, only)));
        Some(Diagram {
            vertices: drawn.iter().map(|it| self.names[it.index()].to_string()).collect(),
            edges: edges.collect::<IndexSet<_>>().into_iter().collect(),
            directed: true,
            whole,
            shape: Shape::Free,
            numbers_edges: false,
        })
    }
}
