//! Sums and negatives.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::arithmetic::Recollection;
use super::{Arithmetic, Options, Short};
use crate::base::Result;
use crate::game::Player;

impl Arithmetic<'_> {
    #[inline]
    pub(crate) fn add(&mut self, one: Short, other: Short) -> Result<Short> {
        let key = (one.stem.min(other.stem), one.stem.max(other.stem));
        let stems = match key {
            (0, stem) => Short::of_stem(stem),
            _ => self.known.sums.get(&key).copied().map_or_else(|| self.add_stems(key), Ok)?,
        };
        Ok(stems + one.number + other.number)
    }

    fn add_stems(&mut self, key: (u32, u32)) -> Result<Short> {
        let [one, other] = [key.0, key.1].map(Short::of_stem);
        let sum = match self.forms.atom(one).zip(self.forms.atom(other)) {
            Some((one, other)) => self.forms.of_atom(one.plus(other)?)?,
            None => self.deeper(|it| it.add_options(one, other))?,
        };
        let Recollection { sums, pace, .. } = &mut *self.known;
        // A cache that has no memory to grow into starts again.
        let wanted = 8 * sums.allocation_size();
        if sums.len() == sums.capacity()
            && sums.len() > 1 << 12
            && pace.budget.spare(wanted) < wanted
        {
            sums.clear();
        }
        sums.insert(key, sum);
        Ok(sum)
    }

    fn add_options(&mut self, one: Short, other: Short) -> Result<Short> {
        let mut options = self.options();
        for player in Player::BOTH {
            for (moved, kept) in [(one, other), (other, one)] {
                for option in self.forms.stem_options(moved, player)? {
                    options.push(player, self.add(option, kept)?);
                }
            }
        }
        self.canonical(options)
    }

    #[inline]
    pub(crate) fn negative(&mut self, game: Short) -> Result<Short> {
        let stem = match self.forms.form(game).negative.load(Acquire) {
            0 if !game.is_number() => self.deeper(|it| it.negate(Short::of_stem(game.stem)))?,
            stem => stem,
        };
        Ok(Short { number: -self.forms.stops(game)[1], stem })
    }

    fn negate(&mut self, game: Short) -> Result<u32> {
        let negative = if let Some(atom) = self.forms.atom(game) {
            self.forms.of_atom(-atom)?
        } else {
            let mut options = Options::default();
            for player in Player::BOTH {
                for option in self.forms.stem_options(game, player)? {
                    options.push(player.opponent(), self.negative(option)?);
                }
            }
            let [left, right] = self.forms.stops(game);
            self.forms.of_options(options.sides(), [-right, -left])?
        };
        self.forms.form(game).negative.store(negative.stem, Release);
        self.forms.form(negative).negative.store(game.stem, Release);
        Ok(negative.stem)
    }
}
