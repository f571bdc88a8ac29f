//! What every part of a census works with.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::layer::Layer;
use super::plan::Plan;
use super::ranking::Ranking;
use super::scout::{Idle, Scout};
use super::space::Space;
use super::worth::{Judge, Worth};
use crate::base::{Budget, Crew, Error, ErrorKind, Result};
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
        budget: &Budget,
    ) -> Self {
        Self {
            bits: space.shape().bits,
            width: plan.start.len(),
            judge: plan.judge,
            ranking: plan.ranking.clone(),
            shelf,
            crew: Crew::new(budget),
            baseline: budget.resident(),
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
        self.branching.store(moves / layer.count() + 1, Relaxed);
    }

    /// How many of `keys` make a piece of work.
    pub(super) fn piece(&self, keys: usize) -> usize {
        let fewest = SMALLEST_PIECE.div_ceil(self.branching.load(Relaxed));
        (keys / (8 * self.crew.threads)).max(fewest).min(LARGEST_PIECE.div_ceil(self.width))
    }

    pub(super) fn check_symmetries(&self, start: &[u64]) -> Result<()> {
        if self.with_scout(|scout| scout.orbits(start)) == [1] {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Breach, "a symmetry of the packing changes the start")
            .help("give only those that keep it, or the counts would be too high"))
    }

    /// Shows `visit` every key of some solved layers, and each of its other images.
    pub(super) fn for_each(
        &self,
        layers: &[Layer],
        visit: &mut dyn FnMut(&[u64], Worth) -> Result<()>,
    ) -> Result<()> {
        let mut orbit = Vec::new();
        for block in layers.iter().flat_map(|layer| &layer.blocks) {
            let keys = block.keys(&self.shelf)?;
            let images: Vec<Vec<u64>> = self.with_scout(|scout| {
                self.crew.budget.claim(scout.shape.symmetries * size_of_val(&*keys))?;
                Ok::<_, Error>(
                    (0..scout.shape.symmetries)
                        .map(|it| scout.images(it, &keys).to_vec())
                        .collect(),
                )
            })?;
            for (at, worth) in block.worths(&self.shelf)?.into_iter().enumerate() {
                orbit.clear();
                orbit.extend(0..=images.len());
                let image = |&which: &usize| {
                    &images.get(which).unwrap_or(&keys)[at * self.width..][..self.width]
                };
                orbit.sort_unstable_by_key(image);
                orbit.dedup_by_key(|which| image(which));
                orbit.iter().try_for_each(|which| visit(image(which), worth))?;
            }
            self.crew.budget.check()?;
        }
        Ok(())
    }
}
