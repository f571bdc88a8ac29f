//! The folds that come with the [`Evaluator`](crate::Evaluator).

mod can_force;
mod canonical;
mod genera;
mod grundy;
mod margin;

pub use can_force::CanForce;
pub(super) use can_force::refuse_score;
pub(super) use canonical::{BothSides, Canonical};
pub(crate) use genera::Genera;
pub use grundy::Grundy;
pub use margin::Margin;
pub(super) use margin::{margin_overflow, margin_through};
