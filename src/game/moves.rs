//! Moves, and the buffer into which a game lists them.

use std::ops::Deref;

use super::{Game, Outcome, Player};
use crate::base::{Budget, Error, ErrorKind, Result, grouped};

/// The most moves that one position may list.
const MOST_MOVES: usize = 1 << 25;

/// What a move does besides changing the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    /// Points for the mover, in a [scoring](super::Traits::scoring) game.
    pub score: i64,
    /// The mover keeps the turn.
    pub again: bool,
}

impl Effect {
    /// Whose turn it is after `mover` has made the move.
    #[inline]
    pub fn next(self, mover: Player) -> Player {
        if self.again { mover } else { mover.opponent() }
    }
}

/// A move, known by where it leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move<P> {
    /// The position after it.
    pub to: P,
    /// What else it does.
    pub effect: Effect,
}

impl<P> Move<P> {
    /// A move that passes the turn and scores nothing.
    #[inline]
    pub fn to(position: P) -> Self {
        Self { to: position, effect: Effect::default() }
    }
}

/// The buffer into which a [`Game`] lists moves. It reads as a slice.
///
/// Adding fails when the run must stop, so that a position with endless moves cannot hang it.
#[derive(Debug)]
pub struct Moves<P> {
    pub(crate) list: Vec<Move<P>>,
    budget: Budget,
    most: usize,
}

impl<P> Moves<P> {
    /// An empty buffer that grows within `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self::at_most(MOST_MOVES, budget)
    }

    pub(crate) fn at_most(most: usize, budget: &Budget) -> Self {
        Self { list: Vec::new(), budget: budget.clone(), most }
    }

    /// An empty buffer within the same budget, for a game that wraps another.
    pub fn scratch<Q>(&self) -> Moves<Q> {
        Moves::at_most(self.most, &self.budget)
    }

    /// Adds an ordinary move.
    #[inline]
    pub fn push(&mut self, to: P) -> Result<()> {
        self.push_with(to, Effect::default())
    }

    /// Adds an ordinary move to each of `options`.
    #[inline]
    pub fn extend(&mut self, options: impl IntoIterator<Item = P>) -> Result<()> {
        options.into_iter().try_for_each(|to| self.push(to))
    }

    /// Adds a move that scores or keeps the turn.
    #[inline]
    pub fn push_with(&mut self, to: P, effect: Effect) -> Result<()> {
        if self.list.len() == self.list.capacity() {
            self.grow()?;
        }
        self.list.push(Move { to, effect });
        Ok(())
    }

    /// Replaces the contents with the moves of `mover`. Where play is over, the buffer is left
    /// empty and the mover's result in normal play is returned.
    #[inline]
    pub fn fill<G>(&mut self, game: &G, position: &P, mover: Player) -> Result<Option<Outcome>>
    where
        G: Game<Position = P>,
    {
        self.list.clear();
        if let Some(ending) = game.ending(position, mover)? {
            return Ok(Some(ending.outcome(mover)));
        }
        game.moves(position, mover, self)?;
        Ok(self.list.is_empty().then(|| game.stuck(position).outcome(mover)))
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let listed = self.list.len();
        if listed >= self.most {
            let most = grouped(self.most as u64);
            let message = format!("a position has more moves than the limit of {most}");
            return Err(Error::new(ErrorKind::Limit, message).help("start from a smaller position"));
        }
        if listed >= 1 << 12 {
            self.budget.check()?;
        }
        self.budget.reserve(&mut self.list, listed.clamp(1, self.most - listed))
    }
}

impl<P> Deref for Moves<P> {
    type Target = [Move<P>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<P> IntoIterator for Moves<P> {
    type Item = Move<P>;
    type IntoIter = std::vec::IntoIter<Move<P>>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}
