//! The order of short games.

#![allow(clippy::inline_always, reason = "profiles must stay in vector registers")]

use super::arithmetic::Recollection;
use super::{Arithmetic, Short};
use crate::base::Result;
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;

impl Arithmetic<'_> {
    /// Whether `player` wins `game` moving first.
    #[inline]
    pub(crate) fn wins(&mut self, game: Short, player: Player) -> Result<bool> {
        Ok(!self.is_no_better(player, game, Short::ZERO)?)
    }

    /// Whether `one` is at most as good for `player` as `other` is.
    #[inline]
    pub(crate) fn is_no_better(
        &mut self,
        player: Player,
        one: Short,
        other: Short,
    ) -> Result<bool> {
        self.any_is_as_good(player, [other].into_iter(), one)
    }

    /// Whether any of `games` is at least as good for `player` as `target` is.
    #[inline(always)]
    pub(super) fn any_is_as_good(
        &mut self,
        player: Player,
        games: impl Iterator<Item = Short>,
        target: Short,
    ) -> Result<bool> {
        let own = self.forms.form(target).profile.as_ref();
        for game in games {
            let other = self.forms.form(game).profile.as_ref();
            let ((low, below), (high, above)) = match player {
                Left => ((target, own), (game, other)),
                Right => ((game, other), (target, own)),
            };
            let lead = high.number - low.number;
            let is_as_good = match below.zip(above).and_then(|it| it.0.is_at_most(it.1, lead)) {
                Some(verdict) => verdict,
                None if low.stem == high.stem => lead >= Dyadic::ZERO,
                None => self.le(Short::of_stem(low.stem), Short { number: lead, ..high })?,
            };
            if is_as_good {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a stem is at most a game, where their profiles do not tell.
    #[inline(never)]
    fn le(&mut self, low: Short, high: Short) -> Result<bool> {
        if let Some(verdict) = le_by_stops(self.forms.stops(low), self.forms.stops(high)) {
            return Ok(verdict);
        }
        if let Some((low, high)) = self.forms.atom(low).zip(self.forms.atom(high)) {
            return Ok(low.is_at_most(high));
        }
        let question = (low.stem, high.stem, high.number);
        if let Some(verdict) = self.known.verdicts.get(question) {
            return Ok(verdict);
        }
        let verdict =
            self.deeper(|it| Ok(!it.reaches(Left, low, high)? && !it.reaches(Right, high, low)?))?;
        let Recollection { verdicts, pace, .. } = &mut *self.known;
        verdicts.insert(question, verdict, &pace.budget);
        Ok(verdict)
    }

    /// Whether `player` has an option in `game` that is at least as good as `target`.
    #[inline(always)]
    fn reaches(&mut self, player: Player, game: Short, target: Short) -> Result<bool> {
        self.any_is_as_good(player, self.forms.stem_options(game, player)?, target)
    }
}

/// Whether one game is at most another, if their stops tell.
#[inline]
pub(super) fn le_by_stops(low: [Dyadic; 2], high: [Dyadic; 2]) -> Option<bool> {
    if low[0] > high[0] || low[1] > high[1] {
        Some(false)
    } else {
        (low[0] < high[1]).then_some(true)
    }
}
