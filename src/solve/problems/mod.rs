//! The problems that pruned search solves.

mod couples;
mod goals;
mod margins;
mod parts;
mod rating;
mod recent;
mod sums;
mod values;
mod whole;

pub(super) use couples::Couples;
pub(super) use goals::Goals;
pub(super) use margins::Margins;
pub(super) use parts::Mirrored;
pub(super) use rating::{LAST, Rater};
pub(super) use sums::Sums;
pub(super) use values::Values;
