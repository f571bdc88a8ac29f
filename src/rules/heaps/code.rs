//! Take-and-break codes (Guy and Smith, 1956), and the moves that they allow in one heap.

use std::str::FromStr;

use crate::base::{Error, Result, quoted};
use crate::theory::Reach;

const EXAMPLES: &str = "a code is `d0.d1d2…` in hexadecimal digits: `0.77` is Kayles, `0.[3]` Nim";

/// What taking some amount may leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Digit {
    /// Bit `i` allows leaving exactly `i` heaps.
    leaves: u32,
    pub(super) unequal: bool,
}

impl Digit {
    /// Leave one heap or none.
    const SUBTRACT: Self = Self { leaves: 3, unequal: false };

    #[inline]
    pub(super) fn allows(self, heaps: u32) -> bool {
        self.leaves >> heaps & 1 == 1
    }

    /// The same, but for leaving so many heaps.
    #[inline]
    pub(super) fn without(self, heaps: u32) -> Self {
        Self { leaves: self.leaves & !(1 << heaps), ..self }
    }

    /// The most that the smaller of two heaps can be, if they have `rest` counters.
    #[inline]
    pub(super) fn half(self, rest: usize) -> usize {
        rest.saturating_sub(self.unequal.into()) / 2
    }

    /// Visits each way to leave `rest` counters in which only the last heap is above `cap`.
    #[inline(always)]
    #[allow(clippy::inline_always, clippy::range_plus_one, reason = "the sieve's innermost loop")]
    pub(super) fn partitions<E>(
        self,
        rest: u64,
        cap: u64,
        visit: &mut impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        if rest == 0 {
            return if self.allows(0) { visit(&[]) } else { Ok(()) };
        }
        if self.allows(1) {
            visit(&[rest])?;
        }
        let gap = u64::from(self.unequal);
        if self.allows(2) {
            for a in 1..cap.min((rest - gap) / 2) + 1 {
                visit(&[a, rest - a])?;
            }
        }
        if self.allows(3) {
            for a in 1..=cap.min(rest / 3) {
                for b in a + gap..cap.min((rest - a - gap) / 2) + 1 {
                    visit(&[a, b, rest - a - b])?;
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Code {
    /// The amounts before the tail that allow anything, in ascending order.
    head: Vec<(u64, Digit)>,
    /// The digits that repeat for ever from the amount `tail_from`.
    tail: Vec<Digit>,
    tail_from: u64,
}

impl Code {
    /// The subtraction game with these amounts.
    pub(super) fn subtracting(amounts: &[i64]) -> Result<Self> {
        if let Some(amount) = amounts.iter().find(|&&amount| amount < 1) {
            return Err(Error::input(format!("a move cannot take {amount} counters"))
                .help("each amount is 1 or more"));
        }
        let mut head: Vec<_> =
            amounts.iter().map(|it| (it.unsigned_abs(), Digit::SUBTRACT)).collect();
        head.sort_unstable_by_key(|&(amount, _)| amount);
        head.dedup();
        Ok(Self { head, tail: Vec::new(), tail_from: 0 })
    }

    /// Whether a move may take nothing and leave the heap as it was.
    pub(super) fn allows_passing(&self) -> bool {
        self.head.first().is_some_and(|&(amount, digit)| amount == 0 && digit.leaves & 2 != 0)
    }

    /// Whether every move just takes an amount, from any heap that is large enough.
    pub(super) fn is_subtraction(&self) -> bool {
        self.head.iter().all(|&(amount, digit)| amount > 0 && digit.leaves == 3)
            && self.tail.iter().all(|digit| matches!(digit.leaves, 0 | 3))
    }

    /// Whether any amount may be taken and no heap split.
    pub(super) fn is_nim(&self) -> bool {
        self.is_subtraction()
            && self.head.len() as u64 + 1 == self.tail_from
            && !self.tail.is_empty()
            && self.tail.iter().all(|digit| digit.leaves == 3)
    }

    /// The most that a move does, unless any amount may be taken or a move may pass.
    pub(super) fn reach(&self) -> Option<Reach> {
        let digits = || self.head.iter().map(|&(_, digit)| digit);
        (self.tail.is_empty() && !self.allows_passing()).then(|| Reach {
            taken: self.head.last().map_or(0, |&(amount, _)| amount),
            heaps: digits().fold(2, |any, it| any | it.leaves).ilog2().into(),
            unequal: digits().any(|it| it.unequal && it.leaves >= 4),
        })
    }

    /// Whether any move leaves several heaps of one.
    pub(super) fn splits(&self) -> bool {
        self.head.iter().map(|(_, digit)| digit).chain(&self.tail).any(|digit| digit.leaves >= 4)
    }

    /// The amounts before the tail that can be taken from `heap`, with their digits.
    #[inline]
    pub(super) fn head(&self, heap: u64) -> &[(u64, Digit)] {
        &self.head[..self.head.partition_point(|&(amount, _)| amount <= heap)]
    }

    /// Each digit of the tail, with the first amount that has it.
    #[inline]
    pub(super) fn tail(&self) -> impl ExactSizeIterator<Item = (u64, Digit)> {
        self.tail.iter().enumerate().map(|(at, &digit)| (self.tail_from + at as u64, digit))
    }

    /// Calls `visit` with the heaps, in ascending order, that each move leaves of `heap`.
    #[inline]
    pub(super) fn leftovers<E>(
        &self,
        heap: u64,
        visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.leftovers_within(heap, u64::MAX, visit)
    }

    /// The same, for the moves that leave at most one heap above `cap`.
    #[inline]
    pub(super) fn leftovers_within<E>(
        &self,
        heap: u64,
        cap: u64,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        for &(amount, digit) in self.head(heap) {
            digit.partitions(heap - amount, cap, &mut visit)?;
        }
        // Where the tail can only clear a heap, one amount matters, however large the heap.
        let only_all = self.tail.iter().all(|digit| digit.leaves <= 1);
        let from = if only_all { heap.max(self.tail_from) } else { self.tail_from };
        let skipped = (from - self.tail_from).checked_rem(self.tail.len() as u64).unwrap_or(0);
        let digits = self.tail.iter().cycle().skip(usize::try_from(skipped).unwrap_or(0));
        for (amount, &digit) in (from..=heap).zip(digits) {
            digit.partitions(heap - amount, cap, &mut visit)?;
        }
        Ok(())
    }
}

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let invalid = |cause: &str| {
            Error::input(format!("{} is not a code: {cause}", quoted(text))).help(EXAMPLES)
        };
        let code: String = text.split_whitespace().collect();
        // Winning Ways raises the point.
        let (whole, fraction) =
            code.split_once(['.', '·', '•']).ok_or_else(|| invalid("it has no point"))?;
        let (once, tail) = match fraction.split_once('[') {
            None => (fraction, ""),
            Some((once, tail)) => match tail.strip_suffix(']') {
                Some(tail) if !tail.is_empty() => (once, tail),
                _ => return Err(invalid("its tail must be digits in brackets, at the end")),
            },
        };
        let read = |text| digits(text).map_err(|it| invalid(&format!("`{it}` is not a digit")));
        let (whole, once, mut tail) = (read(whole)?, read(once)?, read(tail)?);
        if whole.len() > 1 || whole.len() + once.len() + tail.len() == 0 {
            return Err(invalid("it needs one digit before the point, or some after it"));
        }
        if tail.iter().all(|digit| digit.leaves == 0) {
            tail.clear();
        }
        // No heap is cleared by taking nothing.
        let whole = whole.iter().map(|digit| (0, Digit { leaves: digit.leaves & !1, ..*digit }));
        let tail_from = once.len() as u64 + 1;
        let head = whole.chain((1..).zip(once)).filter(|(_, digit)| digit.leaves != 0).collect();
        Ok(Self { head, tail, tail_from })
    }
}

/// The digits of `text`, or the first character that is none.
fn digits(text: &str) -> Result<Vec<Digit>, char> {
    let mut characters = text.chars().peekable();
    let mut digits = Vec::new();
    while let Some(character) = characters.next() {
        let leaves = character.to_digit(16).ok_or(character)?;
        digits.push(Digit { leaves, unequal: characters.next_if_eq(&'!').is_some() });
    }
    Ok(digits)
}
