//! Values with no game attached.

mod dyadic;
mod misere;
mod nimber;
mod partizan;
mod period;
mod powers;
mod short;

pub use dyadic::Dyadic;
pub(crate) use misere::{Element, Partial, Presentation, Quotient};
pub use nimber::{Mex, Nimber};
pub(crate) use partizan::{Arguments, Library, Variables, evaluate, usages};
pub use partizan::{Calculator, Class, Corner, ShortGame, Spelling, Term, Thermograph};
pub use period::{Period, Theorem};
pub(crate) use period::{Prover, Reach};
pub use powers::{Control, Goal, Powers};
pub(crate) use short::{Forms, Options, Short, ShortGames};
