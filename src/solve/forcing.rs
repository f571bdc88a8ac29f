//! Can the mover force this goal, and how? Each question goes to the cheapest engine for it.

use super::Evaluator;
use super::folds::{CanForce, Grundy};
use super::retrograde::{Retrograde, Role};
use crate::base::{Budget, Error, ErrorKind, Pace, Result};
use crate::game::{Game, Move, Moves, Outcome, Play, Player, Traits};
use crate::theory::{Goal, Powers};

pub(super) struct Forcing<G: Game> {
    game: G,
    traits: Traits,
    pace: Pace,
    /// The conventions that will be asked about, so that one pass can answer for all of them.
    pub(super) plays: Vec<Play>,
    evaluator: Evaluator<G, CanForce>,
    pub(super) grundy: Evaluator<G, Grundy>,
    /// Whether normal play goes by Grundy values, once the game has shown that.
    by_grundy: Option<bool>,
    retrograde: Option<Retrograde<G>>,
    /// Whether best moves go by remoteness. A cycle that is met late depends on the threads' luck,
    /// and must not change the move.
    by_remoteness: bool,
}

impl<G: Game + Copy> Forcing<G> {
    pub(super) fn new(game: G, budget: &Budget) -> Self {
        Self {
            game,
            traits: game.traits(),
            pace: Pace::new(budget),
            plays: Play::BOTH.to_vec(),
            evaluator: Evaluator::new(game, CanForce::only([]), budget),
            grundy: Evaluator::new(game, Grundy, budget),
            by_grundy: None,
            by_remoteness: true,
            retrograde: None,
        }
    }

    /// Whether `mover` can force `goal`, which names results as in normal play.
    pub(super) fn can_force(
        &mut self,
        position: &G::Position,
        mover: Player,
        mut goal: Goal,
    ) -> Result<bool> {
        self.pace.work(1)?;
        let (wins, loses) = (goal.allows(Outcome::Win), goal.allows(Outcome::Lose));
        if let Some(play) = self.as_win(goal) {
            if let Some(verdict) = self.game.shortcut(position, mover, play, &self.pace.budget)? {
                return Ok(verdict.outcome == Outcome::Win);
            }
            goal = Goal::WIN.under(play);
        } else if self.traits.always_won() || [Goal::ANYTHING, Goal::NOTHING].contains(&goal) {
            return Ok(wins);
        }
        if self.has_grundy_values(position)? && wins && !loses {
            // The fold skips nothing, so a value proves that there is no cycle, and no draw.
            match self.grundy.value(position, mover) {
                Err(error) if error.kind() == ErrorKind::Cycle => self.by_grundy = Some(false),
                value => return Ok(value? != 0),
            }
        }
        if let Some((retrograde, node)) = self.in_retrograde(position, mover) {
            return retrograde.can_force(node, goal);
        }
        if !self.traits.loopy {
            self.prepare_for(goal);
            match self.evaluator.value(position, mover) {
                Err(error) if error.kind() == ErrorKind::Cycle => {}
                powers => return Ok(powers?.can_force(goal)),
            }
        }
        self.by_remoteness &= !self.evaluator.is_past_probe();
        let (earlier, budget) = (self.retrograde.take(), &self.pace.budget);
        self.retrograde = Some(Retrograde::new(&self.game, (position, mover), earlier, budget)?);
        self.can_force(position, mover, goal)
    }

    /// Whether `mover` can force `goal` after making `made`.
    pub(super) fn can_force_by(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
        goal: Goal,
    ) -> Result<bool> {
        if made.effect.again {
            return self.can_force(&made.to, mover, goal);
        }
        Ok(!self.can_force(&made.to, mover.opponent(), goal.opposed())?)
    }

    /// Every goal that `mover` can force, in a game that cannot end unknown.
    pub(super) fn powers(&mut self, position: &G::Position, mover: Player) -> Result<Powers> {
        if !self.traits.always_won() {
            // No position can force nothing, so none is skipped, and no unknown one is missed.
            self.prepare_for(Goal::NOTHING);
        }
        let mut goals = Vec::new();
        for goal in Goal::all() {
            goals.extend(self.can_force(position, mover, goal)?.then_some(goal));
        }
        let in_retrograde = self.retrograde.as_ref().is_some_and(Retrograde::met_unknown);
        if in_retrograde || self.evaluator.fold().met_unknown() {
            return Err(Error::input("a game that can end `Unknown` cannot be a round of a match")
                .help("give the cut-off positions a result, or use `solve`"));
        }
        Ok(goals.into_iter().collect())
    }

    /// A move after which `mover` can still force `goal`. Where remoteness is known and the goal
    /// needs play to end, it is the fastest.
    pub(super) fn forcing_move(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<Option<Move<G::Position>>> {
        if !self.can_force(position, mover, goal)? {
            return Ok(None);
        }
        let indifferent = self.traits.always_won() && goal.allows(Outcome::Win);
        if let Some(play) = self.as_win(goal).or(indifferent.then_some(Play::Normal))
            && let Some(verdict) = self.game.shortcut(position, mover, play, &self.pace.budget)?
        {
            return Ok(verdict.best);
        }
        if !goal.allows(Outcome::Draw) && self.is_timed(position, mover) {
            let timed = self.timed_options(position, mover, Role::Mover, goal)?;
            return Ok(timed.into_iter().min_by_key(|&(moves, _)| moves).map(|(_, made)| made));
        }
        for option in self.options(position, mover)? {
            if self.can_force_by(&option, mover, goal)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    /// A move for a player who loses under `play`: where there are cycles, the slowest to lose.
    pub(super) fn losing_move(
        &mut self,
        position: &G::Position,
        mover: Player,
        play: Play,
    ) -> Result<Option<Move<G::Position>>> {
        if !self.is_timed(position, mover) {
            return Ok(self.options(position, mover)?.into_iter().next());
        }
        let timed = self.timed_options(position, mover, Role::Waiter, Goal::WIN.under(play))?;
        Ok(timed.into_iter().max_by_key(|&(moves, _)| moves).map(|(_, made)| made))
    }

    pub(super) fn options(
        &self,
        position: &G::Position,
        mover: Player,
    ) -> Result<Vec<Move<G::Position>>> {
        let mut moves = Moves::new(&self.pace.budget);
        moves.fill(&self.game, position, mover)?;
        self.pace.budget.claim(moves.len() * size_of::<Move<G::Position>>())?;
        Ok(moves.drain().collect())
    }

    /// The options after which the player now in `role` can force `goal`, with how long it takes.
    fn timed_options(
        &mut self,
        position: &G::Position,
        mover: Player,
        role: Role,
        goal: Goal,
    ) -> Result<Vec<(u32, Move<G::Position>)>> {
        let mut timed = Vec::new();
        for option in self.options(position, mover)? {
            let (next, role) = (option.effect.next(mover), role.across(option.effect.again));
            if let Some((retrograde, node)) = self.in_retrograde(&option.to, next)
                && let Some(moves) = retrograde.remoteness(node, role, goal)?
            {
                timed.push((moves, option));
            }
        }
        Ok(timed)
    }

    fn is_timed(&mut self, position: &G::Position, mover: Player) -> bool {
        self.by_remoteness && self.in_retrograde(position, mover).is_some()
    }

    fn in_retrograde(
        &mut self,
        position: &G::Position,
        mover: Player,
    ) -> Option<(&mut Retrograde<G>, u32)> {
        let retrograde = self.retrograde.as_mut()?;
        let node = retrograde.find(&self.game, position, mover)?;
        Some((retrograde, node))
    }

    /// The convention under which forcing `goal` is just winning, in a game that is always won.
    fn as_win(&self, goal: Goal) -> Option<Play> {
        match (self.traits.always_won(), goal.allows(Outcome::Win), goal.allows(Outcome::Lose)) {
            (true, true, false) => Some(Play::Normal),
            (true, false, true) => Some(Play::Misere),
            _ => None,
        }
    }

    fn has_grundy_values(&mut self, position: &G::Position) -> Result<bool> {
        let Traits { impartial, plain, loopy, .. } = self.traits;
        if self.by_grundy.is_none() && impartial && plain && !loopy {
            let mut parts = Vec::new();
            self.game.parts(position, &mut parts)?;
            if !parts.is_empty() || self.game.grundy(position, &self.pace.budget)?.is_some() {
                self.by_grundy = Some(true);
            }
        }
        Ok(self.by_grundy == Some(true))
    }

    /// Makes the evaluator exact for `goal` and for the expected questions, and for no more than
    /// that, since the fewer goals it tracks the more options it skips.
    fn prepare_for(&mut self, goal: Goal) {
        let fold = self.evaluator.fold();
        if fold.is_exact_for(goal) {
            return;
        }
        let plays =
            self.plays.iter().filter(|&&play| play == Play::Misere || self.by_grundy != Some(true));
        let ladder = Goal::LADDER.into_iter().filter(|&(rung, _)| rung != Goal::ANYTHING);
        let expected =
            plays.flat_map(|&play| ladder.clone().map(move |(rung, _)| rung.under(play)));
        let earlier = Goal::all().filter(|&goal| fold.is_exact_for(goal));
        let fold = if goal == Goal::NOTHING {
            CanForce::everything()
        } else {
            CanForce::only(expected.chain(earlier).chain([goal]))
        };
        self.evaluator = Evaluator::new(self.game, fold, &self.pace.budget);
    }
}
