//! The sparse space of a nim-sequence, and values in its terms.

/// A value and its class in sixteen bits. The key of a split is the exclusive or of its heaps' keys.
pub(super) type Key = u16;

/// The bit of a key that is set for a common heap. The rest is the value's *rank* in its class.
pub(super) const COMMON: Key = 1 << 14;

/// The key of a heap that does not exist. No split with it has a value.
pub(super) const NO_HEAP: Key = 1 << 15;

/// The values that have keys.
pub(super) const VALUES: u32 = COMMON as u32;

/// A linear test that tells common heaps from rare ones.
///
/// Two common heaps add up to a rare value. So only the few splits with a rare heap can have a common
/// value, and that is what the next heap will most likely have.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Space {
    /// A heap is common if its value has an odd number of these bits. With none, all heaps are rare.
    mask: u32,
    /// If the classes change places from each heap to the next, the parity of the heaps for which
    /// they are exchanged.
    exchanged: Option<usize>,
}

impl Space {
    /// The space with the fewest rare heaps. Classes can alternate only if the amounts whose taking
    /// splits a heap all have one `parity`.
    pub(super) fn of(values: &[u32], parity: Option<usize>) -> Self {
        let width = (values.iter().copied().max().unwrap_or(0) as usize + 1).next_power_of_two();
        let mut counts = vec![0_i64; 2 * width];
        for (heap, &value) in values.iter().enumerate() {
            counts[(heap + parity.unwrap_or(0)) % 2 * width + value as usize] += 1;
        }
        // The Walsh–Hadamard transform gives each mask's rare heaps less its common ones.
        for half in (0..counts.len().ilog2()).map(|it| 1 << it) {
            for block in counts.chunks_exact_mut(2 * half) {
                let (even, odd) = block.split_at_mut(half);
                even.iter_mut().zip(odd).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let masks =
            (0..if parity.is_some() { 2 * width } else { width }).filter(|it| it % width != 0);
        // Listing more than a third of the heaps as rare would save nothing.
        let best = masks.min_by_key(|&it| counts[it]).filter(|&it| -3 * counts[it] > counts[0]);
        best.map_or_else(Self::default, |best| Self {
            mask: u32::try_from(best % width).unwrap_or(0),
            exchanged: parity.filter(|_| best >= width).map(|parity| 1 - parity),
        })
    }

    /// Whether any heap can be common.
    #[inline]
    pub(super) fn is_sparse(self) -> bool {
        self.mask != 0
    }

    /// The key that `heap` would have with a value below [`VALUES`].
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "the value is small")]
    pub(super) fn key(self, heap: usize, value: u32) -> Key {
        let rank = value & self.below() | value >> 1 & !self.below();
        rank as Key | (self.parity(heap, value) as Key * COMMON)
    }

    /// The inverse of [`key`](Self::key). Within a class it keeps the order.
    #[inline]
    pub(super) fn value(self, heap: usize, key: Key) -> u32 {
        let rank = u32::from(key % COMMON);
        let value = rank & self.below() | (rank & !self.below()) << 1;
        value
            | ((self.parity(heap, value) ^ u32::from(key / COMMON)) * self.below().wrapping_add(1))
    }

    /// The bits below the mask's lowest, which the class and the higher bits determine.
    #[inline]
    fn below(self) -> u32 {
        self.mask.wrapping_sub(1) & !self.mask
    }

    #[inline]
    fn parity(self, heap: usize, value: u32) -> u32 {
        ((value & self.mask).count_ones() % 2) ^ u32::from(self.exchanged == Some(heap % 2))
    }
}
