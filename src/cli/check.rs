//! `bouton check`.

use std::path::PathBuf;

use super::game::Settings;
use super::{EXCEPTION_FOUND, Output};
use crate::{Budget, Result, study};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// .ron files, or names of bundled games
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let games = self.settings.open(&self.games, budget)?;
        let reports = games.iter().map(|game| study::check(game, budget));
        let reports = reports.collect::<Result<Vec<_>>>()?;
        let ok = reports.iter().all(|report| report.ok);
        let data = serde_json::json!({"ok": ok, "games": reports});
        let output = Output::either(
            data,
            move |_, out| reports.iter().try_for_each(|it| write!(out, "{it}")),
            json,
        );
        Ok(output.with_status(if ok { 0 } else { EXCEPTION_FOUND }))
    }
}
