//! What a census is of, and how it is laid out. A file is of use only under the same plan.

use serde::{Deserialize, Serialize};

use super::ranking::Ranking;
use super::worth::Judge;
use crate::base::{Error, Result, quoted};
use crate::game::{Play, Player};

/// The rules and the start, as the caller knows them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The game's title and settings, for messages.
    pub(crate) title: String,
    /// A hash of the rules and of all that they read.
    pub(crate) digest: [u8; 16],
    /// The start as it was given, and as it is shown.
    pub(crate) at: Vec<String>,
    pub(crate) position: String,
    /// See [`Packable::learned`](crate::Packable::learned).
    pub(crate) learned: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) origin: Origin,
    pub(super) judge: Judge,
    pub(super) right_starts: bool,
    pub(super) start: Vec<u64>,
    pub(super) ranking: Ranking,
}

impl Plan {
    pub(crate) fn play(&self) -> Play {
        self.judge.play()
    }

    pub(crate) fn first(&self) -> Player {
        Player::BOTH[usize::from(self.right_starts)]
    }

    /// Fails unless the file `name`, which has this plan, is of these rules and convention.
    pub(crate) fn check_rules(&self, name: &str, wanted: &Origin, play: Play) -> Result<()> {
        let title = quoted(&self.origin.title);
        let difference = if self.origin.digest == wanted.digest {
            (self.play() != play).then(|| format!("is of {} play, not {play}", self.play()))
        } else if self.origin.title == wanted.title {
            Some(format!("is of {title} with other rules, or other files"))
        } else {
            Some(format!("is of {title}, not {}", quoted(&wanted.title)))
        };
        difference.map_or(Ok(()), |it| Err(Error::input(format!("`{name}` {it}"))))
    }

    /// The same, and from the same start.
    pub(super) fn check(&self, name: &str, wanted: &Self) -> Result<()> {
        self.check_rules(name, &wanted.origin, wanted.play())?;
        if (&self.origin.position, self.first()) == (&wanted.origin.position, wanted.first()) {
            return Ok(());
        }
        let (position, first) = (quoted(&self.origin.position), self.first());
        Err(Error::input(format!("`{name}` is of play from {position}, with {first} to move")))
    }
}
