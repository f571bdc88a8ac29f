//! One thread's view of a game: its keys up to symmetry, and their layers.

use std::sync::{Mutex, PoisonError};

use super::ranking::Ranking;
use super::space::{Hand, Options, Shape, Space};
use crate::base::{Budget, Result};
use crate::store::{by_width, same};

pub(super) struct Scout<'a> {
    pub(super) shape: Shape,
    pub(super) options: Options,
    /// The layer of each option, once they are [ranked](Self::rank).
    pub(super) ranks: Vec<u32>,
    hand: Box<dyn Hand + Send + 'a>,
    scratch: [Vec<u64>; 2],
    measured: Vec<i64>,
    budget: Budget,
}

impl<'a> Scout<'a> {
    pub(super) fn new(space: &dyn Space<'a>, budget: &Budget) -> Self {
        Self {
            shape: space.shape(),
            options: Options::default(),
            ranks: Vec::new(),
            hand: space.hand(budget),
            scratch: Default::default(),
            measured: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// Lists the options of some of `keys`, each as the least of its images, and takes those keys off.
    pub(super) fn expand<'k>(&mut self, keys: &mut &'k [u64], open: bool) -> Result<&'k [u64]> {
        self.hand.expand(keys, open, &mut self.options)?;
        let mut options = std::mem::take(&mut self.options.keys);
        if options.len() > 1 << 16 {
            // Each option passes through a few buffers.
            self.budget.claim(8 * size_of_val(&*options))?;
        }
        self.reduce(&mut options);
        self.options.keys = options;
        let expanded;
        (expanded, *keys) = keys.split_at(self.options.positions.len() * self.shape.width);
        Ok(expanded)
    }

    /// Finds the layers of the options.
    pub(super) fn rank(&mut self, ranking: &Ranking) {
        let (keys, mut ranks) =
            (std::mem::take(&mut self.options.keys), std::mem::take(&mut self.ranks));
        self.ranks_of(&keys, ranking, &mut ranks);
        (self.options.keys, self.ranks) = (keys, ranks);
    }

    pub(super) fn ranks_of(&mut self, keys: &[u64], ranking: &Ranking, ranks: &mut Vec<u32>) {
        let totals = &mut self.scratch[0];
        totals.clear();
        totals.resize(keys.len() / self.shape.width, ranking.origin.wrapping_neg().cast_unsigned());
        for &(which, rises) in &ranking.measures {
            self.hand.measure(which, keys, &mut self.measured);
            for (total, &measure) in totals.iter_mut().zip(&self.measured) {
                *total =
                    total.wrapping_add_signed(if rises { measure } else { measure.wrapping_neg() });
            }
        }
        ranks.clear();
        ranks.extend(
            totals.iter().map(|total| u32::try_from(total >> ranking.shift).unwrap_or(u32::MAX)),
        );
    }

    pub(super) fn measure(&mut self, which: usize, keys: &[u64]) -> &[i64] {
        self.hand.measure(which, keys, &mut self.measured);
        &self.measured
    }

    /// The images of some keys under one symmetry.
    pub(super) fn images(&mut self, which: usize, keys: &[u64]) -> &[u64] {
        self.hand.reflect(which, keys, &mut self.scratch[0]);
        &self.scratch[0]
    }

    /// Replaces each key by the least of its images.
    pub(super) fn reduce(&mut self, keys: &mut [u64]) {
        let [images, original] = &mut self.scratch;
        if self.shape.symmetries > 1 {
            original.clear();
            original.extend(&*keys);
        }
        for which in 0..self.shape.symmetries {
            self.hand.reflect(which, if which == 0 { keys } else { original }, images);
            if self.shape.width == 1 {
                keys.iter_mut().zip(&*images).for_each(|(key, &image)| *key = image.min(*key));
            } else {
                let width = self.shape.width;
                let pairs = keys.chunks_exact_mut(width).zip(images.chunks_exact(width));
                pairs
                    .filter(|(key, image)| **image < **key)
                    .for_each(|it| it.0.copy_from_slice(it.1));
            }
        }
    }

    /// How many positions each key stands for.
    pub(super) fn orbits(&mut self, keys: &[u64]) -> Vec<u32> {
        let Shape { width, symmetries, .. } = self.shape;
        let mut fixing = vec![1; keys.len() / width];
        for which in 0..symmetries {
            let images = self.images(which, keys);
            by_width!(width, |width| {
                let pairs = keys.chunks_exact(width).zip(images.chunks_exact(width));
                fixing.iter_mut().zip(pairs).for_each(|(n, it)| *n += u32::from(same(it.0, it.1)));
            });
        }
        let order = u32::try_from(symmetries + 1).unwrap_or(u32::MAX);
        fixing.iter_mut().for_each(|it| *it = if *it == 1 { order } else { order / *it });
        fixing
    }
}

/// What threads work with, kept from one piece of work to the next.
pub(super) struct Idle<T>(Mutex<Vec<Box<T>>>);

impl<T> Idle<T> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(super) fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tool = idle().pop();
        let mut tool = tool.unwrap_or_else(|| Box::new(make()));
        let result = work(&mut tool);
        idle().push(tool);
        result
    }
}
