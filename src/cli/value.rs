//! `bouton value`.

use std::path::PathBuf;

use bouton::study::{self, Question};
use bouton::{Budget, Play, Result};

use super::Output;
use super::game::Setup;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// With `misere`, gives the genus too
    #[arg(long, default_value = "normal", ignore_case = true)]
    play: Play,
    /// Gives the value of every option
    #[arg(long)]
    moves: bool,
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
        Ok(Output::of(study::value(&game, &question, budget)?, json))
    }
}
