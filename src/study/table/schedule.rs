//! Running a table's groups: many at once while they are small, and otherwise each on all cores.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Table;
use super::group::{Emit, Outlet};
use super::ranges::Cursor;
use super::rows::{Rows, Totals};
use crate::base::{Budget, Cluster, Crew, ErrorKind, Result};

/// A group that would take longer than this on all the cores is given them.
const BRIEF: Duration = Duration::from_millis(200);

/// The most groups for each thread, and the most rows, that are held at once.
const MOST_GROUPS: usize = 256;
const MOST_HELD: u64 = 1 << 16;

/// When time is up, so many rows are listed as unfinished. The others are counted, for a moment.
const MOST_UNFINISHED: u64 = 1000;
const MOMENT: Duration = Duration::from_millis(100);

impl Table {
    /// Solves the rows after those that `totals` has dealt with, and shows them to `sink` in order, as they
    /// finish, with the totals so far. A limit is no error: it leaves rows [unfinished](Totals::unfinished).
    pub fn run(
        &self,
        totals: Totals,
        sink: &mut dyn FnMut(&Rows, &Totals) -> Result<()>,
    ) -> Result<Totals> {
        self.run_among(&Cluster::default(), totals, sink)
    }

    /// Does what [`run`](Self::run) does, on the leader of a cluster, which deals out the rows as processes come free.
    /// All must call it. The others show `sink` nothing, and give back their `totals`.
    pub fn run_among(
        &self,
        cluster: &Cluster,
        mut totals: Totals,
        sink: &mut dyn FnMut(&Rows, &Totals) -> Result<()>,
    ) -> Result<Totals> {
        let (ranges, first) = (&self.ranges, totals.rows);
        let cursor = ranges.first().and_then(|mut it| ranges.skip(&mut it, first).map(|()| it));
        let mut cursor = cluster.agree(cursor)?;
        if !cluster.is_leader() {
            return self.follow(cluster).map(|()| totals);
        }
        let mut is_refused = false;
        let mut emit = |rows: &Rows| {
            totals.add(&rows.totals);
            sink(rows, &totals).inspect_err(|_| is_refused = true)
        };
        let solved = if cluster.is_alone() {
            self.solve_groups(&mut cursor, &mut emit)
        } else {
            self.deal(cluster, (&mut cursor, first), &mut emit)
        };
        match solved {
            Err(error) if error.kind() == ErrorKind::Limit && !is_refused => {}
            outcome => return outcome.map(|()| totals),
        }

        let (began, mut left) = (Instant::now(), MOST_UNFINISHED);
        while left > 0 && !cursor.is_over {
            // Passing over empty ranges may meet the limit again.
            let Ok(rows) = self.unfinished(&mut cursor, left) else { return Ok(cut_short(totals)) };
            left -= rows.totals.rows;
            totals.add(&rows.totals);
            sink(&rows, &totals)?;
        }
        while !cursor.is_over && began.elapsed() < MOMENT {
            let Ok(rows) = ranges.advance(&mut cursor, 1 << 20, |_, _| ()) else {
                return Ok(cut_short(totals));
            };
            totals.add(&Totals { rows, unfinished: rows, ..Totals::default() });
        }
        Ok(totals)
    }

    fn solve_groups(&self, cursor: &mut Cursor, emit: &mut Emit<'_>) -> Result<()> {
        let budget = &self.ranges.budget;
        let crew = Crew::new(budget);
        let turn = BRIEF * u32::try_from(crew.threads).unwrap_or(1);
        let (mut done, mut are_brief) = (0, false);
        while !cursor.is_over {
            let most = if are_brief && crew.threads > 1 {
                (done / 4 + 1).min(MOST_GROUPS * crew.threads)
            } else {
                1
            };
            let (began, starts) = (Instant::now(), self.small_groups(cursor.clone(), most));
            let has_failed = AtomicBool::new(false);
            let solved = crew.map(starts, |mut cursor| {
                let mut held = Vec::new();
                let mut hold = |rows: &Rows| {
                    held.push(rows.clone());
                    Ok(())
                };
                let is_solved = !has_failed.load(Relaxed)
                    && self.solve_all(&mut cursor, &budget.on_one_thread(turn), &mut hold).is_ok()
                    && !held.iter().any(Rows::are_unfinished);
                has_failed.fetch_or(!is_solved, Relaxed);
                Ok(is_solved.then_some((held, cursor)))
            })?;
            // One that has failed among others is tried again alone.
            let count = solved.len().max(1);
            for group in solved.into_iter().chain([None]).take(count) {
                let Some((held, next)) = group else {
                    self.solve_all(cursor, budget, emit)?;
                    continue;
                };
                held.iter().try_for_each(&mut *emit)?;
                *cursor = next;
            }
            done += count;
            are_brief = began.elapsed() < BRIEF * u32::try_from(count).unwrap_or(1);
        }
        Ok(())
    }

    fn solve_all(&self, cursor: &mut Cursor, budget: &Budget, emit: &mut Emit<'_>) -> Result<()> {
        self.solve_group(
            cursor,
            budget,
            Outlet { emit: &mut |rows| emit(rows), allot: &mut |_| Ok(u64::MAX) },
        )
    }

    /// The starts of the next groups, if there are several whose rows can be held.
    fn small_groups(&self, mut cursor: Cursor, most: usize) -> Vec<Cursor> {
        let (mut starts, mut room) = (Vec::new(), MOST_HELD);
        while starts.len() < most && most > 1 && !cursor.is_over {
            let start = cursor.clone();
            match self.ranges.advance(&mut cursor, room, |_, _| ()) {
                Ok(rows) if rows < room => room -= rows,
                _ => break,
            }
            starts.push(start);
        }
        if starts.len() > 1 { starts } else { Vec::new() }
    }
}

/// For a table that has at least one more row.
fn cut_short(mut totals: Totals) -> Totals {
    totals.add(&Totals { rows: 1, unfinished: 1, ..Totals::default() });
    totals
}
