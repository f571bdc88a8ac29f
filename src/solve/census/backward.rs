//! The backward pass, which solves the layers from the last to the first.

use std::ops::Range;

use super::Works;
use super::dense::{Dense, Missed};
use super::inner::{self, Piece};
use super::layer::{Block, Layer, among, ranges};
use super::scout::Scout;
use super::sharing::Replies;
use super::slices::Slice;
use super::tally::Tally;
use super::window::Window;
use super::worth::{Worth, ignore};
use crate::base::Result;
use crate::store::{Zeroed, by_width};

/// Stands for the layer of an option that is not looked up in the window.
const ELSEWHERE: u32 = u32::MAX;

/// The bytes that a thread may come to need while it solves a layer.
const ELBOW_ROOM: usize = 2 << 20;

struct Backward<'w, 'a> {
    works: &'w Works<'a>,
    window: Window,
    /// The worths of the keys that this run has solved.
    dense: Option<Dense>,
}

/// A block, with the keys in it at which play goes on, and their places.
struct Unsolved {
    keys: Vec<u64>,
    worths: Vec<Worth>,
    open: Vec<u64>,
    places: Vec<usize>,
}

impl Unsolved {
    fn new(block: &Block, Works { width, shelf, .. }: &Works<'_>) -> Result<Self> {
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
        open.truncate(count * width);
        Ok(Self { keys, worths, open, places })
    }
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
    let is_alone = works.crew.cluster.is_alone();
    let dense =
        if is_alone { Dense::worth_having(works.bits, moves, &works.crew.budget)? } else { None };
    let mut pass = Backward { works, window: Window::default(), dense };
    for at in (0..unsolved).rev() {
        let (earlier, later) = layers.split_at_mut(at + 1);
        let layer = &mut earlier[at];
        works.expect_like(layer);
        pass.window.drop_from(horizons[at] + 1);
        let reached = layer.moves.leaves.as_ref().map_or(&[][..], |ranks| among(later, ranks));
        let loaded =
            reached.iter().try_for_each(|it| pass.window.load((it, &it.blocks), true, works));
        // A window that only just fits would fail later, when slices are no way out.
        let is_large =
            reached.iter().map(|it| Window::cost(it, works.width)).sum::<usize>() > ELBOW_ROOM;
        let elbow_room = || works.crew.budget.take(ELBOW_ROOM * works.crew.threads, || Ok(()));
        let tallies = match loaded.and_then(|()| if is_large { elbow_room() } else { Ok(()) }) {
            Ok(()) if layer.moves.stays => pass.solve_with_inner_moves(layer)?,
            Ok(()) => works.with_replies(
                (&pass.window, layer.rank),
                (&mut layer.blocks, |block| block.count),
                |block| Ok((Unsolved::new(block, works)?.open, block.worths.is_some())),
                |block, replies| {
                    let (keys, worths) = pass.solve_block(block, reached, (None, replies))?;
                    pass.file(block, &keys, &worths)
                },
            )?,
            Err(error) if error.is_for_memory() && !layer.moves.stays && is_alone => {
                (pass.window, pass.dense) = Default::default();
                let room = works.crew.budget.spare(isize::MAX.cast_unsigned());
                let slices = Slice::all(reached, works.width, room).ok_or(error)?;
                pass.solve_by_slices(layer, reached, &slices)?
            }
            Err(error) => return Err(error),
        };
        let tally = tallies.into_iter().reduce(Tally::plus).unwrap_or_default();
        layer.greatest = tally.greatest;
        finished(layer, tally)?;
    }
    Ok(())
}

/// About the fewest bytes with which the pass runs well.
pub(super) fn cost(layers: &[Layer], width: usize) -> u64 {
    let of = |(layer, horizon): (&Layer, u32)| {
        let window = among(layers, &(layer.rank + 1..=horizon)).iter();
        let window: usize = window.map(|it| Window::cost(it, width)).sum();
        if layer.moves.stays {
            window + Window::cost(layer, width) + inner::cost(layer)
        } else {
            window / 8
        }
    };
    layers.iter().zip(horizons(layers)).map(of).max().unwrap_or(0) as u64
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
    /// The keys and worths of a block whose options are all in the layers `reached`. With a slice of
    /// those, only the moves into it count.
    fn solve_block(
        &self,
        block: &Block,
        reached: &[Layer],
        (slice, replies): (Option<&Slice<'_>>, Option<&mut Replies<'_>>),
    ) -> Result<(Vec<u64>, Vec<Worth>)> {
        let (Unsolved { keys, mut worths, open, places }, judge) =
            (Unsolved::new(block, self.works)?, self.works.judge);
        let (open, mut places) = ((&open[..], block.worths.is_some()), places.iter());
        let only = reached.first().filter(|_| reached.len() == 1).map(|it| it.rank);
        self.survey(open, (only, slice), replies, |Scout { options, ranks, .. }, found| {
            judge.merits(&options.effects, found)?;
            if slice.is_some() {
                ignore(found, ranks, ELSEWHERE);
            }
            for ((moves, ended), &at) in options.each().zip(&mut places) {
                worths[at] = ended.map_or_else(|| judge.best(&found[moves]), |it| judge.ended(it));
            }
            Ok(())
        })?;
        Ok((keys, worths))
    }

    /// Lists every move once for each slice, and keeps the best so far on the shelf.
    fn solve_by_slices(
        &mut self,
        layer: &mut Layer,
        reached: &[Layer],
        slices: &[Slice<'_>],
    ) -> Result<Vec<Tally>> {
        let works @ Works { crew, shelf, judge, .. } = self.works;
        let mut so_far = vec![None; layer.blocks.len()];
        let mut tallies = Vec::new();
        for (at, slice) in slices.iter().enumerate() {
            slice.parts.iter().try_for_each(|&part| self.window.load(part, true, works))?;
            tallies = crew.map(layer.blocks.iter_mut().zip(&mut so_far), |(block, so_far)| {
                let (keys, mut worths) = self.solve_block(block, reached, (Some(slice), None))?;
                if let Some(spot) = so_far.take() {
                    let earlier = shelf.get(&spot, block.count)?;
                    worths
                        .iter_mut()
                        .zip(earlier)
                        .for_each(|(it, other)| *it = judge.better(*it, other));
                }
                if at + 1 == slices.len() {
                    return self.file(block, &keys, &worths);
                }
                *so_far = Some(shelf.put(&worths)?);
                Ok(Tally::default())
            })?;
            self.window = Window::default();
        }
        Ok(tallies)
    }

    fn solve_with_inner_moves(&mut self, layer: &mut Layer) -> Result<Vec<Tally>> {
        let (works @ Works { width, crew, judge, .. }, rank) = (self.works, layer.rank);
        self.window.load((layer, &layer.blocks), false, works)?;
        let ranges: Vec<Range<usize>> = ranges(&layer.blocks).collect();
        let keys =
            |range: &Range<usize>| &self.window.keys(rank)[range.start * width..range.end * width];

        let mut worths = Zeroed::resident_by(layer.count(), crew)?;
        let mut rest = &mut *worths;
        let places =
            ranges.iter().map_while(|range| Some((range, rest.split_off_mut(..range.len())?)));
        let pieces = works.with_replies(
            (&self.window, rank),
            (&mut places.collect::<Vec<_>>(), |it| it.0.len()),
            |it| Ok((keys(it.0).to_vec(), false)),
            |(range, exits), replies| {
                let (mut piece, mut exits) = (Piece::new(range.start), exits.iter_mut());
                self.survey((keys(range), false), (None, None), replies, |scout, found| {
                    piece.add((scout, found), rank, *judge, &mut exits, &crew.budget)
                })?;
                Ok(piece.finished())
            },
        )?;
        inner::solve(pieces, &mut worths, *judge, crew)?;

        let tallies = crew.map(layer.blocks.iter_mut().zip(&ranges), |(block, range)| {
            self.file(block, keys(range), &worths[range.clone()])
        });
        self.window.remove(rank);
        tallies
    }

    /// Shows `visit` the options of some keys, a batch at a time, with what the window or the `replies` have for each. They
    /// are all in the layer `only`, if that is given.
    fn survey(
        &self,
        (mut keys, open): (&[u64], bool),
        (only, slice): (Option<u32>, Option<&Slice<'_>>),
        mut replies: Option<&mut Replies<'_>>,
        mut visit: impl FnMut(&Scout<'_>, &mut [Worth]) -> Result<()>,
    ) -> Result<()> {
        let Works { width, ranking, crew, .. } = self.works;
        let (mut found, mut late) = (Vec::new(), Vec::new());
        self.works.with_scout(|scout| {
            while !keys.is_empty() {
                scout.expand(&mut keys, open)?;
                scout.ranks.clear();
                scout.ranks.resize(scout.options.keys.len() / width, only.unwrap_or(ELSEWHERE));
                if let Some(dense) = &self.dense {
                    scout.recall(ranking, dense, &mut found);
                } else if only.is_none() {
                    scout.rank(ranking, None);
                }
                if let Some(slice) = slice {
                    scout.single_out(|rank, key| slice.holds(rank, key));
                    scout.ranks.fill(ELSEWHERE);
                    found.clear();
                    found.resize(scout.ranks.len(), 0);
                }
                if let Some(replies) = &mut replies {
                    replies.take(&scout.options.keys, self.works, &mut found)?;
                } else if self.dense.is_some() || slice.is_some() {
                    let Missed { keys, ranks, places } = &scout.missed;
                    self.window.look_up(keys, ranks, &mut late)?;
                    for ((&at, &rank), &late) in places.iter().zip(ranks).zip(&late) {
                        (scout.ranks[at], found[at]) = (rank, late);
                    }
                } else {
                    self.window.look_up(&scout.options.keys, &scout.ranks, &mut found)?;
                }
                visit(scout, &mut found)?;
                crew.budget.visited(scout.options.positions.len() as u64)?;
            }
            Ok(())
        })
    }

    /// Shelves the worths of a block, and counts them.
    fn file(&self, block: &mut Block, keys: &[u64], worths: &[Worth]) -> Result<Tally> {
        block.worths = Some(self.works.shelf.put(worths)?);
        self.dense.iter().for_each(|dense| dense.note(keys, worths.iter().copied()));
        let orbits = self.works.with_scout(|scout| scout.orbits(keys));
        Ok(Tally::of(keys, worths, &orbits, self.works.judge))
    }
}
