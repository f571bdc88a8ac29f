//! `bouton value`.

use std::path::PathBuf;

use bouton::{Budget, Result, study};

use super::Output;
use super::game::Setup;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let game = self.setup.load(self.game, budget)?;
        Ok(Output::of(study::value(&game, &self.setup.at, budget)?, json))
    }
}
