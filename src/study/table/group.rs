//! Solving the rows that have the same rules, a batch at a time, with one memo.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::oracle::{Consult, Oracle};
use super::ranges::Cursor;
use super::rows::{Rows, Totals};
use super::{Column, Entrant, Table};
use crate::base::{Budget, Error, ErrorKind, Result};
use crate::rules::Family;

/// A batch that is done at once stays within the caches. One that takes work is the more worth sharing out.
const LARGEST_BATCH: [u64; 2] = [1 << 13, 1 << 17];
const AT_ONCE: Duration = Duration::from_millis(1);

const MANY_ROWS: u64 = 1 << 9;

/// A batch is halved if it takes longer, so that rows come out steadily.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) type Emit<'a> = dyn FnMut(&Rows) -> Result<()> + 'a;

/// Says how many rows may be taken from a cursor, which it may first move on.
pub(super) type Allot<'a> = dyn FnMut(&mut Cursor) -> Result<u64> + 'a;

/// Where a group's rows go, and which are wanted.
pub(super) struct Outlet<'a> {
    pub(super) emit: &'a mut Emit<'a>,
    pub(super) allot: &'a mut Allot<'a>,
}

/// What outlasts a run that starts again.
struct Place<'a, 'e> {
    cursor: &'a mut Cursor,
    outlet: Outlet<'e>,
    /// The rows that are done, and how many to take next.
    done: u64,
    batch: u64,
    /// Whether the memo held nothing when the present batch began.
    is_fresh: bool,
    /// What the outlet has failed with.
    refusal: Option<Error>,
}

impl Place<'_, '_> {
    /// How many more rows of this group may be taken.
    fn allowed(&mut self, group: u64) -> Result<u64> {
        let allotted =
            (self.outlet.allot)(self.cursor).inspect_err(|it| self.refusal = Some(it.clone()))?;
        Ok(if self.cursor.is_over || self.cursor.group != group { 0 } else { allotted })
    }
}

impl Table {
    /// Solves the rest of the cursor's group. A row that meets a limit is left unfinished; if that is the
    /// limit on time, the cursor stays there and the error is returned.
    pub(super) fn solve_group(
        &self,
        cursor: &mut Cursor,
        budget: &Budget,
        outlet: Outlet<'_>,
    ) -> Result<()> {
        let (group, extremes) = (cursor.group, self.ranges.extremes(cursor.clone()));
        let place = RefCell::new(Place {
            cursor,
            outlet,
            done: 0,
            batch: 1,
            is_fresh: true,
            refusal: None,
        });
        loop {
            let row = place.borrow().cursor.row.clone();
            let consult = |entrant, work: &dyn Fn(&mut dyn Oracle) -> Result<()>| {
                self.consult(entrant, (&row, &extremes), budget, work)
            };
            let outcome = consult(&self.game, &|oracle| {
                let Some(rival) = &self.rival else {
                    return self.batches(group, &mut place.borrow_mut(), oracle, None);
                };
                let oracle = RefCell::new(oracle);
                consult(rival, &|rival| {
                    self.batches(group, &mut place.borrow_mut(), *oracle.borrow_mut(), Some(rival))
                })
            });
            let Err(error) = outcome else { return Ok(()) };
            let place = &mut *place.borrow_mut();
            place.refusal.take().map_or(Ok(()), Err)?;
            // The memo is gone now, so what still fails is not for want of memory.
            budget.check()?;
            if place.batch == 1 && place.is_fresh {
                if error.kind() != ErrorKind::Limit {
                    return Err(
                        error.noting(&format!("in the row {}", self.describe(&place.cursor.row)))
                    );
                }
                (place.outlet.emit)(&self.unfinished(place.cursor, 1)?)?;
                if place.allowed(group)? == 0 {
                    return Ok(());
                }
            }
            (place.done, place.batch, place.is_fresh) = (0, 1, true);
        }
    }

    /// The next rows of a group, with no results.
    pub(super) fn unfinished(&self, cursor: &mut Cursor, most: u64) -> Result<Rows> {
        let mut rows = self.no_rows();
        let count = self.ranges.take(cursor, most, &mut rows.words)?;
        rows.totals = Totals { rows: count, unfinished: count, ..Totals::default() };
        rows.words.truncate(if self.query.lists { usize::MAX } else { 0 });
        self.finish(&mut rows);
        Ok(rows)
    }

    fn batches(
        &self,
        group: u64,
        place: &mut Place<'_, '_>,
        oracle: &mut dyn Oracle,
        mut rival: Option<&mut dyn Oracle>,
    ) -> Result<()> {
        let mut rows = self.no_rows();
        while let allowed @ 1.. = place.allowed(group)? {
            let (began, mut next) = (Instant::now(), place.cursor.clone());
            self.ranges.budget.check()?;
            rows.words.clear();
            rows.texts.clear();
            let count = self.ranges.take(&mut next, place.batch.min(allowed), &mut rows.words)?;
            rows.totals = Totals { rows: count, ..Totals::default() };
            self.query.answer(&mut rows, oracle, rival.as_mut().map(|it| &mut **it as _))?;
            self.finish(&mut rows);
            let took = began.elapsed();
            let batch = if took < PATIENCE { 2 * place.batch } else { place.batch / 2 };
            let batch = batch.min(LARGEST_BATCH[usize::from(took > AT_ONCE)]);
            (place.outlet.emit)(&rows).inspect_err(|error| place.refusal = Some(error.clone()))?;
            (*place.cursor, place.done, place.is_fresh) = (next, place.done + count, false);
            // A limit costs the whole batch, so that is a small part of what is done.
            place.batch = batch.clamp(1, place.done / 8 + 1);
            if place.done > MANY_ROWS
                && self.query.stages.iter().flatten().any(|it| it.0 == Column::Remoteness)
            {
                // A census starts afresh with each batch, so there must be few.
                place.batch = place.done.min(MANY_ROWS * MANY_ROWS);
            }
        }
        Ok(())
    }

    /// Loads a game as a row sets it, and lends its oracle to `work`.
    fn consult(
        &self,
        entrant: &Entrant,
        (row, extremes): (&[u64], &[u64]),
        budget: &Budget,
        work: &dyn Fn(&mut dyn Oracle) -> Result<()>,
    ) -> Result<()> {
        let (experiment, hardest) = (&self.experiment, &extremes[extremes.len() - row.len()..]);
        let consult =
            Consult { experiment, rounds: self.rounds, plays: &self.plays, hardest, budget, work };
        let game = self.definition(entrant, row)?.load(budget)?;
        game.run_family(&experiment.at, Family { slots: &entrant.shared, extremes }, consult)
    }
}
