//! The solver's questions, for a scoring game.

use super::forcing::Forcing;
use super::negamax::Negamax;
use crate::base::{Budget, Result};
use crate::game::{Game, Move, Moves, Outcome, Play, Player, Tallied, Verdict};
use crate::theory::{Goal, Powers};

/// The methods of [`Solver`](super::Solver). Through this, other games compile none of what follows.
pub(super) trait Scorer<P> {
    fn solve(&mut self, position: &P, mover: Player, play: Play) -> Result<Verdict<P>>;
    fn outcome_of(&mut self, made: &Move<P>, mover: Player, play: Play) -> Result<Outcome>;
    fn powers(&mut self, position: &P, mover: Player) -> Result<Powers>;
    fn forcing_move(
        &mut self,
        from: (&P, Player),
        lead: i128,
        goal: Goal,
    ) -> Result<Option<Move<P>>>;
}

pub(super) struct Scoring<'g, G: Game> {
    game: &'g G,
    moves: Moves<G::Position>,
    margins: [Negamax<&'g G>; 2],
    /// The game as a round of a match.
    tallied: Forcing<Tallied<&'g G>, false>,
}

impl<'g, G: Game> Scoring<'g, G> {
    pub(super) fn new(game: &'g G, budget: &Budget) -> Self {
        Self {
            game,
            moves: Moves::new(budget),
            margins: Play::BOTH.map(|play| Negamax::new(game, play, budget)),
            tallied: Forcing::new(Tallied(game), budget),
        }
    }
}

impl<G: Game> Scorer<G::Position> for Scoring<'_, G> {
    fn solve(
        &mut self,
        position: &G::Position,
        mover: Player,
        play: Play,
    ) -> Result<Verdict<G::Position>> {
        let margins = &mut self.margins[play as usize];
        let margin = margins.margin(position, mover)?;
        let best = self
            .moves
            .first(self.game, (position, mover), |it| margins.reaches(it, mover, margin))?;
        Ok(Verdict { outcome: Outcome::of_margin(margin), margin: Some(margin), best })
    }

    fn outcome_of(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
        play: Play,
    ) -> Result<Outcome> {
        let mut reaches = |margin| self.margins[play as usize].reaches(made, mover, margin);
        Ok(Outcome::of_margin(if reaches(1)? { 1 } else { i64::from(reaches(0)?) - 1 }))
    }

    fn powers(&mut self, position: &G::Position, mover: Player) -> Result<Powers> {
        self.tallied.powers(&(position.clone(), 0), mover)
    }

    fn forcing_move(
        &mut self,
        (position, mover): (&G::Position, Player),
        lead: i128,
        goal: Goal,
    ) -> Result<Option<Move<G::Position>>> {
        self.moves.first(self.game, (position, mover), |made| {
            self.tallied.can_force_by(&Tallied::<G>::after(made.clone(), mover, lead), mover, goal)
        })
    }
}
