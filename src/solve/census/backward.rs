//! The backward pass, which solves the layers from the last to the first.

use super::Works;
use super::inner::{self, Piece};
use super::layer::{Block, Layer, among};
use super::scout::Scout;
use super::tally::Tally;
use super::window::Window;
use super::worth::Worth;
use crate::base::Result;
use crate::game::Effect;
use crate::store::{Zeroed, by_width};

/// Solves the first `unsolved` layers, and shows each with its tally to `finished`.
pub(super) fn solve(
    works: &Works<'_>,
    layers: &mut [Layer],
    unsolved: usize,
    finished: &mut dyn FnMut(&Layer, Tally) -> Result<()>,
) -> Result<()> {
    let (mut window, horizons) = (Window::default(), horizons(layers));
    for at in (0..unsolved).rev() {
        let (earlier, later) = layers.split_at_mut(at + 1);
        let layer = &mut earlier[at];
        window.drop_from(horizons[at] + 1);
        for reached in layer.moves.leaves.iter().flat_map(|ranks| among(later, ranks)) {
            window.load(reached, true, works)?;
        }
        let tally = if layer.moves.stays {
            solve_with_inner_moves(works, layer, &mut window)?
        } else {
            let rank = layer
                .moves
                .leaves
                .as_ref()
                .filter(|it| it.start() == it.end())
                .map(|it| *it.start());
            let solved =
                works.crew.map(&mut layer.blocks, |it| solve_block(works, it, rank, &window))?;
            total(solved)
        };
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

/// Solves positions whose options are all in the window, and in the layer `only` if that is given.
fn solve_block(
    works: &Works<'_>,
    block: &mut Block,
    only: Option<u32>,
    window: &Window,
) -> Result<Tally> {
    let Works { width, shelf, judge, .. } = works;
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
    works.with_scout(|scout| {
        survey(works, scout, open, (only, window), |scout, found| {
            let options = &scout.options;
            for ((moves, ended), &at) in options.each().zip(&mut places) {
                worths[at] = match ended {
                    Some(outcome) => judge.ended(outcome),
                    None if options.effects.is_empty() => {
                        judge.best(found[moves].iter().map(|&it| (Effect::default(), it)))?
                    }
                    None => judge.best(moves.map(|it| (options.effects[it], found[it])))?,
                };
            }
            Ok(())
        })?;
        file(works, scout, block, &keys, &worths)
    })
}

fn solve_with_inner_moves(
    works: &Works<'_>,
    layer: &mut Layer,
    window: &mut Window,
) -> Result<Tally> {
    let (Works { width, crew, judge, .. }, rank) = (works, layer.rank);
    window.load(layer, false, works)?;
    let ranges: Vec<_> = layer
        .blocks
        .iter()
        .scan(0, |next, block| Some(std::mem::replace(next, *next + block.count)..*next))
        .collect();
    let keys =
        |range: &std::ops::Range<usize>| &window.keys(rank)[range.start * width..range.end * width];

    let mut worths = Zeroed::resident(layer.count(), &crew.budget)?;
    let mut rest = &mut *worths;
    let places = ranges.iter().map_while(|range| Some((range, rest.split_off_mut(..range.len())?)));
    let pieces = crew.map(places, |(range, exits)| {
        let (mut piece, mut exits) = (Piece::new(range.start), exits.iter_mut());
        works.with_scout(|scout| {
            survey(works, scout, (keys(range), false), (None, window), |scout, found| {
                piece.add((scout, found), rank, *judge, &mut exits, &crew.budget)
            })
        })?;
        Ok(piece.finished())
    })?;
    inner::solve(pieces, &mut worths, *judge, crew)?;

    let solved = crew.map(layer.blocks.iter_mut().zip(&ranges), |(block, range)| {
        works.with_scout(|scout| file(works, scout, block, keys(range), &worths[range.clone()]))
    })?;
    window.remove(rank);
    Ok(total(solved))
}

/// Shows `visit` the options of some keys, a batch at a time, with what the window has for each.
fn survey(
    works: &Works<'_>,
    scout: &mut Scout<'_>,
    (mut keys, open): (&[u64], bool),
    (only, window): (Option<u32>, &Window),
    mut visit: impl FnMut(&Scout<'_>, &[Worth]) -> Result<()>,
) -> Result<()> {
    let mut found = Vec::new();
    while !keys.is_empty() {
        scout.expand(&mut keys, open)?;
        match only {
            Some(rank) => {
                scout.ranks.clear();
                scout.ranks.resize(scout.options.keys.len() / works.width, rank);
            }
            None => scout.rank(&works.ranking),
        }
        window.look_up(&scout.options.keys, &scout.ranks, &mut found)?;
        visit(scout, &found)?;
        works.crew.budget.visited(scout.options.positions.len() as u64)?;
    }
    Ok(())
}

/// Shelves the worths of a block, and counts them.
fn file(
    works: &Works<'_>,
    scout: &mut Scout<'_>,
    block: &mut Block,
    keys: &[u64],
    worths: &[Worth],
) -> Result<Tally> {
    block.worths = Some(works.shelf.put(worths)?);
    Ok(Tally::of(keys, worths, &scout.orbits(keys), works.judge))
}

fn total(tallies: Vec<Tally>) -> Tally {
    tallies.into_iter().reduce(Tally::plus).unwrap_or_default()
}
