//! Keys of any number of words, which lie end to end in a slice and compare as slices do.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

/// Compiles `$body` once more for each of the usual widths, where its loops over words then vanish.
macro_rules! by_width {
    ($words:expr, |$width:ident| $body:expr) => {
        match $words {
            1 => {
                let $width = 1_usize;
                $body
            }
            2 => {
                let $width = 2_usize;
                $body
            }
            $width => $body,
        }
    };
}

pub(crate) use by_width;

#[inline(always)]
pub(crate) fn hash_key(key: &[u64]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    key.iter().for_each(|&word| hasher.write_u64(word));
    hasher.finish()
}

/// As `==`, but with no call and no branch.
#[inline(always)]
pub(crate) fn same(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).fold(0, |differing, (one, other)| differing | one ^ other) == 0
}

/// How many of some sorted keys are below `key`.
pub(crate) fn count_below(keys: &[u64], key: &[u64]) -> usize {
    let (mut low, mut high) = (0, keys.len() / key.len());
    while low < high {
        let middle = low.midpoint(high);
        if keys[middle * key.len()..][..key.len()] < *key {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

/// What is known of the order of some keys.
#[derive(Clone, Copy)]
pub(crate) enum Disorder {
    Random,
    /// They are a few sorted runs.
    Runs,
}

pub(crate) fn sort_keys(keys: &mut [u64], width: usize, disorder: Disorder) {
    fn sort<T: Ord>(items: &mut [T], disorder: Disorder) {
        match disorder {
            Disorder::Random => items.sort_unstable(),
            Disorder::Runs => items.sort(),
        }
    }
    match width {
        1 => sort(keys, disorder),
        2 => sort(keys.as_chunks_mut::<2>().0, disorder),
        _ => {
            let mut each: Vec<&[u64]> = keys.chunks_exact(width).collect();
            sort(&mut each, disorder);
            keys.copy_from_slice(&each.concat());
        }
    }
}
