//! The folds that come with the [`Evaluator`](crate::Evaluator).

mod can_force;
mod grundy;
mod margin;

pub use can_force::CanForce;
pub(super) use can_force::refuse_score;
pub use grundy::Grundy;
pub use margin::Margin;
