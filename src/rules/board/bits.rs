//! A fixed number of bits.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// `WORDS` is a power of two. Bits only rotate, so one instruction moves them either way, and a mask
/// removes those that wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub(super) const NONE: Self = Self([0; WORDS]);

    /// The words that are not given are zero.
    #[inline]
    pub(super) fn of_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
    }

    #[inline]
    pub(super) fn words(self) -> [u64; WORDS] {
        self.0
    }

    #[inline]
    pub(super) fn only(bit: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(bit / 64 % WORDS == word) << (bit % 64)))
    }

    #[inline]
    pub(super) fn has(self, bit: usize) -> bool {
        self.0[bit / 64 % WORDS] >> (bit % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub(super) fn first(self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at + self.0[at].trailing_zeros() as usize)
    }

    #[inline]
    pub(super) fn last(self) -> Option<usize> {
        let at = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * at + self.0[at].ilog2() as usize)
    }

    /// The bits that are set, from the lowest.
    #[inline]
    pub(super) fn ones(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let bit = self.first()?;
            self.0[bit / 64] &= self.0[bit / 64] - 1;
            Some(bit)
        })
    }

    /// As many bits as the result holds, from `start` on and round the end.
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "rotations are modular")]
    pub(super) fn window<const OUT: usize>(self, start: usize) -> Bits<OUT> {
        if let [low, high] = self.0[..] {
            let turned = (u128::from(high) << 64 | u128::from(low)).rotate_right(start as u32);
            return Bits(std::array::from_fn(|at| (turned >> (64 * (at % 2))) as u64));
        }
        Bits(std::array::from_fn(|at| {
            let word = |ahead: usize| self.0[(start / 64 + at + ahead) % WORDS];
            if WORDS == 1 {
                return word(0).rotate_right(start as u32);
            }
            ((u128::from(word(1)) << 64 | u128::from(word(0))) >> (start % 64)) as u64
        }))
    }

    /// Moves every bit down by `places`, which may be a wrapped negative.
    #[inline]
    pub(super) fn down(self, places: usize) -> Self {
        self.window(places)
    }

    #[inline]
    pub(super) fn up(self, places: usize) -> Self {
        self.window(places.wrapping_neg())
    }

    /// Moves each bit `i` to `sum - i`.
    #[inline]
    pub(super) fn reflected(self, sum: usize) -> Self {
        Self(std::array::from_fn(|at| self.0[WORDS - 1 - at].reverse_bits())).up(sum + 1)
    }

    #[inline]
    pub(super) fn widened<const OUT: usize>(self) -> Bits<OUT> {
        Bits::of_words(&self.0)
    }

    /// Exchanges the bits of `lower` with those that are `distance` above them.
    #[inline]
    pub(super) fn delta_swap(self, (lower, distance): (Self, usize)) -> Self {
        let differing = (self ^ self.down(distance)) & lower;
        self ^ differing ^ differing.up(distance)
    }
}

impl<const WORDS: usize> FromIterator<usize> for Bits<WORDS> {
    fn from_iter<I: IntoIterator<Item = usize>>(bits: I) -> Self {
        let mut words = [0; WORDS];
        bits.into_iter().for_each(|bit| words[bit / 64 % WORDS] |= 1 << (bit % 64));
        Self(words)
    }
}

// An array would hash its length too, and its words as bytes.
impl<const WORDS: usize> Hash for Bits<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(std::array::from_fn(|at| !self.0[at]))
    }
}

macro_rules! bitwise {
    ($($operator:ident $method:ident $assigning:ident $assign:ident),*) => {$(
        impl<const WORDS: usize> $operator for Bits<WORDS> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|at| self.0[at].$method(other.0[at])))
            }
        }

        impl<const WORDS: usize> $assigning for Bits<WORDS> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    )*};
}

bitwise!(
    BitAnd bitand BitAndAssign bitand_assign,
    BitOr bitor BitOrAssign bitor_assign,
    BitXor bitxor BitXorAssign bitxor_assign
);
