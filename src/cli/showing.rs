//! `--whole` and `--plot`: the ways to see a value.

use std::fmt::Display;
use std::path::PathBuf;

use bouton::study::Subject;
use bouton::{Budget, Calculator, Error, ErrorKind, Figure, Result, ShortGame};
use serde::Serialize;

use super::Output;

#[derive(Clone, clap::Args)]
pub(super) struct Showing {
    /// Writes a long value out, where the report would summarise it
    #[arg(long)]
    pub(super) whole: bool,
    /// Draws the thermograph in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = Picture::new)]
    plot: Option<Picture>,
}

#[derive(Clone)]
struct Picture {
    path: PathBuf,
    is_png: bool,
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
        let Some(Picture { path, is_png }) = &self.plot else { return Ok(()) };
        let game = game.ok_or_else(|| {
            Error::input("only a game has a thermograph")
                .help("end with a game, or leave out --plot")
        })?;
        let figure = Figure::thermograph(game, of, &Calculator::new(budget))?;
        let bytes = if *is_png { figure.png() } else { figure.svg().into() };
        std::fs::write(path, bytes).map_err(|error| {
            Error::new(ErrorKind::Limit, format!("cannot write `{}`: {error}", path.display()))
        })
    }
}

impl Picture {
    /// Refuses a slip before the work is done, not after.
    fn new(text: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(text);
        let ends = |with| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(with));
        if !ends("png") && !ends("svg") {
            return Err("end the name in .svg or .png");
        }
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return Err("its folder does not exist");
        }
        Ok(Self { is_png: ends("png"), path })
    }
}
