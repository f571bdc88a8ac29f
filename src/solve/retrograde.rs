//! Retrograde analysis, for games with cycles.

use hashbrown::HashMap;

use super::arena::{Arena, Link};
use super::folds::refuse_score;
use crate::base::{Budget, Pace, Result};
use crate::game::{Game, Outcome, Player};
use crate::theory::Goal;

/// Which player at a node is trying to force the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Mover,
    Waiter,
}

impl Role {
    /// The same player's role at the other end of a move.
    pub(super) fn across(self, again: bool) -> Self {
        if (self == Self::Mover) == again { Self::Mover } else { Self::Waiter }
    }
}

const NEVER: u32 = u32::MAX;

/// Works backwards from the ends of an [`Arena`], once for each goal that is asked about.
pub(super) struct Retrograde<G: Game> {
    arena: Arena<G>,
    /// The moves into each node, in compressed rows.
    parents: Vec<Link>,
    rows: Vec<usize>,
    /// For each node and role, the moves needed to force the goal against the longest resistance.
    attractors: HashMap<Goal, Vec<[u32; 2]>>,
    pace: Pace,
}

impl<G: Game> Retrograde<G> {
    /// Covers what `root` reaches, and whatever `earlier` covered.
    pub(super) fn new(
        game: &G,
        root: (&G::Position, Player),
        earlier: Option<Self>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut arena = earlier.map_or_else(|| Arena::new(game), |earlier| earlier.arena);
        arena.explore(game, root, budget, refuse_score)?;

        // A counting sort: each row's end moves down to its start as the row is filled.
        let mut pace = Pace::new(budget);
        let mut rows = budget.filled(arena.nodes.len() + 1, 0)?;
        for (_, options) in arena.options() {
            pace.work(options.len())?;
            for option in options {
                rows[option.node as usize] += 1;
            }
        }
        for node in 1..rows.len() {
            rows[node] += rows[node - 1];
        }
        let mut parents = budget.filled(rows[arena.nodes.len()], Link::default())?;
        for (node, options) in arena.options() {
            pace.work(options.len())?;
            for option in options {
                rows[option.node as usize] -= 1;
                parents[rows[option.node as usize]] = Link { node, again: option.again };
            }
        }
        Ok(Self { arena, parents, rows, attractors: HashMap::new(), pace })
    }

    pub(super) fn find(&self, game: &G, position: &G::Position, mover: Player) -> Option<u32> {
        self.arena.find(game, position, mover)
    }

    pub(super) fn met_unknown(&self) -> bool {
        self.arena.nodes.iter().any(|node| node.ended == Some(Outcome::Unknown))
    }

    /// Whether the mover can force `goal`. Endless play is a draw, so a goal that allows a draw is
    /// met by never letting the opponent end the game outside it.
    pub(super) fn can_force(&mut self, node: u32, goal: Goal) -> Result<bool> {
        Ok(if goal.allows(Outcome::Draw) {
            self.remoteness(node, Role::Waiter, goal.opposed())?.is_none()
        } else {
            self.remoteness(node, Role::Mover, goal)?.is_some()
        })
    }

    /// In how many moves the player in `role` can force play to end within `goal`, if they can.
    pub(super) fn remoteness(&mut self, node: u32, role: Role, goal: Goal) -> Result<Option<u32>> {
        if !self.attractors.contains_key(&goal) {
            let attractor = self.attractor(goal)?;
            self.attractors.insert(goal, attractor);
        }
        let moves = self.attractors[&goal][node as usize][role as usize];
        Ok((moves != NEVER).then_some(moves))
    }

    fn attractor(&mut self, goal: Goal) -> Result<Vec<[u32; 2]>> {
        let budget = self.pace.budget.clone();
        let mut remoteness = budget.filled(self.arena.nodes.len(), [NEVER; 2])?;
        let mut escapes = budget.filled(self.arena.nodes.len(), 0)?;
        let mut queue = Vec::new();
        for ((number, options), node) in self.arena.options().zip(&self.arena.nodes) {
            escapes[number as usize] = options.len();
            let Some(outcome) = node.ended else { continue };
            for (role, outcome) in [(Role::Mover, outcome), (Role::Waiter, outcome.reversed())] {
                if goal.allows(outcome) {
                    remoteness[number as usize][role as usize] = 0;
                    budget.push(&mut queue, (number, role))?;
                }
            }
        }
        // First in, first out: the forcing player hurries, and the other stalls.
        let mut next = 0;
        while let Some(&(node, role)) = queue.get(next) {
            next += 1;
            let moves = remoteness[node as usize][role as usize] + 1;
            let parents = &self.parents[self.rows[node as usize]..self.rows[node as usize + 1]];
            self.pace.work(parents.len() + 1)?;
            for parent in parents {
                let (at, role) = (parent.node as usize, role.across(parent.again));
                let forced = match role {
                    Role::Mover => remoteness[at][role as usize] == NEVER,
                    Role::Waiter => {
                        escapes[at] -= 1;
                        escapes[at] == 0
                    }
                };
                if forced {
                    remoteness[at][role as usize] = moves;
                    budget.push(&mut queue, (parent.node, role))?;
                }
            }
        }
        Ok(remoteness)
    }
}
