//! Running through the rows of nested ranges.

use super::experiment::Range;
use super::query::parse;
use crate::base::{Budget, Error, Result, quoted};
use crate::expr::{Formula, Names, Scope, Slots};

/// A group's extremes are looked for in so many runs of its last range.
const SURVEYED: usize = 1 << 22;

enum End {
    Fixed(i64),
    /// Of the earlier names.
    Varying(Box<Formula>),
}

/// A *group* is the consecutive rows that agree in the first `fixed` names, and so have the same rules.
pub(super) struct Ranges {
    ends: Vec<[End; 2]>,
    fixed: usize,
    stride: usize,
    pub(super) budget: Budget,
}

/// The next row, with the last value of each range.
#[derive(Clone)]
pub(super) struct Cursor {
    pub(super) row: Vec<u64>,
    lasts: Vec<i64>,
    /// How many groups have been left behind.
    pub(super) group: u64,
    pub(super) is_over: bool,
}

impl Ranges {
    /// A range of graphs has so many.
    pub(super) fn new(
        (vary, graphs): (&[Range], i64),
        [fixed, stride]: [usize; 2],
        scope: &Scope,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut ends, mut earlier) = (Vec::new(), Slots { stride, names: Vec::new() });
        for (slot, range) in vary.iter().enumerate() {
            ends.push(match range {
                Range::Integers { ends: [first, last], .. } => {
                    [end(first, &earlier, scope)?, end(last, &earlier, scope)?]
                }
                Range::Graphs(_) => [1, graphs].map(End::Fixed),
            });
            if matches!(ends[slot], [End::Fixed(first), End::Fixed(last)] if first > last) {
                let message = format!("the range of {} is empty", quoted(range.name()));
                return Err(Error::input(message).help("write the lower end first"));
            }
            earlier.names.push((range.name().into(), slot));
        }
        Ok(Self { ends, fixed, stride, budget: budget.clone() })
    }

    pub(super) fn first(&self) -> Result<Cursor> {
        let (row, lasts) = (vec![0; self.stride], vec![0; self.ends.len()]);
        let mut cursor = Cursor { row, lasts, group: 0, is_over: false };
        self.settle(&mut cursor, 0)?;
        Ok(cursor)
    }

    /// Moves on by up to `most` rows within one group, and gives how many. `visit` is shown the first row
    /// and the length of each run in which only the last name changes.
    pub(super) fn advance(
        &self,
        cursor: &mut Cursor,
        most: u64,
        mut visit: impl FnMut(&[u64], u64),
    ) -> Result<u64> {
        let (last, group, mut passed) = (self.ends.len() - 1, cursor.group, 0);
        while passed < most && !cursor.is_over && cursor.group == group {
            let others = cursor.lasts[last].abs_diff(cursor.row[last].cast_signed());
            let length = if last < self.fixed { 0 } else { others.min(most - passed - 1) } + 1;
            visit(&cursor.row, length);
            passed += length;
            cursor.row[last] = cursor.row[last].wrapping_add(length - 1);
            if let Some(next) = self.carry(cursor, last + 1) {
                self.settle(cursor, next)?;
            }
        }
        Ok(passed)
    }

    /// Moves on by so many rows, or to the end.
    pub(super) fn skip(&self, cursor: &mut Cursor, mut rows: u64) -> Result<()> {
        while rows > 0 && !cursor.is_over {
            rows -= self.advance(cursor, rows, |_, _| ())?;
        }
        Ok(())
    }

    /// Appends up to `most` rows of one group.
    pub(super) fn take(&self, cursor: &mut Cursor, most: u64, rows: &mut Vec<u64>) -> Result<u64> {
        let last = self.ends.len() - 1;
        self.advance(cursor, most, |first, length| {
            let start = rows.len();
            rows.resize(start + usize::try_from(length).unwrap_or(0) * self.stride, 0);
            for (slot, &value) in first[..=last].iter().enumerate() {
                let (rise, rows) =
                    (u64::from(slot == last), rows[start..].chunks_exact_mut(self.stride));
                (0..).zip(rows).for_each(|(nth, row)| row[slot] = value.wrapping_add(rise * nth));
            }
        })
    }

    /// For each name, the first and the last row of the group at which it is least, and greatest.
    pub(super) fn extremes(&self, mut cursor: Cursor) -> Vec<u64> {
        let (group, last) = (cursor.group, self.ends.len() - 1);
        let mut extremes = vec![cursor.row.clone(); 4 * self.ends.len()];
        let mut consider = |row: &[u64]| {
            for (at, best) in extremes.iter_mut().enumerate() {
                let order = row[at / 4].cast_signed().cmp(&best[at / 4].cast_signed());
                if [order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()][at % 4] {
                    best.copy_from_slice(row);
                }
            }
        };
        for _ in 0..SURVEYED {
            let length =
                cursor.lasts[last].abs_diff(cursor.row[last].cast_signed()).saturating_add(1);
            let advanced = self.advance(&mut cursor, length, |first, length| {
                let mut end = first.to_vec();
                end[last] = end[last].wrapping_add(length - 1);
                [first, &end].into_iter().for_each(&mut consider);
            });
            // A fault is told when its row is reached.
            if advanced.is_err() || cursor.is_over || cursor.group != group {
                break;
            }
        }
        extremes.concat()
    }

    /// Raises the last of the first `names` that can be raised, and gives the name after it.
    fn carry(&self, cursor: &mut Cursor, names: usize) -> Option<usize> {
        let at = (0..names).rfind(|&at| cursor.row[at].cast_signed() < cursor.lasts[at]);
        cursor.is_over = at.is_none();
        cursor.row[at?] = cursor.row[at?].wrapping_add(1);
        cursor.group += u64::from(at? < self.fixed);
        Some(at? + 1)
    }

    /// Sets the names from `next` on to their first values, and passes over the ranges that are empty.
    fn settle(&self, cursor: &mut Cursor, mut next: usize) -> Result<()> {
        let mut words = Vec::new();
        while let Some(ends) = self.ends.get(next) {
            let [first, last] = ends.each_ref().map(|end| match end {
                &End::Fixed(value) => Ok(value),
                End::Varying(formula) => {
                    formula.words(&cursor.row, &mut words).map(|()| words[0].cast_signed())
                }
            });
            let (first, last) = (first?, last?);
            (cursor.row[next], cursor.lasts[next]) = (first.cast_unsigned(), last);
            next = if first <= last {
                next + 1
            } else {
                self.budget.check()?;
                self.carry(cursor, next).unwrap_or(usize::MAX)
            };
        }
        Ok(())
    }
}

fn end(text: &str, earlier: &Slots, scope: &Scope) -> Result<End> {
    let expr = parse("--vary", text)?;
    scope.check_names(
        &Names::of_expr(&expr),
        &earlier.names.iter().map(|it| it.0.clone()).collect::<Vec<_>>(),
    )?;
    if earlier.names.iter().any(|it| Names::of_expr(&expr).read.contains_key(&*it.0)) {
        return Formula::integer(&expr, earlier, scope).map(|it| End::Varying(it.into()));
    }
    scope.evaluate(&expr)?.integer().map(End::Fixed).map_err(|error| expr.blame(error))
}
