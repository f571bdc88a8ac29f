//! The nim-sequence of a code: the Grundy value of each single heap, and its period.

use super::code::Code;
use super::sieve::Sieve;
use super::sparse::{FIRST_HEAP, Sparse};
use crate::base::{Budget, Error, ErrorKind, Pace, Result, grouped};
use crate::theory::Prover;

/// The largest heap whose value is worked out from all smaller ones.
pub(crate) const LARGEST_SIEVED: u64 = 1_000_000_000;

/// A search for a period that was given no bound doubles it up to this many heaps, and while the work
/// looks to stay within a few seconds'.
const MOST_SEARCHED: u64 = 1 << 25;
const MOST_WORK: u64 = 1 << 34;

/// The heap, unless it is too large for that.
pub(super) fn sievable(heap: u64) -> Result<u32> {
    u32::try_from(heap).ok().filter(|_| heap <= LARGEST_SIEVED).ok_or_else(|| {
        let (heap, most) = (grouped(heap), grouped(LARGEST_SIEVED));
        let message = format!(
            "a heap of {heap} is past the limit of {most} for a rule with no proved period"
        );
        Error::new(ErrorKind::Limit, message).help("start from a smaller heap")
    })
}

/// The values found so far, from the empty heap up, for a code that allows no passing.
pub(super) struct Sequence {
    pub(super) values: Vec<u32>,
    /// Once it has a period, no more values are found.
    pub(super) prover: Prover,
    sieve: Sieve,
    sparse: Option<Sparse>,
}

#[allow(clippy::cast_possible_truncation, reason = "heaps are checked against `LARGEST_SIEVED`")]
impl Sequence {
    pub(super) fn new(code: &Code, prover: Prover) -> Self {
        Self { values: Vec::new(), prover, sieve: Sieve::default(), sparse: Sparse::new(code) }
    }

    /// The value of a heap, if it has been [covered](Self::cover).
    #[inline]
    pub(super) fn get(&self, heap: u64) -> Option<u64> {
        self.prover.get(&self.values, heap).map(|&value| value.into())
    }

    /// Makes the values known up to `heap`.
    pub(super) fn cover(&mut self, code: &Code, heap: u64, budget: &Budget) -> Result<()> {
        if heap > LARGEST_SIEVED && self.prover.due <= MOST_SEARCHED {
            self.search(code, u64::MAX, budget)?;
        }
        while self.get(heap).is_none() {
            let length = self.prover.due.min(u64::from(sievable(heap)?) + 1);
            self.extend(code, length as usize, budget)?;
            self.prover.consider(&self.values, budget)?;
        }
        Ok(())
    }

    /// Looks for a period with a fixed amount of work, and no further than `largest`.
    pub(super) fn search(&mut self, code: &Code, largest: u64, budget: &Budget) -> Result<()> {
        let (mut last, mut before) = (largest.min(FIRST_HEAP as u64), u64::MAX);
        loop {
            self.cover(code, last, budget)?;
            let work = self.sieve.work * 2 + self.sparse.as_ref().map_or(0, |it| it.work);
            if self.prover.period.is_some()
                || last >= largest.min(MOST_SEARCHED)
                || work.saturating_mul(work / before + 1) >= MOST_WORK
            {
                return Ok(());
            }
            (last, before) = (largest.min(2 * last), work.max(1));
        }
    }

    fn extend(&mut self, code: &Code, length: usize, budget: &Budget) -> Result<()> {
        let Self { values, sieve, sparse, .. } = self;
        budget.reserve(values, length - values.len())?;
        if let Some(method) = sparse.as_mut().filter(|_| length > FIRST_HEAP) {
            if values.len() < FIRST_HEAP {
                sieve.extend(code, values, FIRST_HEAP, &mut Pace::new(budget))?;
            }
            if method.extend(values, length, budget)? {
                return Ok(());
            }
            *sparse = None;
        }
        sieve.extend(code, values, length, &mut Pace::new(budget))
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;
    use crate::base::Limits;
    use crate::theory::Mex;

    fn confirm(text: &str, last: u64) {
        let (code, mut expected): (Code, Vec<u32>) = (text.parse().unwrap(), Vec::new());
        for heap in 0..=last {
            let mut options = Mex::default();
            let Ok(()) = code.leftovers(heap, |left| {
                options.insert(
                    left.iter()
                        .fold(0, |sum, &it| sum ^ expected[usize::try_from(it).unwrap()])
                        .into(),
                );
                Ok::<_, Infallible>(())
            });
            expected.push(options.least_missing().try_into().unwrap());
        }
        for threads in [1, 3] {
            let budget =
                Budget::new(Limits { threads: threads.try_into().ok(), ..Limits::default() });
            let mut sequence = Sequence::new(&code, Prover::new(None));
            [last / 5, last / 5 + 1, last]
                .into_iter()
                .for_each(|it| sequence.cover(&code, it, &budget).unwrap());
            assert!(sequence.values == expected, "{text} on {threads} threads");
        }
    }

    fn digits(dice: &mut fastrand::Rng, base: u32, most: usize) -> String {
        let length = dice.usize(1..=most);
        let digit =
            |_| format!("{:x}{}", dice.u32(..base), if dice.u8(..6) == 0 { "!" } else { "" });
        (0..length).map(digit).collect::<Vec<_>>().concat()
    }

    #[test]
    fn every_method_gives_the_mex_of_the_options() {
        let dice = &mut fastrand::Rng::with_seed(455);
        for whole in ["0", "0", "4", "4!"].into_iter().cycle().take(60) {
            confirm(&format!("{whole}.{}", digits(dice, 8, 5)), 1200);
            confirm(&format!("{whole}.{}", digits(dice, 16, 3)), 110);
            confirm(&format!("{whole}.{}[{}]", digits(dice, 16, 2), digits(dice, 16, 3)), 40);
        }
    }

    #[test]
    fn threads_share_rounds_in_every_kind_of_space() {
        for code in ["0.007", "0.0045", "0.1046", "4!.04!"] {
            confirm(code, 17_000);
        }
    }
}
