//! Finding every place where stencils match, with shifts and masks.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::bits::Bits;
use super::frame::{Frame, Shift};
use super::stencil::{Alphabet, Cell, Class, OUTSIDE, Stencil, between};

/// A stencil's cells about the one by which its place is known, nearest first.
///
/// That *anchor* is on the board and, if possible, holds no symbol of `avoided`. It is the rarest
/// such cell, so that the stencils of a starred picture all begin alike.
pub(super) fn anchored(stencil: &Stencil, alphabet: &Alphabet, avoided: Class) -> Vec<Cell> {
    let mut cells = stencil.cells().to_vec();
    let mut uses = vec![0_usize; alphabet.classes.len()];
    cells.iter().for_each(|cell| uses[usize::from(cell.reads)] += 1);
    let anchor = cells.iter().min_by_key(|cell| {
        let class = alphabet.class(cell);
        (class & OUTSIDE, class & avoided != 0, uses[usize::from(cell.reads)], Reverse(class))
    });
    let anchor = anchor.map_or([0, 0], |cell| cell.at);
    cells.iter_mut().for_each(|cell| cell.at = between(anchor, cell.at));
    cells.sort_by_key(|cell| cell.at[0].abs().max(cell.at[1].abs()));
    cells
}

/// The test of one cell of a stencil, at every anchor at once.
#[derive(Clone, Copy)]
pub(super) struct Test<const M: usize> {
    pub(super) class: usize,
    shift: Shift<M>,
    /// The anchors that pass because the cell is beyond the frame.
    beyond: Bits<M>,
}

impl<const M: usize> Test<M> {
    pub(super) fn new<const N: usize>(
        cell: &Cell,
        frame: &Frame<N, M>,
        alphabet: &Alphabet,
    ) -> Self {
        let shift = frame.shift(cell.at);
        let beyond = if alphabet.class(cell) & OUTSIDE == 0 { Bits::NONE } else { !shift.from };
        Self { class: cell.reads.into(), shift, beyond }
    }

    #[inline]
    pub(super) fn passed(&self, masks: &[Bits<M>]) -> Bits<M> {
        self.passed_by(masks[self.class])
    }

    /// Given the cells of its class.
    #[inline(always)]
    pub(super) fn passed_by(&self, cells: Bits<M>) -> Bits<M> {
        self.shift.to(cells) | self.beyond
    }
}

/// A trie of tests. Stencils that begin alike share them, and a slide stops where it is blocked.
pub(super) struct Matcher<const M: usize> {
    tests: Vec<Test<M>>,
    /// The numbers of the stencils that need no more tests.
    complete: Vec<usize>,
    branches: Vec<Self>,
}

impl<const M: usize> Matcher<M> {
    /// The matcher of some [`anchored`] stencils.
    pub(super) fn new<'a, const N: usize>(
        stencils: impl Iterator<Item = &'a [Cell]>,
        frame: &Frame<N, M>,
        alphabet: &Alphabet,
    ) -> Self {
        let mut stencils: Vec<(usize, &[Cell])> = stencils.enumerate().collect();
        stencils.sort_by(|one, other| one.1.iter().map(reading).cmp(other.1.iter().map(reading)));
        Self::branch(&stencils, 0, &|cell| Test::new(cell, frame, alphabet))
    }

    /// The trie of sorted stencils whose first `tested` cells are the same.
    fn branch(
        stencils: &[(usize, &[Cell])],
        tested: usize,
        test: &dyn Fn(&Cell) -> Test<M>,
    ) -> Self {
        let [first, last] =
            [stencils.first(), stencils.last()].map(|it| it.map_or(&[][..], |it| &it.1[tested..]));
        let shared = first.iter().zip(last).take_while(|&(a, b)| reading(a) == reading(b));
        let tests: Vec<Test<M>> = shared.map(|(cell, _)| test(cell)).collect();
        let tested = tested + tests.len();
        let (complete, rest) =
            stencils.split_at(stencils.partition_point(|it| it.1.len() == tested));
        let alike = rest.chunk_by(|a, b| reading(&a.1[tested]) == reading(&b.1[tested]));
        Self {
            tests,
            complete: complete.iter().map(|it| it.0).collect(),
            branches: alike.map(|alike| Self::branch(alike, tested, test)).collect(),
        }
    }

    /// Each stencil's number, and all its tests.
    pub(super) fn stencils(&self) -> Vec<(usize, Vec<&Test<M>>)> {
        let complete = self.complete.iter().map(|&number| (number, Vec::new()));
        let all = complete.chain(self.branches.iter().flat_map(Self::stencils));
        all.map(|(number, later)| (number, self.tests.iter().chain(later).collect())).collect()
    }

    /// Gives `found` the number of each stencil that matches, and its anchors.
    #[inline]
    pub(super) fn find<B>(
        &self,
        masks: &[Bits<M>],
        mut found: impl FnMut(usize, Bits<M>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // The first level is inlined, and most rules have no other.
        let anchors = self.test(!Bits::NONE, masks, &mut found)?;
        self.branches.iter().try_for_each(|branch| branch.descend(anchors, masks, &mut found))
    }

    #[inline]
    pub(super) fn for_each(&self, masks: &[Bits<M>], mut found: impl FnMut(usize, Bits<M>)) {
        let _ = self.find::<()>(masks, |stencil, anchors| {
            found(stencil, anchors);
            ControlFlow::Continue(())
        });
    }

    #[inline]
    pub(super) fn matches(&self, masks: &[Bits<M>]) -> bool {
        self.find(masks, |_, _| ControlFlow::Break(())).is_break()
    }

    /// The `anchors` that pass this node's tests.
    #[inline(always)]
    fn test<B>(
        &self,
        anchors: Bits<M>,
        masks: &[Bits<M>],
        found: &mut impl FnMut(usize, Bits<M>) -> ControlFlow<B>,
    ) -> ControlFlow<B, Bits<M>> {
        let anchors = self.tests.iter().fold(anchors, |left, it| left & it.passed(masks));
        if !self.complete.is_empty() && !anchors.is_empty() {
            self.complete.iter().try_for_each(|&stencil| found(stencil, anchors))?;
        }
        ControlFlow::Continue(anchors)
    }

    #[inline(always)]
    fn descend<B>(
        &self,
        anchors: Bits<M>,
        masks: &[Bits<M>],
        found: &mut impl FnMut(usize, Bits<M>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let anchors = self.test(anchors, masks, found)?;
        if self.branches.is_empty() || anchors.is_empty() {
            return ControlFlow::Continue(());
        }
        self.fork(anchors, masks, found)
    }

    #[inline(never)]
    fn fork<B>(
        &self,
        anchors: Bits<M>,
        masks: &[Bits<M>],
        found: &mut impl FnMut(usize, Bits<M>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.branches.iter().try_for_each(|branch| branch.descend(anchors, masks, found))
    }
}

fn reading(cell: &Cell) -> impl Ord + use<> {
    (cell.at, cell.reads)
}
