//! `bouton census`.

use std::path::PathBuf;

use super::Output;
use super::game::Setup;
use super::picture::Picture;
use crate::study::{self, Files, Question};
use crate::{Budget, Cluster, Figure, Play, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    setup: Setup,
    /// The convention
    #[arg(long, default_value = "normal", ignore_case = true)]
    play: Play,
    /// Stores the results for `solve --db`; run again, it goes on where it stopped
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Lets --save and --list replace other files
    #[arg(long)]
    force: bool,
    /// Writes every position with its result, as CSV
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Draws the histogram in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = Picture::new)]
    plot: Option<Picture>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, cluster: &Cluster, budget: &Budget) -> Result<Output> {
        let Self { game, setup, play, save, force, list, plot } = self;
        let game = setup.load(game, budget)?;
        let question =
            Question { at: setup.at, first: setup.first, play: Some(play), moves: false };
        let report =
            study::census_among(cluster, &game, &question, &Files { save, force, list }, budget)?;
        let plotted = plot
            .filter(|_| cluster.is_leader())
            .map_or(Ok(()), |picture| picture.write(&Figure::histogram(&report), budget));
        Ok(Output::of(report, json).along_with(plotted))
    }
}
