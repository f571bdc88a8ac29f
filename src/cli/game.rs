//! The arguments that choose a game and a position.

use std::path::PathBuf;

use bouton::{Budget, Definition, Loaded, Result};

#[derive(clap::Args)]
pub(super) struct Settings {
    /// Changes a parameter or a field of the rules; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub(super) struct Setup {
    #[command(flatten)]
    settings: Settings,
    /// Starts here; given more than once, from the sum of the positions
    #[arg(long, value_name = "POSITION", allow_negative_numbers = true)]
    pub(super) at: Vec<String>,
    /// Who moves first
    #[arg(long, value_name = "PLAYER", default_value = "left", ignore_case = true)]
    pub(super) first: bouton::Player,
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

pub(super) fn heap(text: &str) -> Result<u64, &'static str> {
    text.trim()
        .replace('_', "")
        .parse()
        .map_err(|_| "write a whole number in plain digits, such as 100000")
}
