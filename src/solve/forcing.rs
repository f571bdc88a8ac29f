//! Can the mover force this goal, and how? Each question goes to the cheapest engine for it.

use std::cmp::Reverse;

use super::attractor::Role;
use super::descent::Descent;
use super::problems::{LAST, Mirrored, Rater};
use super::retrograde::Retrograde;
use crate::base::{Budget, Error, ErrorKind, Pace, Result};
use crate::game::{Game, Move, Moves, Outcome, Play, Player, Traits};
use crate::theory::{Goal, Powers};

/// Rating more options than this could cost more than solving them.
const MOST_RATED: usize = 1 << 9;

pub(super) struct Forcing<G: Game + Copy + Send, const MAY_SPLIT: bool> {
    game: G,
    traits: Traits,
    pace: Pace,
    pub(super) descent: Descent<G, MAY_SPLIT>,
    retrograde: Option<Retrograde<G>>,
    /// Whether best moves go by remoteness. A cycle that is met late depends on the threads' luck,
    /// and must not change the move.
    by_remoteness: bool,
}

impl<G: Game + Copy + Send, const MAY_SPLIT: bool> Forcing<G, MAY_SPLIT> {
    pub(super) fn new(game: G, budget: &Budget) -> Self {
        Self {
            game,
            traits: game.traits(),
            pace: Pace::new(budget),
            descent: Descent::new(game, budget),
            by_remoteness: true,
            retrograde: None,
        }
    }

    /// Whether `mover` can force `goal`, which names results as in normal play.
    pub(super) fn can_force(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<bool> {
        self.decide((position, mover), goal, true)
    }

    fn decide(
        &mut self,
        (position, mover): (&G::Position, Player),
        mut goal: Goal,
        is_root: bool,
    ) -> Result<bool> {
        self.pace.work(1)?;
        if let Some(play) = self.as_win(goal) {
            if let Some(verdict) = self.game.shortcut(position, mover, play, &self.pace.budget)? {
                return Ok(verdict.outcome == Outcome::Win);
            }
            goal = Goal::WIN.under(play);
        } else if self.traits.always_won() || [Goal::ANYTHING, Goal::NOTHING].contains(&goal) {
            return Ok(goal.allows(Outcome::Win));
        }
        if let Some((retrograde, node)) = self.in_retrograde(position, mover) {
            return retrograde.can_force(node, goal);
        }
        if !self.traits.loopy {
            match self.descend((position, mover), goal, is_root) {
                Err(error) if error.kind() == ErrorKind::Cycle => {}
                verdict => return verdict,
            }
        }
        self.by_remoteness &= !self.descent.is_past_probe();
        self.analyse(std::slice::from_ref(position), mover)?;
        self.can_force(position, mover, goal)
    }

    /// Makes retrograde analysis cover all that these positions reach.
    fn analyse(&mut self, positions: &[G::Position], mover: Player) -> Result<()> {
        if positions.iter().any(|it| self.in_retrograde(it, mover).is_none()) {
            let (earlier, budget) = (self.retrograde.take(), &self.pace.budget);
            self.retrograde =
                Some(Retrograde::new(&self.game, (positions, mover), earlier, budget)?);
        }
        Ok(())
    }

    pub(super) fn has_met_cycle(&self) -> bool {
        self.retrograde.is_some() || self.traits.loopy
    }

    pub(super) fn hurry(&mut self, position: &G::Position, mover: Player) -> Result<()> {
        self.by_remoteness = true;
        self.analyse(std::slice::from_ref(position), mover)
    }

    /// The length of a game that is won or lost, if retrograde analysis has covered it.
    pub(super) fn remoteness(
        &mut self,
        (position, mover): (&G::Position, Player),
        outcome: Outcome,
        play: Play,
    ) -> Result<Option<u32>> {
        let role = match outcome {
            Outcome::Win => Role::Mover,
            Outcome::Lose => Role::Waiter,
            _ => return Ok(None),
        };
        let Some((retrograde, node)) = self.in_retrograde(position, mover) else { return Ok(None) };
        retrograde.remoteness(node, role, Goal::WIN.under(play))
    }

    pub(super) fn foresee(&mut self, positions: &[G::Position], mover: Player) -> Result<bool> {
        if self.retrograde.is_some() {
            self.analyse(positions, mover)?;
        }
        Ok(self.retrograde.is_some())
    }

    fn descend(
        &mut self,
        (position, mover): (&G::Position, Player),
        goal: Goal,
        is_root: bool,
    ) -> Result<bool> {
        if let Some(verdict) = self.descent.glance(position, mover, goal)? {
            return Ok(verdict);
        }
        // Trying the root's options in a fixed order finds the same best move on every run.
        if is_root && !self.options(position, mover)?.is_empty() {
            return Ok(self.first_to_force(position, mover, goal)?.is_some());
        }
        self.descent.search(position, mover, goal)
    }

    /// The most promising of the moves after which `mover` can force `goal`.
    fn first_to_force(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<Option<Move<G::Position>>> {
        let mut options = self.options(position, mover)?;
        let may_cancel = self.traits.plain && self.as_win(goal) == Some(Play::Normal);
        let mirrored = may_cancel.then(|| Mirrored::new(&self.game, position)).transpose()?;
        let is_large = self.descent.is_past_probe() && options.len() <= MOST_RATED;
        let how = (goal.as_win().unwrap_or_default(), is_large);
        let (mut rater, mut rated) = (Rater::new(&self.pace.budget), Vec::new());
        for (at, option) in options.iter().enumerate() {
            let rating = match &mirrored {
                Some(mirrored) if mirrored.is_broken_by(&self.game, &option.to)? => LAST,
                _ if may_cancel && self.is_known_zero(&option.to)? => i32::MAX,
                _ => rater.rate(&self.game, (&option.to, mover), how)?,
            };
            self.pace.budget.push(&mut rated, (Reverse(rating), at))?;
        }
        rated.sort_unstable();
        for (Reverse(rating), at) in rated {
            // The position cancels those parts, and may be far easier than its options are.
            if rating == LAST && !self.decide((position, mover), goal, false)? {
                break;
            }
            if self.can_force_by(&options[at], mover, goal)? {
                return Ok(Some(options.swap_remove(at)));
            }
        }
        Ok(None)
    }

    fn is_known_zero(&self, position: &G::Position) -> Result<bool> {
        Ok(self.traits.impartial && self.game.grundy(position, &self.pace.budget)? == Some(0))
    }

    /// Whether `mover` can force `goal` after making `made`.
    pub(super) fn can_force_by(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
        goal: Goal,
    ) -> Result<bool> {
        if made.effect.again {
            return self.decide((&made.to, mover), goal, false);
        }
        Ok(!self.decide((&made.to, mover.opponent()), goal.opposed(), false)?)
    }

    /// Every goal that `mover` can force, in a game that cannot end unknown.
    pub(super) fn powers(&mut self, position: &G::Position, mover: Player) -> Result<Powers> {
        if !self.traits.always_known() {
            self.descent.skip_nothing();
        }
        let mut goals = Vec::new();
        for goal in Goal::all() {
            goals.extend(self.can_force(position, mover, goal)?.then_some(goal));
        }
        let in_retrograde = self.retrograde.as_ref().is_some_and(Retrograde::met_unknown);
        if in_retrograde || self.descent.met_unknown() {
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
        self.first_to_force(position, mover, goal)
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

    fn options(&self, position: &G::Position, mover: Player) -> Result<Vec<Move<G::Position>>> {
        options(&self.game, (position, mover), &self.pace.budget)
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
        goal.as_win().filter(|_| self.traits.always_won())
    }
}

/// The moves of a position, as the game lists them.
fn options<G: Game>(
    game: &G,
    (position, mover): (&G::Position, Player),
    budget: &Budget,
) -> Result<Vec<Move<G::Position>>> {
    let mut moves = Moves::new(budget);
    moves.fill(game, position, mover)?;
    budget.claim(moves.len() * size_of::<Move<G::Position>>())?;
    Ok(moves.drain().collect())
}
