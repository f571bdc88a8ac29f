//! Retrograde analysis, for games with cycles.

use hashbrown::HashMap;

use super::arena::Arena;
use super::attractor::{Attractor, Parents, Role};
use super::folds::refuse_score;
use crate::base::{Budget, Crew, Result};
use crate::game::{Game, Outcome, Player};
use crate::theory::Goal;

/// Works backwards from the ends of an [`Arena`], once for each goal that is asked about.
pub(super) struct Retrograde<G: Game> {
    arena: Arena<G>,
    parents: Parents,
    attractors: HashMap<Goal, Attractor>,
    crew: Crew,
}

impl<G: Game> Retrograde<G> {
    /// Covers what the `roots` reach, and whatever `earlier` covered.
    pub(super) fn new(
        game: &G,
        (roots, mover): (&[G::Position], Player),
        earlier: Option<Self>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut arena = earlier.map_or_else(|| Arena::new(game), |earlier| earlier.arena);
        roots
            .iter()
            .try_for_each(|root| arena.explore(game, (root, mover), budget, refuse_score))?;
        let crew = Crew::new(budget);
        let parents = Parents::new(arena.nodes.len(), &[arena.options()], &crew)?;
        Ok(Self { arena, parents, attractors: HashMap::new(), crew })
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
            let exits = |node: u32| match self.arena.nodes[node as usize].ended {
                Some(result) => [result, result.reversed()].map(|it| goal.allows(it).then_some(0)),
                None => [None, Some(0)],
            };
            self.attractors.insert(goal, self.parents.attractor(&exits, &self.crew)?);
        }
        Ok(self.attractors[&goal].remoteness(node, role))
    }
}
