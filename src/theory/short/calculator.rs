//! Order and sum of short games.

use std::cell::RefMut;
use std::hash::Hash;

use hashbrown::HashMap;

use super::{Short, ShortGames};
use crate::base::{Budget, Pace, Result};
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;

/// One thread's cached results. They share no cache line with another's.
#[repr(align(128))]
pub(super) struct Recollection {
    /// By two stems, and the units by which the second's number is greater.
    order: HashMap<(u32, u32, i64), bool>,
    sums: HashMap<(u32, u32), Short>,
    pace: Pace,
    work: usize,
}

impl Recollection {
    pub(super) fn new(budget: &Budget) -> Self {
        Self { order: HashMap::new(), sums: HashMap::new(), pace: Pace::new(budget), work: 0 }
    }
}

pub(crate) struct Calculator<'a> {
    pub(super) games: &'a ShortGames,
    pub(super) known: RefMut<'a, Recollection>,
}

impl Calculator<'_> {
    /// How many results this thread has had to work out since it was last asked.
    pub(crate) fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.known.work)
    }

    /// Whether `player` wins `game` moving first.
    #[inline]
    pub(crate) fn wins(&mut self, game: Short, player: Player) -> Result<bool> {
        Ok(!self.is_no_better(player, game, Short::default())?)
    }

    /// Whether `one` is at most as good for `player` as `other` is.
    #[inline]
    pub(super) fn is_no_better(
        &mut self,
        player: Player,
        one: Short,
        other: Short,
    ) -> Result<bool> {
        if player == Left { self.le(one, other) } else { self.le(other, one) }
    }

    #[inline]
    fn le(&mut self, low: Short, high: Short) -> Result<bool> {
        if low.stem == high.stem {
            return Ok(low.number <= high.number);
        }
        if let Some(verdict) = le_by_stops(self.games.stops(low), self.games.stops(high)) {
            return Ok(verdict);
        }
        let key = (low.stem, high.stem, high.number.units() - low.number.units());
        if let Some(&verdict) = self.known.order.get(&key) {
            return Ok(verdict);
        }
        let verdict =
            self.deeper(|it| Ok(!it.reaches(Left, low, high)? && !it.reaches(Right, high, low)?))?;
        let Recollection { order, pace, .. } = &mut *self.known;
        remember(order, (key, verdict), &pace.budget);
        Ok(verdict)
    }

    /// Whether `player` has an option in `game` that is at least as good as `target`.
    fn reaches(&mut self, player: Player, game: Short, target: Short) -> Result<bool> {
        for option in self.games.stem_options(game, player) {
            if self.is_no_better(player, target, option?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub(crate) fn add(&mut self, one: Short, other: Short) -> Result<Short> {
        let key = (one.stem.min(other.stem), one.stem.max(other.stem));
        let stems = match key {
            (0, stem) => Short { stem, number: Dyadic::ZERO },
            _ => self.known.sums.get(&key).copied().map_or_else(|| self.add_stems(key), Ok)?,
        };
        stems.plus(one.number)?.plus(other.number)
    }

    fn add_stems(&mut self, key: (u32, u32)) -> Result<Short> {
        let [one, other] = [key.0, key.1].map(|stem| Short { stem, number: Dyadic::ZERO });
        let sum = self.deeper(|it| {
            let mut options = [Vec::new(), Vec::new()];
            for (player, (moved, kept)) in
                Player::BOTH.into_iter().flat_map(|it| [(it, (one, other)), (it, (other, one))])
            {
                for option in it.games.stem_options(moved, player) {
                    options[player as usize].push(it.add(option?, kept)?);
                }
            }
            it.canonical(options)
        })?;
        let Recollection { sums, pace, .. } = &mut *self.known;
        remember(sums, (key, sum), &pace.budget);
        Ok(sum)
    }

    /// Takes a step of a recursion, however deep.
    pub(super) fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.known.work += 1;
        self.known.pace.work(1)?;
        stacker::maybe_grow(1 << 16, 1 << 20, || step(self))
    }
}

/// Whether one game is at most another, if their stops tell.
#[inline]
pub(super) fn le_by_stops(low: [i64; 2], high: [i64; 2]) -> Option<bool> {
    if low[0] > high[0] || low[1] > high[1] {
        Some(false)
    } else {
        (low[0] < high[1]).then_some(true)
    }
}

/// Caches a result. A cache that has no memory to grow into starts again.
fn remember<K: Eq + Hash, V>(cache: &mut HashMap<K, V>, (key, value): (K, V), budget: &Budget) {
    let wanted = 16 * cache.allocation_size();
    if cache.len() == cache.capacity() && cache.len() > 1 << 12 && budget.spare(wanted) < wanted {
        cache.clear();
    }
    cache.insert(key, value);
}
