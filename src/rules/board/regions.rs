//! Splitting a packed board into regions that play as a sum.

use super::bits::Bits;
use super::frame::{Frame, Shift, union};
use super::future::Future;
use super::locality::Locality;
use super::rewriter::Rewriter;
use super::stencil::{Alphabet, Code};

pub(super) struct Regions<const M: usize> {
    live: Vec<Code>,
    /// The fixed symbols that a region must keep around it.
    scenery: Vec<Code>,
    links: Vec<Shift<M>>,
    reads_edge: bool,
}

impl<const M: usize> Regions<M> {
    pub(super) fn new<const N: usize>(
        locality: &Locality,
        frame: &Frame<N, M>,
        alphabet: &Alphabet,
    ) -> Self {
        let links = locality.links.iter().map(|&link| frame.shift(link));
        Self {
            live: alphabet.codes(!locality.fixed).collect(),
            scenery: alphabet.codes(locality.fixed & !locality.inert).collect(),
            reads_edge: locality.reads_edge,
            links: links.filter(|link| !link.from.is_empty()).collect(),
        }
    }

    /// Does what [`split`](Self::split) does, more finely and several times as slowly, by what may yet
    /// happen on this board.
    pub(super) fn split_by_future<const N: usize>(
        &self,
        (frame, rewriter): (&Frame<N, M>, &Rewriter<N, M>),
        alphabet: &Alphabet,
        position: Bits<N>,
        found: impl FnMut(Bits<M>),
    ) {
        let masks = frame.masks(position);
        let future = Future::new(frame, rewriter, &masks);
        if !self.reads_edge {
            return future.overlapping(found);
        }
        self.split(
            rewriter,
            &frame.masks(position & !frame.through(future.settled(alphabet))),
            found,
        );
    }

    /// Gives `found` the cells of each region in which someone can begin a move.
    #[inline]
    pub(super) fn split<const N: usize>(
        &self,
        rewriter: &Rewriter<N, M>,
        masks: &[Bits<M>],
        mut found: impl FnMut(Bits<M>),
    ) {
        let (mut live, scenery) = (union(masks, &self.live), union(masks, &self.scenery));
        let mut seeds = Bits::NONE;
        for step in &rewriter.steps[..2] {
            step.matcher.for_each(masks, |_, anchors| seeds |= anchors);
        }
        while let Some(seed) = (seeds & live).first() {
            let (mut region, mut before) = (Bits::only(seed), Bits::NONE);
            while region != before && region != live {
                before = region;
                self.links.iter().for_each(|link| region |= link.of(region) & live);
            }
            live ^= region;
            if !scenery.is_empty() {
                region =
                    self.links.iter().fold(region, |all, link| all | link.of(region) & scenery);
            }
            found(region);
        }
    }
}
