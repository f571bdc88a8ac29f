//! Writing a short game.

use std::fmt::{self, Write};

use super::outline::{Name, Outline};
use crate::base::{Result, deeper};
use crate::game::Player;
use crate::theory::{Calculator, Dyadic, ShortGame};

/// A longer run of bars is hard to count.
const MOST_BARS: usize = 4;

/// A game as text, which [`Calculator::read`] reads back. It is the same on every run, and is never
/// held whole.
///
/// It displays as short as is customary: `{2|1||0}`, `±1`, `Tiny(2)`, `^[3]`. With `{:#}` it is plain,
/// with every option in braces of its own and no shorthand but numbers, ups and stars. A precision, as
/// in `{:.80}`, cuts a longer text to so many characters and `…`.
#[derive(Clone)]
pub struct Spelling {
    game: ShortGame,
    outline: Outline,
}

impl Spelling {
    /// The greatest [`size`](Self::size) that reports write out, which is over a gigabyte of text.
    pub const LARGEST: u64 = 1 << 28;

    /// That of a game.
    pub fn new(game: ShortGame, calculator: &Calculator) -> Result<Self> {
        let mut outline = Outline::default();
        outline.add(game, calculator).map(|()| Self { game, outline })
    }

    /// How many games the plain spelling has, or the greatest integer if that is less.
    pub fn size(&self) -> u64 {
        self.outline.shape(self.game).size
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (is_customary, room) = (!f.alternate(), f.precision());
        let mut writer =
            Writer { outline: &self.outline, is_customary, out: f, room, is_cut: false };
        writer.game(self.game).or_else(|error| if writer.is_cut { Ok(()) } else { Err(error) })
    }
}

struct Writer<'a, 'f> {
    outline: &'a Outline,
    is_customary: bool,
    out: &'a mut fmt::Formatter<'f>,
    /// How many more characters it may write.
    room: Option<usize>,
    is_cut: bool,
}

/// It fails when there is no more room, which ends the writing.
impl Write for Writer<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let Some(room) = &mut self.room else { return self.out.write_str(text) };
        if let Some((end, _)) = text.char_indices().nth(*room) {
            write!(self.out, "{}…", &text[..end])?;
            self.is_cut = true;
            return Err(fmt::Error);
        }
        *room -= text.chars().count();
        self.out.write_str(text)
    }
}

impl Writer<'_, '_> {
    fn game(&mut self, game: ShortGame) -> fmt::Result {
        if let Some(name) = self.name(game) {
            return self.named(game.stops()[0], name);
        }
        if !self.is_switch(game) {
            self.write_str("{")?;
            deeper(|| self.sides(game, if self.is_customary { MOST_BARS } else { 1 }))?;
            return self.write_str("}");
        }
        let is_bare = self
            .only(game, Player::Left)
            .is_some_and(|it| it.number().is_some() || self.is_braced(it));
        self.write_str(if is_bare { "±" } else { "±(" })?;
        deeper(|| self.list(game, Player::Left))?;
        self.write_str(if is_bare { "" } else { ")" })
    }

    fn named(&mut self, number: Dyadic, name: Name) -> fmt::Result {
        let has_number = number != Dyadic::ZERO;
        if has_number || matches!(name, Name::Atom(atom) if atom.ups == 0 && atom.star == 0) {
            write!(self, "{number}")?;
        }
        match name {
            Name::Atom(atom) if self.is_customary => write!(self, "{atom:#}"),
            Name::Atom(atom) => write!(self, "{atom}"),
            Name::Power(power) => write!(self, "{power}"),
            Name::Tiny(player, size) => {
                let plus = if has_number { "+" } else { "" };
                write!(self, "{plus}{}(", ["Tiny", "Miny"][player as usize])?;
                deeper(|| self.game(size))?;
                self.write_str(")")
            }
        }
    }

    /// What stands between a game's braces, with runs of at most so many bars.
    fn sides(&mut self, game: ShortGame, most: usize) -> fmt::Result {
        for player in Player::BOTH {
            if player == Player::Right {
                (0..self.bars(game, most)).try_for_each(|_| self.write_str("|"))?;
            }
            match self.unbraced(game, player, most) {
                Some(only) => self.sides(only, most - 1)?,
                None => self.list(game, player)?,
            }
        }
        Ok(())
    }

    fn list(&mut self, game: ShortGame, player: Player) -> fmt::Result {
        for (at, option) in self.outline.shape(game).options[player as usize].iter().enumerate() {
            self.write_str(if at == 0 { "" } else { "," })?;
            self.game(option.translated(game.stops()[0]))?;
        }
        Ok(())
    }

    fn bars(&self, game: ShortGame, most: usize) -> usize {
        let inner = Player::BOTH.into_iter().filter_map(|player| self.unbraced(game, player, most));
        1 + inner.map(|only| self.bars(only, most - 1)).max().unwrap_or(0)
    }

    /// A player's only option, if a shorter run of bars can stand for its braces.
    fn unbraced(&self, game: ShortGame, player: Player, most: usize) -> Option<ShortGame> {
        (most > 1).then(|| self.only(game, player))?.filter(|&only| self.is_braced(only))
    }

    fn only(&self, game: ShortGame, player: Player) -> Option<ShortGame> {
        let [only] = self.outline.shape(game).options[player as usize][..] else { return None };
        Some(only.translated(game.stops()[0]))
    }

    fn name(&self, game: ShortGame) -> Option<Name> {
        self.outline
            .shape(game)
            .name
            .filter(|name| self.is_customary || matches!(name, Name::Atom(_)))
    }

    fn is_switch(&self, game: ShortGame) -> bool {
        self.is_customary && self.outline.shape(game).centre == Some(game.stops()[0])
    }

    fn is_braced(&self, game: ShortGame) -> bool {
        self.name(game).is_none() && !self.is_switch(game)
    }
}
