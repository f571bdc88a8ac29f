//! The reports of [`study`](crate::study) for a person: each one's `Display`, and figures.

mod calc;
mod census;
mod check;
mod commentary;
mod figure;
mod graph;
mod layout;
mod list;
mod matches;
mod partizan;
mod period;
mod quotient;
mod scene;
mod solve;
mod table;
mod value;

pub use commentary::Commentary;
pub use figure::{Chart, Figure};
pub use table::{Format, Sheet};
