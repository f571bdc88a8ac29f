//! Simple rules applied to many boards at once, one test at a time, so that it takes vector instructions.

use fearless_simd::{Level, dispatch};

use super::bits::Bits;
use super::engine::Engine;
use super::frame::Frame;
use super::game::Board;
use super::matcher::Test;
use super::rewriter::{Rewrite, Step};
use super::stencil::{Alphabet, Code};
use crate::game::{Ending, Expansion, Player};

pub(super) const LANES: usize = 64;

/// With more tests in all, a trie that stops where it is blocked is faster.
const MOST_TESTS: usize = 160;

/// Some cells of each board.
pub(super) type Cells<const M: usize> = [Bits<M>; LANES];

type Stencil<'a, const M: usize> = Vec<&'a Test<M>>;

pub(super) struct Lanes<'a, const N: usize, const M: usize> {
    frame: &'a Frame<N, M>,
    /// The codes of each class.
    classes: Vec<Vec<Code>>,
    /// Each with whether it holds where its stencils are absent.
    ends: Vec<(Vec<Stencil<'a, M>>, bool)>,
    /// The result of each end, and then that of being stuck.
    results: Vec<Ending>,
    moves: [Vec<(Stencil<'a, M>, &'a Rewrite<N, M>)>; 2],
}

/// The cells of each board that hold a code.
#[inline(always)]
pub(super) fn holding<const N: usize, const M: usize, const F: usize>(
    frame: &Frame<N, M>,
    boards: &[Board<N, F>],
    code: Code,
) -> Cells<M> {
    let mut holding = [frame.all; LANES];
    for plane in 0..frame.planes {
        let unwanted = if code >> plane & 1 == 1 { Bits::NONE } else { frame.all };
        for (cells, board) in holding.iter_mut().zip(boards) {
            *cells &= frame.plane(board.bits, plane) ^ unwanted;
        }
    }
    holding
}

/// Leaves the anchors at which a stencil matches.
#[inline(always)]
fn narrow<const M: usize>(anchors: &mut Cells<M>, stencil: &Stencil<'_, M>, masks: &[Cells<M>]) {
    for &test in stencil {
        let (test, masks) = (*test, &masks[test.class]);
        for (anchors, &mask) in anchors.iter_mut().zip(masks) {
            *anchors &= test.passed_by(mask);
        }
    }
}

impl<'a, const N: usize, const M: usize> Lanes<'a, N, M> {
    /// Unless the boards are wide, the pictures are many, or a move is more than one rewrite.
    pub(super) fn new(
        engine: &'a Engine<N, M>,
        alphabet: &Alphabet,
        stuck: Ending,
    ) -> Option<Self> {
        let steps = &engine.rewriter.steps;
        let is_small = |step: &Step<N, M>| step.rewrites.len() < MOST_TESTS;
        (N <= 2
            && steps.iter().all(is_small)
            && steps.iter().flat_map(|it| &it.rewrites).all(Rewrite::is_simple))
        .then_some(())?;
        let moves = [&steps[0], &steps[1]].map(|step| {
            let stencils = step.matcher.stencils().into_iter();
            stencils.map(|(number, tests)| (tests, &step.rewrites[number])).collect::<Vec<_>>()
        });
        let ends: Vec<(Vec<Stencil<'_, M>>, bool)> = engine
            .ends
            .iter()
            .map(|it| (it.0.stencils().into_iter().map(|it| it.1).collect(), it.1))
            .collect();
        let stencils =
            ends.iter().flat_map(|it| &it.0).chain(moves.iter().flatten().map(|it| &it.0));
        (stencils.map(Vec::len).sum::<usize>() <= MOST_TESTS).then(|| Self {
            frame: &engine.frame,
            classes: alphabet
                .classes
                .iter()
                .map(|&class| alphabet.codes(class).collect())
                .collect(),
            results: engine.ends.iter().map(|it| it.2).chain([stuck]).collect(),
            ends: ends.clone(),
            moves: moves.clone(),
        })
    }

    /// Of no more than [`LANES`] boards.
    #[allow(clippy::cast_possible_truncation, reason = "the options and the ends are few")]
    pub(super) fn expand<const F: usize>(&self, batch: &mut Expansion<'_, Board<N, F>>) {
        let Expansion { positions: boards, movers, are_open, options, ends } = batch;
        let (mut masks, mut found) =
            (Vec::with_capacity(self.classes.len()), Vec::with_capacity(self.moves[0].len()));
        // The first end that holds, or else the last of the results.
        let (stuck, mut over) = (self.ends.len() as u64, [self.ends.len() as u64; LANES]);
        dispatch!(Level::new(), _simd => {
            for codes in &self.classes {
                let mut union = [Bits::NONE; LANES];
                for &code in codes {
                    union.iter_mut().zip(&holding(self.frame, boards, code)).for_each(|(all, &it)| *all |= it);
                }
                masks.push(union);
            }
            for (number, (stencils, absent)) in self.ends.iter().enumerate().rev().filter(|_| !*are_open) {
                let mut any = [Bits::NONE; LANES];
                for stencil in stencils {
                    let mut anchors = [!Bits::NONE; LANES];
                    narrow(&mut anchors, stencil, &masks);
                    any.iter_mut().zip(&anchors).for_each(|(any, &it)| *any |= it);
                }
                for (over, any) in over.iter_mut().zip(&any) {
                    *over = if any.is_empty() == *absent { number as u64 } else { *over };
                }
            }
            for player in Player::BOTH.into_iter().filter(|it| movers.contains(it)) {
                let mut moving = [Bits::NONE; LANES];
                for ((moving, &mover), &over) in moving.iter_mut().zip(*movers).zip(&over) {
                    *moving = if mover == player && over == stuck { !Bits::NONE } else { Bits::NONE };
                }
                for (stencil, rewrite) in &self.moves[player as usize] {
                    let mut anchors = moving;
                    narrow(&mut anchors, stencil, &masks);
                    found.push((anchors, *rewrite));
                }
            }
            for (lane, (board, &mover)) in boards.iter().zip(*movers).enumerate().take(LANES) {
                let before = options.len();
                for (anchors, rewrite) in &found {
                    for anchor in anchors[lane].ones() {
                        options.push(Board { bits: rewrite.at(anchor, board.bits), ..*board });
                    }
                }
                let result = self.results[over[lane] as usize].outcome(mover);
                ends.push((options.len() as u32, (options.len() == before).then_some(result)));
            }
        });
    }
}
