//! Periods of sequences: observed, or proved by the way in which moves break heaps.

use serde::Serialize;

use crate::base::{Budget, Result};

/// From `preperiod` on, G(n + `period`) = G(n) + `saltus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Period {
    /// The length of the block that repeats.
    pub period: u64,
    /// The first n for which it holds.
    pub preperiod: u64,
    /// What each block adds to the one before.
    pub saltus: i64,
}

impl Period {
    /// The least period that fills the last half of `values` and repeats three times.
    pub(crate) fn observed<T: Copy + Into<u64>>(
        values: &[T],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let rise = |from: usize, to: usize| values[to].into().wrapping_sub(values[from].into());
        // The values repeat with a saltus exactly where their differences repeat.
        let (length, differences) = (values.len(), values.len().saturating_sub(1));
        let same = |one, other| rise(one, one + 1) == rise(other, other + 1);
        let found = repeats(differences, length / 3, same, budget)?
            .find(|&(period, from)| 2 * from <= length && from + 3 * period <= length);
        Ok(found.map(|(period, from)| Self {
            period: period as u64,
            preperiod: from as u64,
            saltus: rise(from, from + period).cast_signed(),
        }))
    }
}

/// The most that one move does to a heap, which says how long a period must last to last for ever.
///
/// A large heap leaves at least one that is a period past the preperiod. Taking a period off both
/// pairs its moves with those of a smaller heap (Guy and Smith, 1956).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) taken: u64,
    pub(crate) heaps: u64,
    /// Whether the heaps must differ. Taking a period off one can make two equal, so that costs a
    /// period more for each.
    pub(crate) unequal: bool,
}

/// A reason why a period goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theorem {
    /// Any amount may be taken and no heap split, so each heap is its own value.
    Bouton,
    /// No heap is split, and a run of values as long as the largest amount has recurred.
    Window,
    /// The period lasts long enough for Guy and Smith's theorem on octal games.
    GuySmith,
    /// The same, with the longer run that three heaps or unequal ones need.
    GuySmithExtended,
}

impl Reach {
    /// How many values, from the empty heap on, prove a period that holds throughout them.
    fn needs(self, period: usize, preperiod: usize) -> u64 {
        // An empty heap is no part of a split, so it cannot stand for one.
        let each = preperiod.max(1) + period * (1 + usize::from(self.unequal));
        (self.heaps * each as u64).saturating_add(self.taken)
    }
}

/// Looks for a proof of the least period as the values of heaps come in.
///
/// A heap's value must follow from the set of its options' values, and theirs from their heaps'.
pub(crate) struct Prover {
    reach: Option<Reach>,
    /// The number of values at which it is worth trying again.
    pub(crate) due: u64,
    pub(crate) period: Option<Period>,
}

impl Prover {
    /// With no `reach`, it never finds one.
    pub(crate) fn new(reach: Option<Reach>) -> Self {
        Self { reach, due: reach.map_or(u64::MAX, |it| it.needs(1, 0)), period: None }
    }

    pub(crate) fn theorem(&self) -> Option<Theorem> {
        self.reach.map(|reach| match (reach.heaps, reach.unequal) {
            (1, _) => Theorem::Window,
            (2, false) => Theorem::GuySmith,
            _ => Theorem::GuySmithExtended,
        })
    }

    /// The value of `heap`, if it is among `values` or follows from their period.
    #[inline]
    pub(crate) fn get<'a, T>(&self, values: &'a [T], heap: u64) -> Option<&'a T> {
        let get = |heap| values.get(usize::try_from(heap).ok()?);
        get(heap).or_else(|| {
            let Period { period, preperiod, .. } = self.period?;
            get(preperiod + (heap - preperiod) % period)
        })
    }

    /// Makes an [`attempt`](Self::attempt) if one is due.
    pub(crate) fn consider<T: Eq>(&mut self, values: &[T], budget: &Budget) -> Result<()> {
        if values.len() as u64 >= self.due { self.attempt(values, budget) } else { Ok(()) }
    }

    pub(crate) fn attempt<T: Eq>(&mut self, values: &[T], budget: &Budget) -> Result<()> {
        let Some(reach) = self.reach.filter(|_| self.period.is_none()) else { return Ok(()) };
        let length = values.len() as u64;
        let mut least = reach.needs(values.len() + 1, 0);
        for (period, from) in
            repeats(values.len(), values.len(), |a, b| values[a] == values[b], budget)?
        {
            least = least.min(reach.needs(period, from));
            if least <= length {
                self.period =
                    Some(Period { period: period as u64, preperiod: from as u64, saltus: 0 });
                break;
            }
        }
        // No fewer values can prove one. With small steps, the attempts would cost more than they save.
        self.due = least.max(length + length / if reach.heaps == 1 { 8 } else { 64 });
        Ok(())
    }
}

/// Each period up to `longest` of a sequence of `length` items, with the index from which it holds.
///
/// It is the Z-algorithm, run from the end.
fn repeats(
    length: usize,
    longest: usize,
    same: impl Fn(usize, usize) -> bool,
    budget: &Budget,
) -> Result<impl Iterator<Item = (usize, usize)>> {
    let mut matched = budget.filled(longest + 1, 0_u32)?;
    // The period whose match reaches furthest back, and how far that is from the end.
    let (mut leader, mut reached) = (0, 0_usize);
    Ok((1..=longest).map(move |period| {
        let mut run = reached.saturating_sub(period).min(matched[period - leader] as usize);
        while period + run < length && same(length - 1 - run, length - 1 - period - run) {
            run += 1;
        }
        if period + run > reached {
            (leader, reached) = (period, period + run);
        }
        // A match that is noted too short is only measured again.
        matched[period] = run.try_into().unwrap_or(u32::MAX);
        (period, length.saturating_sub(period + run))
    }))
}
