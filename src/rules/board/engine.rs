//! The rules compiled for one frame.

use super::bits::Bits;
use super::frame::Frame;
use super::images::Images;
use super::matcher::{Matcher, anchored};
use super::prospects::Prospects;
use super::regions::Regions;
use super::rewriter::Rewriter;
use super::stencil::{Alphabet, Cell};
use super::theory::Theory;
use super::tiling::Tiling;
use crate::base::Error;
use crate::game::Ending;

/// The options that are listed to learn how boards are best split.
const SAMPLED: usize = 2000;

pub(super) struct Engine<const N: usize, const M: usize> {
    pub(super) frame: Frame<N, M>,
    pub(super) rewriter: Rewriter<N, M>,
    pub(super) images: Images<N, M>,
    pub(super) prospects: Prospects<M>,
    pub(super) tiling: Option<Tiling<M>>,
    regions: Option<Regions<M>>,
    /// Whether the finer way of splitting pays.
    by_future: bool,
    /// Each with whether it holds where its pattern is absent.
    pub(super) ends: Vec<(Matcher<M>, bool, Ending)>,
}

impl<const N: usize, const M: usize> Engine<N, M> {
    pub(super) fn new(size: [usize; 2], theory: &Theory) -> Self {
        let (rules, alphabet) = (&theory.rules, &theory.rules.alphabet);
        let frame = Frame::new(size, alphabet);
        let ends = rules.ends.iter().map(|end| {
            let cells: Vec<Vec<Cell>> =
                end.stencils.iter().map(|it| anchored(it, alphabet, 0)).collect();
            (
                Matcher::new(cells.iter().map(Vec::as_slice), &frame, alphabet),
                end.absent,
                end.result,
            )
        });
        let mut engine = Self {
            rewriter: Rewriter::new(rules, &frame),
            images: Images::new(&theory.symmetries, &frame),
            prospects: Prospects::new(rules, &frame),
            tiling: Tiling::new(rules, &frame).filter(|_| theory.locality.is_ok()),
            regions: theory
                .locality
                .as_ref()
                .ok()
                .map(|it| Regions::new(it, &frame, alphabet, theory.traits.impartial)),
            by_future: false,
            ends: ends.collect(),
            frame,
        };
        let starts: Vec<Bits<N>> =
            theory.boards.iter().filter_map(|it| engine.frame.pack(it, alphabet)).collect();
        let [whole, split, finely] = engine.sample(&starts, alphabet);
        // It is several times as slow, and pays if it takes a quarter off the largest region.
        engine.by_future = 4 * finely < 3 * split;
        // Boards that never come apart are searched faster whole.
        if !engine.by_future
            && split == whole
            && theory.locality.as_ref().is_ok_and(|it| !it.can_separate)
        {
            engine.regions = None;
        }
        engine
    }

    #[inline]
    pub(super) fn ending(&self, position: Bits<N>) -> Option<Ending> {
        if self.ends.is_empty() {
            return None;
        }
        self.frame.with_masks(position, |masks| {
            self.ends
                .iter()
                .find(|(matcher, absent, _)| matcher.matches(masks) != *absent)
                .map(|it| it.2)
        })
    }

    /// Whether the second player of an impartial game wins by answering each tile with its image in
    /// the centre of the board.
    #[inline]
    pub(super) fn is_paired(&self, position: Bits<N>) -> bool {
        let Some(tiling) = &self.tiling else { return false };
        let board = self.frame.board(position);
        board.first().zip(board.last()).is_some_and(|(first, last)| {
            let image = |cells: Bits<M>| cells.reflected(first + last);
            image(board) == board
                && self.images.has_centre(&self.frame, position)
                && !tiling.any_meets(&self.frame.masks(position), image)
        })
    }

    /// Gives `found` each region, or an empty board if there is none. It gives nothing if boards do
    /// not split.
    #[inline]
    pub(super) fn parts(
        &self,
        position: Bits<N>,
        alphabet: &Alphabet,
        mut found: impl FnMut(Bits<N>),
    ) {
        let Some(regions) = &self.regions else { return };
        let mut is_over = true;
        let found_region = |region| {
            is_over = false;
            found(position & self.frame.through(region));
        };
        if self.by_future {
            regions.split_by_future(
                (&self.frame, &self.rewriter),
                alphabet,
                position,
                found_region,
            );
        } else {
            regions.split(&self.rewriter, &self.frame.masks(position), found_region);
        }
        if is_over {
            found(Bits::NONE);
        }
    }

    /// The cells of the positions in a few random games: in all, and in each one's largest region
    /// under either way of splitting.
    fn sample(&self, starts: &[Bits<N>], alphabet: &Alphabet) -> [u32; 3] {
        let Some(regions) = &self.regions else { return [0; 3] };
        let (mut cells, mut listed, mut options) = ([0; 3], 0, Vec::new());
        let mut dice = fastrand::Rng::with_seed(0);
        while listed < SAMPLED
            && let Some(&position) = dice.choice(&options).or(dice.choice(starts))
        {
            options.clear();
            listed += 16;
            // Running out only ends the sample.
            let _ = self.rewriter.play(&self.frame, (position, dice.usize(..2)), &mut |option| {
                options.extend(option);
                listed += 1;
                if listed < SAMPLED { Ok(()) } else { Err(Error::out_of_memory()) }
            });
            // Where there is no choice there is no search to save.
            if options.len() > 1 {
                let ([mut split, mut finely], compiled) = ([0; 2], (&self.frame, &self.rewriter));
                regions.split(&self.rewriter, &self.frame.masks(position), |it| {
                    split = it.count().max(split);
                });
                regions.split_by_future(compiled, alphabet, position, |it| {
                    finely = it.count().max(finely);
                });
                cells = [
                    cells[0] + self.frame.board(position).count(),
                    cells[1] + split,
                    cells[2] + finely,
                ];
            }
        }
        cells
    }
}
