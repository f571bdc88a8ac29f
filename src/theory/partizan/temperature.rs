//! Cooling, and the ways of heating.

use super::calculator::of_options;
use super::thermograph::Walls;
use super::{Calculator, Class, ShortGame};
use crate::base::{Error, Result};
use crate::game::Player::{Left, Right};
use crate::theory::Dyadic;

impl Calculator {
    /// The game cooled by a temperature above −1.
    pub fn cool(&self, game: ShortGame, by: Dyadic) -> Result<ShortGame> {
        if by <= -Dyadic::ONE {
            return Err(Error::input(format!("a game cannot be cooled by {by}"))
                .help("give a temperature above -1, or use `heat`"));
        }
        if by == Dyadic::ZERO {
            return Ok(game);
        }
        let shift =
            |(walls, cooled): (Walls, ShortGame), by| (walls.translated(by), cooled.translated(by));
        let cooled = self.recurse_modulo_integers(game, shift, |game, again| {
            let walls = Walls::of(game, &mut |option| again(option).map(|(walls, _)| walls))?;
            let cooled = match walls.foot() {
                foot if by > foot.temperature => foot.value.into(),
                _ => self.with_bonus(of_options(game, |it| Ok(again(it)?.1))?, &[(-by).into()])?,
            };
            Ok((walls, cooled))
        });
        Ok(cooled?.1)
    }

    /// The game heated by any game.
    pub fn heat(&self, game: ShortGame, by: ShortGame) -> Result<ShortGame> {
        self.recurse(game, |game, heated| match game.number() {
            Some(_) => Ok(game),
            None => self.with_bonus(of_options(game, heated)?, &[by]),
        })
    }

    /// The game overheated from `unit` to `by`: an integer becomes that many units.
    pub fn overheat(&self, game: ShortGame, unit: ShortGame, by: ShortGame) -> Result<ShortGame> {
        self.rescale(game, unit, &[by])
    }

    /// The Norton product of a game and a positive `unit`.
    pub fn norton(&self, game: ShortGame, unit: ShortGame) -> Result<ShortGame> {
        if self.class(unit)? != Class::L {
            return Err(Error::input("the unit of a Norton product must be positive")
                .help("`overheat(G, S, T)` takes any games"));
        }
        let incentives = self.incentives(unit, &[Left, Right])?.into_iter();
        let bonuses = incentives.map(|it| self.sum(unit, it)).collect::<Result<Vec<_>>>()?;
        self.rescale(game, unit, &bonuses)
    }

    fn rescale(&self, game: ShortGame, unit: ShortGame, by: &[ShortGame]) -> Result<ShortGame> {
        self.recurse(game, |game, rescaled| match game.integer() {
            Some(integer) => self.multiple(integer, unit),
            None => self.with_bonus(of_options(game, rescaled)?, by),
        })
    }

    /// The game in which each of these moves also gains the mover their choice of `bonuses`.
    pub(super) fn with_bonus(
        &self,
        [lefts, rights]: [Vec<ShortGame>; 2],
        bonuses: &[ShortGame],
    ) -> Result<ShortGame> {
        let mut options = [Vec::new(), Vec::new()];
        for &bonus in bonuses {
            lefts.iter().try_for_each(|&it| self.sum(it, bonus).map(|it| options[0].push(it)))?;
            rights
                .iter()
                .try_for_each(|&it| self.difference(it, bonus).map(|it| options[1].push(it)))?;
        }
        self.game([&options[0], &options[1]])
    }
}
