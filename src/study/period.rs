//! The period of a sequence of Grundy values.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::base::{Budget, Error, Result};
use crate::game::Notation;
use crate::rules::{Definition, LARGEST_SIEVED, Task};
use crate::solve::Solver;
use crate::theory::{Period, Theorem};

/// How far the amounts of a `subtract_if` are listed when no bound is given.
const LISTED: u64 = 1 << 18;

/// A range that begins later than this is past the end of a nim-sequence.
const LATEST_FIRST: i64 = LARGEST_SIEVED.cast_signed();

/// A setting, and the values that it runs over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    /// Anything that [`Definition::set`] takes.
    pub name: String,
    /// Its first and last values.
    pub range: RangeInclusive<i64>,
}

/// The answer of [`period`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The game's title.
    pub game: String,
    /// The setting that varies, if it is not the size of a heap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vary: Option<String>,
    /// The least p with G(n + p) = G(n) + `saltus` for all n from `preperiod` on.
    pub period: Option<u64>,
    /// The least n from which that holds.
    pub preperiod: Option<i64>,
    /// What each period adds to the one before.
    pub saltus: Option<i64>,
    /// Whether it holds for ever. Otherwise it fills the last half of the range, and repeats three times.
    pub proved: bool,
    /// The theorem that proves it.
    pub theorem: Option<Theorem>,
    /// The last n whose value was worked out.
    pub up_to: i64,
    /// The values of one period, from `preperiod` on.
    pub values: Vec<u64>,
}

/// The period of the values of single heaps or, with `vary`, of any plain impartial game's start.
///
/// Without `vary` or `up_to`, the search ends after a fixed amount of work.
pub fn period(
    game: &Definition,
    vary: Option<&Vary>,
    up_to: Option<u64>,
    budget: &Budget,
) -> Result<PeriodReport> {
    let Some(Vary { name, range }) = vary else { return of_heaps(game, 0, up_to, budget) };
    let bound = up_to.and_then(|it| it.try_into().ok()).unwrap_or(i64::MAX);
    let (first, last) = (*range.start(), bound.min(*range.end()));
    if first > last {
        return Err(Error::input("the range has no values").help("raise its end, or --up-to"));
    }
    if (0..=LATEST_FIRST).contains(&first) && game.is_the_heap(name) {
        return of_heaps(game, first, Some(last.cast_unsigned()), budget);
    }
    let (mut game, mut values) = (game.clone(), Vec::new());
    for setting in first..=last {
        budget.check()?;
        game.set(name, &setting.to_string())?;
        budget.push(&mut values, game.load(budget)?.run(&[], GrundyValue(budget))?)?;
    }
    Ok(PeriodReport { vary: Some(name.clone()), ..report(&game, first, &values, None, budget)? })
}

#[derive(Clone)]
struct GrundyValue<'a>(&'a Budget);

impl Task for GrundyValue<'_> {
    type Output = u64;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<u64> {
        Solver::within(game, self.0).grundy(start)
    }
}

fn of_heaps(
    game: &Definition,
    first: i64,
    last: Option<u64>,
    budget: &Budget,
) -> Result<PeriodReport> {
    let heaps = game.load(budget)?.heaps(last.unwrap_or(LISTED))?.ok_or_else(|| {
        Error::input("only a game of the kind `Heaps` has a sequence of its own")
            .help("name a setting to run over, as in --vary n=0..100")
    })?;
    let sequence = heaps.theory.nim_sequence(last, budget)?;
    // A proof is about all heaps, wherever the range begins.
    let first = if sequence.proof.is_some() { 0 } else { first };
    report(game, first, &sequence.values[first.try_into().unwrap_or(0)..], sequence.proof, budget)
}

/// The report on the `values` from n = `first` on.
fn report<T: Copy + Into<u64>>(
    game: &Definition,
    first: i64,
    values: &[T],
    proof: Option<(Period, Theorem)>,
    budget: &Budget,
) -> Result<PeriodReport> {
    let found = proof.map_or_else(|| Period::observed(values, budget), |it| Ok(Some(it.0)))?;
    let within =
        |at: u64| found.is_some_and(|it| (it.preperiod..it.preperiod + it.period).contains(&at));
    Ok(PeriodReport {
        game: game.name().to_owned(),
        vary: None,
        period: found.map(|it| it.period),
        preperiod: found.map(|it| first.saturating_add_unsigned(it.preperiod)),
        saltus: found.map(|it| it.saltus),
        proved: proof.is_some(),
        theorem: proof.map(|it| it.1),
        up_to: first.saturating_add_unsigned(values.len() as u64 - 1),
        values: (0..).zip(values).filter(|it| within(it.0)).map(|it| (*it.1).into()).collect(),
    })
}
