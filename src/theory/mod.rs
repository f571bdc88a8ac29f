//! Values with no game attached.

mod dyadic;
mod nimber;
mod powers;
mod short;

pub(crate) use dyadic::Dyadic;
pub use nimber::{Mex, Nimber};
pub use powers::{Control, Goal, Powers};
pub(crate) use short::{Short, ShortGames};
