//! `bouton quotient`.

use std::path::PathBuf;

use super::game::{Settings, number};
use super::{LIMIT_REACHED, Output};
use crate::{Budget, Result, study};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// The largest heap [default: all, or as far as a few seconds' work goes]
    #[arg(long, value_name = "N", value_parser = number)]
    up_to: Option<u64>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let game = self.settings.open_one(self.game, budget)?.load(budget)?;
        let report = study::quotient(&game, self.up_to, budget)?;
        let status = if report.limit.is_some() { LIMIT_REACHED } else { 0 };
        Ok(Output::of(report, json).with_status(status))
    }
}
