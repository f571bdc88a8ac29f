//! The engines, and the [`Solver`] that picks among them.

mod arena;
mod evaluator;
mod fold;
pub mod folds;
mod forcing;
pub(crate) mod matches;
mod retrograde;
mod solver;
mod table;

pub use arena::{Node, position_graph};
pub use evaluator::Evaluator;
pub use fold::{Codec, Fold};
pub use solver::Solver;
