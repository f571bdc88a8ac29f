//! The contracts that are tested by solving with and without the game's aids.

use super::bare::Bare;
use super::{Inspection, NormalForm, Sample};
use crate::base::{Result, quoted};
use crate::game::{Game, Outcome, Play, Player, Sum};
use crate::solve::folds::Grundy;
use crate::solve::{Evaluator, Solver};

/// Playing parts side by side is far slower than playing the whole, so only the smallest are tried.
const MOST_SPLITS: usize = 500;
const MOST_JOINED: usize = 20;

type Results = [(Outcome, Option<i64>); 2];

impl<G: Game> Inspection<'_, G> {
    pub(super) fn answers(&self, sample: &Sample<G::Position>) -> Result<()> {
        let bare = Bare(self.game);
        let mut plain = self.reference(&bare, sample)?;
        let canonical = |position: &G::Position| {
            let mut position = position.clone();
            self.game.canonicalize(&mut position);
            Ok(position)
        };
        self.symmetry(sample, &mut plain, ("`canonicalize`", &canonical))?;
        self.parts(sample, &mut plain)?;
        self.values(sample)?;
        self.verdicts(sample, &mut plain)
    }

    /// A solver that uses none of the game's aids, and has solved the sample.
    pub(super) fn reference<'a, 'b>(
        &self,
        bare: &'a Bare<'b, G>,
        sample: &Sample<G::Position>,
    ) -> Result<Solver<'a, Bare<'b, G>>> {
        let mut plain = Solver::within(bare, self.budget);
        // From the top first, so that a game with cycles is explored once.
        for (position, mover) in sample.solvable().rev() {
            results(&mut plain, position, mover)?;
        }
        Ok(plain)
    }

    pub(super) fn symmetry(
        &self,
        sample: &Sample<G::Position>,
        plain: &mut Solver<'_, Bare<'_, G>>,
        (name, normal): NormalForm<'_, G::Position>,
    ) -> Result<()> {
        let mut values = self.plain_values(sample);
        for (position, mover) in sample.solvable() {
            let normal = normal(position)?;
            if normal == *position {
                continue;
            }
            let same_value = match &mut values {
                Some(values) => values.value(position, mover)? == values.value(&normal, mover)?,
                None => true,
            };
            if !same_value || results(plain, position, mover)? != results(plain, &normal, mover)? {
                let normal = quoted(&(self.show)(&normal));
                return self.require(
                    false,
                    position,
                    &format!("{name} gives {normal}, which does not play the same"),
                );
            }
        }
        Ok(())
    }

    /// Grundy values with none of the game's aids, if it has them.
    fn plain_values(&self, sample: &Sample<G::Position>) -> Option<Evaluator<Bare<'_, G>, Grundy>> {
        let traits = self.game.traits();
        let has_values = traits.impartial && traits.plain && sample.repeated.is_none();
        has_values.then(|| Evaluator::new(Bare(self.game), Grundy, self.budget))
    }

    fn parts(
        &self,
        sample: &Sample<G::Position>,
        plain: &mut Solver<'_, Bare<'_, G>>,
    ) -> Result<()> {
        let Ok(sum) = Sum::new(Bare(self.game)) else { return Ok(()) };
        let mut summed = Solver::within(&sum, self.budget);
        for (position, mover) in sample.solvable().take(MOST_SPLITS) {
            let mut parts = Vec::new();
            self.game.parts(position, &mut parts)?;
            let same = parts.is_empty()
                || results(&mut summed, &parts.into(), mover)? == results(plain, position, mover)?;
            self.require(same, position, "the sum of the `parts` has another result")?;
        }
        let smallest = || sample.solvable().take(MOST_JOINED);
        for ((one, mover), (other, _)) in smallest().zip(smallest().skip(1)) {
            if let Some(joined) = self.game.join(one, other) {
                let terms = [one.clone(), other.clone()].into_iter().collect();
                let same = results(&mut summed, &terms, mover)? == results(plain, &joined, mover)?;
                self.require(same, &joined, "the result is not that of the two given to `join`")?;
            }
        }
        Ok(())
    }

    fn values(&self, sample: &Sample<G::Position>) -> Result<()> {
        let Some(mut plain) = self.plain_values(sample) else { return Ok(()) };
        let mut aided = Solver::within(self.game, self.budget);
        for (position, mover) in sample.solvable() {
            let same = aided.grundy(position)? == plain.value(position, mover)?;
            self.require(same, position, "`grundy`, `parts` or `canonicalize` changes the value")?;
        }
        Ok(())
    }

    fn verdicts(
        &self,
        sample: &Sample<G::Position>,
        plain: &mut Solver<'_, Bare<'_, G>>,
    ) -> Result<()> {
        let mut aided = Solver::within(self.game, self.budget);
        for (position, mover) in sample.solvable().rev().filter(|_| sample.repeated.is_some()) {
            results(&mut aided, position, mover)?;
        }
        for (position, mover) in sample.solvable() {
            let options = plain.moves(position, mover)?;
            for (play, expected) in Play::BOTH.into_iter().zip(results(plain, position, mover)?) {
                let verdict = aided.solve(position, mover, play)?;
                let same = (verdict.outcome, verdict.margin) == expected;
                self.require(same, position, "`shortcut` or another aid changes the result")?;
                let sound = match &verdict.best {
                    None => options.is_empty(),
                    Some(best) => {
                        options.contains(best) && plain.outcome_of(best, mover, play)? == expected.0
                    }
                };
                self.require(sound, position, "the best move is illegal, or loses the result")?;
            }
        }
        Ok(())
    }
}

fn results<G: Game>(
    solver: &mut Solver<'_, G>,
    at: &G::Position,
    mover: Player,
) -> Result<Results> {
    let [normal, misere] = Play::BOTH.map(|play| solver.solve(at, mover, play));
    Ok([normal?, misere?].map(|verdict| (verdict.outcome, verdict.margin)))
}
