//! What every part of a census works with.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::layer::Layer;
use super::plan::Plan;
use super::ranking::Ranking;
use super::scout::{Idle, Scout};
use super::sharing::{ROUND, Stretch};
use super::space::Space;
use super::worth::{Judge, Worth};
use crate::base::{Crew, Error, ErrorKind, Result};
use crate::store::Shelf;

/// The most words of keys in one piece of work, and the fewest moves.
const LARGEST_PIECE: usize = 1 << 14;
const SMALLEST_PIECE: usize = 1 << 13;

pub(super) struct Works<'a> {
    /// The bits in a key, and its words.
    pub(super) bits: usize,
    pub(super) width: usize,
    pub(super) judge: Judge,
    pub(super) ranking: Ranking,
    pub(super) shelf: Shelf,
    pub(super) crew: Crew,
    /// The bytes that were resident before it began.
    pub(super) baseline: u64,
    space: Box<dyn Space<'a> + 'a>,
    scouts: Idle<Scout<'a>>,
    /// About how many moves a position has.
    branching: AtomicUsize,
}

impl<'a> Works<'a> {
    pub(super) fn new(
        space: Box<dyn Space<'a> + 'a>,
        plan: &Plan,
        shelf: Shelf,
        crew: Crew,
    ) -> Self {
        Self {
            bits: space.shape().bits,
            width: plan.start.len(),
            judge: plan.judge,
            ranking: plan.ranking.clone(),
            shelf,
            baseline: crew.budget.resident(),
            crew,
            space,
            scouts: Idle::new(),
            branching: AtomicUsize::new(64),
        }
    }

    pub(super) fn with_scout<T>(&self, work: impl FnOnce(&mut Scout<'a>) -> T) -> T {
        self.scouts.with(|| Scout::new(&*self.space, &self.crew.budget), work)
    }

    /// Expects the next positions to have as many moves as those of a layer.
    pub(super) fn expect_like(&self, layer: &Layer) {
        let moves = usize::try_from(layer.moves.count).unwrap_or(usize::MAX);
        self.branching.store(moves / layer.count().max(1) + 1, Relaxed);
    }

    /// How many of `keys` make a piece of work.
    pub(super) fn piece(&self, keys: usize) -> usize {
        let fewest = SMALLEST_PIECE.div_ceil(self.branching.load(Relaxed));
        let piece =
            (keys / (8 * self.crew.threads)).max(fewest).min(LARGEST_PIECE.div_ceil(self.width));
        if self.crew.cluster.is_alone() {
            piece
        } else {
            piece.min((4 * ROUND).div_ceil(self.words_listed()))
        }
    }

    /// About how many words the options of a position take.
    pub(super) fn words_listed(&self) -> usize {
        self.branching.load(Relaxed) * self.width
    }

    pub(super) fn check_symmetries(&self, start: &[u64]) -> Result<()> {
        if self.with_scout(|scout| scout.orbits(start)) == [1] {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Breach, "a symmetry of the packing changes the start")
            .help("give only those that keep it, or the counts would be too high"))
    }

    /// Shows `visit` every key of some solved layers, and each of its other images. On a cluster, only the leader sees them.
    pub(super) fn for_each(
        &self,
        layers: &[Layer],
        visit: &mut dyn FnMut(&[u64], Worth) -> Result<()>,
    ) -> Result<()> {
        let mut stretches =
            |all: Vec<Stretch>| all.into_iter().try_for_each(|it| self.for_each_image(it, visit));
        layers.iter().try_for_each(|layer| self.in_order(&layer.blocks, &mut stretches))
    }

    fn for_each_image(
        &self,
        (keys, worths): Stretch,
        visit: &mut dyn FnMut(&[u64], Worth) -> Result<()>,
    ) -> Result<()> {
        let images: Vec<Vec<u64>> = self.with_scout(|scout| {
            self.crew.budget.claim(scout.shape.symmetries * size_of_val(&*keys))?;
            Ok::<_, Error>(
                (0..scout.shape.symmetries).map(|it| scout.images(it, &keys).to_vec()).collect(),
            )
        })?;
        let mut orbit = Vec::new();
        for (at, worth) in worths.into_iter().enumerate() {
            orbit.clear();
            orbit.extend(0..=images.len());
            let image = |&which: &usize| {
                &images.get(which).unwrap_or(&keys)[at * self.width..][..self.width]
            };
            orbit.sort_unstable_by_key(image);
            orbit.dedup_by_key(|which| image(which));
            orbit.iter().try_for_each(|which| visit(image(which), worth))?;
        }
        self.crew.budget.check()
    }
}
