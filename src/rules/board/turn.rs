//! The eight rotations and reflections of a square.

use std::fmt::{self, Display, Formatter};

use super::stencil::Offset;

/// A transposition, then a reversal of the columns, then one of the rows; each if its bit is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn(pub(super) usize);

impl Turn {
    pub(super) const NONE: Self = Self(0);
    pub(super) const COLUMNS: usize = 1;
    pub(super) const ROWS: usize = 2;
    pub(super) const TRANSPOSE: usize = 4;

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    #[inline]
    pub(super) fn has(self, bit: usize) -> bool {
        self.0 & bit != 0
    }

    pub(super) fn of(self, [row, col]: Offset) -> Offset {
        let [row, col] = if self.has(Self::TRANSPOSE) { [col, row] } else { [row, col] };
        let reversed = |bit, it: i16| if self.has(bit) { -it } else { it };
        [reversed(Self::ROWS, row), reversed(Self::COLUMNS, col)]
    }
}

impl Display for Turn {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(
            [
                "no turn",
                "left-right mirror",
                "top-bottom mirror",
                "half turn",
                "diagonal mirror",
                "quarter turn clockwise",
                "quarter turn anticlockwise",
                "antidiagonal mirror",
            ][self.0],
        )
    }
}
