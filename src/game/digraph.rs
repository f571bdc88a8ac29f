//! A petgraph directed graph is a game as it stands.

use petgraph::graph::{DiGraph, IndexType, NodeIndex};

use super::{Game, Moves, Player, Traits};
use crate::base::Result;

/// The players push one token along the edges in turn, and whoever cannot loses.
///
/// ```
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Outcome, Play, Player, Solver};
///
/// let ring = DiGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 0)]);
/// let verdict = Solver::new(&ring).solve(&0.into(), Player::Left, Play::Normal)?;
/// assert_eq!(verdict.outcome, Outcome::Draw);
/// # Ok::<(), bouton::Error>(())
/// ```
impl<N: Sync, E: Sync, Ix: IndexType + Send + Sync> Game for DiGraph<N, E, Ix> {
    type Position = NodeIndex<Ix>;

    fn moves(&self, at: &NodeIndex<Ix>, _: Player, moves: &mut Moves<NodeIndex<Ix>>) -> Result<()> {
        moves.extend(self.neighbors(*at))
    }

    fn traits(&self) -> Traits {
        Traits { acyclic: false, ..Traits::NIM_LIKE }
    }

    fn index(&self, at: &NodeIndex<Ix>) -> Option<u32> {
        u32::try_from(at.index()).ok()
    }
}
