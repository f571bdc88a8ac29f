//! The reports of [`study`](crate::study) for a person: each one's `Display`, and figures.

mod calc;
mod census;
mod check;
mod figure;
mod layout;
mod list;
mod matches;
mod partizan;
mod period;
mod quotient;
mod solve;
mod table;
mod value;

pub use figure::{Chart, Figure};
pub use table::{Format, Sheet};
