//! The questions that users ask of a game.

use indexmap::IndexSet;

use super::Evaluator;
use super::appraisal::Appraisal;
use super::census::Standing;
use super::folds::{Genera, Grundy};
use super::forcing::Forcing;
use super::matches::Round;
use super::scoring::{Scorer, Scoring};
use crate::base::{Budget, Error, Result};
use crate::game::{Effect, Game, Genus, Move, Moves, Outcome, Play, Player, Verdict};
use crate::theory::{Goal, Nimber, Powers, ShortGame};

/// Answers questions about one game, and remembers its work from one to the next.
///
/// It picks the engine: the game's own shortcuts, Grundy values where positions split, the
/// [`Evaluator`](crate::Evaluator), pruned search, or retrograde analysis when that meets a cycle.
pub struct Solver<'g, G: Game> {
    game: &'g G,
    budget: Budget,
    forcing: Forcing<&'g G, true>,
    scoring: Option<Box<dyn Scorer<G::Position> + Send + 'g>>,
    genera: Option<Evaluator<&'g G, Genera>>,
    appraisal: Option<Box<Appraisal<&'g G>>>,
}

impl<'g, G: Game> Solver<'g, G> {
    /// A solver with the default [`Limits`](crate::Limits).
    pub fn new(game: &'g G) -> Self {
        Self::within(game, &Budget::default())
    }

    /// A solver that stops when `budget` is spent.
    pub fn within(game: &'g G, budget: &Budget) -> Self {
        Self {
            game,
            budget: budget.clone(),
            forcing: Forcing::new(game, budget),
            genera: None,
            appraisal: None,
            scoring: if G::MAY_SCORE && game.traits().scoring {
                Some(Box::new(Scoring::new(game, budget)))
            } else {
                None
            },
        }
    }

    /// Says which conventions will be asked about; by default, one pass answers for both. With
    /// just one, the search can skip more. The answers are the same either way.
    #[must_use]
    pub fn expecting(mut self, plays: &[Play]) -> Self {
        self.expect(plays);
        self
    }

    pub(crate) fn expect(&mut self, plays: &[Play]) {
        plays.clone_into(&mut self.forcing.descent.plays);
    }

    /// The result for `mover` under `play`, with a best move.
    pub fn solve(
        &mut self,
        position: &G::Position,
        mover: Player,
        play: Play,
    ) -> Result<Verdict<G::Position>> {
        if let Some(verdict) = self.game.shortcut(position, mover, play, &self.budget)? {
            return Ok(verdict);
        }
        if let Some(scoring) = &mut self.scoring {
            return scoring.solve(position, mover, play);
        }
        let (goal, outcome) = climb(play, |goal| self.forcing.can_force(position, mover, goal))?;
        let best = match outcome {
            Outcome::Lose => self.forcing.losing_move(position, mover, play)?,
            _ => self.forcing.forcing_move(position, mover, goal)?,
        };
        Ok(Verdict { outcome, margin: None, best })
    }

    /// The result for `mover` under `play`. It saves the search for a best move.
    pub fn outcome(
        &mut self,
        position: &G::Position,
        mover: Player,
        play: Play,
    ) -> Result<Outcome> {
        let traits = self.game.traits();
        if play == Play::Normal
            && traits.impartial
            && traits.plain
            && let Some(grundy) = self.game.grundy(position, &self.budget)?
        {
            return Ok(if grundy == 0 { Outcome::Lose } else { Outcome::Win });
        }
        // As if by a move that keeps the turn, and changes nothing.
        let stay = Move { to: position.clone(), effect: Effect { score: 0, again: true } };
        self.outcome_of(&stay, mover, play)
    }

    /// The result with its margin, and with its remoteness where cycles have been met.
    pub(crate) fn standing(
        &mut self,
        position: &G::Position,
        mover: Player,
        play: Play,
    ) -> Result<Standing> {
        if self.scoring.is_some() {
            let Verdict { outcome, margin, .. } = self.solve(position, mover, play)?;
            return Ok(Standing { result: outcome, remoteness: None, margin });
        }
        let result = self.outcome(position, mover, play)?;
        let remoteness = self.forcing.remoteness((position, mover), result, play)?;
        Ok(Standing { result, remoteness: remoteness.map(u64::from), margin: None })
    }

    pub(crate) fn has_met_cycle(&self) -> bool {
        self.forcing.has_met_cycle()
    }

    /// Analyses all that a position reaches, so that best moves there go by remoteness. Otherwise one may
    /// keep a win and come no nearer to it.
    pub(crate) fn hurry(&mut self, position: &G::Position, mover: Player) -> Result<()> {
        if self.scoring.is_some() { Ok(()) } else { self.forcing.hurry(position, mover) }
    }

    /// Says whether cycles have been met, and if so analyses all of these positions at once.
    pub(crate) fn foresee(&mut self, positions: &[G::Position], mover: Player) -> Result<bool> {
        self.forcing.foresee(positions, mover)
    }

    /// Picks its methods to suit a position, and not the first that it is asked about.
    pub(crate) fn prepare_for(&mut self, position: &G::Position) -> Result<()> {
        self.forcing.descent.pruning(position).map(drop)
    }

    /// The distinct moves of `mover`, in the game's order.
    pub fn moves(&self, position: &G::Position, mover: Player) -> Result<Vec<Move<G::Position>>> {
        Ok(distinct_moves(self.game, (position, mover), Moves::new(&self.budget))?.1)
    }

    /// The result under `play` for the player who makes a move.
    pub fn outcome_of(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
        play: Play,
    ) -> Result<Outcome> {
        if let Some(scoring) = &mut self.scoring {
            return scoring.outcome_of(made, mover, play);
        }
        // A goal goes to the game's theory only where every line of play is known to have a winner.
        if !self.game.traits().always_won()
            && let Some(after) =
                self.game.shortcut(&made.to, made.effect.next(mover), play, &self.budget)?
        {
            return Ok(if made.effect.again { after.outcome } else { after.outcome.reversed() });
        }
        Ok(climb(play, |goal| self.forcing.can_force_by(made, mover, goal))?.1)
    }

    /// All that `mover` can force: a win, a loss, and every other set of results.
    ///
    /// In a scoring game the points are counted from `position`. A game that can end
    /// [`Unknown`](Outcome::Unknown) is refused.
    pub fn powers(&mut self, position: &G::Position, mover: Player) -> Result<Powers> {
        match &mut self.scoring {
            Some(scoring) => scoring.powers(position, mover),
            None => self.forcing.powers(position, mover),
        }
    }

    /// A move that keeps `goal`, in terms of normal play, within the power of `mover`. There is none
    /// if the goal cannot be forced or the game is over.
    pub fn forcing_move(
        &mut self,
        position: &G::Position,
        mover: Player,
        goal: Goal,
    ) -> Result<Option<Move<G::Position>>> {
        self.forcing_move_with((position, mover), 0, goal)
    }

    /// The same, when Left leads by some points already.
    pub(crate) fn forcing_move_with(
        &mut self,
        (position, mover): (&G::Position, Player),
        lead: i128,
        goal: Goal,
    ) -> Result<Option<Move<G::Position>>> {
        match &mut self.scoring {
            Some(scoring) => scoring.forcing_move((position, mover), lead, goal),
            None => self.forcing.forcing_move(position, mover, goal),
        }
    }

    /// The game from `start`, under normal play, as a round of a [`Match`](crate::Match).
    pub fn round(&mut self, start: &G::Position) -> Result<Round> {
        Ok(Round::new(self.powers(start, Player::Left)?, self.powers(start, Player::Right)?))
    }

    /// The canonical form, in a game that promises to be plain and has no cycle.
    pub fn value(&mut self, position: &G::Position) -> Result<ShortGame> {
        let traits = self.game.traits();
        if traits.impartial || !traits.plain {
            return self.grundy(position).map(|grundy| Nimber(grundy).into());
        }
        let new = || Appraisal::new(self.game, position, &self.budget).into();
        self.appraisal.get_or_insert_with(new).value(position)
    }

    /// The Grundy value, in a game that promises to be impartial and plain and has no cycle.
    pub fn grundy(&mut self, position: &G::Position) -> Result<u64> {
        self.require_values()?;
        self.forcing.descent.grundy(position)
    }

    /// The genus, in a game that has [Grundy values](Self::grundy). Unless the game
    /// [knows it](Game::genus), it takes a visit to every position, unsplit.
    pub fn genus(&mut self, position: &G::Position) -> Result<Genus> {
        self.require_values()?;
        let new = || Evaluator::new(self.game, Genera::default(), &self.budget);
        let evaluator = self.genera.get_or_insert_with(new);
        evaluator.value(position, Player::Left).map(|number| evaluator.fold().get(number))
    }

    fn require_values(&self) -> Result<()> {
        let traits = self.game.traits();
        if !traits.plain {
            return Err(Grundy::not_plain());
        }
        if !traits.impartial {
            return Err(Error::input(
                "Grundy values and genera need an impartial game, with no move of one side only",
            )
            .help("`value` gives a partizan game's value in normal play, and `solve` takes misère play"));
        }
        Ok(())
    }
}

/// The best goal under `play` that can be forced, in terms of normal play, and the result it gives.
fn climb(play: Play, mut can_force: impl FnMut(Goal) -> Result<bool>) -> Result<(Goal, Outcome)> {
    for (goal, outcome) in Goal::LADDER {
        if can_force(goal.under(play))? {
            return Ok((goal.under(play), outcome));
        }
    }
    Ok((Goal::ANYTHING, Outcome::Lose))
}

/// The mover's result in normal play if the game is over, and each of their moves once.
pub(crate) type Options<P> = (Option<Outcome>, Vec<Move<P>>);

pub(crate) fn distinct_moves<G: Game>(
    game: &G,
    (position, mover): (&G::Position, Player),
    mut moves: Moves<G::Position>,
) -> Result<Options<G::Position>> {
    let ended = moves.fill(game, position, mover)?;
    moves.claim(4 * moves.len() * size_of::<Move<G::Position>>())?;
    Ok((ended, moves.drain().collect::<IndexSet<_>>().into_iter().collect()))
}
