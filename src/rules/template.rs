//! A commented copy of a definition, to start a new game from.

use super::{Definition, Kind, schema};
use crate::base::{Error, Result};

impl Definition {
    /// The definition's text under a guide to its fields. It works from any folder.
    pub fn template(&self) -> Result<String> {
        let general = include_str!("guides/game.txt");
        let particular = match self.kind() {
            Kind::Words => include_str!("guides/words.txt"),
            Kind::Graph => include_str!("guides/graph.txt"),
            Kind::Board => include_str!("guides/board.txt"),
            Kind::Custom => include_str!("guides/custom.txt"),
            Kind::Heaps => include_str!("guides/heaps.txt"),
        };
        let guide = format!("{general}//\n{particular}\n");
        let mut text = self.source.text().to_owned();
        let file = match &self.game.rules {
            schema::Rules::Words(schema::Words { file, .. })
            | schema::Rules::Graph(schema::Graph { file, .. }) => {
                file.as_ref().map(|it| self.written(it))
            }
            schema::Rules::Custom(rules) => {
                rules.graph.as_ref().map(|it| self.written(it)).filter(|it| !it.is_bracketed())
            }
            schema::Rules::Heaps(_) | schema::Rules::Board(_) => None,
        };
        if let Some(file) = file {
            let failed =
                |error: &dyn std::error::Error| file.blame(Error::input(error.to_string()));
            let path = std::path::absolute(file.path()?).map_err(|error| failed(&error))?;
            let path = ron::to_string(&path).map_err(|error| failed(&error))?;
            text.replace_range(self.source.span_of(file.text), &path);
        }
        Ok(if text.starts_with(&guide) { text } else { guide + &text })
    }
}
