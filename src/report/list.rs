//! The text of `list`.

use std::fmt::{self, Display, Formatter};

use super::layout::table;
use crate::study::{GameList, Listing};

impl Display for GameList {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let header = ["game", "title", "kind", "parameters"].map(str::to_owned).to_vec();
        table(f, [header].into_iter().chain(self.games.iter().map(row)))?;
        writeln!(f, "\nTry `bouton solve nim`, or read one with `bouton new my.ron --from nim`.")
    }
}

fn row(game: &Listing) -> Vec<String> {
    let setting = |name: &String| match game.params.get(name) {
        Some(default) => format!("{name}={default}"),
        None => name.clone(),
    };
    let settings: Vec<String> = game.settable.iter().map(setting).collect();
    vec![game.name.to_owned(), game.title.clone(), game.kind.to_string(), settings.join(", ")]
}
