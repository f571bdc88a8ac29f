//! One thread's depth-first walk from the root.

use std::sync::atomic::Ordering::Relaxed;

use super::expand::{Expansion, Gathered, Scratch};
use super::memory::Writer;
use super::stack::Stack;
use super::{Evaluator, PROBE};
use crate::base::{Error, Result};
use crate::game::{Effect, Game, Move, Player};
use crate::solve::Fold;
use crate::solve::table::Table;
use crate::store::CLAIMED;

/// The positions and options that a thread visits before it looks up from its work.
const SLICE: usize = 4096;

/// How many of its outer frames a thread marks for the others, and checks against their work.
const WATCHED_FRAMES: usize = 128;

pub(super) struct Walk<'a, G: Game, F: Fold<G>> {
    pub(super) evaluator: &'a Evaluator<G, F>,
    pub(super) stack: Stack<G::Position, Gathered<F::Partial, F::Value>>,
    pub(super) scratch: Scratch<G::Position>,
    writer: Writer<G::Position>,
    next: Next<G::Position, F::Value>,
    /// Positions and options visited.
    pub(super) steps: usize,
    positions: u64,
    /// This one's number among the threads that share the memo.
    pub(super) thread: usize,
    pub(super) threads: usize,
    /// Whether a position's other options are skipped once its value is settled.
    pub(super) skips: bool,
}

enum Next<P, V> {
    Visit(Move<P>, Player),
    /// Give the innermost frame the value of an option, which a move with this effect reaches.
    Return(V, Effect),
    Advance,
}

impl<'a, G: Game, F: Fold<G>> Walk<'a, G, F> {
    pub(super) fn new(evaluator: &'a Evaluator<G, F>, root: &G::Position, mover: Player) -> Self {
        Self {
            evaluator,
            stack: Stack::new(),
            scratch: Scratch::new(&evaluator.budget),
            writer: Writer::new(),
            next: Next::Visit(Move::to(root.clone()), mover),
            steps: 0,
            positions: 0,
            thread: 0,
            threads: 1,
            skips: false,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.stack.frames.len()
    }

    /// Works for some microseconds, and gives the root's value if that was enough.
    pub(super) fn slice(&mut self) -> Result<Option<F::Value>> {
        let evaluator = self.evaluator;
        let table = Writer::hold(evaluator, self.threads)?;
        let began = self.steps;
        self.skips = evaluator.traits.acyclic || evaluator.is_past_probe();
        let worked = self.work(&table, began + SLICE);
        if self.threads > 1 && began / (16 * SLICE) != self.steps / (16 * SLICE) {
            self.catch_up(&table);
        }
        self.writer.release(evaluator, table)?;
        let steps = self.steps - began;
        if !evaluator.is_past_probe() && evaluator.probed.fetch_add(steps, Relaxed) + steps >= PROBE
        {
            let mut table = evaluator.table.write();
            table
                .memos
                .iter_mut()
                .try_for_each(|memo| memo.expect_long_search(&evaluator.budget))?;
        }
        let value = worked?;
        evaluator.budget.visited(std::mem::take(&mut self.positions))?;
        Ok(value)
    }

    /// Marks the outer frames as this thread's, for the helpers that are about to start.
    pub(super) fn claim_stack(&mut self) -> Result<()> {
        let table = Writer::hold(self.evaluator, self.threads)?;
        for frame in self.stack.frames.iter().take(WATCHED_FRAMES) {
            let node = (&frame.arrival.to, frame.mover);
            self.writer.write((&self.evaluator.game, &table), node, CLAIMED);
        }
        self.writer.release(self.evaluator, table)
    }

    fn work(&mut self, table: &Table<G>, until: usize) -> Result<Option<F::Value>> {
        let mut next = std::mem::replace(&mut self.next, Next::Advance);
        while self.steps < until && !self.writer.is_spent() {
            self.steps += 1;
            next = match next {
                Next::Visit(arrival, mover) => self.visit(table, arrival, mover, false)?,
                Next::Return(value, _) if self.depth() == 0 => return Ok(Some(value)),
                Next::Return(..) if self.stack.has_forgotten() => {
                    // The options that it has finished are in the memo by now.
                    let frame = self.stack.pop().expect("a position is open");
                    Next::Visit(frame.arrival, frame.mover)
                }
                Next::Return(value, effect) => {
                    let frame = self.stack.frames.last_mut().expect("a position is open");
                    let settled = frame.gathered.add(&self.evaluator.fold, &value, effect)?;
                    if settled && self.skips { self.close(table)? } else { Next::Advance }
                }
                Next::Advance => match self.stack.next_option() {
                    Some((option, mover, may_defer)) => {
                        self.visit(table, option, mover, may_defer)?
                    }
                    None => self.close(table)?,
                },
            };
        }
        self.next = next;
        Ok(None)
    }

    /// Finds a position's value if it is at hand, and otherwise opens a frame for it.
    #[inline]
    fn visit(
        &mut self,
        table: &Table<G>,
        arrival: Move<G::Position>,
        mover: Player,
        may_defer: bool,
    ) -> Result<Next<G::Position, F::Value>> {
        let Evaluator { game, fold, values, budget, traits, .. } = self.evaluator;
        let position = &arrival.to;
        let entry = table.get(game, position, mover);
        if let Some(value) = values.read(entry, F::CODEC) {
            return Ok(Next::Return(value, arrival.effect));
        }
        if entry == CLAIMED && may_defer && self.threads > 1 {
            self.stack.defer(arrival);
            return Ok(Next::Advance);
        }
        if let Some(value) = fold.known(game, (position, mover), budget)? {
            return Ok(Next::Return(value, arrival.effect));
        }
        let expansion = if let Some(sum) = self.split(table, position, mover)? {
            sum
        } else {
            if self.threads > 1 {
                self.writer.write((game, table), (position, mover), CLAIMED);
            }
            self.positions += 1;
            self.expand(table, position, mover)?
        };
        let (gathered, options) = match expansion {
            Expansion::Done(value) => return self.remember(table, (arrival, mover), value),
            Expansion::Sum(value) => return Ok(Next::Return(value, arrival.effect)),
            Expansion::Open(gathered, options) => (gathered, options),
        };
        if let Some(earlier) = self.stack.landmark().filter(|_| !traits.acyclic)
            && earlier.arrival.to == *position
            && table.side(earlier.mover) == table.side(mover)
        {
            return Err(Error::cycle());
        }
        self.stack.push((arrival, mover), gathered, options, budget)?;
        Ok(Next::Advance)
    }

    #[inline]
    fn close(&mut self, table: &Table<G>) -> Result<Next<G::Position, F::Value>> {
        let frame = self.stack.pop().expect("a position is open");
        match frame.gathered {
            Gathered::Options(partial) => {
                let value = self.evaluator.fold.finish(partial)?;
                self.remember(table, (frame.arrival, frame.mover), value)
            }
            // Wholes are many, and cheap to add up again.
            Gathered::Parts(sum) => Ok(Next::Return(sum, frame.arrival.effect)),
        }
    }

    #[inline]
    fn remember(
        &mut self,
        table: &Table<G>,
        (arrival, mover): (Move<G::Position>, Player),
        value: F::Value,
    ) -> Result<Next<G::Position, F::Value>> {
        let Evaluator { game, fold, values, budget, .. } = self.evaluator;
        let entry = values.entry(&value, F::CODEC, budget)?;
        self.writer.write((game, table), (&arrival.to, mover), entry);
        if let Some((mut twin, value)) = fold.twin(game, &arrival.to, &value)? {
            game.canonicalize(&mut twin);
            self.writer.write(
                (game, table),
                (&twin, mover),
                values.entry(&value, F::CODEC, budget)?,
            );
        }
        Ok(Next::Return(value, arrival.effect))
    }

    /// Abandons the outermost open position that another thread has solved meanwhile.
    fn catch_up(&mut self, table: &Table<G>) {
        let Evaluator { game, values, .. } = self.evaluator;
        let solved =
            self.stack.frames.iter().take(WATCHED_FRAMES).enumerate().find_map(|(depth, it)| {
                let value = values.read(table.get(game, &it.arrival.to, it.mover), F::CODEC)?;
                Some((depth, Next::Return(value, it.arrival.effect)))
            });
        if let Some((depth, next)) = solved {
            while self.depth() > depth {
                self.stack.pop();
            }
            self.next = next;
        }
    }
}
