//! The `name` of a move: a format string over the names that its `for` binds.

use crate::base::{Error, Result};
use crate::expr::{Name, Value};

pub(super) struct Label(Vec<Piece>);

enum Piece {
    Text(String),
    /// A bound name, and its place among them.
    Bound(Name, usize),
}

impl Label {
    pub(super) fn parse(mut format: &str, bound: &[Name]) -> Result<Self> {
        let mut pieces = Vec::new();
        while let Some(at) = format.find(['{', '}']) {
            let (text, rest) = format.split_at(at);
            pieces.push(Piece::Text(text.to_owned()));
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Text(rest[..1].to_owned()));
                format = &rest[2..];
                continue;
            }
            let unpaired = || {
                Error::input("a brace in this name has no partner")
                    .help("write `{k}` for a value, and `{{` for a brace")
            };
            let name;
            (name, format) =
                rest.strip_prefix('{').and_then(|it| it.split_once('}')).ok_or_else(unpaired)?;
            let place = bound.iter().position(|it| it == name.trim());
            let place =
                place.ok_or_else(|| Error::unknown("name bound by `for` called", name, bound))?;
            pieces.push(Piece::Bound(bound[place].clone(), place));
        }
        pieces.push(Piece::Text(format.to_owned()));
        Ok(Self(pieces))
    }

    /// "move 2 with i = 0, k = 3", where the number is given if there are other moves.
    pub(super) fn default_for(number: Option<usize>, bound: &[Name]) -> Self {
        let mut pieces =
            vec![Piece::Text(number.map_or("move".to_owned(), |number| format!("move {number}")))];
        for (place, name) in bound.iter().enumerate() {
            pieces
                .push(Piece::Text(format!("{} {name} = ", if place == 0 { " with" } else { "," })));
            pieces.push(Piece::Bound(name.clone(), place));
        }
        Self(pieces)
    }

    /// The name for these bindings. Without them, the names stand in braces.
    pub(super) fn fill(&self, bindings: &[Value]) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Bound(name, place) => {
                bindings.get(*place).map_or(format!("{{{name}}}"), Value::to_string)
            }
        };
        self.0.iter().map(piece).collect()
    }
}
