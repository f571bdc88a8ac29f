//! `bouton solve`.

use std::path::PathBuf;

use super::game::Setup;
use super::output::Instalments;
use super::{Output, Spinner};
use crate::study::{self, Question};
use crate::{Budget, Error, Play, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// Solves only these conventions [default: both]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    play: Vec<Play>,
    /// Gives the result of every move
    #[arg(long)]
    moves: bool,
    /// Answers from a file that `census --save` has written
    #[arg(long, value_name = "FILE")]
    db: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget, spinner: &Spinner) -> Result<Output> {
        let game = self.setup.load(self.game, budget)?;
        let play = self.play.first().copied().filter(|one| self.play.iter().all(|it| it == one));
        let question =
            Question { at: self.setup.at, first: self.setup.first, play, moves: self.moves };
        if let Some(database) = self.db {
            if play.is_none() && !self.play.is_empty() {
                return Err(
                    Error::input("a database holds one convention").help("leave out --play")
                );
            }
            return Ok(Output::of(study::look_up(&game, &question, &database, budget)?, json));
        }
        let printed = Instalments::default();
        let report = study::solve_in_stages(&game, &question, budget, &|so_far| {
            if !json {
                spinner.suspend(|| printed.print(&so_far.opening()));
            }
        })?;
        Ok(Output::either(
            report,
            move |it, out| write!(out, "{}{}", printed.rest(&it.opening()), it.closing()),
            json,
        ))
    }
}
