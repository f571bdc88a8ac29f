//! What pruned search is asked.

use std::hash::Hash;

use super::worker::{Stop, Worker};
use crate::base::Result;
use crate::game::{Effect, Player};

/// A game tree whose nodes have values for the mover. Where they are only won or lost, those are
/// [`WON`] and [`LOST`].
pub(in crate::solve) trait Problem: Sync + Sized {
    /// The part of a node under which it is remembered.
    type Key: Clone + Eq + Hash + Send + Sync;
    /// The rest. Nodes that differ only in this share an entry, and bound each other's values.
    type Claim: Copy + Send + Sync;
    /// What is known of the nodes with one key. The default is nothing.
    type Entry: Copy + Default + Send;
    /// The buffers of a node that is being searched. They are used again for later ones.
    type Frame: Default + Send;
    /// One thread's buffers.
    type Scratch: Send;

    fn scratch(&self) -> Self::Scratch;

    /// A bound on a node's value that tells whether it is at least `beta`.
    fn choose(
        worker: &mut Worker<'_, Self>,
        node: &Node<Self>,
        frame: &mut Self::Frame,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop>;

    /// The least and the most that a node's value can be.
    fn recall(node: &Node<Self>, entry: &Self::Entry) -> [i64; 2];

    /// Notes that a node's value is at least `bound`, or else at most that.
    fn record(node: &Node<Self>, entry: &mut Self::Entry, bound: i64, is_least: bool);

    /// A small number that is the same for nodes that take about as long to search.
    #[inline]
    fn tier(_node: &Node<Self>, depth: usize) -> usize {
        depth
    }

    /// Notes what else the search of a node has shown.
    fn annotate(_frame: &Self::Frame, _entry: &mut Self::Entry) {}

    /// Hears that a thread has taken so many more steps.
    fn pause(&self, _scratch: &mut Self::Scratch, _steps: usize) {}
}

/// A problem that is searched by [alpha-beta](Worker::alpha_beta).
pub(in crate::solve) trait Minimax: Problem {
    /// A move that has been listed, but not yet made.
    type Step: Send;

    /// Lists the moves, and gives the best value that the mover has without any of those: by an
    /// option that ends play, or because it is over.
    fn expand(
        &self,
        scratch: &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut Vec<Choice<Self::Step>>,
    ) -> Result<Option<i64>>;

    /// Rates the moves. Each is expected to cost `effort` steps of search.
    fn rate(
        &self,
        scratch: &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut [Choice<Self::Step>],
        effort: usize,
    ) -> Result<()>;

    fn follow(
        &self,
        scratch: &mut Self::Scratch,
        node: &Node<Self>,
        choice: &Choice<Self::Step>,
    ) -> Result<Reached<Self>>;
}

pub(in crate::solve) const WON: i64 = 1;
pub(in crate::solve) const LOST: i64 = -1;

#[inline]
pub(in crate::solve) fn value_of(wins: bool) -> i64 {
    if wins { WON } else { LOST }
}

pub(in crate::solve) struct Node<P: Problem> {
    pub(in crate::solve) key: P::Key,
    pub(in crate::solve) claim: P::Claim,
    pub(in crate::solve) mover: Player,
}

pub(in crate::solve) enum Reached<P: Problem> {
    Value(i64),
    Node(Node<P>),
}

pub(in crate::solve) struct Choice<Step> {
    pub(in crate::solve) step: Step,
    pub(in crate::solve) effect: Effect,
    /// The same number for the same move in any position, as nearly as can be told.
    pub(in crate::solve) change: u32,
    /// The highest is tried first.
    pub(in crate::solve) rating: i32,
}

impl<Step> Choice<Step> {
    #[inline]
    pub(in crate::solve) fn new(step: Step, effect: Effect, change: u32) -> Self {
        Self { step, effect, change, rating: 0 }
    }
}
