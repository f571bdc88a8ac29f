//! The positions that have been reached, in layers that are not yet finished.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::{Level, dispatch};

use super::Works;
use super::layer::Block;
use super::runs::{MOST_RUNS, merge};
use crate::base::{Budget, Result};
use crate::store::{
    AHEAD, Disorder, KeySet, SortedKeys, by_width, count_below, hash_key, sort_keys,
};

/// How many words a thread gathers for a shard before it locks that.
const DELIVERY: usize = 1 << 11;

/// Keys are shared out by their hashes, so that threads seldom want the same shard.
pub(super) struct Pending<'w, 'a> {
    works: &'w Works<'a>,
    /// In each shard, a set for each layer.
    shards: Vec<Mutex<Vec<KeySet>>>,
    /// The sorted runs that each layer has been [spilled](Self::spill) in.
    runs: Mutex<BTreeMap<u32, Vec<Vec<Block>>>>,
}

/// Keys on their way to one shard.
#[derive(Default)]
pub(super) struct Parcel {
    keys: Vec<u64>,
    /// Each one's hash and layer.
    labels: Vec<(u64, u32)>,
    are_new: Vec<bool>,
    /// Those that need a second bucket, which is fetched meanwhile.
    put_off: Vec<usize>,
}

/// A thread's parcels, and the new keys that it has found in the layer that is being closed.
pub(super) struct Outbox {
    parcels: Vec<Parcel>,
    pub(super) closing: Option<u32>,
    pub(super) fresh: Vec<u64>,
}

impl<'w, 'a> Pending<'w, 'a> {
    pub(super) fn new(works: &'w Works<'a>) -> Self {
        let shards = (4 * works.crew.threads).next_power_of_two();
        Self {
            works,
            shards: (0..shards).map(|_| Mutex::default()).collect(),
            runs: Mutex::default(),
        }
    }

    pub(super) fn outbox(&self) -> Outbox {
        let parcels = self.shards.iter().map(|_| Parcel::default()).collect();
        Outbox { parcels, closing: None, fresh: Vec::new() }
    }

    /// Sends off those of `keys` whose layer is `floor` or later.
    #[allow(clippy::cast_possible_truncation, reason = "the low bits pick the shard")]
    pub(super) fn post(
        &self,
        (keys, ranks): (&[u64], &[u32]),
        floor: u32,
        outbox: &mut Outbox,
    ) -> Result<()> {
        let mask = self.shards.len() - 1;
        by_width!(self.works.width, |width| {
            for (key, &rank) in keys.chunks_exact(width).zip(ranks).filter(|it| *it.1 >= floor) {
                let hash = hash_key(key);
                let parcel = &mut outbox.parcels[hash as usize & mask];
                parcel.keys.extend_from_slice(key);
                parcel.labels.push((hash, rank));
            }
        });
        self.deliver(outbox, DELIVERY)
    }

    /// Delivers each parcel that has at least `words`.
    pub(super) fn deliver(&self, outbox: &mut Outbox, words: usize) -> Result<()> {
        let Outbox { parcels, closing, fresh } = outbox;
        // The shards that are busy get a second try.
        for waits in [false, true] {
            for (shard, parcel) in self.shards.iter().zip(&mut *parcels) {
                if parcel.keys.len() >= words
                    && let Some(mut sets) =
                        if waits { Some(lock(shard)) } else { shard.try_lock().ok() }
                {
                    parcel.unload(&mut sets, (*closing, fresh), &self.works.crew.budget)?;
                }
            }
        }
        Ok(())
    }

    /// The first layer from `rank` on that has positions.
    pub(super) fn next(&self, rank: u32) -> Option<u32> {
        lock(&self.runs)
            .range(rank..)
            .next()
            .map(|it| *it.0)
            .into_iter()
            .chain(self.next_in_memory(rank))
            .min()
    }

    fn next_in_memory(&self, rank: u32) -> Option<u32> {
        let first = |shard: &Mutex<Vec<KeySet>>| {
            (rank..)
                .zip(lock(shard).iter().skip(rank as usize))
                .find(|it| it.1.len() > 0)
                .map(|it| it.0)
        };
        self.shards.iter().filter_map(first).min()
    }

    /// Makes room for a layer that will have about so many positions, if there is the memory.
    pub(super) fn expect(&self, rank: u32, positions: usize) -> Result<()> {
        let Works { width, crew, .. } = self.works;
        let each = crew.budget.spare(12 * width * positions) / (12 * width) / self.shards.len();
        let expect = |shard| set(&mut lock(shard), rank).expect(*width, each, &crew.budget);
        crew.map(self.shards.iter().filter(|_| each > DELIVERY), expect).map(drop)
    }

    /// A copy of a layer's keys.
    pub(super) fn peek(&self, rank: u32) -> Result<Vec<Vec<u64>>> {
        let list = |shard| {
            let (mut sets, mut keys) = (lock(shard), Vec::new());
            let set = set(&mut sets, rank);
            self.works.crew.budget.reserve(&mut keys, set.len() * self.works.width)?;
            set.list(self.works.width, &mut keys);
            Ok(keys)
        };
        self.shards.iter().map(list).collect()
    }

    /// Frees the memory of the layers from `floor` on. It is not for layers that must be closed.
    pub(super) fn spill(&self, floor: u32) -> Result<()> {
        while let Some(rank) = self.next_in_memory(floor) {
            let (run, mut all) = (self.run(rank)?, lock(&self.runs));
            let runs = all.entry(rank).or_default();
            runs.push(run);
            if runs.len() == MOST_RUNS {
                *runs = vec![merge(std::mem::take(runs), self.works)?];
            }
        }
        Ok(())
    }

    /// Takes a layer out, as sorted blocks.
    pub(super) fn seal(&self, rank: u32) -> Result<Vec<Block>> {
        let (last, earlier) = (self.run(rank)?, lock(&self.runs).remove(&rank));
        let Some(mut runs) = earlier else { return Ok(last) };
        runs.push(last);
        merge(runs, self.works)
    }

    /// Takes out what is in memory of a layer.
    fn run(&self, rank: u32) -> Result<Vec<Block>> {
        let Works { width, crew, shelf, .. } = self.works;
        let sets: Vec<KeySet> =
            self.shards.iter().map(|it| std::mem::take(set(&mut lock(it), rank))).collect();
        let count: usize = sets.iter().map(KeySet::len).sum();
        let sort = |set: KeySet| set.sorted(*width, &crew.budget);
        let runs: Vec<SortedKeys> = if count < 8 * DELIVERY {
            sets.into_iter().map(sort).collect()
        } else {
            crew.map(sets, sort)
        }?;

        // Each run is a fair sample of the layer, so any of them cuts it evenly.
        let sample =
            runs.iter().map(SortedKeys::words).max_by_key(|it| it.len()).unwrap_or_default();
        let (blocks, sampled) = (count.div_ceil(self.works.piece(count)), sample.len() / width);
        let cut = |run: &[u64], block: usize| match block {
            0 => 0,
            _ if block == blocks => run.len(),
            _ => width * count_below(run, &sample[block * sampled / blocks * width..][..*width]),
        };
        let blocks = crew.map(0..blocks, |block| {
            crew.budget.check()?;
            let parts = runs
                .iter()
                .map(SortedKeys::words)
                .map(|it| &it[cut(it, block)..cut(it, block + 1)]);
            let mut keys = parts.collect::<Vec<_>>().concat();
            sort_keys(&mut keys, *width, Disorder::Runs);
            (!keys.is_empty()).then(|| Block::new(keys, *width, shelf)).transpose()
        })?;
        Ok(blocks.into_iter().flatten().collect())
    }
}

impl Parcel {
    fn unload(
        &mut self,
        sets: &mut Vec<KeySet>,
        (closing, fresh): (Option<u32>, &mut Vec<u64>),
        budget: &Budget,
    ) -> Result<()> {
        let Some(farthest) = self.labels.iter().map(|it| it.1).max() else { return Ok(()) };
        set(sets, farthest);
        let Self { keys, labels, are_new, put_off } = self;
        let width = keys.len() / labels.len();
        are_new.resize(labels.len(), false);
        dispatch!(Level::new(), simd => by_width!(width, |width| {
            labels.iter().take(AHEAD).for_each(|it| sets[it.1 as usize].prefetch(width, it.0));
            let entries = keys.chunks_exact(width).zip(&*labels).zip(&mut *are_new);
            for (at, ((key, &(hash, rank)), is_new)) in entries.enumerate() {
                if let Some(&(hash, rank)) = labels.get(at + AHEAD) {
                    sets[rank as usize].prefetch(width, hash);
                }
                match sets[rank as usize].try_insert(simd, key, hash) {
                    Some(answer) => *is_new = answer,
                    None => put_off.push(at),
                }
            }
        }));
        by_width!(width, |width| {
            for at in put_off.drain(..) {
                let (key, (hash, rank)) = (&keys[at * width..][..width], labels[at]);
                are_new[at] = sets[rank as usize].insert(key, hash, budget)?;
            }
            if let Some(closing) = closing {
                let mut end = fresh.len();
                budget.reserve(fresh, keys.len())?;
                fresh.resize(end + keys.len(), 0);
                for ((key, label), &is_new) in keys.chunks_exact(width).zip(&*labels).zip(&*are_new)
                {
                    fresh[end..][..width].copy_from_slice(key);
                    end += width * usize::from(is_new) * usize::from(label.1 == closing);
                }
                fresh.truncate(end);
            }
        });
        self.keys.clear();
        self.labels.clear();
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn set(sets: &mut Vec<KeySet>, rank: u32) -> &mut KeySet {
    sets.resize_with(sets.len().max(rank as usize + 1), KeySet::default);
    &mut sets[rank as usize]
}
