//! The simplicity rule.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::{RangeBounds, Shl, Shr};

use num_traits::Signed;

use super::{Dyadic, POINT, Wide};

impl Dyadic {
    /// The simplest number in an interval, unless that is empty.
    #[inline]
    pub(crate) fn simplest(low: Bound<Self>, high: Bound<Self>) -> Option<Self> {
        match (low, high) {
            (Included(low), Included(high)) if low == high => Some(low),
            (Included(low) | Excluded(low), Included(high) | Excluded(high)) if low >= high => None,
            _ if (low, high).contains(&Self::ZERO) => Some(Self::ZERO),
            (Included(end) | Excluded(end), _) if end >= Self::ZERO => Some(above(end, low, high)),
            (_, Included(end) | Excluded(end)) => {
                Some(-above(-end, high.map(|it| -it), low.map(|it| -it)))
            }
            (_, Unbounded) => unreachable!("the interval has 0"),
        }
    }
}

/// The same for an interval of positive numbers, whose `low` end is at `start`.
fn above(start: Dyadic, low: Bound<Dyadic>, high: Bound<Dyadic>) -> Dyadic {
    let end = match high {
        Included(end) | Excluded(end) => end,
        Unbounded => start + Dyadic::from(2),
    };
    let open = [low, high].map(|bound| matches!(bound, Excluded(_)));
    // Either way, the integers count steps that are finer than both ends.
    let narrow = start.units().zip(end.units()).and_then(|(start, end)| {
        Dyadic::narrow(coarsest::<i128>([start.into(), end.into()], open, POINT).try_into().ok()?)
    });
    narrow.unwrap_or_else(|| {
        let (ends, exponent) = Wide::aligned([start, end].map(Wide::from), 1);
        Wide::new(coarsest(ends, open, exponent), exponent).into()
    })
}

/// Of the integers between two, the least with the most trailing zeros, counting up to `zeros`.
fn coarsest<T>([low, high]: [T; 2], open: [bool; 2], zeros: usize) -> T
where
    T: Clone + Ord + Signed + From<bool> + Shl<usize, Output = T> + Shr<usize, Output = T>,
{
    let (below, most) = (low - T::from(!open[0]), high - T::from(open[1]));
    let mut multiples = (0..=zeros).rev().map(|bits| ((below.clone() >> bits) + T::one()) << bits);
    multiples.find(|it| *it <= most).expect("the interval is not empty")
}
