//! Exact answers for two-player combinatorial games: who can force a win, who can force a loss,
//! who takes a match of many rounds, and the theory of their values.
//!
//! | You have | Start with |
//! |---|---|
//! | rules in Rust | [`Game`], then [`Solver`] and [`Match`] |
//! | a RON file or a bundled game | [`Definition`], then [`study`] |
//! | every position to solve | [`Packing`], then [`Census`] |
//! | values to calculate with | [`ShortGame`] and [`Calculator`] |
//! | something else to compute over a game | [`Fold`] and [`Evaluator`] |
//! | a game to test | [`conformance`] |
//!
//! ```
//! use bouton::{Control, Game, Match, Moves, Player, Result, Solver, Winner};
//!
//! /// Take one counter or two.
//! struct Counters;
//!
//! impl Game for Counters {
//!     type Position = u32;
//!
//!     fn moves(&self, heap: &u32, _: Player, moves: &mut Moves<u32>) -> Result<()> {
//!         moves.extend([1, 2].into_iter().filter_map(|taken| heap.checked_sub(taken)))
//!     }
//! }
//!
//! let mut solver = Solver::new(&Counters);
//! assert_eq!(solver.powers(&20, Player::Left)?.control(), Some(Control::Controls));
//!
//! let result = Match::of(1_000_000).solve(&[solver.round(&20)?])?;
//! assert_eq!(result.winner, Winner::First);
//! # Ok::<(), bouton::Error>(())
//! ```
//!
//! Large games are solved on all cores, within the [`Limits`] of a [`Budget`].
//!
//! The default feature `cli` builds the `bouton` command. A library user can switch it off, and keep
//! `png` to draw a [`Figure`] in pixels. The feature `mpi` joins a [`Cluster`] through MPI.

mod base;
#[cfg(feature = "cli")]
pub mod cli;
pub mod conformance;
mod expr;
mod game;
mod report;
mod rules;
mod solve;
mod store;
pub mod study;
mod theory;

pub use base::{
    Budget, Cluster, Error, ErrorKind, Limits, Place, Progress, Result, Share, Source, Transport,
};
pub use expr::{Members, Value};
pub use game::{
    Diagram, Effect, Ending, Expansion, Game, Genus, Held, Move, Moves, Notation, Outcome,
    Packable, Packing, Play, Player, Scan, Scene, Shape, Sum, Traits, Verdict,
};
pub use petgraph;
pub use report::{Chart, Commentary, Figure, Format, Sheet};
pub use rules::{Definition, Derived, Kind, Loaded, Task, WordCount};
pub use solve::census::{Bar, Census, Counts, Standing};
pub use solve::matches::{Aim, Decide, Match, MatchResult, Next, Plan, Round, Stage, Step, Winner};
pub use solve::{Codec, Evaluator, Fold, Node, Solver, folds, position_graph};
pub use theory::{
    Calculator, Class, Control, Corner, Dyadic, Goal, Mex, Nimber, Period, Powers, ShortGame,
    Spelling, Term, Theorem, Thermograph,
};
