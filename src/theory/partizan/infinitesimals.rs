//! Weighing infinitesimals, and doing without them.

use std::cmp::Ordering::{Greater, Less};

use super::calculator::of_options;
use super::{Calculator, ShortGame};
use crate::base::Result;
use crate::theory::{Dyadic, Nimber};

impl Calculator {
    /// Whether, wherever play leads, both players can move or neither can.
    pub fn is_all_small(&self, game: ShortGame) -> Result<bool> {
        Ok(self.largest_star(game)?.is_some())
    }

    /// The atomic weight, if the game is [all small](Self::is_all_small).
    pub fn atomic_weight(&self, game: ShortGame) -> Result<Option<ShortGame>> {
        let Some(largest) = self.largest_star(game)? else { return Ok(None) };
        // An up brings each star's neighbour with it.
        let remote = Nimber((largest | 1).saturating_add(1)).into();
        let two = Dyadic::from(2);
        let weight = self.recurse(game, |game, weight| {
            if let Some(atom) = game.atom() {
                return Ok(atom.ups.into());
            }
            let weights = of_options(game, weight)?;
            let guess = self.with_bonus(weights.clone(), &[(-two).into()])?;
            if guess.integer().is_none() {
                return Ok(guess);
            }
            // The eccentric case: the integer that lies furthest to the side of whoever is ahead.
            Ok(match self.compare(game, remote)? {
                Some(Greater) => (self.greatest_not_above(&weights[1])? + two).into(),
                Some(Less) => {
                    let negatives = weights[0].iter().map(|&it| self.negative(it));
                    let negatives = negatives.collect::<Result<Vec<_>>>()?;
                    (-self.greatest_not_above(&negatives)? - two).into()
                }
                _ => ShortGame::ZERO,
            })
        });
        weight.map(Some)
    }

    /// The reduced canonical form: the simplest game that differs from this by an infinitesimal.
    ///
    /// It is found as Calistrate does, by heating by star and then dropping the stars.
    pub fn reduced(&self, game: ShortGame) -> Result<ShortGame> {
        let star = Nimber(1).into();
        let heated =
            self.recurse_modulo_integers(game, ShortGame::translated, |game, heated| {
                match game.nearest_number() {
                    Some(number) => Ok(number.into()),
                    None => self.with_bonus(of_options(game, heated)?, &[star]),
                }
            })?;
        self.recurse_modulo_integers(heated, ShortGame::translated, |game, projected| {
            match game.nearest_number() {
                Some(number) => Ok(number.into()),
                None => of_options(game, projected).and_then(|it| self.game([&it[0], &it[1]])),
            }
        })
    }

    /// The largest star that a follower has, if the game is all small.
    fn largest_star(&self, game: ShortGame) -> Result<Option<u64>> {
        self.recurse(game, |game, largest| match game.atom() {
            _ if game.nearest_number() != Some(Dyadic::ZERO) => Ok(None),
            Some(atom) => Ok(Some(atom.star)),
            None => {
                let stars = of_options(game, largest)?.concat();
                Ok(stars.into_iter().try_fold(0, |most, star| Some(most.max(star?))))
            }
        })
    }

    /// The greatest integer that is less than, or confused with, each of some games.
    fn greatest_not_above(&self, games: &[ShortGame]) -> Result<Dyadic> {
        let floor = games.iter().map(|game| game.stops()[0]).min().unwrap_or_default().floor();
        for &game in games {
            if self.compare(game, floor.into())?.is_some_and(|order| order != Greater) {
                return Ok(floor - Dyadic::ONE);
            }
        }
        Ok(floor)
    }
}
