//! Sets as bit masks.

use super::{Compiler, Flow, Int, Set, Word};
use crate::expr::native::Fault;
use crate::expr::syntax::{CmpOp, Operator};

/// The first member of each word.
const BASES: [i64; 4] = [0, 64, 128, 192];

pub(super) fn empty() -> Set {
    [Word::known(0); 4]
}

/// The bits of the word at `base` that an integer's range covers.
fn covered(int: Int, base: i64) -> u64 {
    let below = |bound: i64| {
        ((1_u128 << bound.saturating_sub(base).clamp(0, 64)) - 1).try_into().unwrap_or(!0_u64)
    };
    below(int.high.saturating_add(1)) & !below(int.low)
}

impl Compiler<'_> {
    /// The set of one member.
    pub(super) fn singleton(&mut self, member: Int) -> Flow<Set> {
        let member = self.narrow(member, (0, 255), Fault::Member)?;
        Ok(self.singleton_or_empty(member))
    }

    /// The set of one member, or the empty set if no set can hold it.
    pub(super) fn singleton_or_empty(&mut self, member: Int) -> Set {
        let bit = self.bits_left(Int::ONE, member);
        BASES.map(|base| {
            let here = self.is_within(member, (base, base + 63));
            Word::new(self.select(here, bit, Int::ZERO), covered(member, base))
        })
    }

    pub(super) fn is_member(&mut self, member: Int, set: &Set) -> Int {
        let mut found = Int::ZERO;
        for (base, word) in
            BASES.into_iter().zip(set).filter(|(base, it)| covered(member, *base) & it.may != 0)
        {
            let (here, shifted) =
                (self.is_within(member, (base, base + 63)), self.bits_right(word.bits, member));
            let present = self.and(shifted, here);
            found = self.or(found, present);
        }
        found
    }

    /// `&`, `|`, `^` or, for any other operator, the difference.
    pub(super) fn combine(&mut self, operator: Operator, a: &Set, b: &Set) -> Set {
        std::array::from_fn(|at| {
            let (a, b) = (a[at], b[at]);
            let holds = |a: Word, b: Word| a.bits.constant().is_some() && b.may & !a.may == 0;
            match operator {
                Operator::BitAnd if holds(a, b) => b,
                Operator::BitAnd if holds(b, a) => a,
                Operator::BitAnd => Word::new(self.and(a.bits, b.bits), a.may & b.may),
                Operator::BitOr => Word::new(self.or(a.bits, b.bits), a.may | b.may),
                Operator::BitXor => Word::new(self.xor(a.bits, b.bits), a.may | b.may),
                _ if a.may & b.may == 0 => a,
                _ => {
                    let others = self.invert(b.bits);
                    Word::new(self.and(a.bits, others), a.may)
                }
            }
        })
    }

    /// Each member plus `distance`, but for those that no set can hold.
    pub(super) fn shifted(&mut self, set: &Set, distance: i64) -> Set {
        let (words, bits) = (distance.div_euclid(64), distance.rem_euclid(64));
        let source = |at: i64| {
            usize::try_from(at).ok().and_then(|at| set.get(at)).copied().unwrap_or(Word::known(0))
        };
        [0, 1, 2, 3].map(|at| {
            let (high, low) = (source(at - words), source(at - words - 1));
            let high = Word::new(self.bits_left(high.bits, Int::known(bits)), high.may << bits);
            if bits == 0 {
                return high;
            }
            let low =
                Word::new(self.bits_right(low.bits, Int::known(64 - bits)), low.may >> (64 - bits));
            Word::new(self.or(high.bits, low.bits), high.may | low.may)
        })
    }

    pub(super) fn set_size(&mut self, set: &Set) -> Int {
        let most: u32 = set.iter().map(|word| word.may.count_ones()).sum();
        let add = |size, word: &Word| {
            let members = self.count_ones(word.bits);
            self.wrapping_add(size, members)
        };
        set.iter().fold(Int::ZERO, add).within(0, most.into())
    }

    /// Not zero exactly if the set has a member.
    pub(super) fn any_member(&mut self, set: &Set) -> Int {
        set.iter().fold(Int::ZERO, |any, word| self.or(any, word.bits))
    }

    /// The least member of a set that has one, and the set of the rest.
    pub(super) fn split_least(&mut self, set: &Set) -> (Int, Set) {
        let (mut least, mut rest, mut none_yet) = (None, *set, Int::ONE);
        for (word, base) in rest.iter_mut().zip(BASES).filter(|(word, _)| word.may != 0) {
            let (first, last) = (word.may.trailing_zeros(), word.may.ilog2());
            let offset = self.trailing_zeros(word.bits);
            let member = self.wrapping_add(offset, Int::known(base));
            let member = member.within(base + i64::from(first), base + i64::from(last));
            least = Some(least.map_or(member, |earlier| self.select(none_yet, member, earlier)));
            let (borrowed, vacant) = (
                self.wrapping_sub(word.bits, none_yet),
                self.compare(CmpOp::Eq, word.bits, Int::ZERO),
            );
            *word = Word::new(self.and(word.bits, borrowed), word.may);
            none_yet = self.and(none_yet, vacant);
        }
        (least.unwrap_or(Int::ZERO), rest)
    }

    /// The greatest member of a word that has one.
    pub(in crate::expr) fn greatest_in(&mut self, word: Word, base: usize) -> Int {
        let above = self.leading_zeros(word.bits);
        self.wrapping_sub(Int::of(base + 63), above)
    }
}
