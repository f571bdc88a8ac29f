//! Answering from the top down, by the evaluator or by pruned search.
//!
//! The evaluator's probe answers small games, and finds their cycles. Pruned search comes next, and
//! if it gives up the evaluator goes on. Any of them may fail with a cycle.

use std::sync::Arc;

use super::Evaluator;
use super::folds::{CanForce, Grundy};
use super::pruning::{Pruning, has_parts};
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{Game, Play, Player};
use crate::theory::Goal;

/// Without `MAY_SPLIT`, nothing is compiled for parts.
pub(super) struct Descent<G: Game + Copy + Send, const MAY_SPLIT: bool> {
    game: G,
    budget: Budget,
    /// The conventions that will be asked about, so that one pass can answer for all of them.
    pub(super) plays: Vec<Play>,
    evaluator: Evaluator<G, CanForce>,
    grundy: Arc<Evaluator<G, Grundy>>,
    /// Whether normal play goes by Grundy values.
    by_grundy: bool,
    /// Made for the first position that is asked about.
    pruning: Option<Pruning<G>>,
}

impl<G: Game + Copy + Send, const MAY_SPLIT: bool> Descent<G, MAY_SPLIT> {
    pub(super) fn new(game: G, budget: &Budget) -> Self {
        Self {
            game,
            budget: budget.clone(),
            plays: Play::BOTH.to_vec(),
            evaluator: Evaluator::new(game, CanForce::only([]), budget),
            grundy: Evaluator::new(game, Grundy, budget).into(),
            by_grundy: false,
            pruning: None,
        }
    }

    /// Whether `mover` can force `goal`, unless that is a question for [`search`](Self::search).
    pub(super) fn glance(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<Option<bool>> {
        let steps = self.pruning(position)?.steps;
        let is_known = self.is_by_grundy(goal) && self.has_theory(position)?;
        if steps == 0 || is_known || self.evaluator.fold().is_exact_for(Goal::NOTHING) {
            self.evaluate((position, mover), goal, false)
        } else if steps < usize::MAX || !self.game.traits().acyclic {
            self.evaluate((position, mover), goal, true)
        } else {
            Ok(None)
        }
    }

    pub(super) fn search(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<bool> {
        let (grundy, node) = (self.grundy.clone(), (position, mover));
        match self.pruning(position)?.can_force::<MAY_SPLIT>(node, goal, &grundy)? {
            Some(verdict) => Ok(verdict),
            None => Ok(self.evaluate(node, goal, false)? == Some(true)),
        }
    }

    /// The Grundy value, in an impartial plain game.
    pub(super) fn grundy(&mut self, position: &G::Position) -> Result<u64> {
        let small = self.grundy.clone();
        if !self.has_theory(position)? && self.pruning(position)?.suits_couples {
            if let Some(value) = small.within(position, Player::Left, true)? {
                return Ok(value);
            }
            if let Some(value) = self.pruning(position)?.grundy(position, &small)? {
                return Ok(value);
            }
        }
        small.share_value(position, Player::Left)
    }

    /// Makes every later answer visit every position, so that no unknown result is missed.
    pub(super) fn skip_nothing(&mut self) {
        if !self.evaluator.fold().is_exact_for(Goal::NOTHING) {
            self.evaluator = Evaluator::new(self.game, CanForce::everything(), &self.budget);
        }
    }

    pub(super) fn met_unknown(&self) -> bool {
        self.evaluator.fold().met_unknown()
    }

    /// Whether the game has proved large, so that meeting a cycle is a matter of chance.
    pub(super) fn is_past_probe(&self) -> bool {
        self.evaluator.is_past_probe() || self.by_grundy && self.grundy.is_past_probe()
    }

    fn evaluate(
        &mut self,
        (position, mover): (&G::Position, Player),
        goal: Goal,
        only_probe: bool,
    ) -> Result<Option<bool>> {
        if MAY_SPLIT && self.is_by_grundy(goal) {
            // The fold skips nothing, so a value proves that there is no cycle, and no draw.
            match self.grundy.within(position, mover, only_probe) {
                Err(error) if error.kind() == ErrorKind::Cycle => self.by_grundy = false,
                value => return Ok(value?.map(|value| value != 0)),
            }
        }
        self.prepare_for(goal);
        Ok(self.evaluator.within(position, mover, only_probe)?.map(|powers| powers.can_force(goal)))
    }

    /// Whether theory gives the Grundy value of a position, or of each of its parts.
    fn has_theory(&self, position: &G::Position) -> Result<bool> {
        if self.game.grundy(position, &self.budget)?.is_some() {
            return Ok(true);
        }
        let mut parts = Vec::new();
        self.game.parts(position, &mut parts)?;
        parts.iter().try_fold(!parts.is_empty(), |all, it| {
            Ok(all && self.game.grundy(it, &self.budget)?.is_some())
        })
    }

    fn is_by_grundy(&self, goal: Goal) -> bool {
        self.by_grundy && goal.as_win() == Some(Play::Normal)
    }

    pub(super) fn pruning(&mut self, position: &G::Position) -> Result<&mut Pruning<G>> {
        // The first position may have been over, and so have had no parts.
        if self.pruning.as_ref().is_some_and(|it| !it.splits()) && has_parts(&self.game, position)?
        {
            self.pruning = None;
        }
        Ok(match &mut self.pruning {
            Some(pruning) => pruning,
            none => {
                let (pruning, traits) =
                    (Pruning::new(self.game, position, &self.budget)?, self.game.traits());
                self.by_grundy = traits.impartial
                    && traits.plain
                    && (pruning.splits() || self.game.grundy(position, &self.budget)?.is_some());
                none.insert(pruning)
            }
        })
    }

    /// Makes the evaluator exact for `goal` and for the expected questions, and for no more than
    /// that, since the fewer goals it tracks the more options it skips.
    fn prepare_for(&mut self, goal: Goal) {
        let fold = self.evaluator.fold();
        if fold.is_exact_for(goal) {
            return;
        }
        let plays = self.plays.iter().filter(|&&play| play == Play::Misere || !self.by_grundy);
        let ladder = Goal::LADDER.into_iter().filter(|&(rung, _)| rung != Goal::ANYTHING);
        let expected =
            plays.flat_map(|&play| ladder.clone().map(move |(rung, _)| rung.under(play)));
        let earlier = Goal::all().filter(|&goal| fold.is_exact_for(goal));
        let fold = CanForce::only(expected.chain(earlier).chain([goal]));
        self.evaluator = Evaluator::new(self.game, fold, &self.budget);
    }
}
