//! The arguments that choose a game and a position.

use std::path::PathBuf;

use crate::{Budget, Definition, Loaded, Result};

#[derive(clap::Args)]
pub(super) struct Settings {
    /// Changes a parameter or a field of the rules; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub(super) struct Setup {
    #[command(flatten)]
    pub(super) settings: Settings,
    /// Starts here; given more than once, from the sum of the positions
    #[arg(long, value_name = "POSITION", allow_negative_numbers = true)]
    pub(super) at: Vec<String>,
    /// Who moves first
    #[arg(long, value_name = "PLAYER", default_value = "left", ignore_case = true)]
    pub(super) first: crate::Player,
}

impl Settings {
    /// Opens the games. Each setting goes to those that have it, and at least one must.
    pub(super) fn open(&self, games: &[PathBuf], budget: &Budget) -> Result<Vec<Definition>> {
        let definitions = games.iter().map(|game| Definition::open(game, budget));
        let mut definitions = definitions.collect::<Result<Vec<_>>>()?;
        for (name, value) in &self.set {
            let applied = definitions.iter_mut().map(|definition| definition.set(name, value));
            applied.reduce(|earlier, later| later.or(earlier)).transpose()?;
        }
        Ok(definitions)
    }

    /// The text with which a name was last set.
    pub(super) fn given(&self, name: &str) -> Option<String> {
        self.set.iter().rfind(|it| it.0 == name).map(|it| it.1.clone())
    }

    pub(super) fn open_one(&self, game: PathBuf, budget: &Budget) -> Result<Definition> {
        Ok(self.open(&[game], budget)?.remove(0))
    }
}

impl Setup {
    pub(super) fn load_all(&self, games: &[PathBuf], budget: &Budget) -> Result<Vec<Loaded>> {
        self.settings.open(games, budget)?.iter().map(|game| game.load(budget)).collect()
    }

    pub(super) fn load(&self, game: PathBuf, budget: &Budget) -> Result<Loaded> {
        self.settings.open_one(game, budget)?.load(budget)
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in n=20")?;
    // `n = 20` is meant as `n=20`, but a space may begin a pattern.
    let value = if name.ends_with(' ') { value.trim_start() } else { value };
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// Reads `1000`, `1_000`, `1e3` and `10^3`.
pub(super) fn number(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().replace('_', "");
    let plain = |digits: &str| digits.parse::<u64>().ok();
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let number = match (text.split_once(['e', 'E']), text.split_once('^')) {
        (Some((factor, exponent)), _) => {
            plain(factor).zip(power(10, exponent)).and_then(|(a, b)| a.checked_mul(b))
        }
        (_, Some((base, exponent))) => plain(base).and_then(|base| power(base, exponent)),
        _ => plain(&text),
    };
    number.ok_or("write a whole number, such as 100000 or 1e5")
}
