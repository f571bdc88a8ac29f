//! `bouton value`.

use std::path::PathBuf;

use super::Output;
use super::game::Setup;
use super::showing::Showing;
use crate::study::{self, Question};
use crate::{Budget, Play, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// With `misere`, gives the genus of an impartial game too
    #[arg(long, default_value = "normal", ignore_case = true)]
    play: Play,
    /// Gives the value of every option
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    showing: Showing,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let game = self.setup.load(self.game, budget)?;
        let question = Question {
            at: self.setup.at,
            first: self.setup.first,
            play: Some(self.play),
            moves: self.moves,
        };
        let report = study::value(&game, &question, budget)?;
        let drawn = self.showing.plot(Some(report.value.game()), Some(&report.subject), budget);
        Ok(self.showing.output(report, json).along_with(drawn))
    }
}
