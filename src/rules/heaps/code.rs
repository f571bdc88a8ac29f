//! Take-and-break codes (Guy and Smith, 1956), and the moves that they allow in one heap.

use std::str::FromStr;

use crate::base::{Error, Result, quoted};

const EXAMPLES: &str = "a code is `d0.d1d2…` in hexadecimal digits: `0.77` is Kayles, `0.[3]` Nim";

/// What taking some amount may leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Digit {
    /// Bit `i` allows leaving exactly `i` heaps.
    leaves: u32,
    unequal: bool,
}

impl Digit {
    /// Leave one heap or none.
    const SUBTRACT: Self = Self { leaves: 3, unequal: false };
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

    /// Calls `visit` with the heaps, in ascending order, that each move leaves of `heap`.
    #[inline]
    pub(super) fn leftovers<E>(
        &self,
        heap: u64,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        for &(amount, digit) in self.head.iter().take_while(|&&(amount, _)| amount <= heap) {
            partitions(heap - amount, digit, &mut visit)?;
        }
        let takes_all = |digit: &Digit| digit.leaves == 1;
        // Where the tail can only clear a heap, one amount matters, however large the heap.
        let only_all = self.tail.iter().all(|digit| digit.leaves == 0 || takes_all(digit));
        let from = if only_all { heap.max(self.tail_from) } else { self.tail_from };
        let skipped = (from - self.tail_from).checked_rem(self.tail.len() as u64).unwrap_or(0);
        let digits = self.tail.iter().cycle().skip(usize::try_from(skipped).unwrap_or(0));
        for (amount, &digit) in (from..=heap).zip(digits) {
            partitions(heap - amount, digit, &mut visit)?;
        }
        Ok(())
    }
}

/// Visits each way to leave `rest` counters that `digit` allows.
#[inline(always)]
#[allow(clippy::inline_always, clippy::range_plus_one, reason = "the sieve's innermost loop")]
fn partitions<E>(
    rest: u64,
    digit: Digit,
    visit: &mut impl FnMut(&[u64]) -> Result<(), E>,
) -> Result<(), E> {
    let allows = |heaps: u32| digit.leaves >> heaps & 1 == 1;
    if rest == 0 {
        return if allows(0) { visit(&[]) } else { Ok(()) };
    }
    if allows(1) {
        visit(&[rest])?;
    }
    let gap = u64::from(digit.unequal);
    if allows(2) {
        for a in 1..(rest - gap) / 2 + 1 {
            visit(&[a, rest - a])?;
        }
    }
    if allows(3) {
        for a in 1..=rest / 3 {
            for b in a + gap..(rest - a - gap) / 2 + 1 {
                visit(&[a, b, rest - a - b])?;
            }
        }
    }
    Ok(())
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
        let (whole, once, tail) = (read(whole)?, read(once)?, read(tail)?);
        if whole.len() > 1 || whole.len() + once.len() + tail.len() == 0 {
            return Err(invalid("it needs one digit before the point, or some after it"));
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
