//! `--whole` and `--plot`: the ways to see a value.

use std::fmt::Display;

use serde::Serialize;

use super::Output;
use super::picture::Picture;
use crate::study::Subject;
use crate::{Budget, Calculator, Error, Figure, Result, ShortGame};

#[derive(Clone, clap::Args)]
pub(super) struct Showing {
    /// Writes a long value out, where the report would summarise it
    #[arg(long)]
    pub(super) whole: bool,
    /// Draws the thermograph in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = Picture::new)]
    plot: Option<Picture>,
}

impl Showing {
    pub(super) fn output(&self, report: impl Serialize + Display + 'static, json: bool) -> Output {
        if self.whole {
            Output::either(report, |report, out| write!(out, "{report:#}"), json)
        } else {
            Output::of(report, json)
        }
    }

    /// Draws the thermograph, if that was asked for.
    pub(super) fn plot(
        &self,
        game: Option<ShortGame>,
        of: Option<&Subject>,
        budget: &Budget,
    ) -> Result<()> {
        let Some(picture) = &self.plot else { return Ok(()) };
        let game = game.ok_or_else(|| {
            Error::input("only a game has a thermograph")
                .help("end with a game, or leave out --plot")
        })?;
        picture.write(&Figure::thermograph(game, of, &Calculator::new(budget))?, budget)
    }
}
