//! What the texts of `value` and `calc` say of a short game.

use std::fmt::{self, Display};

use crate::base::{Budget, grouped, size};
use crate::study::PartizanValue;
use crate::theory::{Calculator, Class, ShortGame, Spelling};

/// A value of more bytes than ten lines hold is summarised.
const LONGEST_READ: u64 = 800;

/// The characters that are shown of a value in a summary, a table or a title.
pub(super) const LONGEST_CELL: usize = 60;

/// The customary spelling or, if that is long, its beginning and length.
pub(super) fn spelled(game: ShortGame, is_whole: bool) -> impl Display {
    fmt::from_fn(move |f| {
        let calculator = Calculator::new(&Budget::default());
        let spelling = Spelling::customary(game, &calculator).map_err(|_| fmt::Error)?;
        match spelling.length() {
            length if length > Spelling::LONGEST => {
                let most = size(Spelling::LONGEST);
                write!(f, "{spelling:.LONGEST_CELL$} (over the {most} that can be written out)")
            }
            length if length > LONGEST_READ && !is_whole => {
                write!(
                    f,
                    "{spelling:.LONGEST_CELL$} ({} bytes; --whole shows all)",
                    grouped(length)
                )
            }
            _ => write!(f, "{spelling}"),
        }
    })
}

/// The rows of a table.
pub(super) fn measures(value: &PartizanValue, is_whole: bool) -> Vec<Vec<String>> {
    let PartizanValue { class, thermograph, atomic_weight, stops: [left, right], birthday, .. } =
        value;
    let winner = match class {
        Class::L => "Left wins, whoever starts",
        Class::R => "Right wins, whoever starts",
        Class::N => "whoever starts wins",
        Class::P => "whoever starts loses",
    };
    let rows = [
        ("class", format!("{class}: {winner}")),
        ("temperature", thermograph.temperature.to_string()),
        ("mean", thermograph.mean.to_string()),
        ("stops", format!("{left} if Left starts, {right} if Right does")),
        ("birthday", birthday.to_string()),
    ];
    let weight = atomic_weight.map(|it| ("atomic weight", spelled(it, is_whole).to_string()));
    rows.into_iter().chain(weight).map(|(name, text)| vec![name.to_owned(), text]).collect()
}
