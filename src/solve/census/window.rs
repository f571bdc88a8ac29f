//! The layers that are within reach of the one that is being solved, ready to be looked up.

use super::Works;
use super::layer::{Block, Layer, ranges};
use super::worth::Worth;
use crate::base::{Error, ErrorKind, Result};
use crate::store::{AHEAD, KeyIndex, Zeroed, by_width, hash_key, prefetch};

/// By rank.
#[derive(Default)]
pub(super) struct Window(Vec<Table>);

#[derive(Default)]
struct Table {
    index: KeyIndex,
    /// Each in `stride` bytes, with some to spare at the end. Until the layer is solved there are none.
    worths: Zeroed<u8>,
    stride: usize,
}

impl Window {
    /// The bytes that a layer takes in it.
    pub(super) fn cost(layer: &Layer, width: usize) -> usize {
        layer.count() * (8 * width + 8 + stride(layer))
    }

    /// Lets go of the layers from `rank` on.
    pub(super) fn drop_from(&mut self, rank: u32) {
        self.0.truncate(rank as usize);
    }

    pub(super) fn remove(&mut self, rank: u32) {
        self.0.get_mut(rank as usize).map(std::mem::take);
    }

    /// The keys of a layer that has been loaded.
    pub(super) fn keys(&self, rank: u32) -> &[u64] {
        self.0[rank as usize].index.keys()
    }

    /// Loads some blocks of a layer unless it is there. Unless it is `solved`, keys give their numbers.
    pub(super) fn load(
        &mut self,
        (layer, blocks): (&Layer, &[Block]),
        solved: bool,
        works: &Works<'_>,
    ) -> Result<()> {
        let (Works { width, crew, shelf, .. }, rank) = (works, layer.rank as usize);
        self.0.resize_with(self.0.len().max(rank + 1), Table::default);
        if blocks.is_empty() || !self.0[rank].index.keys().is_empty() {
            return Ok(());
        }
        let count = ranges(blocks).last().map_or(0, |last| last.end);
        let stride = if solved { stride(layer) } else { 0 };
        // The numbers of an unsolved layer run through all the processes.
        if count * if solved { 1 } else { crew.cluster.size() } > KeyIndex::MOST_KEYS {
            return Err(Error::new(
                ErrorKind::Limit,
                "a layer has more positions than the limit of 2^31",
            )
            .help("start from a smaller position"));
        }
        let mut keys = Zeroed::resident_by(count * width, crew)?;
        let mut worths = Zeroed::resident_by(count * stride + 8, crew)?;
        let (mut rest, mut rest_of_worths) = (&mut *keys, &mut *worths);
        let places = blocks.iter().map_while(|block| {
            let keys = rest.split_off_mut(..block.count * width)?;
            Some((block, keys, rest_of_worths.split_off_mut(..block.count * stride)?))
        });
        crew.map(places, |(block, keys, bytes)| {
            keys.copy_from_slice(&block.keys(shelf)?);
            if solved {
                let worths = block.worths(shelf)?.into_iter().map(Worth::to_le_bytes);
                by_width!(stride, |stride| {
                    let places = bytes.chunks_exact_mut(stride);
                    places.zip(worths).for_each(|(place, it)| place.copy_from_slice(&it[..stride]));
                });
            }
            crew.budget.check()
        })?;
        let index = KeyIndex::new(keys, count, crew)?;
        crew.map(ranges(blocks), |numbers| {
            index.enter(*width, numbers.start, numbers.len());
            crew.budget.check()
        })?;
        self.0[rank] = Table { index, worths, stride };
        Ok(())
    }

    /// Gives the worth of each key, or its number if its layer is not solved.
    pub(super) fn look_up(
        &self,
        keys: &[u64],
        ranks: &[u32],
        found: &mut Vec<Worth>,
    ) -> Result<()> {
        found.clear();
        found.resize(ranks.len(), 0);
        let Some(&first) = ranks.first() else { return Ok(()) };
        let looked_up = by_width!(keys.len() / ranks.len(), |width| {
            match self
                .0
                .get(first as usize)
                .filter(|_| ranks.iter().fold(0, |any, it| any | it ^ first) == 0)
            {
                Some(table) => look_up(keys, width, |_| Some(table), found),
                None => look_up(keys, width, |at| self.0.get(ranks[at] as usize), found),
            }
        });
        looked_up.ok_or_else(changed_moves)
    }
}

pub(super) fn changed_moves() -> Error {
    Error::new(ErrorKind::Breach, "a position has moves that it did not have before")
        .help("a game must list the same moves every time")
}

fn stride(layer: &Layer) -> usize {
    (layer.greatest.max(1).ilog2() / 8 + 1) as usize
}

/// Three stages, each of which fetches what the next one reads.
#[inline(always)]
fn look_up<'a>(
    keys: &[u64],
    width: usize,
    table: impl Fn(usize) -> Option<&'a Table>,
    found: &mut [Worth],
) -> Option<()> {
    const RING: usize = 2 * AHEAD;
    let (count, key) = (found.len(), |at: usize| &keys[at * width..][..width]);
    let (mut hashes, mut guesses) = ([0; RING], [0; RING]);
    for step in 0..count + AHEAD + AHEAD / 2 {
        if step < count {
            hashes[step % RING] = hash_key(key(step));
            table(step)?.index.prefetch(hashes[step % RING]);
        }
        let at = step.wrapping_sub(AHEAD);
        if at < count {
            let Table { index, worths, stride } = table(at)?;
            guesses[at % RING] = index.guess(width, hashes[at % RING]);
            prefetch(worths.as_ptr().wrapping_add(guesses[at % RING] * stride));
        }
        let at = at.wrapping_sub(AHEAD / 2);
        if at < count {
            let Table { index, worths, stride } = table(at)?;
            let number = index.confirm(key(at), hashes[at % RING], guesses[at % RING])?;
            let bytes = Worth::from_le_bytes(*worths.get(number * stride..)?.first_chunk()?);
            found[at] =
                if *stride == 0 { number as u64 } else { bytes & Worth::MAX >> (64 - 8 * stride) };
        }
    }
    Some(())
}
