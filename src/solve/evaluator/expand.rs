//! Listing a position's options or parts, and gathering those that the memo knows.

use super::Evaluator;
use super::walk::Walk;
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Move, Moves, Player, Scan};
use crate::solve::Fold;
use crate::solve::table::Table;
use crate::store::Address;

/// How many options are fetched from memory before the first is read, so that the waits overlap.
const OVERLAPPED: usize = 64;

/// The most codes that a scan marks. The marks are cleared for every position.
const MOST_MARKS: usize = 1 << 16;

/// What a scan is reckoned to cost, in options. It does not count them.
const SCAN_STEPS: usize = 64;

/// A part is visited as a move that keeps the turn would be.
const TO_PART: Effect = Effect { score: 0, again: true };

pub(super) enum Gathered<Partial, Value> {
    Options(Partial),
    Parts(Value),
}

impl<Partial, Value> Gathered<Partial, Value> {
    /// Takes in a value, and says whether the rest can no longer matter.
    #[inline]
    pub(super) fn add<G: Game, F: Fold<G, Partial = Partial, Value = Value>>(
        &mut self,
        fold: &F,
        value: &Value,
        effect: Effect,
    ) -> Result<bool> {
        match self {
            Self::Options(partial) => {
                fold.add(partial, value, effect).map(|()| fold.settled(partial))
            }
            Self::Parts(sum) => {
                fold.plus(sum, value);
                Ok(false)
            }
        }
    }
}

pub(super) enum Expansion<Partial, Value> {
    Done(Value),
    /// The value of a whole whose parts were all known.
    Sum(Value),
    /// What is known, and how many options were left on the stack.
    Open(Gathered<Partial, Value>, usize),
}

type Expanded<G, F> = Expansion<<F as Fold<G>>::Partial, <F as Fold<G>>::Value>;

pub(super) struct Scratch<P> {
    moves: Moves<P>,
    parts: Vec<P>,
    addresses: [Address; OVERLAPPED],
    /// For each code, whether an option has it.
    marks: Vec<u8>,
}

impl<P> Scratch<P> {
    pub(super) fn new(budget: &Budget) -> Self {
        let addresses = [Address::Index(0); OVERLAPPED];
        Self { moves: Moves::new(budget), parts: Vec::new(), addresses, marks: Vec::new() }
    }
}

impl<G: Game, F: Fold<G>> Walk<'_, G, F> {
    /// Adds up a position's known parts and stacks the rest, if it splits.
    #[inline]
    pub(super) fn split(
        &mut self,
        table: &Table<G>,
        position: &G::Position,
        mover: Player,
    ) -> Result<Option<Expanded<G, F>>> {
        let Evaluator { game, fold, values, traits, budget, .. } = self.evaluator;
        let Some(mut sum) = fold.zero().filter(|_| traits.plain) else { return Ok(None) };
        let parts = &mut self.scratch.parts;
        parts.clear();
        game.parts(position, parts)?;
        parts.iter_mut().for_each(|part| game.canonicalize(part));
        if parts.is_empty() || parts.contains(position) {
            return Ok(None);
        }
        self.steps += parts.len();
        let below = self.stack.pending.len();
        for part in parts.drain(..) {
            match values.read(table.get(game, &part, mover), F::CODEC) {
                Some(value) => fold.plus(&mut sum, &value),
                None => budget.push(&mut self.stack.pending, Move { to: part, effect: TO_PART })?,
            }
        }
        Ok(Some(match self.stack.pending.len() - below {
            0 => Expansion::Sum(sum),
            unknown => Expansion::Open(Gathered::Parts(sum), unknown),
        }))
    }

    /// Gathers a position's known options and stacks the rest.
    #[inline]
    pub(super) fn expand(
        &mut self,
        table: &Table<G>,
        position: &G::Position,
        mover: Player,
    ) -> Result<Expanded<G, F>> {
        let Evaluator { game, fold, .. } = self.evaluator;
        let ended = |ending: crate::game::Ending| fold.ended(position, ending.outcome(mover));
        if let Some(ending) = game.ending(position, mover)? {
            return ended(ending).map(Expansion::Done);
        }
        let marked = self.list(table, position, mover)?;
        let Scratch { moves, marks, .. } = &self.scratch;
        if moves.is_empty() && !marked {
            return ended(game.stuck(position)).map(Expansion::Done);
        }
        if moves.is_empty()
            && let Some(value) = fold.of_codes(marks)
        {
            return Ok(Expansion::Done(value));
        }
        let mut partial = fold.begin(position);
        if let (true, Some(codec)) = (marked, F::CODEC) {
            for code in memchr::memchr_iter(1, marks).flat_map(u32::try_from) {
                fold.add(&mut partial, &(codec.decode)(code), Effect::default())?;
            }
        }
        Ok(match self.sift(table, &mut partial, mover)? {
            0 => Expansion::Done(fold.finish(partial)),
            unknown => Expansion::Open(Gathered::Options(partial), unknown),
        })
    }

    /// Lists the options, or has the game scan them. Says whether any code was marked.
    #[inline]
    fn list(&mut self, table: &Table<G>, position: &G::Position, mover: Player) -> Result<bool> {
        let (game, Scratch { moves, marks, .. }) = (&self.evaluator.game, &mut self.scratch);
        moves.clear();
        if F::CODEC.is_some() && self.evaluator.is_past_probe() {
            let entries = table.of(mover.opponent()).indexed();
            if game.scan(position, mover, Scan::new(entries, marks), moves)? {
                self.steps += SCAN_STEPS + moves.len();
                // A code past the marks was listed as if it were unknown.
                let entry = |to| game.index(to).and_then(|at| entries.get(at as usize));
                let codes = moves.options().iter().filter_map(entry);
                let highest = codes.map(|it| it.load(std::sync::atomic::Ordering::Relaxed)).max();
                let wanted = highest.map_or(0, |it| it as usize * 9 / 8).min(MOST_MARKS);
                marks.resize(marks.len().max(wanted), 0);
                return Ok(memchr::memchr(1, marks).is_some());
            }
        }
        game.moves(position, mover, moves)?;
        self.steps += moves.len();
        Ok(false)
    }

    /// Gathers the listed options that the memo knows, stacks the rest, and says how many those
    /// are. Reading them all first often settles the value with no descent.
    #[inline]
    fn sift(&mut self, table: &Table<G>, partial: &mut F::Partial, mover: Player) -> Result<usize> {
        let Evaluator { game, fold, values, budget, .. } = self.evaluator;
        let (Scratch { moves, addresses, .. }, pending) =
            (&mut self.scratch, &mut self.stack.pending);
        if self.skips && fold.settled(partial) {
            return Ok(0);
        }
        let below = pending.len();
        let (options, effects) = moves.options_and_effects();
        for (batch, options) in options.chunks_mut(OVERLAPPED).enumerate() {
            let effect =
                |at: usize| effects.get(batch * OVERLAPPED + at).copied().unwrap_or_default();
            let memo = |at: usize| table.of(effect(at).next(mover));
            for (at, (option, address)) in options.iter_mut().zip(&mut *addresses).enumerate() {
                game.canonicalize(option);
                *address = memo(at).address(option, game.index(option));
            }
            for (at, (option, &address)) in options.iter().zip(&*addresses).enumerate() {
                match values.read(memo(at).get(option, address), F::CODEC) {
                    Some(value) => fold.add(partial, &value, effect(at))?,
                    None => {
                        budget.push(pending, Move { to: option.clone(), effect: effect(at) })?
                    }
                }
                if self.skips && fold.settled(partial) {
                    pending.truncate(below);
                    return Ok(0);
                }
            }
        }
        // The stack gives them back from the end, and the first listed is to be visited first.
        pending[below..].reverse();
        Ok(pending.len() - below)
    }
}
