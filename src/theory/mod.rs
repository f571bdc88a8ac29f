//! Values with no game attached.

mod dyadic;
mod misere;
mod nimber;
mod period;
mod powers;
mod short;

pub(crate) use dyadic::Dyadic;
pub(crate) use misere::{Element, Partial, Presentation, Quotient};
pub use nimber::{Mex, Nimber};
pub use period::{Period, Theorem};
pub(crate) use period::{Prover, Reach};
pub use powers::{Control, Goal, Powers};
pub(crate) use short::{Short, ShortGames};
