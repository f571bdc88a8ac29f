//! Values with no game attached.

mod nimber;
mod powers;

pub use nimber::{Mex, Nimber};
pub use powers::{Control, Goal, Powers};
