//! The graph of every position that play can reach.

use petgraph::graph::{DiGraph, NodeIndex};

use super::attractor::Link;
use super::table::Table;
use crate::base::{Budget, Error, ErrorKind, Pace, Result};
use crate::game::{Effect, Game, Moves, Outcome, Player};

/// A position with a player to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node<P> {
    /// The position, [canonicalized](Game::canonicalize).
    pub position: P,
    /// Whose turn it is. In an impartial game it is always Left's.
    pub mover: Player,
    /// Where play is over, the mover's result in normal play.
    pub ended: Option<Outcome>,
}

/// Nodes numbered in order of discovery, with their moves in compressed rows.
pub(super) struct Arena<G: Game> {
    pub(super) nodes: Vec<Node<G::Position>>,
    /// One more than each node's number.
    numbers: Table<G>,
    links: Vec<Link>,
    /// Where each node's links begin, and then where the last one's end.
    rows: Vec<usize>,
}

impl<G: Game> Arena<G> {
    pub(super) fn new(game: &G) -> Self {
        Self { nodes: Vec::new(), numbers: Table::new(game), links: Vec::new(), rows: vec![0] }
    }

    /// Adds all that a position reaches, and shows each move's effect to `inspect`.
    pub(super) fn explore(
        &mut self,
        game: &G,
        (position, mover): (&G::Position, Player),
        budget: &Budget,
        mut inspect: impl FnMut(Effect) -> Result<()>,
    ) -> Result<()> {
        let (mut moves, mut pace) = (Moves::new(budget), Pace::new(budget));
        self.number(game, position.clone(), mover, budget)?;
        while let Some(node) = self.nodes.get_mut(self.rows.len() - 1) {
            let mover = node.mover;
            node.ended = moves.fill(game, &node.position, mover)?;
            pace.visit(moves.len())?;
            for option in moves.drain() {
                inspect(option.effect)?;
                let node = self.number(game, option.to, option.effect.next(mover), budget)?;
                budget.push(&mut self.links, Link::new(node, option.effect.again))?;
            }
            budget.push(&mut self.rows, self.links.len())?;
        }
        Ok(())
    }

    pub(super) fn find(&self, game: &G, position: &G::Position, mover: Player) -> Option<u32> {
        let mut position = position.clone();
        game.canonicalize(&mut position);
        self.numbers.get(game, &position, mover).checked_sub(1)
    }

    /// Each node's moves, in order.
    pub(super) fn options(&self) -> impl Iterator<Item = (u32, &[Link])> + Clone + Sync {
        let links = &self.links;
        (0..).zip(self.rows.windows(2).map(|row| &links[row[0]..row[1]]))
    }

    fn number(
        &mut self,
        game: &G,
        mut position: G::Position,
        mover: Player,
        budget: &Budget,
    ) -> Result<u32> {
        game.canonicalize(&mut position);
        if let Some(number) = self.numbers.get(game, &position, mover).checked_sub(1) {
            return Ok(number);
        }
        // Each node can be won or lost, and the count of moves to either must fit 32 bits.
        let number = i32::try_from(self.nodes.len()).map_err(|_| {
            Error::new(ErrorKind::Limit, "a game with cycles may have at most 2^31 positions")
        })?;
        let (entry, index) = (number.cast_unsigned() + 1, game.index(&position));
        self.numbers.of_mut(mover).insert(&position, index, entry, budget)?;
        let mover = self.numbers.side(mover);
        budget.push(&mut self.nodes, Node { position, mover, ended: None })?;
        Ok(number.cast_unsigned())
    }
}

/// Every position that play reaches from `start`, as a petgraph graph whose node 0 is the start.
///
/// ```
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Budget, Player, Sum, position_graph};
///
/// let two_tokens = Sum::new(DiGraph::<(), ()>::from_edges([(0, 1), (1, 2)]))?;
/// let start = vec![0.into(), 0.into()].into();
/// let graph = position_graph(&two_tokens, &start, Player::Left, &Budget::default())?;
/// assert_eq!(graph.node_count(), 6);
/// # Ok::<(), bouton::Error>(())
/// ```
pub fn position_graph<G: Game>(
    game: &G,
    start: &G::Position,
    first: Player,
    budget: &Budget,
) -> Result<DiGraph<Node<G::Position>, Effect>> {
    let (mut arena, mut effects) = (Arena::new(game), Vec::new());
    arena.explore(game, (start, first), budget, |effect| budget.push(&mut effects, effect))?;
    budget.claim(2 * (size_of_val(&*arena.nodes) + size_of_val(&*effects)))?;
    let mut graph = DiGraph::with_capacity(arena.nodes.len(), effects.len());
    for node in std::mem::take(&mut arena.nodes) {
        graph.add_node(node);
    }
    let edges = arena.options().flat_map(|(from, row)| row.iter().map(move |to| (from, to.node())));
    for ((from, to), effect) in edges.zip(effects) {
        graph
            .try_add_edge(NodeIndex::from(from), NodeIndex::from(to), effect)
            .map_err(|error| Error::new(ErrorKind::Limit, error.to_string()))?;
    }
    Ok(graph)
}
