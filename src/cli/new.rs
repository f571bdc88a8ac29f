//! `bouton new`.

use std::fs::{self, File};
use std::io::{ErrorKind::AlreadyExists, Write};
use std::path::PathBuf;

use super::Output;
use crate::{Budget, Definition, Error, ErrorKind, Result};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file to write, which must not exist
    file: PathBuf,
    /// The .ron file or bundled game to copy
    #[arg(long, value_name = "GAME", default_value = "subtraction")]
    from: PathBuf,
}

impl Arguments {
    pub(super) fn run(mut self, json: bool, budget: &Budget) -> Result<Output> {
        let definition = Definition::open(&self.from, budget)?;
        let text = definition.template()?;
        // A bare name could be that of a bundled game, which would be opened instead.
        if self.file.extension().is_none() {
            self.file.set_extension("ron");
        }
        let (name, from) = (self.file.display().to_string(), definition.name());
        let mut file = File::create_new(&self.file).map_err(|error| match error.kind() {
            AlreadyExists => {
                Error::input(format!("`{name}` already exists")).help("choose another name")
            }
            _ => Error::input(format!("cannot write `{name}`: {error}")).help("check the folder"),
        })?;
        file.write_all(text.as_bytes()).map_err(|error| {
            // Half a definition is worse than none, and would block the next try.
            let _ = fs::remove_file(&self.file);
            Error::new(ErrorKind::Limit, format!("cannot write `{name}`: {error}"))
        })?;
        let data = serde_json::json!({"file": name, "from": from});
        Ok(Output::either(
            data,
            move |_, out| writeln!(out, "Wrote {name}. Edit it, then run `bouton solve {name}`."),
            json,
        ))
    }
}
