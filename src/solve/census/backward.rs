//! The backward pass, which solves the layers from the last to the first.

use std::ops::Range;

use super::Works;
use super::dense::Dense;
use super::inner::{self, Piece};
use super::layer::{Block, Layer, among};
use super::scout::Scout;
use super::tally::Tally;
use super::window::Window;
use super::worth::Worth;
use crate::base::Result;
use crate::store::{Zeroed, by_width};

struct Backward<'w, 'a> {
    works: &'w Works<'a>,
    window: Window,
    /// The worths of the keys that this run has solved.
    dense: Option<Dense>,
}

/// Solves the first `unsolved` layers, and shows each with its tally to `finished`.
pub(super) fn solve(
    works: &Works<'_>,
    layers: &mut [Layer],
    unsolved: usize,
    finished: &mut dyn FnMut(&Layer, Tally) -> Result<()>,
) -> Result<()> {
    let (horizons, moves) =
        (horizons(layers), layers[..unsolved].iter().map(|it| it.moves.count).sum());
    let dense = Dense::worth_having(works.bits, moves, &works.crew.budget)?;
    let mut pass = Backward { works, window: Window::default(), dense };
    for at in (0..unsolved).rev() {
        let (earlier, later) = layers.split_at_mut(at + 1);
        let layer = &mut earlier[at];
        pass.window.drop_from(horizons[at] + 1);
        for reached in layer.moves.leaves.iter().flat_map(|ranks| among(later, ranks)) {
            pass.window.load(reached, true, works)?;
        }
        let tallies = if layer.moves.stays {
            pass.solve_with_inner_moves(layer)?
        } else {
            let only =
                layer.moves.leaves.clone().filter(|it| it.start() == it.end()).map(|it| *it.end());
            works.crew.map(&mut layer.blocks, |block| pass.solve_block(block, only))?
        };
        let tally = tallies.into_iter().reduce(Tally::plus).unwrap_or_default();
        layer.greatest = tally.greatest;
        finished(layer, tally)?;
    }
    Ok(())
}

/// About the most bytes that the pass holds at once.
pub(super) fn cost(layers: &[Layer], width: usize) -> usize {
    let of = |(layer, horizon): (&Layer, u32)| {
        let window =
            among(layers, &(layer.rank + 1..=horizon)).iter().map(|it| Window::cost(it, width));
        let own = Window::cost(layer, width) + inner::cost(layer);
        window.sum::<usize>() + if layer.moves.stays { own } else { 0 }
    };
    layers.iter().zip(horizons(layers)).map(of).max().unwrap_or(0)
}

/// For each layer, the farthest that it or an earlier one reaches.
fn horizons(layers: &[Layer]) -> Vec<u32> {
    let farther = |horizon: &mut u32, layer: &Layer| {
        *horizon = layer.farthest().max(*horizon);
        Some(*horizon)
    };
    layers.iter().scan(0, farther).collect()
}

impl Backward<'_, '_> {
    /// Solves positions whose options are all in the window, and in the layer `only` if that is given.
    fn solve_block(&self, block: &mut Block, only: Option<u32>) -> Result<Tally> {
        let Works { width, shelf, judge, .. } = self.works;
        let (keys, mut worths) = (block.keys(shelf)?, block.worths(shelf)?);
        let (mut open, mut places, mut count) = (keys.clone(), vec![0; worths.len()], 0);
        by_width!(*width, |width| {
            for (at, (key, worth)) in keys.chunks_exact(width).zip(&mut worths).enumerate() {
                open[count * width..][..width].copy_from_slice(key);
                places[count] = at;
                count += usize::from(*worth == 0);
                *worth = worth.wrapping_sub(1);
            }
        });
        let (open, mut places) = ((&open[..count * width], block.worths.is_some()), places.iter());
        self.works.with_scout(|scout| {
            self.survey(scout, open, only, |Scout { options, .. }, found| {
                judge.merits(&options.effects, found)?;
                for ((moves, ended), &at) in options.each().zip(&mut places) {
                    worths[at] =
                        ended.map_or_else(|| judge.best(&found[moves]), |it| judge.ended(it));
                }
                Ok(())
            })?;
            self.file(scout, block, &keys, &worths)
        })
    }

    fn solve_with_inner_moves(&mut self, layer: &mut Layer) -> Result<Vec<Tally>> {
        let (works @ Works { width, crew, judge, .. }, rank) = (self.works, layer.rank);
        self.window.load(layer, false, works)?;
        let ranges: Vec<Range<usize>> = layer.ranges().collect();
        let keys =
            |range: &Range<usize>| &self.window.keys(rank)[range.start * width..range.end * width];

        let mut worths = Zeroed::resident(layer.count(), &crew.budget)?;
        let mut rest = &mut *worths;
        let places =
            ranges.iter().map_while(|range| Some((range, rest.split_off_mut(..range.len())?)));
        let pieces = crew.map(places, |(range, exits)| {
            let (mut piece, mut exits) = (Piece::new(range.start), exits.iter_mut());
            works.with_scout(|scout| {
                self.survey(scout, (keys(range), false), None, |scout, found| {
                    piece.add((scout, found), rank, *judge, &mut exits, &crew.budget)
                })
            })?;
            Ok(piece.finished())
        })?;
        inner::solve(pieces, &mut worths, *judge, crew)?;

        let tallies = crew.map(layer.blocks.iter_mut().zip(&ranges), |(block, range)| {
            works.with_scout(|scout| self.file(scout, block, keys(range), &worths[range.clone()]))
        });
        self.window.remove(rank);
        tallies
    }

    /// Shows `visit` the options of some keys, a batch at a time, with what the window has for each.
    fn survey(
        &self,
        scout: &mut Scout<'_>,
        (mut keys, open): (&[u64], bool),
        only: Option<u32>,
        mut visit: impl FnMut(&Scout<'_>, &mut [Worth]) -> Result<()>,
    ) -> Result<()> {
        let (Works { width, ranking, crew, .. }, mut found, mut late) =
            (self.works, Vec::new(), Vec::new());
        while !keys.is_empty() {
            scout.expand(&mut keys, open)?;
            // No layer has the last rank, so it does for a key that is solved.
            scout.ranks.clear();
            scout.ranks.resize(scout.options.keys.len() / width, only.unwrap_or(u32::MAX));
            if let Some(dense) = &self.dense {
                scout.recall(ranking, dense, &mut found);
                self.window.look_up(&scout.missed.keys, &scout.missed_ranks, &mut late)?;
                for ((&at, &rank), &late) in
                    scout.missed.places.iter().zip(&scout.missed_ranks).zip(&late)
                {
                    (scout.ranks[at], found[at]) = (rank, late);
                }
            } else {
                if only.is_none() {
                    scout.rank(ranking, None);
                }
                self.window.look_up(&scout.options.keys, &scout.ranks, &mut found)?;
            }
            visit(scout, &mut found)?;
            crew.budget.visited(scout.options.positions.len() as u64)?;
        }
        Ok(())
    }

    /// Shelves the worths of a block, and counts them.
    fn file(
        &self,
        scout: &mut Scout<'_>,
        block: &mut Block,
        keys: &[u64],
        worths: &[Worth],
    ) -> Result<Tally> {
        block.worths = Some(self.works.shelf.put(worths)?);
        self.dense.iter().for_each(|dense| dense.note(keys, worths.iter().copied()));
        Ok(Tally::of(keys, worths, &scout.orbits(keys), self.works.judge))
    }
}
