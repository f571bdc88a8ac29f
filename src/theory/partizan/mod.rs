//! The theory of partizan games, as users meet it.

mod calculator;
mod game;
mod infinitesimals;
mod notation;
mod temperature;
mod thermograph;

pub use calculator::Calculator;
pub use game::{Class, ShortGame};
pub(crate) use notation::{Arguments, Library, Variables, evaluate, usages};
pub use notation::{Spelling, Term};
pub use thermograph::{Corner, Thermograph};
