//! `bouton match`.

use std::path::PathBuf;

use bouton::{Budget, Decide, Match, Next, Play, Result, study};

use super::Output;
use super::game::Setup;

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

/// Reads `1000`, `1_000`, `1e3` and `10^3`.
fn rounds(text: &str) -> Result<u64, &'static str> {
    let text = text.replace('_', "");
    let number = |digits: &str| digits.parse::<u64>().ok();
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let rounds = match (text.split_once(['e', 'E']), text.split_once('^')) {
        (Some((factor, exponent)), _) => {
            number(factor).zip(power(10, exponent)).and_then(|(a, b)| a.checked_mul(b))
        }
        (_, Some((base, exponent))) => number(base).and_then(|base| power(base, exponent)),
        _ => number(&text),
    };
    rounds.ok_or("write a whole number of rounds from 1 to 10^18")
}
