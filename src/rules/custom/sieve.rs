//! Who wins where every move is along a line, in time proportional to the positions.
//!
//! A position is won if a line from it has a loss within reach, so only the last loss on each line matters.
//! Positions are numbered within a box and swept in order. A step lowers the number by a fixed offset, so the
//! remainder by that names the line, and the quotient, or *lap*, the place on it.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::base::{Budget, Result};
use crate::expr::Line;
use crate::game::Play;

const LARGEST_BOX: u64 = 1 << 36;
const LARGEST_OFFSET: u64 = 1 << 25;

/// A box that is larger than this is sieved only if play may reach a fair share of it.
const SMALL_BOX: u64 = 1 << 22;
const FAIR_SHARE: u64 = 64;

/// The most positions that are tested together.
const CHUNK: u64 = 1 << 10;

/// A line with a shorter offset is tested one position at a time.
const NEAR: u64 = 64;

pub(super) struct Sieve {
    /// For each variable, its bound and its weight in a number.
    axes: Vec<(u64, u64)>,
    tracks: Vec<Track>,
    play: Play,
    /// A bit for each position that has been swept.
    lost: Vec<u64>,
    swept: u64,
    rows: Vec<u64>,
}

struct Track {
    offset: u64,
    /// For each line, the lap of its last loss.
    losses: Vec<i64>,
    /// Of each position of the chunk.
    reaches: Vec<u64>,
}

#[allow(clippy::cast_possible_truncation, reason = "what is counted is in memory")]
impl Sieve {
    /// For positions whose variables are from 0 to below `sides`, unless those are too many.
    pub(super) fn new(sides: &[u64], lines: &[Line], play: Play, budget: &Budget) -> Option<Self> {
        let (mut axes, mut size) = (Vec::new(), 1_u64);
        for &side in sides.iter().rev() {
            axes.insert(0, (side, size));
            size = size.checked_mul(side).filter(|&it| it <= LARGEST_BOX)?;
        }
        let length = |line: &Line| {
            let steps = sides
                .iter()
                .zip(&line.step)
                .filter_map(|(side, &step)| (side - 1).checked_div(step));
            steps.min().unwrap_or(0) + 1
        };
        let distinct =
            (0..lines.len()).filter(|&at| lines[..at].iter().all(|it| it.step != lines[at].step));
        let reachable = distinct.map(|at| length(&lines[at])).fold(FAIR_SHARE, u64::saturating_mul);
        (size <= reachable.max(SMALL_BOX)).then_some(())?;
        let track = |line: &Line| {
            let fits = line.step.iter().zip(sides).all(|(step, side)| step < side);
            let offset = if fits {
                line.step.iter().zip(&axes).map(|(it, axis)| it * axis.1).sum()
            } else {
                NEAR
            };
            (offset <= LARGEST_OFFSET).then_some(())?;
            let losses = budget.filled(offset as usize, i64::MIN / 2).ok()?;
            Some(Track { offset, losses, reaches: Vec::new() })
        };
        let tracks = lines.iter().map(track).collect::<Option<_>>()?;
        Some(Self { axes, tracks, play, lost: Vec::new(), swept: 0, rows: Vec::new() })
    }

    /// The number of a position, if it is in the box.
    #[inline]
    pub(super) fn number(&self, position: &[u64]) -> Option<u64> {
        position
            .iter()
            .zip(&self.axes)
            .try_fold(0, |sum, (&it, &(side, weight))| (it < side).then(|| sum + it * weight))
    }

    /// Of a position that has been [covered](Self::cover).
    #[inline]
    pub(super) fn is_lost(&self, number: u64) -> bool {
        self.lost[(number / 64) as usize] >> (number % 64) & 1 == 1
    }

    /// Sweeps up to a number. It fails softly, and for good, if the rules fail or a move leaves the box.
    pub(super) fn cover(&mut self, number: u64, lines: &[Line], budget: &Budget) -> Result<bool> {
        while self.swept <= number {
            let far = self.tracks.iter().map(|it| it.offset).filter(|&it| it >= NEAR);
            let periods = far.chain(self.axes.last().map(|it| it.0));
            let length = periods.map(|it| it - self.swept % it).fold(CHUNK, u64::min);
            let chunk = self.swept..self.swept + length;
            if chunk.end / (16 * CHUNK) > chunk.start / (16 * CHUNK) {
                budget.visited(16 * CHUNK)?;
            }
            let more = chunk.end.div_ceil(64) as usize - self.lost.len();
            budget.reserve(&mut self.lost, more)?;
            self.lost.resize(self.lost.len() + more, 0);
            if !self.measure(&chunk, lines) {
                return Ok(false);
            }
            self.sweep(chunk);
        }
        Ok(true)
    }

    /// Finds how far each line reaches from some positions that differ in their last variable.
    fn measure(&mut self, chunk: &Range<u64>, lines: &[Line]) -> bool {
        let first: Vec<u64> =
            self.axes.iter().map(|&(side, weight)| chunk.start / weight % side).collect();
        let (width, least) = (first.len(), first[first.len() - 1]);
        self.rows.resize((chunk.end - chunk.start) as usize * width, 0);
        for (at, &value) in first.iter().enumerate() {
            let rise = u64::from(at + 1 == width);
            (0..)
                .zip(self.rows.chunks_exact_mut(width))
                .for_each(|(nth, row)| row[at] = value + rise * nth);
        }
        self.tracks.iter_mut().zip(lines).all(|(Track { reaches, .. }, line)| {
            let (last, others) = line.step.split_last().expect("a position has a variable");
            let room =
                first.iter().zip(others).filter_map(|(value, &step)| value.checked_div(step));
            let (room, last) = (room.fold(LARGEST_BOX, u64::min), (*last).min(LARGEST_BOX));
            // So that no product below overflows.
            let room = room.min(LARGEST_BOX.checked_div(last).unwrap_or(room));
            line.reach.words(&self.rows, reaches).is_ok()
                && dispatch!(Level::new(), _simd => {
                    let mut is_within = true;
                    for (value, reach) in (least..).zip(&mut *reaches) {
                        *reach = reach.cast_signed().max(0).cast_unsigned();
                        is_within &= (*reach <= room) & (reach.wrapping_mul(last) <= value);
                    }
                    is_within
                })
        })
    }

    fn sweep(&mut self, chunk: Range<u64>) {
        let mut wins = [0_u64; CHUNK as usize];
        let wins = &mut wins[..(chunk.end - chunk.start) as usize];
        dispatch!(Level::new(), _simd => {
            if self.play == Play::Misere {
                wins.fill(1);
                for track in &self.tracks {
                    wins.iter_mut().zip(&track.reaches).for_each(|(it, &reach)| *it &= u64::from(reach == 0));
                }
            }
            for Track { offset, losses, reaches } in self.tracks.iter().filter(|it| it.offset >= NEAR) {
                let (lap, losses) = ((chunk.start / offset).cast_signed(), &losses[(chunk.start % offset) as usize..]);
                for ((wins, loss), reach) in wins.iter_mut().zip(losses).zip(reaches) {
                    *wins |= u64::from(lap - loss <= reach.cast_signed());
                }
            }
        });
        // The laps and lines of the first position, from which those of the others seldom take a division.
        let place = |track: &Track| {
            ((chunk.start / track.offset).cast_signed(), (chunk.start % track.offset) as usize)
        };
        let places: smallvec::SmallVec<[_; 8]> = self.tracks.iter().map(place).collect();
        let advance =
            |track: &Track, (lap, line): (i64, usize), by: usize| match track.offset as usize {
                1 => (lap + by.cast_signed() as i64, 0),
                offset if line + by < offset => (lap, line + by),
                offset => (lap + ((line + by) / offset).cast_signed() as i64, (line + by) % offset),
            };
        let near: smallvec::SmallVec<[usize; 8]> =
            (0..places.len()).filter(|&it| self.tracks[it].offset < NEAR).collect();
        for at in (0..wins.len()).filter(|&at| wins[at] == 0) {
            let is_won = near.iter().any(|&which| {
                let track = &self.tracks[which];
                let (lap, line) = advance(track, places[which], at);
                lap - track.losses[line] <= track.reaches[at].cast_signed()
            });
            if !is_won {
                for (track, &place) in self.tracks.iter_mut().zip(&places) {
                    let (lap, line) = advance(track, place, at);
                    track.losses[line] = lap;
                }
                let number = chunk.start + at as u64;
                self.lost[(number / 64) as usize] |= 1 << (number % 64);
            }
        }
        self.swept = chunk.end;
    }
}
