//! The forward pass, which finds the positions layer by layer.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Works;
use super::dense::Dense;
use super::layer::{Block, Layer, Reach};
use super::pending::{Outbox, Pending};
use super::ranking::MOST_LAYERS;
use super::scout::{Idle, Scout};
use super::sharing::BATCH;
use super::worth::Worth;
use crate::base::{Error, ErrorKind, Result};
use crate::store::Spot;

pub(super) struct Forward<'w, 'a> {
    works: &'w Works<'a>,
    pending: Pending<'w, 'a>,
    outboxes: Idle<Outbox>,
    /// On a cluster, the keys that wait to be sent to each process.
    unsent: Mutex<Vec<Vec<u64>>>,
    /// The layers of keys that have been posted.
    dense: OnceLock<Dense>,
    /// If so, a key may have been noted and then lost.
    has_spilled: AtomicBool,
    /// The two keys of a move that has broken the ranking, and so failed the pass.
    pub(super) stray: OnceLock<Vec<u64>>,
}

/// What came of expanding some positions.
#[derive(Default)]
struct Spread {
    reach: Reach,
    /// For each position, 0 if play goes on, and otherwise one more than its worth.
    ended: Vec<Worth>,
    /// The new positions in the same layer.
    fresh: Vec<u64>,
}

impl<'w, 'a> Forward<'w, 'a> {
    pub(super) fn new(works: &'w Works<'a>) -> Self {
        Self {
            works,
            pending: Pending::new(works),
            outboxes: Idle::new(),
            unsent: works.crew.cluster.parcels().into(),
            dense: OnceLock::new(),
            has_spilled: AtomicBool::new(false),
            stray: OnceLock::new(),
        }
    }

    /// Adds to `layers` all that follow them, and shows each to `finished`.
    pub(super) fn run(
        &self,
        start: &[u64],
        layers: &mut Vec<Layer>,
        finished: &dyn Fn(&Layer) -> Result<()>,
    ) -> Result<()> {
        let Works { crew, ranking, .. } = self.works;
        let mut floor = layers.last().map_or(0, |last| last.rank + 1);
        if self.works.holder(start) == crew.cluster.own() {
            self.receive(start, None, floor)?;
        }
        // What was pending when an earlier run stopped is found again.
        for layer in layers.iter().filter(|it| it.farthest() >= floor) {
            self.spread_blocks(&layer.blocks, layer.rank, floor)?;
        }

        let mut moves = 0;
        while let Some(rank) = crew.cluster.least(self.pending.next(floor))? {
            if self.dense.get().is_none()
                && crew.cluster.is_alone()
                && let Some(dense) = Dense::worth_having(self.works.bits, moves, &crew.budget)?
            {
                self.dense.get_or_init(|| dense);
            }
            let mut layer =
                if ranking.strict { self.pass(rank, layers.last())? } else { self.close(rank)? };
            // Where its moves lead is the same for every process.
            let all = crew.cluster.gather(&Reach { count: 0, ..layer.moves.clone() })?;
            all.iter().for_each(|it| layer.moves.add(it));
            finished(&layer)?;
            self.works.expect_like(&layer);
            moves += layer.moves.count;
            layers.push(layer);
            floor = rank + 1;
        }
        Ok(())
    }

    /// Expands a layer that is complete already, since no move stays in it.
    fn pass(&self, rank: u32, before: Option<&Layer>) -> Result<Layer> {
        let mut layer = Layer { rank, blocks: self.pending.seal(rank)?, ..Layer::default() };
        if let Some(before) = before.filter(|it| it.farthest() == rank) {
            // Layers grow by a ratio that falls slowly.
            let growth = (16 * layer.count() / before.count().max(1)).min(64);
            self.pending.expect(2 * rank - before.rank, layer.count() * growth / 16)?;
        }
        let spread = self.spread_blocks(&layer.blocks, rank, rank)?;
        for (block, (reach, ended)) in layer.blocks.iter_mut().zip(spread) {
            layer.moves.add(&reach);
            block.worths = Some(ended);
        }
        Ok(layer)
    }

    /// Gives each block's reach, and its positions that have ended.
    fn spread_blocks(&self, blocks: &[Block], rank: u32, floor: u32) -> Result<Vec<(Reach, Spot)>> {
        let (shelf, mut done) = (&self.works.shelf, Vec::new());
        for round in self.works.rounds(blocks.iter().map(|it| it.count))? {
            done.extend(self.persist(&blocks[round], floor, |block| {
                let Spread { reach, ended, .. } = self.spread(&block.keys(shelf)?, rank, floor)?;
                Ok((reach, shelf.put(&ended)?))
            })?);
            self.trade(rank, floor)?;
        }
        Ok(done)
    }

    /// Does `work` on each piece. When memory runs out, what is pending goes to the shelf, and the pieces
    /// that did not finish are begun again.
    fn persist<P: Sync, T: Send>(
        &self,
        pieces: &[P],
        floor: u32,
        work: impl Fn(&P) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let Works { crew, ranking, .. } = self.works;
        let (mut done, mut left) = (pieces.iter().map(|_| None).collect::<Vec<_>>(), usize::MAX);
        loop {
            let undone = pieces.iter().zip(&mut done).filter(|it| it.1.is_none());
            let outcome = crew.map(undone, |(piece, done)| work(piece).map(|it| *done = Some(it)));
            let before =
                std::mem::replace(&mut left, done.iter().filter(|it| it.is_none()).count());
            match outcome {
                Err(error) if error.is_for_memory() && ranking.strict && left < before => {
                    self.has_spilled.store(true, Relaxed);
                    // What they still hold would otherwise arrive after its layer is sealed.
                    self.outboxes.clear();
                    self.pending.spill(floor)?;
                }
                outcome => return outcome.map(|_| done.into_iter().flatten().collect()),
            }
        }
    }

    /// Expands a layer breadth first, until it gains no more positions.
    fn close(&self, rank: u32) -> Result<Layer> {
        let Works { crew, width, .. } = self.works;
        let (mut frontier, mut moves) = (self.pending.peek(rank)?, Reach::default());
        while let words @ 1.. = crew.cluster.most(frontier.iter().map(Vec::len).sum())? {
            let piece = width * self.works.piece(words / width);
            if words <= piece {
                frontier = vec![frontier.concat()];
            }
            let (pieces, mut fresh) = (
                frontier.iter().flat_map(|keys| keys.chunks(piece)).collect::<Vec<_>>(),
                Vec::new(),
            );
            for round in self.works.rounds(pieces.iter().map(|it| it.len() / width))? {
                let found = crew.map(&pieces[round], |keys| {
                    self.spread(keys, rank, rank).map(|it| (it.reach, it.fresh))
                })?;
                found.iter().for_each(|it| moves.add(&it.0));
                fresh.extend(found.into_iter().map(|it| it.1).chain(self.trade(rank, rank)?));
            }
            frontier = fresh;
        }
        Ok(Layer { rank, blocks: self.pending.seal(rank)?, moves, ..Layer::default() })
    }

    /// On a cluster, sends off the options that have been listed and takes in this process's own. It gives those
    /// that are new to a layer which is being closed.
    fn trade(&self, rank: u32, floor: u32) -> Result<Vec<Vec<u64>>> {
        let Works { crew, ranking, width, .. } = self.works;
        let unsent = std::mem::replace(
            &mut *self.unsent.lock().unwrap_or_else(PoisonError::into_inner),
            crew.cluster.parcels(),
        );
        let received = crew.cluster.exchange(unsent)?;
        let pieces: Vec<&[u64]> =
            received.iter().flat_map(|it| it.chunks(8 * BATCH * width)).collect();
        self.persist(&pieces, floor, |keys| {
            self.receive(keys, (!ranking.strict).then_some(rank), floor)
        })
    }

    /// Adds keys to the pending layers from `floor` on, and gives those that are new to the one that is `closing`.
    fn receive(&self, keys: &[u64], closing: Option<u32>, floor: u32) -> Result<Vec<u64>> {
        let (Works { ranking, width, .. }, mut ranks) = (self.works, Vec::new());
        let post = |outbox: &mut Outbox| {
            outbox.closing = closing;
            for keys in keys.chunks(BATCH * width) {
                self.works.with_scout(|scout| scout.ranks_of(keys, ranking, &mut ranks));
                self.pending.post((keys, &ranks), floor, outbox)?;
            }
            self.pending.deliver(outbox, 1).map(|()| std::mem::take(&mut outbox.fresh))
        };
        self.outboxes.with(|| self.pending.outbox(), post)
    }

    /// Adds the options of some positions of one layer to the pending layers from `floor` on.
    fn spread(&self, mut keys: &[u64], rank: u32, floor: u32) -> Result<Spread> {
        let Works { crew, ranking, judge, .. } = self.works;
        let dense = self.dense.get().filter(|_| !self.has_spilled.load(Relaxed));
        let mut work = |scout: &mut Scout<'_>, outbox: &mut Outbox| {
            let mut spread = Spread::default();
            outbox.closing = (!ranking.strict).then_some(rank);
            while !keys.is_empty() {
                let expanded = scout.expand(&mut keys, false)?;
                scout.rank(ranking, dense);
                spread.reach.add(&self.reach(scout, expanded, rank)?);
                let ended = scout.options.positions.iter().map(|it| it.1);
                spread.ended.extend(ended.map(|it| it.map_or(0, |it| 1 + judge.ended(it))));
                if !crew.cluster.is_alone() {
                    let mut unsent = self.unsent.lock().unwrap_or_else(PoisonError::into_inner);
                    self.works.address(&scout.options.keys, &mut unsent)?;
                } else if let Some(dense) = dense {
                    dense.note(&scout.missed.keys, scout.missed.ranks.iter().map(|&it| it.into()));
                    self.pending.post((&scout.missed.keys, &scout.missed.ranks), floor, outbox)?;
                } else {
                    self.pending.post((&scout.options.keys, &scout.ranks), floor, outbox)?;
                }
                crew.budget.visited(scout.options.positions.len() as u64)?;
            }
            self.pending.deliver(outbox, 1)?;
            Ok(Spread { fresh: std::mem::take(&mut outbox.fresh), ..spread })
        };
        self.works
            .with_scout(|scout| self.outboxes.with(|| self.pending.outbox(), |it| work(scout, it)))
    }

    /// Where the moves that have just been listed lead. It fails if one breaks the ranking.
    fn reach(&self, scout: &Scout<'_>, expanded: &[u64], rank: u32) -> Result<Reach> {
        let (ranks, width) = (&scout.ranks, self.works.width);
        let [mut least, mut nearest, mut farthest] = [u32::MAX, u32::MAX, 0];
        for &to in ranks {
            (least, farthest) = (least.min(to), farthest.max(to));
            nearest = nearest.min(if to == rank { u32::MAX } else { to });
        }
        let allowed = rank + u32::from(self.works.ranking.strict)..MOST_LAYERS;
        if least >= allowed.start && farthest < allowed.end {
            let leaves = (farthest > rank).then_some(nearest..=farthest);
            return Ok(Reach { count: ranks.len() as u64, stays: least == rank, leaves });
        }
        let option = ranks.iter().take_while(|it| allowed.contains(it)).count();
        let from = scout.options.positions.partition_point(|it| it.0 as usize <= option);
        let keys =
            [&expanded[from * width..][..width], &scout.options.keys[option * width..][..width]];
        self.stray.get_or_init(|| keys.concat());
        Err(Error::new(ErrorKind::Breach, "a move breaks the ranking"))
    }
}
