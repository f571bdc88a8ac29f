//! What may yet happen on one board, whatever its symbols are in general.
//!
//! Each cell is given the set of symbols that it may ever hold, as if every match that those sets
//! allow were made. That finds blocked pieces and shadowed cells, which the symbols alone do not.

use smallvec::SmallVec;

use super::bits::Bits;
use super::frame::{Frame, Masks};
use super::rewriter::{Rewrite, Rewriter};
use super::stencil::{Alphabet, OUTSIDE};

/// Stencils, each with the anchors at which it matches.
type Matches<'a, const N: usize, const M: usize> = SmallVec<[(&'a Rewrite<N, M>, Bits<M>); 16]>;

pub(super) struct Future<'a, const N: usize, const M: usize> {
    frame: &'a Frame<N, M>,
    rewriter: &'a Rewriter<N, M>,
    now: &'a [Bits<M>],
    /// For each class, the cells that may ever hold one of its symbols.
    may: Masks<M>,
    possible: Matches<'a, N, M>,
    changeable: Bits<M>,
}

impl<'a, const N: usize, const M: usize> Future<'a, N, M> {
    pub(super) fn new(
        frame: &'a Frame<N, M>,
        rewriter: &'a Rewriter<N, M>,
        now: &'a [Bits<M>],
    ) -> Self {
        let (mut may, mut changeable) = (Masks::from_slice(now), Bits::NONE);
        loop {
            let (possible, mut grown) = (matches(rewriter, &may), Bits::NONE);
            for (rewrite, anchors) in &possible {
                for (code, shift) in
                    rewrite.cells(frame).filter_map(|(cell, it)| Some((cell.writes?, it)))
                {
                    let new = shift.of(*anchors) & !now[0] & !may[usize::from(code)];
                    may[usize::from(code)] |= new;
                    grown |= new;
                }
            }
            if grown.is_empty() {
                return Self { frame, rewriter, now, may, possible, changeable };
            }
            changeable |= grown;
            frame.unite(&mut may);
        }
    }

    /// Gives `found` the cells of each set of possible matches that overlap. They are regions if no
    /// picture matches beyond the edge, for then cutting one out makes no new move.
    pub(super) fn overlapping(mut self, mut found: impl FnMut(Bits<M>)) {
        while let Some(seed) = self.possible.iter().find_map(|(_, anchors)| anchors.first()) {
            let (mut region, mut before) = (Bits::only(seed), Bits::NONE);
            while region != before {
                before = region;
                for (rewrite, anchors) in &mut self.possible {
                    let met = rewrite
                        .cells(self.frame)
                        .fold(Bits::NONE, |met, (_, it)| met | it.to(region))
                        & *anchors;
                    rewrite.cells(self.frame).for_each(|(_, shift)| region |= shift.of(met));
                    *anchors ^= met;
                }
            }
            found(region);
        }
    }

    /// The cells that can be put beyond the edge with no effect on play.
    pub(super) fn settled(&self, alphabet: &Alphabet) -> Bits<M> {
        let mut settled = self.frame.all & !self.now[0] & !self.changeable;
        for (rewrite, anchors) in &self.possible {
            let needed =
                rewrite.cells(self.frame).filter(|(cell, _)| alphabet.class(cell) & OUTSIDE == 0);
            needed.for_each(|(_, shift)| settled &= !shift.of(*anchors));
        }
        // A cell must also stay if a picture that it blocks would match without it.
        loop {
            let mut without: Masks<M> = self.may.iter().map(|&cells| cells & !settled).collect();
            without[0] |= settled;
            self.frame.unite(&mut without);
            let before = settled;
            for (rewrite, anchors) in matches(self.rewriter, &without) {
                for (cell, shift) in rewrite.cells(self.frame) {
                    settled &= !shift.of(anchors) | self.now[usize::from(cell.reads)];
                }
            }
            if settled == before {
                return settled;
            }
        }
    }
}

#[inline]
fn matches<'a, const N: usize, const M: usize>(
    rewriter: &'a Rewriter<N, M>,
    masks: &[Bits<M>],
) -> Matches<'a, N, M> {
    let mut matches = Matches::new();
    for step in &rewriter.steps {
        step.matcher
            .for_each(masks, |stencil, anchors| matches.push((&step.rewrites[stencil], anchors)));
    }
    matches
}
