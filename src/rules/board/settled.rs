//! Removing the cells that no move will ever change or need, whatever their symbols.
//!
//! Each cell is given the set of symbols that it may ever hold, as if every match that those sets
//! allow were made. That finds blocked pieces and shadowed cells, which the symbols alone do not.

use super::bits::Bits;
use super::frame::{Frame, Masks};
use super::rewriter::Rewriter;
use super::stencil::{Alphabet, Cell, OUTSIDE};

impl<const N: usize, const M: usize> Rewriter<N, M> {
    /// The cells of a board that can be put beyond the edge with no effect on play.
    pub(super) fn settled(
        &self,
        frame: &Frame<N, M>,
        alphabet: &Alphabet,
        now: &[Bits<M>],
    ) -> Bits<M> {
        let (mut may, board) = (Masks::from_slice(now), frame.all & !now[0]);
        let mut needed = Bits::NONE;
        loop {
            let (before, mut grew) = (may.clone(), false);
            self.each_cell(frame, &before, |cell, places| {
                if let Some(code) = cell.writes {
                    let new = places & board & !may[usize::from(code)];
                    (may[usize::from(code)], grew) =
                        (may[usize::from(code)] | new, grew || !new.is_empty());
                    needed |= new;
                }
                if alphabet.class(cell) & OUTSIDE == 0 {
                    needed |= places;
                }
            });
            frame.unite(&mut may);
            if !grew || needed == board {
                break;
            }
        }
        // A cell must also stay if a picture that it blocks would match without it.
        let mut settled = board & !needed;
        while !settled.is_empty() {
            let mut without: Masks<M> = may.iter().map(|&cells| cells & !settled).collect();
            without[0] |= settled;
            frame.unite(&mut without);
            let mut blocking = Bits::NONE;
            self.each_cell(frame, &without, |cell, places| {
                blocking |= places & settled & !now[usize::from(cell.reads)];
            });
            if blocking.is_empty() {
                break;
            }
            settled ^= blocking;
        }
        settled
    }

    /// Gives `visit` each cell of each stencil that matches, and the places where that cell falls.
    #[inline]
    fn each_cell(
        &self,
        frame: &Frame<N, M>,
        masks: &[Bits<M>],
        mut visit: impl FnMut(&Cell, Bits<M>),
    ) {
        for step in &self.steps {
            step.matcher.for_each(masks, |stencil, anchors| {
                for cell in &step.rewrites[stencil].cells {
                    visit(cell, frame.shift(cell.at).of(anchors));
                }
            });
        }
    }
}
