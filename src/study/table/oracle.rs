//! Filling in the columns of rows whose rules are the same.

use super::experiment::{Column, Experiment};
use super::rows::{MISSING, Rows, Text};
use crate::base::{Budget, Error, Result};
use crate::game::{Notation, Outcome, Packable, Play, Player};
use crate::rules::{FamilyTask, Starts};
use crate::solve::Solver;
use crate::solve::census::Census;
use crate::solve::matches::{Match, Round};
use crate::theory::{Calculator, ShortGame};

pub(super) trait Oracle {
    /// Fills the slot that goes with each column.
    fn fill(&mut self, rows: &mut Rows, columns: &[(Column, usize)]) -> Result<()>;
}

/// Lends a game's oracle to `work`.
#[derive(Clone)]
pub(super) struct Consult<'a> {
    pub(super) experiment: &'a Experiment,
    /// The slot of a number of rounds that varies.
    pub(super) rounds: Option<usize>,
    /// The conventions that will be asked about.
    pub(super) plays: &'a [Play],
    /// A row that is likely to be the hardest, for which the solver picks its methods.
    pub(super) hardest: &'a [u64],
    pub(super) budget: &'a Budget,
    pub(super) work: &'a dyn Fn(&mut dyn Oracle) -> Result<()>,
}

struct Desk<'a, G: Notation> {
    consult: &'a Consult<'a>,
    game: &'a G,
    starts: &'a dyn Starts<G::Position>,
    solver: Solver<'a, G>,
    calculator: Calculator,
    is_prepared: bool,
    words: Vec<u64>,
}

impl FamilyTask for Consult<'_> {
    fn run<G: Notation + Packable>(self, game: &G, starts: &dyn Starts<G::Position>) -> Result<()> {
        let (solver, calculator) =
            (Solver::within(game, self.budget).expecting(self.plays), Calculator::new(self.budget));
        (self.work)(&mut Desk {
            consult: &self,
            game,
            starts,
            solver,
            calculator,
            is_prepared: false,
            words: Vec::new(),
        })
    }
}

/// The convention of a column that says only who wins.
pub(super) fn convention(column: Column) -> Option<Play> {
    match column {
        Column::Normal | Column::CanWin => Some(Play::Normal),
        Column::Misere | Column::CanLose => Some(Play::Misere),
        _ => None,
    }
}

impl<G: Notation + Packable> Oracle for Desk<'_, G> {
    fn fill(&mut self, rows: &mut Rows, columns: &[(Column, usize)]) -> Result<()> {
        let mut positions = None;
        for &(column, slot) in if rows.is_empty() { &[] } else { columns } {
            let mut words = std::mem::take(&mut self.words);
            if let Some(play) = convention(column)
                && self.starts.wins(&rows.words, play, &mut words)?
            {
                // A win is the first of the results.
                let flip = u64::from(matches!(column, Column::Normal | Column::Misere));
                words.iter_mut().for_each(|word| *word ^= flip);
            } else {
                if positions.is_none() {
                    positions = Some(self.starts.positions(&rows.words)?);
                }
                self.column(column, positions.as_deref().unwrap_or_default(), rows, &mut words)?;
                rows.has_missing |= words.contains(&MISSING);
            }
            rows.words
                .chunks_exact_mut(rows.stride)
                .zip(&words)
                .for_each(|(row, &word)| row[slot] = word);
            self.words = words;
        }
        Ok(())
    }
}

impl<G: Notation + Packable> Desk<'_, G> {
    /// Later rows tend to be larger. Solving them first takes all cores, and leaves the rest in the memo.
    fn column(
        &mut self,
        column: Column,
        positions: &[G::Position],
        rows: &mut Rows,
        words: &mut Vec<u64>,
    ) -> Result<()> {
        words.clear();
        if column == Column::Remoteness {
            return self.remoteness(positions, words);
        }
        if !std::mem::replace(&mut self.is_prepared, true)
            // Theory needs no method, and would work all the way to the hardest row.
            && self.game.grundy(&positions[0], self.consult.budget)?.is_none()
            && let Ok(hardest) = self.starts.positions(self.consult.hardest)
        {
            // A fault there is told when its row is reached.
            let _ = self.solver.prepare_for(&hardest[0]);
        }
        let mut is_foreseen = false;
        for (at, position) in positions.iter().enumerate().rev() {
            is_foreseen = is_foreseen
                || self.solver.foresee(&positions[..=at], self.consult.experiment.first)?;
            if at % 64 == 0 {
                self.consult.budget.check()?;
            }
            let rounds = self.consult.rounds.map(|slot| rows.words[at * rows.stride + slot]);
            words.push(self.cell(column, position, rounds, rows)?.unwrap_or(MISSING));
        }
        words.reverse();
        Ok(())
    }

    fn cell(
        &mut self,
        column: Column,
        position: &G::Position,
        rounds: Option<u64>,
        rows: &mut Rows,
    ) -> Result<Option<u64>> {
        let Self { solver, game, calculator, consult: Consult { experiment, .. }, .. } = self;
        let (first, play) = (experiment.first, convention(column).unwrap_or(experiment.plays[0]));
        let mut text = |text| Some(rows.intern(text));
        Ok(match column {
            Column::Normal | Column::Misere => Some(solver.outcome(position, first, play)? as u64),
            Column::CanWin | Column::CanLose => {
                let outcome = solver.outcome(position, first, play)?;
                (outcome != Outcome::Unknown).then_some(u64::from(outcome == Outcome::Win))
            }
            Column::Best => {
                let best = solver.solve(position, first, play)?.best;
                best.and_then(|best| text(Text::Words(game.name(position, first, &best))))
            }
            Column::Margin if !game.traits().scoring => {
                return Err(Error::input("only a game with a `score` has a `margin`")
                    .help("`remoteness` is how soon play ends"));
            }
            Column::Margin => solver.solve(position, first, play)?.margin.map(i64::cast_unsigned),
            Column::Grundy => Some(solver.grundy(position)?),
            Column::Genus => text(Text::Words(solver.genus(position)?.to_string())),
            Column::Value => text(Text::Game(solver.value(position)?)),
            Column::Temperature => {
                let thermograph = calculator.thermograph(solver.value(position)?)?;
                text(Text::Game(ShortGame::from(thermograph.temperature)))
            }
            Column::Class => {
                match Player::BOTH.map(|it| solver.outcome(position, it, Play::Normal)) {
                    [Err(error), _] | [_, Err(error)] => return Err(error),
                    [
                        Ok(left @ (Outcome::Win | Outcome::Lose)),
                        Ok(right @ (Outcome::Win | Outcome::Lose)),
                    ] => Some(2 * left as u64 + right as u64),
                    _ => None,
                }
            }
            Column::Winner => Some(winner(solver.round(position)?, rounds, experiment)?),
            Column::Remoteness => None,
        })
    }

    /// A census from the last row that lacks one answers for all that it reaches.
    fn remoteness(&self, positions: &[G::Position], words: &mut Vec<u64>) -> Result<()> {
        let (Consult { experiment, budget, .. }, game) = (self.consult, self.game);
        let (first, mut open) = (experiment.first, (0..positions.len()).collect::<Vec<_>>());
        words.resize(positions.len(), MISSING);
        while let Some(&last) = open.last() {
            let packing = game.packing(&positions[last])?;
            let mut census = Census::take(
                game,
                &packing,
                (&positions[last], first),
                experiment.plays[0],
                budget,
            )?;
            // It looks back until it has missed far more rows than it has had.
            let (mut patience, mut missed) = (64_usize, Vec::new());
            while patience > 0
                && let Some(at) = open.pop()
            {
                if let Some(standing) = census.standing(&positions[at], first)? {
                    (words[at], patience) = (standing.remoteness.unwrap_or(MISSING), patience + 8);
                } else {
                    missed.push(at);
                    patience -= 1;
                }
            }
            open.extend(missed.into_iter().rev());
        }
        Ok(())
    }
}

fn winner(round: Round, rounds: Option<u64>, experiment: &Experiment) -> Result<u64> {
    let contest = experiment.contest.unwrap_or(Match::of(1));
    if let Some(rounds) = rounds.filter(|it| it.cast_signed() < 0) {
        let message = format!("a match cannot have {} rounds", rounds.cast_signed());
        return Err(Error::input(message).help("the number of rounds is from 1 to 10^18"));
    }
    let schedule: Vec<Round> = experiment.plays.iter().map(|&play| round.under(play)).collect();
    let contest =
        Match { rounds: rounds.unwrap_or(contest.rounds), first: experiment.first, ..contest };
    Ok(contest.solve(&schedule)?.winner as u64)
}
