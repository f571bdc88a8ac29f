//! What the texts of `value` and `calc` say of a short game.

use std::fmt::{self, Display};

use crate::base::{Budget, count, grouped};
use crate::study::PartizanValue;
use crate::theory::{Calculator, Class, ShortGame, Spelling};

/// A value of more characters than ten lines hold is summarised.
const LONGEST_READ: usize = 800;

/// The characters that are shown of a value in a summary, a table or a title.
pub(super) const LONGEST_CELL: usize = 60;

/// The customary spelling or, if that is long, its beginning and size.
pub(super) fn spelled(game: ShortGame, is_whole: bool) -> impl Display {
    fmt::from_fn(move |f| {
        let calculator = Calculator::new(&Budget::default());
        let spelling = Spelling::new(game, &calculator).map_err(|_| fmt::Error)?;
        let (beginning, size) = (format!("{spelling:.LONGEST_READ$}"), spelling.size());
        if !beginning.ends_with('…') {
            f.write_str(&beginning)
        } else if size > Spelling::LARGEST {
            let most = grouped(Spelling::LARGEST);
            write!(f, "{spelling:.LONGEST_CELL$} (over {most} games, too many to write out)")
        } else if is_whole {
            write!(f, "{spelling}")
        } else {
            write!(
                f,
                "{spelling:.LONGEST_CELL$} ({} in all; --whole shows it)",
                count(size, "game")
            )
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
