//! The kind `Graph`: players push one token along arrows.

mod arrows;
mod dot;
mod dot_tokens;
mod edge_list;
mod lookalikes;
mod token_game;

pub(super) use arrows::Arrows;
use compact_str::CompactString;
pub(super) use token_game::TokenGame;

use super::loaded::{AnyGame, Loaded};
use super::loader::Loader;
use super::schema;
use crate::base::{Result, nearest};
use crate::game::Player;

pub(super) const SETTABLE: &[&str] = &["file"];

/// More `ends` than this that lie on no arrow are no slips, and each costs a look at every name.
const MOST_SUSPECTS: usize = 20;

pub(super) fn load(rules: &schema::Graph, loader: &Loader<'_>) -> Result<Loaded> {
    let mut arrows = Arrows::new(loader.budget);
    let file = loader.settable("file", rules.file.as_ref());
    let for_both = match file {
        Some(path) => {
            arrows.read(&loader.file(path)?)?;
            for at in 0..if arrows.undirected { arrows.list.len() } else { 0 } {
                arrows.add(arrows.list[at].1, arrows.list[at].0, None)?;
            }
            &[]
        }
        None => &rules.edges[..],
    };
    let (left, right) = (Some(Player::Left), Some(Player::Right));
    for (pairs, only) in [(for_both, None), (&rules.left, left), (&rules.right, right)] {
        for (from, to) in pairs {
            let (from, to) = (arrows.vertex(from)?, arrows.vertex(to)?);
            arrows.add(from, to, only)?;
        }
    }

    let on_arrows = arrows.names.len();
    let mut ends = Vec::new();
    for (name, (key, &ending)) in rules.ends.by_name(|key| loader.definition.written(key))? {
        if arrows.names.len() < on_arrows + MOST_SUSPECTS {
            refuse_slip(&name, &arrows, on_arrows).map_err(|error| key.blame(error))?;
        }
        ends.push((arrows.vertex(&name)?, ending));
    }
    let start = loader.definition.written(&rules.start);
    let name = start.string()?;
    let start = match arrows.find(&name) {
        Some(vertex) => Ok(vertex),
        None if file.is_some() => Err(arrows.unknown(&name)),
        None => refuse_slip(&name, &arrows, on_arrows).and_then(|()| arrows.vertex(&name)),
    }
    .map_err(|error| start.blame(error));

    let game = AnyGame::Graph(TokenGame::new(arrows, &ends, rules.stuck)?.into(), start);
    Ok(loader.finish(game, None))
}

/// A vertex need not lie on an arrow, but one that nearly does is a slip. Names that differ only in
/// their numbers belong to a series, and are meant.
fn refuse_slip(name: &str, arrows: &Arrows, on_arrows: usize) -> Result<()> {
    let known = || arrows.names.iter().take(on_arrows).map(CompactString::as_str);
    let meant = arrows.find(name).is_some()
        || name.contains(|it: char| it.is_ascii_digit())
            && known().any(|other| letters(other).eq(letters(name)))
        || nearest(name, known()).is_none();
    if meant { Ok(()) } else { Err(arrows.unknown(name)) }
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| !letter.is_ascii_digit())
}
