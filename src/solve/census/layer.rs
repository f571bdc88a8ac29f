//! The positions of one rank, in sorted blocks.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::worth::Worth;
use crate::base::Result;
use crate::store::{Shelf, Spot, from_differences, to_differences};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Layer {
    pub(super) rank: u32,
    pub(super) blocks: Vec<Block>,
    pub(super) moves: Reach,
    /// No worth in it is greater.
    pub(super) greatest: Worth,
    pub(super) omits: Omitted,
}

/// Where the moves from some positions lead.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Reach {
    pub(super) count: u64,
    /// Whether any stays in its layer.
    pub(super) stays: bool,
    /// The nearest and the farthest layer of those that leave.
    pub(super) leaves: Option<RangeInclusive<u32>>,
}

/// What a database leaves out of a layer, because a look at the options gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Omitted {
    #[default]
    Nothing,
    /// Positions that are won or lost already, or won in one move.
    Evident,
    Everything,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Block {
    pub(super) first: Vec<u64>,
    pub(super) count: usize,
    pub(super) keys: Spot,
    /// Until the layer is solved, 0 where play goes on and otherwise one more than the worth.
    pub(super) worths: Option<Spot>,
}

impl Layer {
    pub(super) fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.count).sum()
    }

    pub(super) fn farthest(&self) -> u32 {
        self.moves.leaves.as_ref().map_or(self.rank, |it| *it.end())
    }
}

/// The numbers of each block's positions.
pub(super) fn ranges(blocks: &[Block]) -> impl Iterator<Item = Range<usize>> {
    blocks.iter().scan(0, |next, it| Some(std::mem::replace(next, *next + it.count)..*next))
}

/// Those of some layers in order whose ranks are in `ranks`.
pub(super) fn among<'a>(layers: &'a [Layer], ranks: &RangeInclusive<u32>) -> &'a [Layer] {
    let later = &layers[layers.partition_point(|it| it.rank < *ranks.start())..];
    &later[..later.partition_point(|it| it.rank <= *ranks.end())]
}

impl Reach {
    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.stays |= other.stays;
        let both = self.leaves.iter().chain(&other.leaves).cloned();
        self.leaves = both.reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()));
    }
}

impl Block {
    pub(super) fn new(mut keys: Vec<u64>, width: usize, shelf: &Shelf) -> Result<Self> {
        let first = keys[..width].to_vec();
        to_differences(&mut keys, width);
        Ok(Self { first, count: keys.len() / width, keys: shelf.put(&keys)?, worths: None })
    }

    pub(super) fn keys(&self, shelf: &Shelf) -> Result<Vec<u64>> {
        let mut keys = shelf.get(&self.keys, self.count.saturating_mul(self.first.len()))?;
        from_differences(&mut keys, self.first.len());
        Ok(keys)
    }

    pub(super) fn worths(&self, shelf: &Shelf) -> Result<Vec<Worth>> {
        self.worths.as_ref().map_or_else(|| Ok(vec![0; self.count]), |it| shelf.get(it, self.count))
    }
}
