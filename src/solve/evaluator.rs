//! The memoized DAG evaluator.

use super::Fold;
use super::table::Table;
use crate::base::{Budget, Error, ErrorKind, Pace, Result};
use crate::game::{Effect, Game, Move, Moves, Player, Traits};

/// How many options may wait on the stack before those of the outer frames are forgotten.
const MOST_PENDING: usize = 1 << 18;

/// Folds a game from its ends back to a position, visiting no position twice.
///
/// It keeps its own stack, so depth is no limit, and keeps its memo from one call to the next.
///
/// ```
/// use bouton::folds::Grundy;
/// use bouton::petgraph::graph::DiGraph;
/// use bouton::{Budget, Evaluator, Player};
///
/// let game = DiGraph::<(), ()>::from_edges([(0, 1), (0, 2), (1, 2)]);
/// let mut evaluator = Evaluator::new(&game, Grundy, &Budget::default());
/// assert_eq!(evaluator.value(&0.into(), Player::Left)?, 2);
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Evaluator<G: Game, F: Fold<G>> {
    game: G,
    fold: F,
    traits: Traits,
    /// `None` marks a position that is on the stack.
    memo: Table<G, Option<F::Value>>,
    frames: Vec<Frame<G, F>>,
    /// The options that the frames have yet to visit, the innermost frame's last.
    pending: Vec<Move<G::Position>>,
    /// This many outer frames have forgotten their options, and must list them again.
    forgetful: usize,
    moves: Moves<G::Position>,
    parts: Vec<G::Position>,
    pace: Pace,
}

struct Frame<G: Game, F: Fold<G>> {
    /// The move that led here.
    arrival: Move<G::Position>,
    mover: Player,
    /// How many of `pending` are this frame's.
    waiting: u32,
    gathered: Gathered<F::Partial, F::Value>,
}

enum Gathered<Partial, Value> {
    Options(Partial),
    Parts(Value),
}

impl<G: Game, F: Fold<G>> Evaluator<G, F> {
    /// An evaluator with an empty memo. `game` may be a reference.
    pub fn new(game: G, fold: F, budget: &Budget) -> Self {
        Self {
            traits: game.traits(),
            memo: Table::new(&game),
            frames: Vec::new(),
            pending: Vec::new(),
            forgetful: 0,
            moves: Moves::new(budget),
            parts: Vec::new(),
            pace: Pace::new(budget),
            game,
            fold,
        }
    }

    /// The fold that it computes.
    pub fn fold(&self) -> &F {
        &self.fold
    }

    /// The value of `position` with `mover` to move.
    ///
    /// Fails with [`ErrorKind::Cycle`] if play can return to a position.
    pub fn value(&mut self, position: &G::Position, mover: Player) -> Result<F::Value> {
        let mut position = position.clone();
        self.game.canonicalize(&mut position);
        self.run(position, mover).inspect_err(|_| {
            // The marks of the abandoned frames would read as cycles.
            self.memo = Table::new(&self.game);
            (self.frames, self.pending, self.forgetful) = (Vec::new(), Vec::new(), 0);
        })
    }

    fn run(&mut self, position: G::Position, mover: Player) -> Result<F::Value> {
        let mut solved = self.enter(Move::to(position), mover)?;
        loop {
            let depth = self.frames.len();
            solved = match (solved, self.frames.last_mut()) {
                (Some((value, _)), None) => return Ok(value),
                (Some(_), Some(_)) if depth <= self.forgetful => self.restart()?,
                (Some((value, effect)), Some(frame)) => {
                    if frame.gathered.add(&self.fold, &value, effect, self.traits)? {
                        let unneeded = std::mem::take(&mut frame.waiting) as usize;
                        self.pending.truncate(self.pending.len() - unneeded);
                    }
                    self.advance()?
                }
                (None, _) => self.advance()?,
            };
        }
    }

    /// Visits the innermost frame's next option, or closes the frame if none is left.
    #[inline]
    fn advance(&mut self) -> Result<Solved<F::Value>> {
        let frame = self.frames.last_mut().expect("a position is open");
        if frame.waiting > 0 {
            frame.waiting -= 1;
            let option = self.pending.pop().expect("each frame's options are on the stack");
            let next = option.effect.next(frame.mover);
            return self.enter(option, next);
        }
        let Frame { arrival, mover, gathered, .. } = self.frames.pop().expect("it was there");
        match gathered {
            Gathered::Options(partial) => self.close(&arrival, mover, self.fold.finish(partial)),
            // Wholes are many, and cheap to add up again.
            Gathered::Parts(sum) => Ok(Some((sum, arrival.effect))),
        }
    }

    /// Gives a position's value if it is at hand, and otherwise opens a frame for it.
    #[inline]
    fn enter(&mut self, arrival: Move<G::Position>, mover: Player) -> Result<Solved<F::Value>> {
        match self.memo.get(&self.game, &arrival.to, mover) {
            Some(Some(value)) => Ok(Some((value.clone(), arrival.effect))),
            Some(None) => Err(Error::new(ErrorKind::Cycle, "the game has a cycle")
                .help("values and scores need a game that ends; `solve` and `match` take cycles")),
            None => self.open(arrival, mover),
        }
    }

    #[inline]
    fn open(&mut self, arrival: Move<G::Position>, mover: Player) -> Result<Solved<F::Value>> {
        let position = &arrival.to;
        if let Some(value) = self.fold.known(&self.game, (position, mover), &self.pace.budget)? {
            return Ok(Some((value, arrival.effect)));
        }
        let mut gathered = match self.split(position)? {
            Some(zero) => Gathered::Parts(zero),
            None => match self.moves.fill(&self.game, position, mover)? {
                Some(outcome) => {
                    self.pace.visit(0)?;
                    return self.close(&arrival, mover, self.fold.ended(position, outcome)?);
                }
                None => Gathered::Options(self.fold.begin(position)),
            },
        };
        self.pace.visit(self.moves.len())?;
        let waiting = self.sift(&mut gathered, mover)?;
        match gathered {
            Gathered::Options(partial) if waiting == 0 => {
                return self.close(&arrival, mover, self.fold.finish(partial));
            }
            Gathered::Options(_) if !self.traits.acyclic => {
                self.memo.insert(&self.game, (position, mover), None, &self.pace.budget)?;
            }
            _ => {}
        }
        self.pace.budget.push(&mut self.frames, Frame { arrival, mover, waiting, gathered })?;
        if self.pending.len() > MOST_PENDING {
            self.forget();
        }
        Ok(None)
    }

    /// Lists the parts as if they were moves, and gives the empty sum, if the position splits.
    #[inline]
    fn split(&mut self, position: &G::Position) -> Result<Option<F::Value>> {
        let Some(zero) = self.fold.zero().filter(|_| self.traits.plain) else { return Ok(None) };
        self.parts.clear();
        self.game.parts(position, &mut self.parts)?;
        self.parts.iter_mut().for_each(|part| self.game.canonicalize(part));
        if self.parts.is_empty() || self.parts.contains(position) {
            return Ok(None);
        }
        self.moves.list.clear();
        let same_mover = Effect { again: true, score: 0 };
        self.parts.drain(..).try_for_each(|part| self.moves.push_with(part, same_mover))?;
        Ok(Some(zero))
    }

    /// Gathers the listed options that the memo knows, and stacks the rest. Reading them all first
    /// lets the memory accesses overlap, and often settles the value with no descent.
    #[inline]
    fn sift(
        &mut self,
        gathered: &mut Gathered<F::Partial, F::Value>,
        mover: Player,
    ) -> Result<u32> {
        let below = self.pending.len();
        self.pace.budget.reserve(&mut self.pending, self.moves.len())?;
        // Last to first, so that the first listed is the first visited.
        while let Some(mut option) = self.moves.list.pop() {
            self.game.canonicalize(&mut option.to);
            match self.memo.get(&self.game, &option.to, option.effect.next(mover)) {
                Some(Some(value)) => {
                    if gathered.add(&self.fold, value, option.effect, self.traits)? {
                        self.pending.truncate(below);
                        break;
                    }
                }
                _ => self.pending.push(option),
            }
        }
        Ok(u32::try_from(self.pending.len() - below).expect("`Moves` holds fewer"))
    }

    #[inline]
    fn close(
        &mut self,
        arrival: &Move<G::Position>,
        mover: Player,
        value: F::Value,
    ) -> Result<Solved<F::Value>> {
        let key = (&arrival.to, mover);
        self.memo.insert(&self.game, key, Some(value.clone()), &self.pace.budget)?;
        Ok(Some((value, arrival.effect)))
    }

    /// Drops the options of all frames but the innermost. A game both deep and wide, such as one
    /// large heap of Nim, would otherwise need memory for all of its moves at once.
    #[cold]
    fn forget(&mut self) {
        let (outermost, innermost) = (self.forgetful, self.frames.len() - 1);
        // The outermost may have been listed before. New work has to pay for listing it again.
        let relisted = self.frames[outermost].waiting as usize;
        if self.pending.len() > MOST_PENDING + 2 * relisted {
            self.pending.drain(..self.pending.len() - self.frames[innermost].waiting as usize);
            self.forgetful = innermost;
        }
    }

    /// Opens a forgetful frame afresh. The options that it has finished are in the memo by now.
    #[cold]
    fn restart(&mut self) -> Result<Solved<F::Value>> {
        let frame = self.frames.pop().expect("a position is open");
        self.forgetful = self.frames.len();
        self.open(frame.arrival, frame.mover)
    }
}

/// A value and the effect of the move that led to it, or `None` if a frame was opened instead.
type Solved<V> = Option<(V, Effect)>;

impl<Partial, Value> Gathered<Partial, Value> {
    /// Takes in a value, and says whether the rest can be skipped.
    #[inline]
    fn add<G: Game, F: Fold<G, Partial = Partial, Value = Value>>(
        &mut self,
        fold: &F,
        value: &Value,
        effect: Effect,
        traits: Traits,
    ) -> Result<bool> {
        match self {
            Self::Options(partial) => {
                fold.add(partial, value, effect)?;
                // Skipping could hide a cycle, and with it a "best" move that only goes round it.
                Ok(traits.acyclic && fold.settled(partial))
            }
            Self::Parts(sum) => {
                fold.plus(sum, value);
                Ok(false)
            }
        }
    }
}
