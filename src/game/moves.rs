//! Moves, and the buffer into which a game lists them.

use std::sync::Arc;

use super::{Game, Outcome, Player};
use crate::base::{Budget, Error, ErrorKind, Result, grouped};

/// The most moves that one position may list.
pub(crate) const MOST_MOVES: usize = 1 << 25;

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

/// The buffer into which a [`Game`] lists moves.
///
/// Adding fails when the run must stop, so that a position with endless moves cannot hang it.
#[derive(Debug)]
pub struct Moves<P> {
    options: Vec<P>,
    /// The effects of the first moves. Those after them are ordinary, as in most games all are.
    effects: Vec<Effect>,
    /// Behind a count of its own, so that threads do not contend when they make scratch buffers.
    budget: Arc<Budget>,
    most: usize,
    /// How many of the moves are those of earlier positions, which the game is not to see.
    aside: usize,
}

impl<P> Moves<P> {
    /// An empty buffer that grows within `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self::at_most(MOST_MOVES, budget)
    }

    pub(crate) fn at_most(most: usize, budget: &Budget) -> Self {
        Self {
            options: Vec::new(),
            effects: Vec::new(),
            budget: budget.clone().into(),
            most,
            aside: 0,
        }
    }

    /// An empty buffer within the same budget, for a game that wraps another.
    pub fn scratch<Q>(&self) -> Moves<Q> {
        Moves {
            options: Vec::new(),
            effects: Vec::new(),
            budget: self.budget.clone(),
            most: self.most,
            aside: 0,
        }
    }

    /// Adds an ordinary move.
    #[inline]
    pub fn push(&mut self, to: P) -> Result<()> {
        self.reserve(1)?;
        self.options.push(to);
        Ok(())
    }

    /// Adds an ordinary move to each of `options`.
    #[inline]
    pub fn extend(&mut self, options: impl IntoIterator<Item = P>) -> Result<()> {
        let mut options = options.into_iter();
        match options.size_hint() {
            (least, Some(most)) if least == most => {
                self.reserve(most)?;
                self.options.extend(options);
                Ok(())
            }
            _ => options.try_for_each(|to| self.push(to)),
        }
    }

    /// Adds a move that scores or keeps the turn.
    #[inline]
    pub fn push_with(&mut self, to: P, effect: Effect) -> Result<()> {
        if effect != Effect::default() {
            self.effects.resize(self.options.len(), Effect::default());
            self.effects.push(effect);
        }
        self.push(to)
    }

    /// Adds a move to each of `options`, with as many `effects`.
    #[inline]
    pub(crate) fn extend_with(
        &mut self,
        options: impl Iterator<Item = P>,
        effects: impl Iterator<Item = Effect>,
    ) -> Result<()> {
        self.effects.resize(self.options.len(), Effect::default());
        self.extend(options)?;
        self.effects.extend(effects);
        Ok(())
    }

    /// Gives `effect` to every move after the first `ordinary`.
    pub(crate) fn mark(&mut self, ordinary: usize, effect: Effect) {
        self.effects.resize(self.aside + ordinary, Effect::default());
        self.effects.resize(self.options.len(), effect);
    }

    /// How many moves are listed.
    pub fn len(&self) -> usize {
        self.options.len() - self.aside
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes the moves out, in order.
    pub fn drain(&mut self) -> impl Iterator<Item = Move<P>> {
        let effects = self
            .effects
            .drain(self.aside.min(self.effects.len())..)
            .chain(std::iter::repeat(Effect::default()));
        self.options.drain(self.aside..).zip(effects).map(|(to, effect)| Move { to, effect })
    }

    /// Replaces the contents with the moves of `mover`. Where play is over, the buffer is left
    /// empty and the mover's result in normal play is returned.
    #[inline]
    pub fn fill<G>(&mut self, game: &G, position: &P, mover: Player) -> Result<Option<Outcome>>
    where
        G: Game<Position = P>,
    {
        self.options.truncate(self.aside);
        self.effects.truncate(self.aside);
        if let Some(ending) = game.ending(position, mover)? {
            return Ok(Some(ending.outcome(mover)));
        }
        game.moves(position, mover, self)?;
        Ok(self.is_empty().then(|| game.stuck(position).outcome(mover)))
    }

    /// The first move from a position that passes `test`.
    pub(crate) fn first<G: Game<Position = P>>(
        &mut self,
        game: &G,
        (position, mover): (&P, Player),
        mut test: impl FnMut(&Move<P>) -> Result<bool>,
    ) -> Result<Option<Move<P>>> {
        self.fill(game, position, mover)?;
        self.drain()
            .find_map(|made| test(&made).map(|it| it.then_some(made)).transpose())
            .transpose()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.options.clear();
        self.effects.clear();
        self.aside = 0;
    }

    /// Keeps the moves, but seems empty to the next position. It gives how many there are in all.
    #[inline]
    pub(crate) fn set_aside(&mut self) -> usize {
        self.aside = self.options.len();
        self.aside
    }

    pub(crate) fn options(&self) -> &[P] {
        &self.options
    }

    /// The options, and the effects of as many of them as have been given one.
    pub(crate) fn options_and_effects(&mut self) -> (&mut [P], &[Effect]) {
        (&mut self.options, &self.effects)
    }

    /// Fails unless there is room for options that hold `bytes` of their own.
    pub(crate) fn claim(&self, bytes: usize) -> Result<()> {
        if bytes < 1 << 8 { Ok(()) } else { self.budget.claim(bytes) }
    }

    /// Fails if the run must stop.
    pub(crate) fn check(&self) -> Result<()> {
        self.budget.check()
    }

    /// Fails unless a position may have this many moves.
    fn allow(&self, moves: usize) -> Result<()> {
        allow_moves(moves, self.most)?;
        self.budget.check()
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<()> {
        if self.options.capacity() - self.options.len() < more { self.grow(more) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<()> {
        let (listed, wanted) = (self.len(), self.len().saturating_add(more));
        if wanted > 1 << 12 {
            self.allow(wanted)?;
        }
        let more = more.max(self.options.len().min(self.most - listed));
        self.budget.reserve(&mut self.options, more)
    }
}

/// Fails if a position has more than `most` moves.
pub(crate) fn allow_moves(moves: usize, most: usize) -> Result<()> {
    if moves <= most {
        return Ok(());
    }
    let message = format!("a position has more moves than the limit of {}", grouped(most as u64));
    Err(Error::new(ErrorKind::Limit, message).help("start from a smaller position"))
}
