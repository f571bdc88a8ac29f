//! A bounded sample of a game's positions. It trusts none of the game's promises.

use indexmap::IndexMap;

use super::Coverage;
use crate::base::{Budget, ErrorKind, Pace, Result};
use crate::game::{Game, Moves, Player};

const MOST_POSITIONS: usize = 20_000;
const MOST_MOVES: usize = 400_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// On the path from the start.
    Open,
    /// All that it reaches is in the sample, and its longest play has so many moves.
    Closed(u32),
    /// It reaches a cycle or leaves the sample.
    Unclosed,
}

impl State {
    /// The height of a parent, once this is among its options.
    fn below(self, height: Option<u32>) -> Option<u32> {
        if let Self::Closed(own) = self { height.map(|it| it.max(own + 1)) } else { None }
    }
}

pub(super) struct Sample<P> {
    nodes: IndexMap<(P, Player), State>,
    /// The nodes, shortest game first.
    order: Vec<usize>,
    complete: bool,
    /// A position to which play can return.
    pub(super) repeated: Option<P>,
}

impl<P: Clone + Eq + std::hash::Hash> Sample<P> {
    /// Goes depth first, so that even a huge game yields positions that can be solved whole.
    pub(super) fn explore<G: Game<Position = P>>(
        game: &G,
        start: &P,
        budget: &Budget,
    ) -> Result<Self> {
        let mut sample =
            Self { nodes: IndexMap::new(), order: Vec::new(), complete: true, repeated: None };
        let (mut moves, mut pace) = (Moves::at_most(MOST_MOVES, budget), Pace::new(budget));
        let mut listed = 0;
        // Each frame: its node, the options yet to visit, and its height if those visited were closed.
        let roots = Player::BOTH.map(|mover| (start.clone(), mover));
        let mut stack = vec![(None, Vec::from(roots), Some(0))];
        while let Some((node, options, closed)) = stack.last_mut() {
            let Some(option) = options.pop() else {
                let (node, closed) = (*node, *closed);
                stack.pop();
                if let (Some(node), Some(parent)) = (node, stack.last_mut()) {
                    sample.nodes[node] = closed.map_or(State::Unclosed, State::Closed);
                    sample.order.push(node);
                    parent.2 = sample.nodes[node].below(parent.2);
                }
                continue;
            };
            if let Some(&state) = sample.nodes.get(&option) {
                *closed = state.below(*closed);
                sample.repeated = sample.repeated.or((state == State::Open).then_some(option.0));
                continue;
            }
            let fits = sample.complete
                && sample.nodes.len() < MOST_POSITIONS
                && listed < MOST_MOVES
                && match moves.fill(game, &option.0, option.1) {
                    // Too many moves to list, unless the run itself must stop.
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        budget.check().map(|()| false)?
                    }
                    filled => filled.map(|_| true)?,
                };
            if fits {
                listed += moves.len();
                pace.visit(moves.len())?;
                let next = moves.drain().map(|it| (it.to, it.effect.next(option.1))).collect();
                stack.push((Some(sample.nodes.insert_full(option, State::Open).0), next, Some(0)));
            } else {
                (*closed, sample.complete) = (None, false);
            }
        }
        sample.order.sort_by_key(|&node| sample.nodes[node].below(Some(0)).unwrap_or(u32::MAX));
        Ok(sample)
    }

    /// Every node, each after those that it leads to.
    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = (&P, Player)> {
        self.entries().map(|((position, mover), _)| (position, *mover))
    }

    /// The nodes whose whole game is in the sample, each after those that it leads to.
    pub(super) fn solvable(&self) -> impl DoubleEndedIterator<Item = (&P, Player)> {
        let solvable =
            self.entries().filter(|(_, state)| self.complete || matches!(state, State::Closed(_)));
        solvable.map(|((position, mover), _)| (position, *mover))
    }

    pub(super) fn coverage(&self) -> Coverage {
        Coverage { positions: self.order.len() as u64, complete: self.complete }
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = (&(P, Player), &State)> {
        self.order.iter().filter_map(|&node| self.nodes.get_index(node))
    }
}
