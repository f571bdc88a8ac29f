//! Custom rules as a game, for one packing of its positions.

use std::cmp::Reverse;
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::Program;
use super::key::Key;
use super::notation::Named;
use super::packing::Records;
use super::sieves::Sieves;
use crate::base::{Budget, Error, ErrorKind, Result, quoted};
use crate::expr::{Bounds, Fault, Layout, Machine, Rewrite, Tests, Value, Variables};
use crate::game::{
    Effect, Ending, Game, Move, Moves, Notation, Outcome, Packable, Packing, Play, Player, Scan,
    Traits, Verdict,
};

pub(super) struct CustomGame<K> {
    pub(super) program: Arc<Program>,
    pub(super) layout: Arc<Layout>,
    pub(super) moves: Machine,
    parts: Option<Machine>,
    /// Made for the second position that is read.
    normalize: OnceLock<Machine>,
    has_read: AtomicBool,
    ends: Tests,
    variables: Variables,
    sieves: OnceLock<Option<Sieves>>,
    /// Bounds that hold a position which this packing does not.
    outgrown: Mutex<Option<Vec<Bounds>>>,
    pub(super) named: Named<K>,
}

/// Which code was running.
#[derive(Clone, Copy)]
enum Field {
    Moves,
    Other(&'static str),
}

impl<K: Key> CustomGame<K> {
    pub(super) fn new(
        program: &Arc<Program>,
        variables: Variables,
        moves: Arc<Rewrite>,
        parts: Option<Arc<Rewrite>>,
    ) -> Result<Self> {
        Ok(Self {
            program: program.clone(),
            layout: variables.layout.clone(),
            ends: Tests::new(&variables, &program.ends)?,
            parts: parts.map(|parts| Machine::new(variables.clone(), parts)),
            sieves: OnceLock::new(),
            moves: Machine::new(variables.clone(), moves),
            variables,
            normalize: OnceLock::new(),
            has_read: AtomicBool::new(false),
            outgrown: Mutex::new(None),
            named: Named::default(),
        })
    }

    pub(super) fn pack(&self, values: &[Value]) -> Result<K> {
        let wider = || {
            let earlier = self.wider();
            let bounds = earlier.as_ref().unwrap_or(&self.layout.bounds);
            bounds.iter().zip(values).map(|(bounds, value)| bounds.with_room_for(value)).collect()
        };
        self.layout
            .pack(values)
            .map(|words| K::from_words(&words))
            .ok_or_else(|| self.outgrow(wider()))
    }

    /// A position after `normalize`, by code that is compiled once, if it fits the packing before and after.
    pub(super) fn normalized(&self, values: &[Value]) -> Option<K> {
        if self.program.moves.finally.is_empty() || !self.has_read.swap(true, Relaxed) {
            return None;
        }
        let new = || Machine::new(self.variables.clone(), self.program.only_normalize().into());
        let normal =
            self.pack(values).and_then(|it| self.rewritten(self.normalize.get_or_init(new), &it));
        normal.inspect_err(|_| _ = self.wider()).ok()
    }

    /// Its sieves, if every move is along a line.
    #[inline]
    pub(super) fn sieves(&self) -> Option<&Sieves> {
        let Program { traits, moves, ends, .. } = &*self.program;
        let is_simple = traits.plain && traits.impartial && ends.is_empty();
        self.sieves.get_or_init(|| is_simple.then(|| Sieves::new(moves, &self.variables))?).as_ref()
    }

    /// What a rewrite with one result makes of a position.
    pub(super) fn rewritten(&self, machine: &Machine, position: &K) -> Result<K> {
        let result = machine.apply(position.words(), true, K::from_words);
        result.map_err(|fault| self.error(fault, Field::Other("`normalize`"), position))
    }

    /// The outcome of a run, or the bounds with which to try it again.
    pub(super) fn conclude<T>(&self, outcome: Result<T>) -> Result<Result<T, Vec<Bounds>>> {
        match (outcome, self.wider()) {
            (Err(error), Some(bounds)) if error.kind() == ErrorKind::Outgrown => Ok(Err(bounds)),
            (outcome, _) => outcome.map(Ok),
        }
    }

    /// Takes the bounds that a position has asked for.
    pub(super) fn wider(&self) -> Option<Vec<Bounds>> {
        self.outgrown.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn outgrow(&self, bounds: Vec<Bounds>) -> Error {
        *self.outgrown.lock().unwrap_or_else(PoisonError::into_inner) = Some(bounds);
        Error::new(ErrorKind::Outgrown, "a position has outgrown its packing")
    }

    #[cold]
    fn error(&self, fault: Fault, field: Field, position: &K) -> Error {
        match fault {
            Fault::Outgrown(bounds) => self.outgrow(bounds),
            Fault::Uncompiled(error) => error,
            Fault::Failed { rule, bindings, failure } => {
                let culprit = match field {
                    Field::Moves => {
                        quoted(&self.program.labels[rule].fill(&bindings.unwrap_or_default()))
                    }
                    Field::Other(name) => name.to_owned(),
                };
                failure.error(
                    ErrorKind::Rules,
                    &format!(" in {culprit} at {}", quoted(&self.show(position))),
                )
            }
        }
    }

    #[inline]
    fn width(&self) -> usize {
        K::WORDS.unwrap_or(self.layout.words)
    }

    #[inline]
    pub(super) fn as_move(&self, result: &[u64]) -> Move<K> {
        let (record, effect) = result.split_at(self.width());
        let effect = match *effect {
            [score, again] => Effect { score: score.cast_signed(), again: again != 0 },
            _ => Effect::default(),
        };
        Move { to: K::from_words(record), effect }
    }

    #[inline]
    fn list(&self, results: &[u64], moves: &mut Moves<K>) -> Result<()> {
        if K::WORDS.is_none() {
            moves.claim(size_of_val(results))?;
        }
        if self.moves.width == self.width() {
            return moves.extend(results.chunks_exact(self.width()).map(K::from_words));
        }
        let results = || results.chunks_exact(self.width() + 2).map(|result| self.as_move(result));
        moves.extend_with(results().map(|made| made.to), results().map(|made| made.effect))
    }
}

impl<K: Key> Game for CustomGame<K> {
    type Position = K;

    #[inline]
    fn moves(&self, position: &K, mover: Player, moves: &mut Moves<K>) -> Result<()> {
        let listed = self
            .moves
            .apply(position.words(), mover == Player::Left, |results| self.list(results, moves));
        listed.map_err(|fault| self.error(fault, Field::Moves, position))?
    }

    #[inline]
    fn ending(&self, position: &K, mover: Player) -> Result<Option<Ending>> {
        let end = self.ends.first(position.words(), mover == Player::Left);
        let end = end.map_err(|fault| self.error(fault, Field::Other("`ends`"), position))?;
        Ok(end.map(|end| self.program.results[end]))
    }

    fn stuck(&self, _: &K) -> Ending {
        self.program.stuck
    }

    fn traits(&self) -> Traits {
        self.program.traits
    }

    #[inline]
    fn parts(&self, position: &K, parts: &mut Vec<K>) -> Result<()> {
        let Some(machine) = &self.parts else { return Ok(()) };
        let list =
            |results: &[u64]| parts.extend(results.chunks_exact(self.width()).map(K::from_words));
        machine
            .apply(position.words(), true, list)
            .map_err(|fault| self.error(fault, Field::Other("`parts`"), position))
    }

    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "a numbered record is below its count")]
    fn index(&self, position: &K) -> Option<u32> {
        self.index_count().map(|_| position.words()[0] as u32)
    }

    #[inline]
    fn index_count(&self) -> Option<u32> {
        self.layout.count.filter(|_| K::WORDS == Some(1))
    }

    #[inline]
    fn scan(
        &self,
        position: &K,
        mover: Player,
        scan: Scan<'_>,
        moves: &mut Moves<K>,
    ) -> Result<bool> {
        if self.index_count().is_none_or(|count| scan.entries.len() < count as usize)
            || self.moves.width > 1
        {
            return Ok(false);
        }
        let input = (position.words(), mover == Player::Left);
        let listed =
            self.moves.scan(input, (scan.entries, scan.marks), |results| self.list(results, moves));
        listed.map_err(|fault| self.error(fault, Field::Moves, position))??;
        Ok(true)
    }

    #[inline]
    fn shortcut(
        &self,
        position: &K,
        _: Player,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Verdict<K>>> {
        let Some(sieves) = self.sieves().filter(|it| it.is_of_use()) else { return Ok(None) };
        let values = Value::List(self.layout.unpack(position.words())).integers()?;
        let values: Vec<u64> = values.into_iter().map(i64::cast_unsigned).collect();
        let Some((wins, best)) = sieves.solve(&values, play, budget)? else { return Ok(None) };
        let pack = |to: Vec<u64>| {
            self.pack(
                &to.into_iter().map(|it| Value::Integer(it.cast_signed())).collect::<Vec<_>>(),
            )
        };
        let (outcome, best) =
            (if wins { Outcome::Win } else { Outcome::Lose }, best.map(pack).transpose()?);
        Ok(Some(Verdict { outcome, margin: None, best: best.map(Move::to) }))
    }

    /// The longest move tends to leave the smallest game. Solving those first fills the memo from
    /// the bottom, and later positions find all of their options in it. Each thread measures along
    /// another variable first, and so fills it from another side.
    #[inline]
    fn order(&self, position: &K, options: &mut [Move<K>], thread: usize) {
        if options.len() > 1 && self.index_count().is_some() {
            let along =
                |word| if thread == 0 { word } else { self.layout.coordinate(thread, word) };
            let (from, here) = (position.words()[0], along(position.words()[0]));
            let distances = |to: u64| Reverse((along(to).abs_diff(here), to.abs_diff(from)));
            options.sort_by_cached_key(|option| distances(option.to.words()[0]));
        }
    }
}

impl<K: Key> Packable for CustomGame<K> {
    fn packing(&self, _: &K) -> Result<impl Packing<Position = K>> {
        Ok(Records(&self.layout, PhantomData))
    }

    fn learned(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.layout.bounds).unwrap_or_default()
    }
}
