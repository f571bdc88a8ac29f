//! The integration tests, as one program so that they link once.

mod board;
mod board_input;
#[cfg(feature = "cli")]
mod browser;
mod calc;
mod census;
#[cfg(feature = "cli")]
mod cli;
mod cluster;
mod conformance;
mod custom;
#[cfg(feature = "cli")]
mod database;
mod definitions;
#[cfg(feature = "cli")]
mod docs;
mod files;
mod fuzz;
mod graphs;
mod heaps;
mod limits;
mod matches;
mod misere;
#[cfg(all(feature = "cli", feature = "mpi"))]
mod mpi;
mod naive;
mod nimbers;
mod periods;
mod pictures;
mod plain_census;
mod play;
#[cfg(feature = "cli")]
mod prompt;
mod search;
#[cfg(feature = "cli")]
mod server;
mod short_games;
mod solver;
mod support;
mod table;
#[cfg(feature = "cli")]
mod table_files;
mod trees;
mod values;
mod words;
