//! The reports of [`study`](crate::study) as text for a person. Each file gives one its `Display`.

mod check;
mod layout;
mod list;
mod matches;
mod period;
mod quotient;
mod solve;
mod value;
