//! From a RON definition to a [`Game`](crate::Game).

mod board;
mod bundled;
mod custom;
mod definition;
mod fact;
mod family;
mod field;
mod graph;
mod heaps;
mod identity;
mod loaded;
mod loader;
mod schema;
mod syntax;
mod template;
mod words;

pub use board::Derived;
pub(crate) use custom::graph6;
pub use definition::{Definition, Kind};
pub(crate) use fact::Fact;
pub(crate) use family::{Family, FamilyTask, Starts};
pub(crate) use heaps::LARGEST_SIEVED;
pub(crate) use loaded::Job;
pub use loaded::{Loaded, Task};
pub use words::WordCount;
pub(crate) use words::contest;
