//! Can-win, can-lose and the rest of a player's powers, in one pass.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{Budget, Error, ErrorKind, Result};
use crate::game::{Effect, Game, Outcome, Play, Player};
use crate::solve::{Codec, Fold};
use crate::theory::{Goal, Powers};

/// The mover's [`Powers`]: they can force whatever one of their options lets them force.
#[derive(Debug)]
pub struct CanForce {
    wanted: Powers,
    met_unknown: AtomicBool,
}

impl CanForce {
    /// Computes every power, and so visits every position.
    pub fn everything() -> Self {
        Self::only(Goal::all())
    }

    /// Is exact only for `goals`, and skips a position's other options once it can force them all.
    pub(crate) fn only(goals: impl IntoIterator<Item = Goal>) -> Self {
        // A goal at one position is the opposed goal at the next.
        let wanted = goals.into_iter().flat_map(|goal| [goal, goal.opposed()]).collect();
        Self { wanted, met_unknown: AtomicBool::new(false) }
    }

    pub(crate) fn is_exact_for(&self, goal: Goal) -> bool {
        self.wanted.can_force(goal)
    }

    pub(crate) fn met_unknown(&self) -> bool {
        self.met_unknown.load(Relaxed)
    }
}

impl<G: Game> Fold<G> for CanForce {
    type Value = Powers;
    type Partial = Powers;

    const CODEC: Option<Codec<Powers>> =
        Some(Codec { encode: |powers| Some(powers.code()), decode: Powers::from_code });

    #[inline]
    fn ended(&self, _: &G::Position, outcome: Outcome) -> Result<Powers> {
        if outcome == Outcome::Unknown {
            self.met_unknown.store(true, Relaxed);
        }
        Ok(Powers::ended(outcome))
    }

    fn begin(&self, _: &G::Position) -> Powers {
        Powers::default()
    }

    #[inline]
    fn add(&self, powers: &mut Powers, option: &Powers, effect: Effect) -> Result<()> {
        refuse_score(effect)?;
        *powers = *powers | if effect.again { *option } else { option.opponent() };
        Ok(())
    }

    fn finish(&self, powers: Powers) -> Result<Powers> {
        Ok(powers)
    }

    #[inline]
    fn settled(&self, powers: &Powers) -> bool {
        powers.include(self.wanted)
    }

    /// Where every game is won, the two results are all that there is to know.
    #[inline]
    fn known(
        &self,
        game: &G,
        (position, mover): (&G::Position, Player),
        budget: &Budget,
    ) -> Result<Option<Powers>> {
        let mut wins = [false; 2];
        // Misère first, since theory is more often silent there.
        for play in [Play::Misere, Play::Normal] {
            match game.shortcut(position, mover, play, budget)? {
                Some(verdict) => wins[play as usize] = verdict.outcome == Outcome::Win,
                None => return Ok(None),
            }
        }
        Ok(game.traits().always_won().then(|| Powers::without_draws(wins)))
    }
}

/// Ignoring a score would answer for a different game.
#[inline]
pub(crate) fn refuse_score(effect: Effect) -> Result<()> {
    if effect.score == 0 {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Rules,
        "a move has a score, but the game is not solved by its scores",
    )
    .help("set `scoring` in the game's `Traits`"))
}
