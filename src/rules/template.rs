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
            Kind::Heaps => include_str!("guides/heaps.txt"),
        };
        let guide = format!("{general}//\n{particular}\n");
        let mut text = self.source.text().to_owned();
        if let schema::Rules::Words(schema::Words { file: Some(file), .. })
        | schema::Rules::Graph(schema::Graph { file: Some(file), .. }) = &self.game.rules
        {
            let file = self.written(file);
            let failed =
                |error: &dyn std::error::Error| file.blame(Error::input(error.to_string()));
            let path = std::path::absolute(file.path()?).map_err(|error| failed(&error))?;
            let path = ron::to_string(&path).map_err(|error| failed(&error))?;
            text.replace_range(self.source.span_of(file.text), &path);
        }
        Ok(if text.starts_with(&guide) { text } else { guide + &text })
    }
}
