//! Records as keys for a census. They are packed already.

use std::marker::PhantomData;

use super::key::Key;
use crate::expr::Layout;
use crate::game::Packing;

pub(super) struct Records<'a, K>(pub(super) &'a Layout, pub(super) PhantomData<K>);

impl<K: Key> Packing for Records<'_, K> {
    type Position = K;

    fn bits(&self) -> usize {
        self.0.bits
    }

    #[inline]
    fn pack(&self, record: &K, key: &mut [u64]) {
        key.iter_mut().zip(record.words()).for_each(|(word, bits)| *word = *bits);
    }

    #[inline]
    fn unpack(&self, key: &[u64]) -> K {
        // Three words are held in four.
        match *key {
            [a, b, c] => K::from_words(&[a, b, c, 0]),
            _ => K::from_words(key),
        }
    }

    fn measures(&self) -> usize {
        self.0.measures()
    }

    fn measure(&self, which: usize, records: &[K], measured: &mut Vec<i64>) {
        let first = measured.len();
        measured.resize(first + records.len(), 0);
        self.0.measure(which, &records.iter().map(K::words), &mut measured[first..]);
    }
}
