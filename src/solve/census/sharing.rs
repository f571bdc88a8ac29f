//! A census on a cluster: which process holds a key, and asking the others about theirs.
//!
//! Every process has its own part of every layer, and they go through the layers in step.

use std::ops::Range;

use super::Works;
use super::layer::Block;
use super::window::{Window, changed_moves};
use super::worth::Worth;
use crate::base::Result;
use crate::store::{Disorder, by_width, count_below, hash_key, sort_keys};

/// About how many words of options a thread lists between two exchanges.
pub(super) const ROUND: usize = 1 << 17;

/// The keys that are ranked and looked up at a time.
pub(super) const BATCH: usize = 1 << 11;

/// Keys that ascend, and their worths.
pub(super) type Stretch = (Vec<u64>, Vec<Worth>);

/// From each process, the worths of the options that a piece of work will list, in that order.
pub(super) struct Replies<'a>(Vec<&'a [Worth]>);

impl Replies<'_> {
    pub(super) fn take(
        &mut self,
        keys: &[u64],
        works: &Works<'_>,
        found: &mut Vec<Worth>,
    ) -> Result<()> {
        found.clear();
        by_width!(works.width, |width| {
            for key in keys.chunks_exact(width) {
                found.push(*self.0[works.holder(key)].split_off_first().ok_or_else(changed_moves)?);
            }
        });
        Ok(())
    }
}

impl Works<'_> {
    /// The process that holds a key. Tables go by the ends of its hash, so this goes by all of it.
    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "it is less than the size")]
    pub(super) fn holder(&self, key: &[u64]) -> usize {
        let mixed = hash_key(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        ((mixed * self.crew.cluster.size() as u64) >> 32) as usize
    }

    /// Adds each key to the parcel of its holder.
    pub(super) fn address(&self, keys: &[u64], parcels: &mut [Vec<u64>]) -> Result<()> {
        by_width!(self.width, |width| {
            keys.chunks_exact(width)
                .for_each(|key| parcels[self.holder(key)].extend_from_slice(key));
        });
        // Listed, packed, received and unpacked.
        self.crew.budget.claim(3 * size_of_val(keys))
    }

    /// Cuts pieces of so many positions into rounds, of which all processes have as many.
    pub(super) fn rounds(
        &self,
        pieces: impl ExactSizeIterator<Item = usize>,
    ) -> Result<Vec<Range<usize>>> {
        let (count, mut ends, mut held) = (pieces.len(), vec![0], 0);
        for (at, positions) in pieces.enumerate().filter(|_| !self.crew.cluster.is_alone()) {
            let is_full =
                held >= ROUND * self.crew.threads && at - ends[ends.len() - 1] >= self.crew.threads;
            if is_full {
                ends.push(at);
                held = 0;
            }
            held += positions * self.words_listed();
        }
        ends.resize(1 + self.crew.cluster.most(ends.len())?, count);
        Ok(ends.windows(2).map(|it| it[0]..it[1]).collect())
    }

    /// Does `work` on each piece of a layer. On a cluster it comes with replies about the options of the
    /// piece's `keys`, which may be known to be open.
    pub(super) fn with_replies<P: Send + Sync, T: Send>(
        &self,
        (window, rank): (&Window, u32),
        (pieces, count): (&mut [P], impl Fn(&P) -> usize),
        keys: impl Fn(&P) -> Result<(Vec<u64>, bool)> + Send + Sync,
        work: impl Fn(&mut P, Option<&mut Replies<'_>>) -> Result<T> + Send + Sync,
    ) -> Result<Vec<T>> {
        let (crew, cluster, mut done) = (&self.crew, &self.crew.cluster, Vec::new());
        if cluster.is_alone() {
            return crew.map(pieces, |piece| work(piece, None));
        }
        for round in self.rounds(pieces.iter().map(count))? {
            let (pieces, mut queries) = (&mut pieces[round], cluster.parcels());
            for parcels in crew.map(&*pieces, |piece| self.queries(keys(piece)?))? {
                queries.iter_mut().zip(parcels).for_each(|(all, own)| all.push(own));
            }
            let answer = |lists: Vec<Vec<u64>>| {
                lists.into_iter().map(|it| self.answers(&it, window, rank)).collect()
            };
            let replies: Vec<Vec<Vec<Worth>>> =
                cluster.exchange(crew.map(cluster.exchange(queries)?, answer)?)?;
            done.extend(crew.map(pieces.iter_mut().enumerate(), |(at, piece)| {
                work(piece, Some(&mut Replies(replies.iter().map(|it| &it[at][..]).collect())))
            })?);
        }
        Ok(done)
    }

    fn queries(&self, (keys, are_open): (Vec<u64>, bool)) -> Result<Vec<Vec<u64>>> {
        let (mut keys, mut parcels) = (&keys[..], self.crew.cluster.parcels());
        self.with_scout(|scout| {
            while !keys.is_empty() {
                scout.expand(&mut keys, are_open)?;
                self.address(&scout.options.keys, &mut parcels)?;
            }
            Ok(parcels)
        })
    }

    /// The worth of each key or, in the layer of this rank, its number among all.
    #[allow(clippy::cast_possible_truncation, reason = "a layer's numbers fit 31 bits")]
    fn answers(&self, keys: &[u64], window: &Window, rank: u32) -> Result<Vec<Worth>> {
        let (mut answers, mut ranks, mut found) = (Vec::new(), Vec::new(), Vec::new());
        for keys in keys.chunks(BATCH * self.width) {
            self.with_scout(|scout| scout.ranks_of(keys, &self.ranking, &mut ranks));
            window.look_up(keys, &ranks, &mut found)?;
            answers.extend(found.iter().zip(&ranks).map(|(&it, &own)| {
                if own == rank { self.crew.cluster.global(it as u32).into() } else { it }
            }));
        }
        self.crew.budget.check().map(|()| answers)
    }

    /// Shows `visit` a whole solved layer in order, on the leader, given each process's blocks of it.
    pub(super) fn in_order(
        &self,
        blocks: &[Block],
        visit: &mut dyn FnMut(Vec<Stretch>) -> Result<()>,
    ) -> Result<()> {
        let Self { width, crew, shelf, .. } = self;
        let (mut rest, (mut keys, mut worths)) = (blocks, Stretch::default());
        loop {
            let wanted = if worths.len() < ROUND / 16 { 4 * crew.threads } else { 0 };
            let round = rest.split_off(..wanted.min(rest.len())).unwrap_or_default();
            // Unpacked, copied and being compressed.
            crew.budget.claim(round.iter().map(|it| 48 * (width + 1) * it.count).sum())?;
            let unpacked = crew.map(round, |it| Ok((it.keys(shelf)?, it.worths(shelf)?)))?;
            let bound = crew.cluster.least(rest.first().map(|it| it.first.clone()))?;
            if crew.cluster.is_alone() {
                visit(unpacked)?;
            } else {
                for (more_keys, more_worths) in unpacked {
                    keys.extend(more_keys);
                    worths.extend(more_worths);
                }
                let count = bound.as_ref().map_or(worths.len(), |it| count_below(&keys, it));
                let mut parcels = crew.cluster.parcels();
                for (key, worth) in keys.chunks_exact(*width).zip(worths.drain(..count)) {
                    parcels[0].extend(key.iter().copied().chain([worth]));
                }
                keys.drain(..count * width);
                let mut entries = crew.cluster.exchange(parcels)?.concat();
                sort_keys(&mut entries, width + 1, Disorder::Runs);
                let stretch = |entries: &[u64]| {
                    let entries = entries.chunks_exact(width + 1);
                    (
                        entries.clone().flat_map(|it| &it[..*width]).copied().collect(),
                        entries.map(|it| it[*width]).collect(),
                    )
                };
                visit(entries.chunks(8 * BATCH * (width + 1)).map(stretch).collect())?;
            }
            if bound.is_none() {
                return Ok(());
            }
        }
    }
}
