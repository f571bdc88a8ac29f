//! The terms of a sum, packed end to end.

use smallvec::{SmallVec, smallvec};

use super::packing::{get_bits, put_bits, words_for};
use super::{Packable, Packing, Sum};
use crate::base::Result;

/// A packing for each term.
struct Row<P>(Vec<P>);

type Words = SmallVec<[u64; 4]>;

impl<G: Packable> Packable for Sum<G> {
    fn packing(&self, terms: &Self::Position) -> Result<impl Packing<Position = Self::Position>> {
        terms.iter().map(|term| self.0.packing(term)).collect::<Result<_>>().map(Row)
    }

    fn learned(&self) -> Vec<u8> {
        self.0.learned()
    }
}

impl<P: Packing> Row<P> {
    /// Each packing, and the bit at which its term begins.
    fn places(&self) -> impl Iterator<Item = (&P, usize)> {
        self.0.iter().scan(0, |next, it| Some((it, std::mem::replace(next, *next + it.bits()))))
    }
}

impl<P: Packing> Packing for Row<P> {
    type Position = SmallVec<[P::Position; 1]>;

    fn bits(&self) -> usize {
        self.0.iter().map(P::bits).sum()
    }

    fn pack(&self, terms: &Self::Position, key: &mut [u64]) {
        for ((packing, start), term) in self.places().zip(terms) {
            let mut words: Words = smallvec![0; words_for(packing.bits())];
            packing.pack(term, &mut words);
            (start..).step_by(64).zip(words).for_each(|(at, word)| put_bits(key, at, word));
        }
    }

    fn unpack(&self, key: &[u64]) -> Self::Position {
        let term = |(packing, start): (&P, usize)| {
            let word = |at| get_bits(key, start + 64 * at, packing.bits() - 64 * at);
            packing.unpack(&(0..words_for(packing.bits())).map(word).collect::<Words>())
        };
        self.places().map(term).collect()
    }

    fn measures(&self) -> usize {
        self.0.iter().map(P::measures).min().unwrap_or(0)
    }

    fn measure(&self, which: usize, sums: &[Self::Position], measured: &mut Vec<i64>) {
        let mut each = Vec::new();
        for terms in sums {
            for (packing, term) in self.0.iter().zip(terms) {
                packing.measure(which, std::slice::from_ref(term), &mut each);
            }
            measured.push(each.drain(..).fold(0, i64::wrapping_add));
        }
    }
}
