//! One thread's view of a game: its keys up to symmetry, and their layers.

use std::mem::take;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, dispatch};

use super::dense::{Dense, Missed};
use super::ranking::Ranking;
use super::space::{Hand, Options, Shape, Space};
use crate::base::{Budget, Result};
use crate::store::{by_width, same};

pub(super) struct Scout<'a> {
    pub(super) shape: Shape,
    pub(super) options: Options,
    /// The layer of each option, once they are [ranked](Self::rank).
    pub(super) ranks: Vec<u32>,
    pub(super) missed: Missed,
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
            missed: Missed::default(),
            hand: space.hand(budget),
            scratch: Default::default(),
            measured: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// Lists the options of some of `keys`, each as the least of its images, and takes those keys off.
    pub(super) fn expand<'k>(&mut self, keys: &mut &'k [u64], open: bool) -> Result<&'k [u64]> {
        self.hand.expand(keys, open, &mut self.options)?;
        let mut options = take(&mut self.options.keys);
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

    /// Finds the layers of the options, unless they are noted.
    #[allow(clippy::cast_possible_truncation, reason = "the notes are layers")]
    pub(super) fn rank(&mut self, ranking: &Ranking, noted: Option<&Dense>) {
        let Some(noted) = noted else {
            let (keys, mut ranks) = (take(&mut self.options.keys), take(&mut self.ranks));
            self.ranks_of(&keys, ranking, &mut ranks);
            (self.options.keys, self.ranks) = (keys, ranks);
            return;
        };
        let mut notes = take(&mut self.scratch[1]);
        self.recall(ranking, noted, &mut notes);
        self.ranks.clear();
        self.ranks.extend(notes.iter().map(|&it| it as u32));
        self.missed
            .places
            .iter()
            .zip(&self.missed.ranks)
            .for_each(|(&at, &it)| self.ranks[at] = it);
        self.scratch[1] = notes;
    }

    /// Gives the notes of the options, and finds the layers of those that are missed.
    pub(super) fn recall(&mut self, ranking: &Ranking, noted: &Dense, notes: &mut Vec<u64>) {
        let mut missed = take(&mut self.missed);
        noted.recall(&self.options.keys, notes, &mut missed);
        self.ranks_of(&missed.keys, ranking, &mut missed.ranks);
        self.missed = missed;
    }

    /// Lists as missed the ranked options that are `wanted`.
    pub(super) fn single_out(&mut self, wanted: impl Fn(u32, &[u64]) -> bool) {
        let Missed { keys, ranks, places } = &mut self.missed;
        places.clear();
        keys.clear();
        by_width!(self.shape.width, |width| {
            for (at, (key, &rank)) in
                self.options.keys.chunks_exact(width).zip(&self.ranks).enumerate()
            {
                if wanted(rank, key) {
                    places.push(at);
                    keys.extend_from_slice(key);
                }
            }
        });
        ranks.clear();
        ranks.extend(places.iter().map(|&at| self.ranks[at]));
    }

    pub(super) fn ranks_of(&mut self, keys: &[u64], ranking: &Ranking, ranks: &mut Vec<u32>) {
        let totals = &mut self.scratch[0];
        totals.clear();
        totals.resize(keys.len() / self.shape.width, ranking.origin.wrapping_neg().cast_unsigned());
        for &(which, weight) in &ranking.measures {
            self.hand.measure(which, keys, &mut self.measured);
            dispatch!(Level::new(), _simd => for (total, &measure) in totals.iter_mut().zip(&self.measured) {
                *total = total.wrapping_add_signed(weight.wrapping_mul(measure));
            });
        }
        ranks.resize(totals.len(), 0);
        dispatch!(Level::new(), _simd => for (rank, total) in ranks.iter_mut().zip(&*totals) {
            *rank = u32::try_from(total >> ranking.shift).unwrap_or(u32::MAX);
        });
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
                dispatch!(Level::new(), _simd => for (key, &image) in keys.iter_mut().zip(&*images) {
                    *key = image.min(*key);
                });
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

    pub(super) fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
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
