//! The answers that a game of lines gets from its sieves.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::sieve::Sieve;
use crate::base::{Budget, Result};
use crate::expr::{Bounds, Line, Rewrite, Variables};
use crate::game::Play;

/// Before it sweeps this many positions, it looks for a winning move to one of far fewer.
const LONG_SWEEP: u64 = 1 << 24;

pub(super) struct Sieves {
    lines: Vec<Line>,
    sides: Vec<u64>,
    by_play: [Mutex<Option<Sieve>>; 2],
    has_failed: AtomicBool,
}

/// Whether the mover wins, and the position after a best move.
pub(super) type Answer = (bool, Option<Vec<u64>>);

impl Sieves {
    /// For a plain impartial game, if its variables count from 0 and its moves are lines.
    pub(super) fn new(moves: &Rewrite, variables: &Variables) -> Option<Self> {
        let side = |bounds: &Bounds| match *bounds {
            Bounds::Integer((0, high)) if moves.finally.is_empty() => {
                Some(high.cast_unsigned() + 1)
            }
            _ => None,
        };
        let sides = variables.layout.bounds.iter().map(side).collect::<Option<_>>()?;
        let lines = Line::all(&moves.rules, variables)?;
        Some(Self { lines, sides, by_play: Default::default(), has_failed: false.into() })
    }

    pub(super) fn is_of_use(&self) -> bool {
        !self.has_failed.load(Relaxed)
    }

    /// Says whether the mover wins each of some positions, which lie end to end, if it can.
    pub(super) fn wins(
        &self,
        positions: &mut Vec<u64>,
        play: Play,
        budget: &Budget,
    ) -> Result<bool> {
        let answered = self.with(play, budget, |sieve| {
            let width = self.sides.len();
            let (count, mut last) = (positions.len() / width, 0);
            for at in 0..count {
                let Some(number) = sieve.number(&positions[at * width..][..width]) else {
                    return Ok(Some(false));
                };
                (positions[at], last) = (number, number.max(last));
            }
            positions.truncate(count);
            Ok(sieve.cover(last, &self.lines, budget)?.then(|| {
                positions.iter_mut().for_each(|it| *it = u64::from(!sieve.is_lost(*it)));
                true
            }))
        });
        Ok(answered? == Some(true))
    }

    pub(super) fn solve(
        &self,
        position: &[u64],
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Answer>> {
        self.with(play, budget, |sieve| {
            let mut reaches = Vec::new();
            for line in &self.lines {
                let mut words = Vec::new();
                let Ok(()) = line.reach.words(position, &mut words) else { return Ok(None) };
                reaches.push((line, words[0].cast_signed().max(0).cast_unsigned()));
            }
            reaches.retain(|it| it.1 > 0);
            let after = |line: &Line, steps: u64| -> Option<Vec<u64>> {
                position
                    .iter()
                    .zip(&line.step)
                    .map(|(it, step)| it.checked_sub(step.checked_mul(steps)?))
                    .collect()
            };
            let ends: Option<Vec<u64>> =
                reaches.iter().map(|it| sieve.number(&after(it.0, it.1)?)).collect();
            let (Some(number), Some(ends)) = (sieve.number(position), ends) else {
                return Ok(None);
            };
            for (&(line, reach), &end) in reaches.iter().zip(&ends) {
                if number > LONG_SWEEP
                    && end < number / 16
                    && sieve.cover(end, &self.lines, budget)?
                    && sieve.is_lost(end)
                {
                    return Ok(Some((true, after(line, reach))));
                }
            }
            Ok(sieve.cover(number, &self.lines, budget)?.then(|| {
                let wins = !sieve.is_lost(number);
                let best = reaches.iter().zip(&ends).find_map(|(&(line, reach), end)| {
                    let offset = (number - end) / reach;
                    after(
                        line,
                        (1..=reach).find(|it| !wins || sieve.is_lost(number - it * offset))?,
                    )
                });
                (wins, best)
            }))
        })
    }

    /// Once `work` has given nothing, the search takes over for good.
    fn with<T>(
        &self,
        play: Play,
        budget: &Budget,
        work: impl FnOnce(&mut Sieve) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if !self.is_of_use() {
            return Ok(None);
        }
        let mut sieve = self.by_play[play as usize].lock().unwrap_or_else(PoisonError::into_inner);
        if sieve.is_none() {
            *sieve = Sieve::new(&self.sides, &self.lines, play, budget);
        }
        let answer = match sieve.as_mut().map_or(Ok(None), work) {
            Err(error) if error.is_for_memory() => None,
            answer => answer?,
        };
        if answer.is_none() {
            *sieve = None;
            self.has_failed.store(true, Relaxed);
        }
        Ok(answer)
    }
}
