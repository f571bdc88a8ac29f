//! How each follower of a game is written, but for its number.
//!
//! The text may be exponentially longer than this, and the followers exponentially more.

use std::cmp::Ordering;

use hashbrown::HashMap;

use super::names::{Power, threat};
use crate::base::{Result, deeper};
use crate::game::Player::{self, Left};
use crate::theory::partizan::calculator::of_options;
use crate::theory::short::UpStar;
use crate::theory::{Calculator, Dyadic, ShortGame};

/// By stem.
#[derive(Clone, Default)]
pub(super) struct Outline(HashMap<ShortGame, Shape>);

#[derive(Clone)]
pub(super) struct Shape {
    /// Left's and Right's, the simplest first. An atom's are not listed.
    pub(super) options: [Vec<ShortGame>; 2],
    pub(super) name: Option<Name>,
    /// The number with which it is its own negative.
    pub(super) centre: Option<Dyadic>,
    /// How many games its plain spelling has. It stops at the greatest integer.
    pub(super) size: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Name {
    Atom(UpStar),
    Power(Power),
    /// Left's tiny, or Right's miny.
    Tiny(Player, ShortGame),
}

impl Outline {
    pub(super) fn shape(&self, game: ShortGame) -> &Shape {
        &self.0[&game.stem()]
    }

    pub(super) fn add(&mut self, game: ShortGame, calculator: &Calculator) -> Result<()> {
        let stem = game.stem();
        if !self.0.contains_key(&stem) {
            let shape = deeper(|| self.describe(stem, calculator))?;
            calculator.budget.check()?;
            calculator.budget.insert(&mut self.0, stem, shape)?;
        }
        Ok(())
    }

    /// Puts the simplest first, in the same order on every run.
    pub(super) fn order(&self, one: ShortGame, other: ShortGame) -> Ordering {
        let rank = |game: ShortGame| {
            let atom = game.atom().map(|it| (it.ups.abs(), it.star, game.stops()[0], it.ups));
            let Shape { size, options, .. } = self.shape(game);
            (*size, atom, game.stops(), options.each_ref().map(Vec::len))
        };
        rank(one).cmp(&rank(other)).then_with(|| {
            let [ones, others] = [one, other].map(|it| self.shape(it).options.iter().flatten());
            let unlike = ones.zip(others).find(|(one, other)| one != other);
            unlike.map_or(Ordering::Equal, |(&one, &other)| deeper(|| self.order(one, other)))
        })
    }

    fn describe(&mut self, stem: ShortGame, calculator: &Calculator) -> Result<Shape> {
        if let Some(atom) = stem.atom() {
            let (options, name) = (Default::default(), Some(Name::Atom(atom)));
            return Ok(Shape { options, name, centre: None, size: 1 });
        }
        let mut options = of_options(stem, |option| self.add(option, calculator).map(|()| option))?;
        options.iter_mut().for_each(|side| side.sort_by(|&one, &other| self.order(one, other)));
        let sizes = options.each_ref().map(|side| {
            side.iter().fold(0_u64, |size, &option| size.saturating_add(self.shape(option).size))
        });
        let centre = -stem.stops()[1].half();
        let centred = stem.translated(centre);
        let is_symmetric = sizes[0] == sizes[1] && calculator.negative(centred)? == centred;
        Ok(Shape {
            name: self.name(stem, &options, calculator)?,
            options,
            centre: is_symmetric.then_some(centre),
            size: sizes.into_iter().fold(1, u64::saturating_add),
        })
    }

    fn name(
        &mut self,
        stem: ShortGame,
        options: &[Vec<ShortGame>; 2],
        calculator: &Calculator,
    ) -> Result<Option<Name>> {
        if stem.nearest_number().is_none() {
            return Ok(None);
        }
        let power = |option: ShortGame| match self
            .shape(option)
            .name
            .filter(|_| option == option.stem())?
        {
            Name::Atom(atom) => Power::of_atom(atom),
            Name::Power(power) => Some(power),
            Name::Tiny(..) => None,
        };
        if let Some(power) = Power::with_options(options, power) {
            return Ok(Some(Name::Power(power)));
        }
        for player in Player::BOTH {
            if let Some(threat) = threat(stem, player)? {
                let size = if player == Left { calculator.negative(threat)? } else { threat };
                self.add(size, calculator)?;
                return Ok(Some(Name::Tiny(player, size)));
            }
        }
        Ok(None)
    }
}
