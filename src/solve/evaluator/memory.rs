//! Values as entries of the memo, and a thread's writes to it.

use std::sync::RwLockReadGuard;

use super::Evaluator;
use crate::base::{Budget, Error, Result};
use crate::game::{FIRST_CODE, Game, Player};
use crate::solve::table::Table;
use crate::solve::{Codec, Fold};
use crate::store::{Address, Written};

/// The entry of the first value that has no code.
const FIRST_LISTED: u32 = 1 << 30;

/// The most keys that a thread adds between two looks at how full the table is.
const BATCH: usize = 128;

/// The values that do not fit in an entry.
pub(super) struct Values<V>(boxcar::Vec<V>);

impl<V: Clone> Values<V> {
    pub(super) fn new() -> Self {
        Self(boxcar::Vec::new())
    }

    #[inline]
    pub(super) fn read(&self, entry: u32, codec: Option<Codec<V>>) -> Option<V> {
        match codec {
            Some(codec) if (FIRST_CODE..FIRST_LISTED).contains(&entry) => {
                Some((codec.decode)(entry - FIRST_CODE))
            }
            _ => self.0.get(entry.checked_sub(FIRST_LISTED)? as usize).cloned(),
        }
    }

    #[inline]
    pub(super) fn entry(&self, value: &V, codec: Option<Codec<V>>, budget: &Budget) -> Result<u32> {
        match codec.and_then(|codec| (codec.encode)(value)) {
            Some(code) if code < FIRST_LISTED - FIRST_CODE => Ok(FIRST_CODE + code),
            _ => {
                let number = self.0.push(value.clone());
                if (number + 1).is_power_of_two() {
                    budget.claim(number * size_of::<(V, bool)>())?;
                }
                let entry = u32::try_from(number + FIRST_LISTED as usize).ok();
                entry.filter(|&entry| entry < u32::MAX).ok_or_else(Error::out_of_memory)
            }
        }
    }
}

/// One thread's writes since it last let go of the table.
pub(super) struct Writer<P> {
    added: [usize; 2],
    /// Those for which the table had no room.
    waiting: Vec<(P, Player, u32)>,
}

impl<P: Clone + Eq + std::hash::Hash> Writer<P> {
    pub(super) fn new() -> Self {
        Self { added: [0, 0], waiting: Vec::new() }
    }

    #[inline]
    pub(super) fn write<G: Game<Position = P>>(
        &mut self,
        (game, table): (&G, &Table<G>),
        (position, mover): (&P, Player),
        entry: u32,
    ) {
        let memo = table.of(mover);
        match memo.set(position, memo.address(position, game.index(position)), entry) {
            Written::Added => self.added[table.side(mover) as usize] += 1,
            Written::InPlace => {}
            Written::NoRoom => self.waiting.push((position.clone(), mover, entry)),
        }
    }

    /// Whether the thread must let go of the table before it writes again.
    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.added[0] + self.added[1] >= BATCH || !self.waiting.is_empty()
    }

    /// Takes the table for reading, once it has room for a batch from each of `threads`.
    pub(super) fn hold<G: Game<Position = P>, F: Fold<G>>(
        evaluator: &Evaluator<G, F>,
        threads: usize,
    ) -> Result<RwLockReadGuard<'_, Table<G>>> {
        let room = 2 * BATCH * threads;
        loop {
            let table = evaluator.table.read();
            if !table.memos.iter().any(|memo| memo.is_crowded(room)) {
                return Ok(table);
            }
            drop(table);
            let mut table = evaluator.table.write();
            for memo in table.memos.iter_mut().filter(|memo| memo.is_crowded(room)) {
                memo.make_room(Address::HASHED, room, &evaluator.budget)?;
            }
        }
    }

    /// Lets go of the table, and makes the writes that were waiting.
    pub(super) fn release<G: Game<Position = P>, F: Fold<G>>(
        &mut self,
        evaluator: &Evaluator<G, F>,
        table: RwLockReadGuard<'_, Table<G>>,
    ) -> Result<()> {
        for (memo, added) in table.memos.iter().zip(std::mem::take(&mut self.added)) {
            memo.count(added);
        }
        drop(table);
        let Evaluator { game, budget, table, .. } = evaluator;
        for (position, mover, entry) in self.waiting.drain(..) {
            let mut table = table.write();
            let (memo, index) = (table.of_mut(mover), game.index(&position));
            if let (Some(_), Some(count)) = (index, game.index_count()) {
                memo.make_room(Address::of_index(count.saturating_sub(1)), 0, budget)?;
            }
            memo.insert(&position, index, entry, budget)?;
        }
        Ok(())
    }
}
