//! The subset of Python in which rules are written, compiled to native code. It knows no game.
//!
//! `syntax` parses a field and refuses what lies outside the subset. `compile` turns it into
//! Cranelift's IR, inferring types and ranges as it goes, and `native` runs the result. A [`Scope`]
//! evaluates constants that way, and `record` applies rules to packed variables.

mod compile;
mod formula;
mod graph;
mod native;
mod record;
mod scope;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use formula::{Formula, Slots};
pub(crate) use graph::Graph;
pub(crate) use record::{
    Bounds, Described, Fault, LEFT, Layout, Line, Machine, Rewrite, Rule, Tests, Variables,
};
pub(crate) use scope::{Predicate, Scope};
pub(crate) use syntax::{Block, Code, Expr, Name, Names, Stmt};
pub use value::{Members, Value};
