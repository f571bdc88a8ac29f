//! A multiset of heaps, packed into two words where it fits.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use smallvec::SmallVec;

use crate::base::{Error, Result, quoted};

pub(super) const LARGEST_HEAP: u64 = 1_000_000_000_000_000_000;

/// The low bits of a packed position, which hold the width of its lanes.
const WIDTH_BITS: u32 = 6;

/// The sizes of the heaps, in ascending order and without zeros.
pub(super) type Sizes = SmallVec<[u64; 24]>;

/// Each multiset has one form, so equality is that of the bits.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Heaps {
    /// In lanes as wide as the largest heap. Two words, since a `u128` would pad the memo's entries.
    Packed([u64; 2]),
    Wide(Box<[u64]>),
}

#[allow(clippy::cast_possible_truncation, reason = "the casts pick lanes and halves")]
impl Heaps {
    /// The position with these heaps, in any order.
    pub(super) fn checked(heaps: impl IntoIterator<Item = i64>) -> Result<Self> {
        let size = |heap: i64| match heap.cast_unsigned() {
            size @ ..=LARGEST_HEAP => Ok(size),
            _ => Err(impossible(&heap.to_string())),
        };
        let heaps = heaps.into_iter().filter(|&heap| heap != 0);
        let mut sizes = heaps.map(size).collect::<Result<Sizes>>()?;
        sizes.sort_unstable();
        Ok(Self::merged(&sizes, &[]))
    }

    /// The position with the heaps of two ascending lists.
    #[inline]
    pub(super) fn merged(mut these: &[u64], mut those: &[u64]) -> Self {
        let count = these.len() + those.len();
        let largest = these.last().max(those.last()).copied().unwrap_or(0);
        let width = u64::BITS - largest.leading_zeros();
        if count * width as usize > (u128::BITS - WIDTH_BITS) as usize {
            let mut sizes = [these, those].concat();
            sizes.sort_unstable();
            return Self::Wide(sizes.into());
        }
        let mut bits = 0;
        while let Some(&size) = if these.last() > those.last() {
            these.split_off_last()
        } else {
            those.split_off_last()
        } {
            bits = bits << width | u128::from(size);
        }
        bits = bits << WIDTH_BITS | u128::from(width);
        Self::Packed([bits as u64, (bits >> 64) as u64])
    }

    pub(super) fn sizes(&self) -> Sizes {
        match self {
            Self::Wide(sizes) => Sizes::from_slice(sizes),
            &Self::Packed([low, high]) => {
                let width = low % (1 << WIDTH_BITS);
                let lanes = (u128::from(high) << 64 | u128::from(low)) >> WIDTH_BITS;
                let rests = std::iter::successors(Some(lanes), |rest| Some(rest >> width));
                rests.take_while(|&rest| rest != 0).map(|rest| rest as u64 % (1 << width)).collect()
            }
        }
    }
}

impl Hash for Heaps {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Packed(words) => words.iter().for_each(|&word| state.write_u64(word)),
            Self::Wide(sizes) => sizes.hash(state),
        }
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<String> = self.sizes().iter().map(u64::to_string).collect();
        f.write_str(&if sizes.is_empty() { "0".to_owned() } else { sizes.join(" ") })
    }
}

impl FromStr for Heaps {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let inside = text.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')']));
        let words =
            inside.unwrap_or(text).split(|it: char| it.is_whitespace() || ",;".contains(it));
        let size = |word: &str| match word.replace('_', "").parse() {
            // `1,000` must not pass for a heap of 1 and an empty one.
            Ok(_) if word.len() == 3 && word.starts_with('0') => Err(impossible(word)),
            size => size.map_err(|_| impossible(word)),
        };
        let sizes: Result<Vec<i64>> = words.filter(|word| !word.is_empty()).map(size).collect();
        Self::checked(sizes?)
    }
}

fn impossible(heap: &str) -> Error {
    Error::input(format!("{} is not the size of a heap", quoted(heap)))
        .help("heaps are whole numbers from 0 to 10^18 in plain digits, as in `3 4 1000`")
}
