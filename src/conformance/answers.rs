//! The contracts that are tested by solving with and without the game's aids.

use super::bare::{Bare, Numbered, Spared};
use super::{Inspection, NormalForm, Sample};
use crate::base::{Result, quoted};
use crate::game::{Game, Move, Outcome, Play, Player, Sum};
use crate::solve::folds::{Genera, Grundy};
use crate::solve::{Evaluator, Solver};

/// Playing parts side by side is far slower than playing the whole, so only the smallest are tried.
const MOST_SPLITS: usize = 1000;
const MOST_JOINED: usize = 20;

/// A surplus lower than this says nothing worth testing.
const MOST_SPARED: i64 = 1000;

type Results = [(Outcome, Option<i64>); 2];

/// Plain search, against which the aids are tested.
pub(super) struct Reference<'a, G: Game> {
    numbered: &'a Numbered<'a, G>,
    solver: Solver<'a, Bare<'a>>,
    /// Grundy values and genera, if the game has them.
    values: Option<Evaluator<Bare<'a>, Grundy>>,
    genera: Evaluator<Bare<'a>, Genera>,
}

impl<G: Game> Reference<'_, G> {
    fn results(&mut self, position: &G::Position, mover: Player) -> Result<Results> {
        results(&mut self.solver, &self.numbered.number(position), mover)
    }

    fn value(&mut self, position: &G::Position) -> Result<Option<u64>> {
        let number = self.numbered.number(position);
        self.values.as_mut().map(|values| values.value(&number, Player::Left)).transpose()
    }
}

impl<G: Game> Inspection<'_, G> {
    /// Runs `test` with a reference that has solved the sample.
    pub(super) fn against_plain_search(
        &self,
        sample: &Sample<G::Position>,
        test: impl FnOnce(&mut Reference<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let (numbered, traits) = (Numbered::new(self.game), self.game.traits());
        let bare = Bare(&numbered);
        let has_values = traits.impartial && traits.plain && sample.repeated.is_none();
        let values = has_values.then(|| Evaluator::new(bare, Grundy, self.budget));
        let mut plain = Reference {
            numbered: &numbered,
            solver: Solver::within(&bare, self.budget),
            values,
            genera: Evaluator::new(bare, Genera::default(), self.budget),
        };
        // From the top first, so that a game with cycles is explored once.
        for (position, mover) in sample.solvable().rev() {
            plain.results(position, mover)?;
        }
        test(&mut plain)
    }

    pub(super) fn answers(&self, sample: &Sample<G::Position>) -> Result<()> {
        let canonical = |position: &G::Position| {
            let mut position = position.clone();
            self.game.canonicalize(&mut position);
            Ok(position)
        };
        self.against_plain_search(sample, |plain| {
            self.symmetry(sample, plain, ("`canonicalize`", &canonical))?;
            self.sums(sample, plain)?;
            self.negatives(sample, plain)?;
            self.surpluses(sample, plain)?;
            self.verdicts(sample, plain)
        })
    }

    pub(super) fn symmetry(
        &self,
        sample: &Sample<G::Position>,
        plain: &mut Reference<'_, G>,
        (name, normal): NormalForm<'_, G::Position>,
    ) -> Result<()> {
        for (position, mover) in sample.solvable() {
            let normal = normal(position)?;
            let same = normal == *position
                || plain.results(position, mover)? == plain.results(&normal, mover)?
                    && plain.value(position)? == plain.value(&normal)?;
            if !same {
                let breach = format!(
                    "{name} gives {}, which does not play the same",
                    quoted(&(self.show)(&normal))
                );
                return self.require(same, position, &breach);
            }
        }
        Ok(())
    }

    fn sums(&self, sample: &Sample<G::Position>, plain: &mut Reference<'_, G>) -> Result<()> {
        let numbered = plain.numbered;
        let Ok(sum) = Sum::new(Bare(numbered)) else { return Ok(()) };
        let mut summed = Solver::within(&sum, self.budget);
        let mut side_by_side = |terms: &[G::Position], mover| {
            results(&mut summed, &terms.iter().map(|term| numbered.number(term)).collect(), mover)
        };
        for (rank, (position, mover)) in sample.solvable().enumerate() {
            let mut parts = Vec::new();
            self.game.parts(position, &mut parts)?;
            if parts.is_empty() {
                continue;
            }
            let values =
                parts.iter().map(|part| plain.value(part)).collect::<Result<Option<Vec<u64>>>>()?;
            let same = values.map(|it| it.into_iter().fold(0, |sum, it| sum ^ it))
                == plain.value(position)?
                && (rank >= MOST_SPLITS
                    || side_by_side(&parts, mover)? == plain.results(position, mover)?);
            if !same {
                let parts = quoted(&parts.iter().map(self.show).collect::<Vec<_>>().join(" + "));
                return self.require(
                    same,
                    position,
                    &format!("`parts` gives {parts}, which does not play the same"),
                );
            }
        }
        let smallest = || sample.solvable().take(MOST_JOINED);
        for ((one, mover), (other, _)) in smallest().zip(smallest().skip(1)) {
            if let Some(joined) = self.game.join(one, other) {
                let same = side_by_side(&[one.clone(), other.clone()], mover)?
                    == plain.results(&joined, mover)?;
                self.require(same, &joined, "the result is not that of the two given to `join`")?;
            }
        }
        Ok(())
    }

    fn negatives(&self, sample: &Sample<G::Position>, plain: &mut Reference<'_, G>) -> Result<()> {
        for (position, mover) in sample.solvable().filter(|_| sample.repeated.is_none()) {
            if let Some(negative) = self.game.negative(position) {
                let same = plain.results(position, mover)?
                    == plain.results(&negative, mover.opponent())?;
                self.require(
                    same,
                    position,
                    "`negative` does not play the same for the other player",
                )?;
            }
        }
        Ok(())
    }

    fn surpluses(&self, sample: &Sample<G::Position>, plain: &Reference<'_, G>) -> Result<()> {
        let spared = Spared(Bare(plain.numbered));
        let mut solver = Solver::within(&spared, self.budget).expecting(&[Play::Normal]);
        for (position, mover) in sample.solvable().take(MOST_SPLITS) {
            for (player, turn) in [(mover, 0), (mover.opponent(), 1)] {
                let Some(surplus) = self.game.surplus(position, player) else { continue };
                let spare = i64::from(surplus[turn]).max(-MOST_SPARED);
                let beside = (
                    plain.numbered.number(position),
                    if player == Player::Left { -spare } else { spare },
                );
                let mover_wins =
                    solver.solve(&beside, mover, Play::Normal)?.outcome == Outcome::Win;
                self.require(
                    spare == -MOST_SPARED || mover_wins == (player == mover),
                    position,
                    "`surplus` is too high",
                )?;
            }
        }
        Ok(())
    }

    fn verdicts(&self, sample: &Sample<G::Position>, plain: &mut Reference<'_, G>) -> Result<()> {
        let mut aided = Solver::within(self.game, self.budget);
        for (position, mover) in sample.solvable().rev().filter(|_| sample.repeated.is_some()) {
            results(&mut aided, position, mover)?;
        }
        for (position, mover) in sample.solvable() {
            if let Some(value) = plain.value(position)? {
                self.require(
                    aided.grundy(position)? == value,
                    position,
                    "`grundy` or `scan` changes the value",
                )?;
                if let Some(genus) = self.game.genus(position, self.budget)? {
                    let number = plain.genera.value(&plain.numbered.number(position), mover)?;
                    self.require(
                        genus == plain.genera.fold().get(number),
                        position,
                        "`genus` is wrong",
                    )?;
                }
            }
            let options = plain.solver.moves(&plain.numbered.number(position), mover)?;
            for (play, expected) in Play::BOTH.into_iter().zip(plain.results(position, mover)?) {
                let verdict = aided.solve(position, mover, play)?;
                let same = (verdict.outcome, verdict.margin) == expected;
                self.require(same, position, "`shortcut` or another aid changes the result")?;
                let sound = match verdict
                    .best
                    .map(|it| Move { to: plain.numbered.number(&it.to), effect: it.effect })
                {
                    None => options.is_empty(),
                    Some(best) => {
                        options.contains(&best)
                            && plain.solver.outcome_of(&best, mover, play)? == expected.0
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
