//! Making moves on a packed board.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::bits::Bits;
use super::frame::{Frame, Shift};
use super::matcher::{Matcher, anchored};
use super::ruleset::Ruleset;
use super::stencil::{Cell, Code, OUTSIDE};
use crate::base::Result;

/// What a stencil writes, as if its anchor were the first cell of the frame.
pub(super) struct Rewrite<const N: usize, const M: usize> {
    cells: Vec<Cell>,
    /// The way to each of `cells`, once it is asked for. Starred pictures have very many.
    shifts: OnceLock<Vec<Shift<M>>>,
    kept: Bits<N>,
    written: Bits<N>,
    /// Walls that are written only where there is a board.
    overhanging: Vec<(Shift<M>, Code)>,
    next: Option<usize>,
}

impl<const N: usize, const M: usize> Rewrite<N, M> {
    /// Whether it ends the turn, and writes only where it is sure of a board.
    #[inline(always)]
    pub(super) fn is_simple(&self) -> bool {
        self.next.is_none() && self.overhanging.is_empty()
    }

    #[inline(always)]
    pub(super) fn at(&self, anchor: usize, position: Bits<N>) -> Bits<N> {
        position & self.kept.up(anchor) | self.written.up(anchor)
    }

    /// Each cell, and the way to it from the anchor.
    #[inline]
    pub(super) fn cells(&self, frame: &Frame<N, M>) -> impl Iterator<Item = (&Cell, &Shift<M>)> {
        let shifts =
            self.shifts.get_or_init(|| self.cells.iter().map(|it| frame.shift(it.at)).collect());
        self.cells.iter().zip(shifts)
    }
}

pub(super) struct Step<const N: usize, const M: usize> {
    pub(super) matcher: Matcher<M>,
    pub(super) rewrites: Vec<Rewrite<N, M>>,
}

/// The steps of a [`Ruleset`], compiled for one frame.
pub(super) struct Rewriter<const N: usize, const M: usize> {
    pub(super) steps: Vec<Step<N, M>>,
}

impl<const N: usize, const M: usize> Rewriter<N, M> {
    pub(super) fn new(rules: &Ruleset, frame: &Frame<N, M>) -> Self {
        let (alphabet, fixed) = (&rules.alphabet, rules.fixed());
        let rewrite = |(stencil, next): &(_, Option<usize>)| {
            let cells = anchored(stencil, alphabet, fixed);
            let (mut kept, mut written, mut overhanging) = (!Bits::NONE, Bits::NONE, Vec::new());
            for (cell, code) in cells.iter().filter_map(|cell| Some((cell, cell.writes?))) {
                let shift = frame.shift(cell.at);
                if alphabet.class(cell) & OUTSIDE == 0 {
                    kept &= !frame.filled(Bits::only(shift.places), Code::MAX);
                    written |= frame.filled(Bits::only(shift.places), code);
                } else {
                    overhanging.push((shift, code));
                }
            }
            Rewrite { cells, shifts: OnceLock::new(), kept, written, overhanging, next: *next }
        };
        let steps = rules.steps.iter().map(|step| {
            let rewrites: Vec<Rewrite<N, M>> = step.iter().map(rewrite).collect();
            let matcher = Matcher::new(rewrites.iter().map(|it| &it.cells[..]), frame, alphabet);
            Step { matcher, rewrites }
        });
        Self { steps: steps.collect() }
    }

    /// Gives `reached` the position after each turn that goes on with `step`, and `None` after each
    /// step that does not end one.
    #[inline]
    pub(super) fn play(
        &self,
        frame: &Frame<N, M>,
        (position, step): (Bits<N>, usize),
        reached: &mut impl FnMut(Option<Bits<N>>) -> Result<()>,
    ) -> Result<()> {
        let Step { matcher, rewrites } = &self.steps[step];
        let failure = frame.with_masks(
            position,
            #[inline(always)]
            |masks| {
                matcher.find(
                    masks,
                    #[inline(always)]
                    |stencil, anchors| {
                        let rewrite = &rewrites[stencil];
                        let made = if rewrite.is_simple() {
                            anchors
                                .ones()
                                .try_for_each(|anchor| reached(Some(rewrite.at(anchor, position))))
                        } else {
                            self.play_on(frame, (position, masks[0]), (rewrite, anchors), reached)
                        };
                        made.map_or_else(ControlFlow::Break, ControlFlow::Continue)
                    },
                )
            },
        );
        failure.break_value().map_or(Ok(()), Err)
    }

    /// Makes a step that may reach `outside` the board, or that another follows.
    #[inline(never)]
    fn play_on(
        &self,
        frame: &Frame<N, M>,
        (position, outside): (Bits<N>, Bits<M>),
        (rewrite, anchors): (&Rewrite<N, M>, Bits<M>),
        reached: &mut impl FnMut(Option<Bits<N>>) -> Result<()>,
    ) -> Result<()> {
        anchors.ones().try_for_each(|anchor| {
            let mut after = rewrite.at(anchor, position);
            for (shift, code) in &rewrite.overhanging {
                let cell = shift.of(Bits::only(anchor)) & !outside;
                after = after & !frame.through(cell) | frame.filled(cell.widened(), *code);
            }
            let Some(next) = rewrite.next else { return reached(Some(after)) };
            reached(None)?;
            self.play(frame, (after, next), reached)
        })
    }
}
