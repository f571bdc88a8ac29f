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

/// The options that are listed to learn whether settled cells are worth looking for.
const SAMPLED: usize = 2000;

pub(super) struct Engine<const N: usize, const M: usize> {
    pub(super) frame: Frame<N, M>,
    pub(super) rewriter: Rewriter<N, M>,
    pub(super) images: Images<N, M>,
    pub(super) prospects: Prospects<M>,
    pub(super) tiling: Option<Tiling<M>>,
    regions: Option<Regions<M>>,
    /// Whether settled cells are removed before a board is split.
    settles: bool,
    /// Each with whether it holds where its pattern is absent.
    ends: Vec<(Matcher<M>, bool, Ending)>,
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
            tiling: Tiling::new(rules, &frame)
                .filter(|_| theory.locality.is_ok() && !theory.traits.impartial),
            regions: theory.locality.as_ref().ok().map(|it| Regions::new(it, &frame, alphabet)),
            settles: false,
            ends: ends.collect(),
            frame,
        };
        let starts: Vec<Bits<N>> =
            theory.boards.iter().filter_map(|it| engine.frame.pack(it, alphabet)).collect();
        let [whole, split, settled] = engine.sample(&starts, alphabet);
        engine.settles = 4 * settled < 3 * split;
        if !engine.settles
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
        let masks = self.frame.masks(position);
        self.ends
            .iter()
            .find(|(matcher, absent, _)| matcher.matches(&masks) != *absent)
            .map(|it| it.2)
    }

    /// Gives `found` each region, or an empty board if there is none. It gives nothing if boards do
    /// not split.
    #[inline]
    pub(super) fn parts(
        &self,
        mut position: Bits<N>,
        alphabet: &Alphabet,
        mut found: impl FnMut(Bits<N>),
    ) {
        let Some(regions) = &self.regions else { return };
        if self.settles {
            position = self.unsettled(position, alphabet);
        }
        let masks = self.frame.masks(position);
        let mut is_over = true;
        regions.split(&self.rewriter, &masks, |region| {
            is_over = false;
            found(position & self.frame.through(region));
        });
        if is_over {
            found(Bits::NONE);
        }
    }

    /// The cells of the positions in a few random games: in all, in each one's largest region, and in
    /// that once settled cells are removed. Finding those takes several times as long as splitting.
    fn sample(&self, starts: &[Bits<N>], alphabet: &Alphabet) -> [u32; 3] {
        let Some(regions) = &self.regions else { return [0; 3] };
        let largest = |position| {
            let mut largest = 0;
            regions.split(&self.rewriter, &self.frame.masks(position), |it| {
                largest = it.count().max(largest);
            });
            largest
        };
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
                cells[0] += self.frame.board(position).count();
                cells[1] += largest(position);
                cells[2] += largest(self.unsettled(position, alphabet));
            }
        }
        cells
    }

    fn unsettled(&self, position: Bits<N>, alphabet: &Alphabet) -> Bits<N> {
        let settled = self.rewriter.settled(&self.frame, alphabet, &self.frame.masks(position));
        position & !self.frame.through(settled)
    }
}
