//! `bouton period`.

use std::path::PathBuf;

use super::Output;
use super::game::{Settings, number};
use crate::study::{self, Vary};
use crate::{Budget, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .ron file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Takes the values of the start as this setting runs from A to B [default: those of single heaps]
    #[arg(long, value_name = "NAME=A..B", value_parser = vary)]
    vary: Option<Vary>,
    /// Goes no further than this [default: a few seconds' work]
    #[arg(long, value_name = "N", value_parser = number)]
    up_to: Option<u64>,
}

impl Arguments {
    pub(super) fn run(self, json: bool, budget: &Budget) -> Result<Output> {
        let game = self.settings.open_one(self.game, budget)?;
        Ok(Output::of(study::period(&game, self.vary.as_ref(), self.up_to, budget)?, json))
    }
}

fn vary(text: &str) -> Result<Vary, &'static str> {
    let usage = "write NAME=A..B with A at most B, as in n=0..100";
    let (name, range) = text.split_once('=').ok_or(usage)?;
    let (from, to) = range.split_once("..").ok_or(usage)?;
    let [from, to] =
        [from, to.trim_start_matches('=')].map(|it| it.trim().replace('_', "").parse::<i64>());
    let range = from.map_err(|_| usage)?..=to.map_err(|_| usage)?;
    if range.is_empty() { Err(usage) } else { Ok(Vary { name: name.trim().to_owned(), range }) }
}
