//! Cutting the layers within reach into slices, where they are too large to be looked up at once.

use super::layer::{Block, Layer};
use super::window::Window;

/// With more, listing the moves again for each would take too long.
const MOST_SLICES: usize = 64;

/// A place in the order of all positions: a layer and a key.
type Bound<'a> = (u32, &'a [u64]);

pub(super) struct Slice<'a> {
    /// Consecutive blocks of consecutive layers.
    pub(super) parts: Vec<(&'a Layer, &'a [Block])>,
    from: Bound<'a>,
    below: Bound<'a>,
}

impl<'a> Slice<'a> {
    /// Slices that take no more than `room` bytes of a window each, unless there would be too many.
    pub(super) fn all(layers: &'a [Layer], width: usize, room: usize) -> Option<Vec<Self>> {
        let (mut slices, mut left) = (Vec::<Self>::new(), 0);
        for layer in layers {
            let (each, mut blocks) =
                (Window::cost(layer, width) / layer.count(), &layer.blocks[..]);
            while let [first, ..] = blocks {
                if first.count * each > left {
                    let from = (layer.rank, &first.first[..]);
                    slices.last_mut().into_iter().for_each(|last| last.below = from);
                    slices.push(Self { parts: Vec::new(), from, below: (u32::MAX, &[]) });
                    left = room;
                }
                let mut fits = |block: &&Block| {
                    left.checked_sub(block.count * each).map(|it| left = it).is_some()
                };
                let count = blocks.iter().take_while(&mut fits).count();
                (count > 0 && slices.len() <= MOST_SLICES).then_some(())?;
                slices.last_mut()?.parts.push((layer, blocks.split_off(..count)?));
            }
        }
        Some(slices)
    }

    #[inline(always)]
    pub(super) fn holds(&self, rank: u32, key: &[u64]) -> bool {
        (self.from..self.below).contains(&(rank, key))
    }
}
