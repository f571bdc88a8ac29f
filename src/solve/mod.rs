//! The engines, and the [`Solver`] that picks among them.

mod appraisal;
mod arena;
mod attractor;
pub(crate) mod census;
mod descent;
mod evaluator;
mod fold;
pub mod folds;
mod forcing;
mod gift_horses;
pub(crate) mod matches;
mod negamax;
mod problems;
mod pruning;
mod retrograde;
mod scoring;
mod search;
mod solver;
mod table;
mod team;

pub use arena::{Node, position_graph};
pub use evaluator::Evaluator;
pub use fold::{Codec, Fold};
pub use solver::Solver;
pub(crate) use solver::{Options, distinct_moves};
