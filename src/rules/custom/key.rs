//! A packed position, in as few words as its layout needs.

use std::hash::{Hash, Hasher};

pub(super) trait Key: Clone + Eq + Hash + Send + Sync + 'static {
    /// How many words it has, if that is fixed.
    const WORDS: Option<usize>;

    fn from_words(words: &[u64]) -> Self;

    fn words(&self) -> &[u64];
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Narrow<const WORDS: usize>([u64; WORDS]);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Wide(Box<[u64]>);

impl<const WORDS: usize> Key for Narrow<WORDS> {
    const WORDS: Option<usize> = Some(WORDS);

    #[inline]
    fn from_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|at| words[at]))
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.0
    }
}

// An array would hash its length too, and its words as bytes.
impl<const WORDS: usize> Hash for Narrow<WORDS> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u64(word));
    }
}

impl Key for Wide {
    const WORDS: Option<usize> = None;

    fn from_words(words: &[u64]) -> Self {
        Self(words.into())
    }

    fn words(&self) -> &[u64] {
        &self.0
    }
}
