//! Misère play of impartial games: Conway's genus, and the quotients of Plambeck and Siegel.

mod diagram;
mod genus;
mod monoid;
mod outcomes;
mod presentation;
mod quotient;

pub(crate) use monoid::Element;
pub(crate) use presentation::Presentation;
pub(crate) use quotient::{Partial, Quotient};
