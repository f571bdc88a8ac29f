//! Conway's genus.

use std::fmt;

use smallvec::SmallVec;

/// The genus of an impartial game G: its Grundy value, and the misère Grundy values of G, G + *2,
/// G + *2 + *2, ….
///
/// Those come to alternate, and are shown up to the first two that go on doing so: `4^1,4,6`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    grundy: u64,
    /// Up to the first that alternates for ever with its nim-sum with 2.
    exponents: SmallVec<[u64; 4]>,
    is_tame: bool,
}

impl Genus {
    /// From the misère Grundy values, the `last` of which begins to alternate, and whether every option
    /// is [tame](Self::is_tame).
    pub fn new(grundy: u64, earlier: &[u64], last: u64, has_tame_options: bool) -> Self {
        let mut exponents: SmallVec<_> = earlier.iter().copied().chain([last]).collect();
        while matches!(exponents[..], [.., before, last] if before == last ^ 2) {
            exponents.pop();
        }
        let is_nim_like = grundy == exponents[0] || grundy | exponents[0] == 1;
        Self { grundy, exponents, is_tame: has_tame_options && is_nim_like }
    }

    /// The Grundy value in normal play.
    pub fn grundy(&self) -> u64 {
        self.grundy
    }

    /// The misère Grundy value of the game beside so many Nim heaps of two. The mover loses where
    /// it is 0.
    pub fn exponent(&self, twos: usize) -> u64 {
        let last = self.settles();
        self.exponents[twos.min(last)] ^ (2 * (twos.saturating_sub(last) % 2) as u64)
    }

    /// Whether the game, and every position that it can reach, has the genus of a position of Nim.
    /// Sums of such games are played as misère Nim is. Any other game is *wild*.
    pub fn is_tame(&self) -> bool {
        self.is_tame
    }

    /// The number of twos from which the exponents alternate.
    pub(crate) fn settles(&self) -> usize {
        self.exponents.len() - 1
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^{}", self.grundy, self.exponent(0))?;
        (1..=self.exponents.len()).try_for_each(|twos| write!(f, ",{}", self.exponent(twos)))
    }
}
