//! The positions that a thread has open, and the options that they have yet to visit.

use crate::base::{Budget, Result};
use crate::game::{Move, Player};

/// How many options may wait on the stack before those of the outer frames are forgotten.
const MOST_PENDING: usize = 1 << 18;

pub(super) struct Frame<P, T> {
    /// The move that led here.
    pub(super) arrival: Move<P>,
    pub(super) mover: Player,
    /// What is known of the value so far.
    pub(super) gathered: T,
    /// How many of the stack's `pending` and `deferred` are this frame's.
    pending: u32,
    deferred: u32,
    visited_one: bool,
}

pub(super) struct Stack<P, T> {
    pub(super) frames: Vec<Frame<P, T>>,
    /// The innermost frame's options come last, and are taken from the end.
    pub(super) pending: Vec<Move<P>>,
    /// Options put off because another thread had them in hand.
    deferred: Vec<Move<P>>,
    /// This many outer frames have forgotten their options, and must list them again.
    forgetful: usize,
}

impl<P, T> Stack<P, T> {
    pub(super) fn new() -> Self {
        Self { frames: Vec::new(), pending: Vec::new(), deferred: Vec::new(), forgetful: 0 }
    }

    /// Opens a frame whose options are the last `options` of `pending`.
    #[inline]
    pub(super) fn push(
        &mut self,
        (arrival, mover): (Move<P>, Player),
        gathered: T,
        options: usize,
        budget: &Budget,
    ) -> Result<()> {
        let pending = u32::try_from(options).expect("`Moves` holds fewer");
        let frame = Frame { arrival, mover, gathered, pending, deferred: 0, visited_one: false };
        budget.push(&mut self.frames, frame)?;
        if self.pending.len() > MOST_PENDING {
            self.forget();
        }
        Ok(())
    }

    /// Closes the innermost frame, whatever options it has left.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Frame<P, T>> {
        let (forgot, frame) = (self.has_forgotten(), self.frames.pop()?);
        if forgot {
            self.forgetful = self.frames.len();
        } else {
            self.pending.truncate(self.pending.len() - frame.pending as usize);
            self.deferred.truncate(self.deferred.len() - frame.deferred as usize);
        }
        Some(frame)
    }

    /// Whether the innermost frame must be opened afresh.
    #[inline]
    pub(super) fn has_forgotten(&self) -> bool {
        self.frames.len() <= self.forgetful
    }

    /// The innermost frame's next option and the player to move there, and whether it may be put
    /// off. The first may not: it often settles the value, and its siblings would be wasted work.
    #[inline]
    pub(super) fn next_option(&mut self) -> Option<(Move<P>, Player, bool)> {
        let frame = self.frames.last_mut()?;
        let (option, may_defer) = if frame.pending > 0 {
            frame.pending -= 1;
            (self.pending.pop()?, std::mem::replace(&mut frame.visited_one, true))
        } else {
            frame.deferred = frame.deferred.checked_sub(1)?;
            (self.deferred.pop()?, false)
        };
        let next = option.effect.next(frame.mover);
        Some((option, next, may_defer))
    }

    /// Puts off an option of the innermost frame until its others are done.
    pub(super) fn defer(&mut self, option: Move<P>) {
        if let Some(frame) = self.frames.last_mut() {
            frame.deferred += 1;
            self.deferred.push(option);
        }
    }

    /// The frame with which a new one is compared. A search that goes round a cycle goes round for
    /// ever, so it meets this one again (Brent, 1980), and the memo needs no marks.
    #[inline]
    pub(super) fn landmark(&self) -> Option<&Frame<P, T>> {
        self.frames.get((1 << self.frames.len().checked_ilog2()?) - 1)
    }

    /// Drops the options of all frames but the innermost. A game both deep and wide, such as one
    /// large heap of Nim, would otherwise need memory for all of its moves at once.
    #[cold]
    fn forget(&mut self) {
        let (outermost, innermost) = (self.forgetful, self.frames.len() - 1);
        // The outermost may have been listed before. New work has to pay for listing it again.
        let relisted = self.frames[outermost].pending as usize;
        if self.pending.len() > MOST_PENDING + 2 * relisted {
            self.pending.drain(..self.pending.len() - self.frames[innermost].pending as usize);
            self.deferred.clear();
            self.forgetful = innermost;
        }
    }
}
