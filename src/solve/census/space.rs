//! A game as the census sees it: batches of keys in, and batches of keys out.

use crate::base::{Budget, Result};
use crate::game::{Effect, Outcome};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The bits in a key, and its words.
    pub(super) bits: usize,
    pub(super) width: usize,
    pub(super) measures: usize,
    pub(super) symmetries: usize,
}

/// The moves from some positions.
#[derive(Default)]
pub(super) struct Options {
    /// For each position, where its moves end; and if it has none, its result in normal play.
    pub(super) positions: Vec<(u32, Option<Outcome>)>,
    pub(super) keys: Vec<u64>,
    /// The effects of all the moves, or none if all are ordinary.
    pub(super) effects: Vec<Effect>,
}

pub(super) trait Space<'a>: Sync {
    fn shape(&self) -> Shape;

    /// The means for one thread to play.
    fn hand(&self, budget: &Budget) -> Box<dyn Hand + Send + 'a>;
}

pub(super) trait Hand {
    /// Lists the moves from one of `keys` or more. If they are `open`, none has an ending.
    fn expand(&mut self, keys: &[u64], open: bool, options: &mut Options) -> Result<()>;

    fn measure(&mut self, which: usize, keys: &[u64], measured: &mut Vec<i64>);

    fn reflect(&mut self, which: usize, keys: &[u64], images: &mut Vec<u64>);
}

impl Options {
    /// Each position's moves by their numbers, and its result if it has none.
    #[inline]
    pub(super) fn each(&self) -> impl Iterator<Item = (std::ops::Range<usize>, Option<Outcome>)> {
        self.positions.iter().scan(0, |start, &(end, ended)| {
            Some((std::mem::replace(start, end as usize)..end as usize, ended))
        })
    }

    #[inline]
    pub(super) fn effect(&self, at: usize) -> Effect {
        self.effects.get(at).copied().unwrap_or_default()
    }

    /// Sets the bit `right` in the keys of those options where Right is to move.
    pub(super) fn pass_turns(&mut self, parents: &[u64], width: usize, right: u64) {
        let next = |parent: &[u64]| !parent[width - 1] & right;
        let mut parents = parents.chunks_exact(width).take(self.positions.len()).map(next);
        let Some(first) = parents.clone().next().filter(|_| right != 0) else { return };
        let mut keys = std::mem::take(&mut self.keys);
        // Keys are sorted, so most often one player moves in all.
        if width == 1 && self.effects.is_empty() && parents.clone().all(|it| it == first) {
            keys.fill(first);
        } else {
            for ((moves, _), next) in self.each().zip(&mut parents) {
                for at in moves {
                    keys[at * width + width - 1] =
                        next ^ if self.effect(at).again { right } else { 0 };
                }
            }
        }
        self.keys = keys;
    }
}
