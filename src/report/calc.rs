//! The text of `calc`. All but the term itself is a comment, so that it reads back.

use std::fmt::{self, Display, Formatter};

use super::layout::table;
use super::partizan::{measures, spelled};
use crate::study::CalcReport;
use crate::theory::{Corner, Term};

/// A long game is summarised, unless the format is `{:#}`.
impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_whole = f.alternate();
        match self {
            Self::Game(game) => write!(f, "{}", spelled(*game, is_whole)),
            Self::Thermograph(game) => write!(f, "thermograph({})", spelled(*game, is_whole)),
            Self::List(games) => {
                f.write_str("{")?;
                for (at, &game) in games.iter().enumerate() {
                    write!(f, "{}{}", if at == 0 { "" } else { "," }, spelled(game, is_whole))?;
                }
                f.write_str("}")
            }
            Self::Truth(holds) => holds.fmt(f),
            Self::Class(class) => class.fmt(f),
        }
    }
}

/// A long game is summarised, unless the format is `{:#}`.
impl Display for CalcReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (term, mut rows) = match self {
            Self::Game(game) => (Term::Game(game.value), measures(game, f.alternate())),
            Self::Thermograph(game) => {
                let walls = [
                    ("left wall", &game.thermograph.left_wall),
                    ("right wall", &game.thermograph.right_wall),
                ];
                let mut rows = measures(game, f.alternate());
                rows.extend(walls.map(|(name, wall)| vec![name.to_owned(), corners(wall)]));
                (Term::Thermograph(game.value), rows)
            }
            Self::List { values } => (Term::List(values.clone()), Vec::new()),
            Self::Truth { holds } => (Term::Truth(*holds), Vec::new()),
            Self::Class { class } => (Term::Class(*class), Vec::new()),
        };
        term.fmt(f)?;
        writeln!(f)?;
        rows.iter_mut().for_each(|row| row[0].insert_str(0, "# "));
        table(f, rows.into_iter())
    }
}

fn corners(wall: &[Corner]) -> String {
    let corner = |Corner { temperature, value }: &Corner| format!("{value} at t = {temperature}");
    wall.iter().map(corner).collect::<Vec<_>>().join(", ")
}
