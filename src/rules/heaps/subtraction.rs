//! Who wins a sum of heaps, from their Grundy values alone.
//!
//! Normal play is the Sprague–Grundy theorem. Misère play follows Bouton's rule for Nim, which
//! holds for every subtraction game by Ferguson's pairing property (1974): a heap of value 0 that
//! has a move has one to value 1.

use crate::game::{Genus, Play};

/// All that matters about a sum of heaps.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) nim_sum: u64,
    /// How many heaps have a value above 1.
    large: usize,
}

impl Tally {
    pub(super) fn of(values: impl Iterator<Item = u64>) -> Self {
        values.fold(Self::default(), |Self { nim_sum, large }, value| Self {
            nim_sum: nim_sum ^ value,
            large: large + usize::from(value > 1),
        })
    }

    pub(super) fn genus(self) -> Genus {
        Genus::new(self.nim_sum, &[self.losing_value(0, Play::Misere)], self.nim_sum ^ 2, true)
    }

    /// The one value that a heap, now of `value`, must have for the mover in the sum to lose.
    pub(super) fn losing_value(self, value: u64, play: Play) -> u64 {
        let others = self.nim_sum ^ value;
        let others_small = self.large == usize::from(value > 1);
        others ^ u64::from(play == Play::Misere && others_small)
    }

    pub(super) fn mover_wins(self, play: Play) -> bool {
        self.losing_value(0, play) != 0
    }
}
