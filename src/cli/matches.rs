//! `bouton match`.

use std::path::PathBuf;

use bouton::{Budget, Decide, Match, Next, Play, Result, study};

use super::Output;
use super::game::{Setup, number};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// .ron files or names of bundled games, which repeat round by round
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
    /// The number of rounds, up to 10^18
    #[arg(long, value_name = "K", value_parser = rounds, allow_negative_numbers = true)]
    rounds: u64,
    /// The conventions, which repeat round by round
    #[arg(long, value_delimiter = ',', default_value = "normal", ignore_case = true)]
    play: Vec<Play>,
    /// Who starts the next round
    #[arg(long, default_value = "loser", ignore_case = true)]
    next: Next,
    /// Who takes the match
    #[arg(long, default_value = "last", ignore_case = true)]
    decide: Decide,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let Self { games, rounds, play, next, decide, setup } = self;
        let rules = Match { rounds, first: setup.first, next, decide };
        let games = setup.load_all(&games, budget)?;
        Ok(Output::of(study::play_match(&games, &setup.at, &play, rules, budget)?, json))
    }
}

fn rounds(text: &str) -> Result<u64, &'static str> {
    number(text).map_err(|_| "write a whole number of rounds from 1 to 10^18")
}
