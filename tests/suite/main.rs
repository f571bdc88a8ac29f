//! The integration tests, as one program so that they link once.

#[cfg(feature = "cli")]
mod cli;
mod conformance;
mod custom;
mod definitions;
#[cfg(feature = "cli")]
mod docs;
mod files;
mod heaps;
mod limits;
mod matches;
mod naive;
mod solver;
mod support;
mod words;
