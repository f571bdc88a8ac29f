//! What every other folder needs: errors, the limits of a run, and users' text.

mod budget;
mod cells;
mod cluster;
mod crew;
mod error;
mod hashing;
mod memory;
#[cfg(feature = "mpi")]
mod mpi;
mod pace;
mod recursion;
mod source;
mod wording;

pub use budget::{Budget, Limits, Progress};
pub(crate) use cells::{as_text, from_csv};
pub use cluster::{Cluster, Share, Transport};
pub(crate) use crew::Crew;
pub use error::{Error, ErrorKind, Place, Result};
pub(crate) use hashing::hash;
pub(crate) use pace::Pace;
pub(crate) use recursion::{Again, deeper, memoized};
pub use source::Source;
pub(crate) use source::composed;
pub(crate) use wording::{count, grouped, list, nearest, quoted, size};
