//! `bouton match`.

use std::path::PathBuf;

use super::Output;
use super::game::{Setup, number};
use crate::{Budget, Decide, Match, Next, Play, Player, Result, study};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// .ron files or names of bundled games, which repeat round by round
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
    /// The number of rounds, up to 10^18
    #[arg(long, value_name = "K", value_parser = rounds, allow_negative_numbers = true)]
    rounds: u64,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    setup: Setup,
}

/// How the rounds of a match are chained.
#[derive(clap::Args)]
pub(super) struct Terms {
    /// The conventions, which repeat round by round [default: normal]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    play: Vec<Play>,
    /// Who starts the next round
    #[arg(long, default_value = "loser", ignore_case = true)]
    next: Next,
    /// Who takes the match
    #[arg(long, default_value = "last", ignore_case = true)]
    decide: Decide,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let Self { games, rounds, terms, setup } = self;
        let (rules, plays) = (terms.rules(rounds, setup.first), terms.plays(Play::Normal));
        let games = setup.load_all(&games, budget)?;
        Ok(Output::of(study::play_match(&games, &setup.at, &plays, rules, budget)?, json))
    }
}

impl Terms {
    pub(super) fn rules(&self, rounds: u64, first: Player) -> Match {
        Match { rounds, first, next: self.next, decide: self.decide }
    }

    pub(super) fn plays(&self, default: Play) -> Vec<Play> {
        if self.play.is_empty() { vec![default] } else { self.play.clone() }
    }
}

pub(super) fn rounds(text: &str) -> Result<u64, &'static str> {
    number(text).map_err(|_| "write a whole number of rounds from 1 to 10^18")
}
