//! Listing a position's options or parts, and gathering those that the memo knows.

use super::Evaluator;
use super::walk::Walk;
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Move, Moves, Player, Scan};
use crate::solve::Fold;
use crate::solve::table::Table;
use crate::store::{Address, Memo};

/// How many options are fetched from memory before the first is read, so that the waits overlap.
const OVERLAPPED: usize = 32;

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
            Self::Parts(sum) => fold.plus(sum, value).map(|()| false),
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
    /// Where each of `parts` is in the memo, and where each option's parts end.
    addresses: Vec<Address>,
    ends: Vec<usize>,
    /// Whether the game has been seen to list parts.
    has_split: bool,
    /// For each code, whether an option has it.
    marks: Vec<u8>,
}

impl<P> Scratch<P> {
    pub(super) fn new(budget: &Budget) -> Self {
        let (parts, addresses, ends, marks) = Default::default();
        Self { moves: Moves::new(budget), parts, addresses, ends, has_split: false, marks }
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
        self.scratch.has_split |= !parts.is_empty();
        if parts.is_empty() || parts.contains(position) {
            return Ok(None);
        }
        self.steps += parts.len();
        let below = self.stack.pending.len();
        for part in parts.drain(..) {
            match values.read(table.get(game, &part, mover), F::CODEC) {
                Some(value) => fold.plus(&mut sum, &value)?,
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
            for (code, _) in (0..).zip(marks).filter(|&(_, &mark)| mark == 1) {
                fold.add(&mut partial, &(codec.decode)(code), Effect::default())?;
            }
        }
        Ok(match self.sift(table, &mut partial, (position, mover))? {
            0 => Expansion::Done(fold.finish(partial)?),
            unknown => Expansion::Open(Gathered::Options(partial), unknown),
        })
    }

    /// Lists the options, or has the game scan them. Says whether any code was marked.
    #[inline]
    fn list(&mut self, table: &Table<G>, position: &G::Position, mover: Player) -> Result<bool> {
        let (game, Scratch { moves, marks, .. }) = (&self.evaluator.game, &mut self.scratch);
        moves.clear();
        let entries = table.of(mover.opponent()).indexed();
        if F::CODEC.is_some()
            && !entries.is_empty()
            && self.evaluator.is_past_probe()
            && game.scan(position, mover, Scan::new(entries, marks), moves)?
        {
            self.steps += SCAN_STEPS + moves.len();
            // A code past the marks was listed as if it were unknown.
            let entry = |to| game.index(to).and_then(|at| entries.get(at as usize));
            let codes = moves.options().iter().filter_map(entry);
            let highest = codes.map(|it| it.load(std::sync::atomic::Ordering::Relaxed)).max();
            let wanted = highest.map_or(0, |it| it as usize * 9 / 8).min(MOST_MARKS);
            marks.resize(marks.len().max(wanted), 0);
            return Ok(memchr::memchr(1, marks).is_some());
        }
        game.moves(position, mover, moves)?;
        self.steps += moves.len();
        Ok(false)
    }

    /// Gathers the listed options that the memo knows, stacks the rest, and says how many those
    /// are. Reading them all first often settles the value with no descent.
    #[inline]
    fn sift(
        &mut self,
        table: &Table<G>,
        partial: &mut F::Partial,
        (position, mover): (&G::Position, Player),
    ) -> Result<usize> {
        let below = self.stack.pending.len();
        let (options, effects) = self.scratch.moves.options_and_effects();
        let (pending, reader) = (&mut self.stack.pending, (self.evaluator, self.skips));
        // Compiled twice, so that ordinary moves pay nothing for the others.
        let settled = if effects.is_empty() {
            let memo = table.of(mover.opponent());
            gather(reader, options, |_| (Effect::default(), memo), partial, pending)?
        } else {
            let effect = |at: usize| effects.get(at).copied().unwrap_or_default();
            let memos = [table.of(mover.opponent()), table.of(mover)];
            gather(
                reader,
                options,
                |at| (effect(at), memos[usize::from(effect(at).again)]),
                partial,
                pending,
            )?
        };
        if settled {
            self.stack.pending.truncate(below);
        } else if self.stack.pending.len() > below {
            self.add_sums(table, partial, (below, mover))?;
            self.evaluator.game.order(position, &mut self.stack.pending[below..], self.thread);
            // The stack gives them back from the end.
            self.stack.pending[below..].reverse();
        }
        Ok(self.stack.pending.len() - below)
    }

    /// Gathers those of the options stacked from `below` that split into known parts. All are split
    /// before any part is read, so that the waits overlap.
    #[inline]
    fn add_sums(
        &mut self,
        table: &Table<G>,
        partial: &mut F::Partial,
        (below, mover): (usize, Player),
    ) -> Result<()> {
        let Evaluator { game, fold, values, traits, .. } = self.evaluator;
        let Some(zero) = fold.zero().filter(|_| traits.plain && self.scratch.has_split) else {
            return Ok(());
        };
        let (Scratch { parts, addresses, ends, .. }, pending) =
            (&mut self.scratch, &mut self.stack.pending);
        let memo = table.of(mover.opponent());
        parts.clear();
        addresses.clear();
        ends.clear();
        for option in &pending[below..] {
            game.parts(&option.to, parts)?;
            for part in &mut parts[addresses.len()..] {
                game.canonicalize(part);
                addresses.push(memo.address(part, game.index(part)));
            }
            ends.push(parts.len());
        }
        self.steps += parts.len();
        let (mut kept, mut start) = (below, 0);
        for (at, &end) in (below..).zip(&*ends) {
            let mut sum = (end > start).then(|| zero.clone());
            for part in std::mem::replace(&mut start, end)..end {
                let value = values.read(memo.get(&parts[part], addresses[part]), F::CODEC);
                match (&mut sum, value) {
                    (Some(sum), Some(value)) => fold.plus(sum, &value)?,
                    _ => sum = None,
                }
            }
            if let Some(sum) = sum {
                fold.add(partial, &sum, pending[at].effect)?;
            } else {
                pending.swap(kept, at);
                kept += 1;
            }
        }
        pending.truncate(kept);
        Ok(())
    }
}

/// Adds the known `options` to `partial` and the others to `pending`, and says whether it stopped
/// because the value is settled. `reached` gives each option's effect and memo.
#[inline]
fn gather<'a, G: Game<Position: 'a>, F: Fold<G>>(
    (evaluator, skips): (&Evaluator<G, F>, bool),
    options: &mut [G::Position],
    reached: impl Fn(usize) -> (Effect, &'a Memo<G::Position>),
    partial: &mut F::Partial,
    pending: &mut Vec<Move<G::Position>>,
) -> Result<bool> {
    let Evaluator { game, fold, values, budget, .. } = evaluator;
    // Each option is fetched this far ahead of being read.
    let mut addresses = [Address::default(); OVERLAPPED];
    let fetch = |at: usize, options: &mut [G::Position]| {
        game.canonicalize(&mut options[at]);
        reached(at).1.address(&options[at], game.index(&options[at]))
    };
    for (at, address) in addresses.iter_mut().enumerate().take(options.len()) {
        *address = fetch(at, options);
    }
    for at in 0..options.len() {
        if skips && fold.settled(partial) {
            break;
        }
        let (address, (effect, memo)) = (addresses[at % OVERLAPPED], reached(at));
        if at + OVERLAPPED < options.len() {
            addresses[at % OVERLAPPED] = fetch(at + OVERLAPPED, options);
        }
        match values.read(memo.get(&options[at], address), F::CODEC) {
            Some(value) => fold.add(partial, &value, effect)?,
            None => budget.push(pending, Move { to: options[at].clone(), effect })?,
        }
    }
    Ok(skips && fold.settled(partial))
}
