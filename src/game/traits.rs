//! What a game says about itself.

use super::Ending;

/// What holds for every position of a game. The default promises nothing.
///
/// A false promise gives wrong answers; [`conformance`](crate::conformance) looks for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub struct Traits {
    /// Neither the moves nor the results tell Left from Right.
    pub impartial: bool,
    /// The only result is that the mover loses, and no move scores or keeps the turn.
    pub plain: bool,
    /// No run of moves, by the players in any order, goes on for ever.
    pub acyclic: bool,
    /// Play is known to repeat, so the solver goes straight to retrograde analysis.
    pub loopy: bool,
    /// Play that ends has a winner: no result is a draw or unknown. Every plain game is decisive.
    pub decisive: bool,
    /// No result is [`Unknown`](Ending::Unknown). Every decisive game is complete.
    pub complete: bool,
    /// Moves score points, and whoever has more when the mover is stuck wins. Such a game has no
    /// other endings, and no cycles.
    pub scoring: bool,
}

impl Traits {
    /// The games of the Sprague–Grundy theory, such as Nim: impartial, plain and acyclic.
    pub const NIM_LIKE: Self = Self {
        impartial: true,
        plain: true,
        acyclic: true,
        loopy: false,
        decisive: true,
        complete: true,
        scoring: false,
    };

    /// The most that a game with these endings may promise, if its moves allow it too.
    pub(crate) fn of_endings(endings: impl IntoIterator<Item = Ending>) -> Self {
        let mut traits = Self { acyclic: false, ..Self::NIM_LIKE };
        for ending in endings {
            traits.impartial &= !matches!(ending, Ending::LeftWins | Ending::RightWins);
            traits.plain &= ending == Ending::MoverLoses;
            traits.decisive &= !matches!(ending, Ending::Draw | Ending::Unknown);
            traits.complete &= ending != Ending::Unknown;
        }
        traits
    }

    /// Whether no line of play is cut off.
    pub(crate) fn always_known(self) -> bool {
        self.complete || self.decisive || self.plain
    }

    /// Whether every line of play, the endless ones included, has a winner.
    pub(crate) fn always_won(self) -> bool {
        self.acyclic && (self.decisive || self.plain)
    }
}
