//! What users ask about a loaded game, answered as reports.
//!
//! Each report serializes to the JSON of the command of the same name, and displays as its text.
//!
//! ```
//! use bouton::{Budget, Definition, Match, Play, Winner, study};
//!
//! let budget = Budget::default();
//! let trie = Definition::open("trie", &budget)?.load(&budget)?;
//! let report = study::play_match(&[trie], &[], &[Play::Normal], Match::of(3), &budget)?;
//! assert_eq!(report.winner, Winner::First);
//! println!("{report}");
//! # Ok::<(), bouton::Error>(())
//! ```

mod analyst;
mod bout;
mod calc;
mod census;
mod check;
mod crib;
mod graph;
mod list;
mod lookup;
mod matches;
mod naming;
mod opponent;
mod period;
mod quotient;
mod roll;
mod shelf;
mod solve;
mod subject;
pub(crate) mod table;
mod value;
mod view;
mod worth;

pub use analyst::{Analyst, Rating};
pub use bout::{Bout, Hints, PlayedRound, Record};
pub use calc::{CalcReport, Session};
pub use census::{CensusReport, Files, PerfectGame, Turn, census, census_among};
pub use check::{CheckReport, Claim, check};
pub use crib::Crib;
pub use graph::{Arrow, Extent, GraphReport, Vertex};
pub use list::{GameList, Listing, list};
pub use lookup::look_up;
pub use matches::{MatchReport, RoundReport, Starter, judge, play_match};
pub use period::{PeriodReport, Vary, period};
pub use quotient::{Generator, QuotientReport, quotient};
pub use solve::{Answer, MoveReport, Question, SolveReport, solve, solve_in_stages};
pub use subject::{NamedMove, Subject};
pub use table::{Cell, Column, Experiment, Range, Rows, Table, Totals};
pub use value::{OptionReport, ValueReport, value};
pub use view::{Choice, View};
pub use worth::{ImpartialValue, PartizanValue, Worth};
