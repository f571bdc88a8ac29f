//! Splitting a packed board into regions that play as a sum.

use super::bits::Bits;
use super::frame::{Frame, Shift, union};
use super::future::Future;
use super::locality::Locality;
use super::rewriter::Rewriter;
use super::stencil::{Alphabet, Code};

/// The steps of a flood between two tests for its end. A mispredicted test costs more than a step.
const SWEEPS: usize = 3;

pub(super) struct Regions<const M: usize> {
    live: Vec<Code>,
    /// The fixed symbols that a region must keep around it.
    scenery: Vec<Code>,
    /// One of each two opposite links.
    links: Vec<Shift<M>>,
    /// How many players have moves of their own.
    openings: usize,
    reads_edge: bool,
}

impl<const M: usize> Regions<M> {
    pub(super) fn new<const N: usize>(
        locality: &Locality,
        frame: &Frame<N, M>,
        alphabet: &Alphabet,
        is_impartial: bool,
    ) -> Self {
        let links =
            locality.links.iter().filter(|&&link| link > [0, 0]).map(|&link| frame.shift(link));
        Self {
            live: alphabet.codes(!locality.fixed).collect(),
            scenery: alphabet.codes(locality.fixed & !locality.inert).collect(),
            openings: if is_impartial { 1 } else { 2 },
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
        found: impl FnMut(Bits<M>),
    ) {
        let cells = [union(masks, &self.live), union(masks, &self.scenery)];
        let mut seeds = Bits::NONE;
        for step in &rewriter.steps[..self.openings] {
            step.matcher.for_each(masks, |_, anchors| seeds |= anchors);
        }
        // Spelled out, so that the usual links stay in registers.
        match self.links[..] {
            [one, other] => flood(&[one, other], cells, seeds, found),
            _ => flood(&self.links, cells, seeds, found),
        }
    }
}

#[inline(always)]
fn flood<const M: usize>(
    links: &[Shift<M>],
    [mut live, scenery]: [Bits<M>; 2],
    seeds: Bits<M>,
    mut found: impl FnMut(Bits<M>),
) {
    let near = |cells| links.iter().fold(cells, |all, link| all | link.of(cells) | link.to(cells));
    let all = live;
    // The largest region most likely has a cell in the middle, and is soonest filled from there.
    let middle = live.first().zip(live.last()).map_or(0, |(first, last)| first.midpoint(last));
    while let Some(seed) = (seeds & live).down(middle).first().map(|it| it + middle) {
        let mut region = Bits::only(seed);
        loop {
            let mut before = region;
            for _ in 0..SWEEPS {
                before = region;
                for link in links {
                    let joined = all & link.to(all);
                    region |= (region & joined).up(link.places) | region.down(link.places) & joined;
                }
            }
            if region == before {
                break;
            }
        }
        live ^= region;
        found(if scenery.is_empty() { region } else { region | near(region) & scenery });
    }
}
