//! The canonical form of a game with given options.

use std::ops::Bound;

use super::order::le_by_stops;
use super::{Arithmetic, Short};
use crate::base::Result;
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;

/// Left's and Right's, in any order and with any repeats.
#[derive(Clone, Default)]
pub(crate) struct Options([Vec<Short>; 2]);

impl Options {
    #[inline]
    pub(crate) fn push(&mut self, player: Player, option: Short) {
        self.0[player as usize].push(option);
    }

    pub(super) fn sides(&mut self) -> [&mut [Short]; 2] {
        self.0.each_mut().map(|side| &mut side[..])
    }
}

/// A game that is no number, before its reversible options are bypassed.
struct Draft<'a> {
    options: &'a Options,
    stops: [Dyadic; 2],
}

impl Arithmetic<'_> {
    /// The game with these options.
    pub(crate) fn canonical(&mut self, mut options: Options) -> Result<Short> {
        self.known.pace.work(1)?;
        let mut bypassed = self.options();
        let game = self.simplify(&mut options, &mut bypassed);
        for mut used in [options, bypassed] {
            used.0.iter_mut().for_each(Vec::clear);
            self.known.spare.push(used);
        }
        game
    }

    #[inline]
    fn simplify(&mut self, options: &mut Options, bypassed: &mut Options) -> Result<Short> {
        for player in Player::BOTH {
            self.drop_dominated(player, &mut options.0[player as usize])?;
        }
        let (low, high) = (self.bound(Left, &options.0[0])?, self.bound(Right, &options.0[1])?);
        if let Some(number) = Dyadic::simplest(low, high) {
            return Ok(Short::of(number));
        }
        let stops = [low, high].map(|bound| match bound {
            Bound::Included(stop) | Bound::Excluded(stop) => stop,
            Bound::Unbounded => unreachable!("a game in which one player is stuck is a number"),
        });
        let draft = Draft { options, stops };
        for player in Player::BOTH {
            self.bypass(player, &draft, &mut bypassed.0[player as usize])?;
        }
        self.forms.of_options(bypassed.sides(), stops)
    }

    /// Leaves the best of a player's options.
    pub(crate) fn drop_dominated(
        &mut self,
        player: Player,
        options: &mut Vec<Short>,
    ) -> Result<()> {
        let mut kept = 0;
        for at in 0..options.len() {
            let option = options[at];
            if self.any_is_as_good(player, options[..kept].iter().copied(), option)? {
                continue;
            }
            let mut survivors = 0;
            for earlier in 0..kept {
                if !self.is_no_better(player, options[earlier], option)? {
                    options[survivors] = options[earlier];
                    survivors += 1;
                }
            }
            (options[survivors], kept) = (option, survivors + 1);
        }
        options.truncate(kept);
        Ok(())
    }

    /// The limit of the numbers that none of a player's options is as good as. If Left's and Right's
    /// leave any between them, the game is the simplest of those; if not, they are its stops.
    #[inline]
    fn bound(&mut self, player: Player, options: &[Short]) -> Result<Bound<Dyadic>> {
        let stops = options.iter().map(|&it| self.forms.stops(it)[player.opponent() as usize]);
        let Some(stop) = (if player == Left { stops.max() } else { stops.min() }) else {
            return Ok(Bound::Unbounded);
        };
        let is_reached = self.any_is_as_good(player, options.iter().copied(), Short::of(stop))?;
        Ok(if is_reached { Bound::Excluded(stop) } else { Bound::Included(stop) })
    }

    /// Lists a player's options, with each reversible one replaced by those that it reverses to.
    fn bypass(
        &mut self,
        player: Player,
        draft: &Draft<'_>,
        options: &mut Vec<Short>,
    ) -> Result<()> {
        options.extend(&draft.options.0[player as usize]);
        let (mut at, mut has_changed) = (0, false);
        'options: while let Some(&option) = options.get(at) {
            for reply in self.forms.stem_options(option, player.opponent())? {
                if self.is_no_better_than(player, reply, draft)? {
                    options.swap_remove(at);
                    for next in self.forms.stem_options(reply, player)? {
                        if !self.any_is_as_good(player, options.iter().copied(), next)? {
                            options.push(next);
                        }
                    }
                    has_changed = true;
                    continue 'options;
                }
            }
            at += 1;
        }
        if has_changed { self.drop_dominated(player, options) } else { Ok(()) }
    }

    /// Whether `game` is at most as good for `player` as `draft` is.
    fn is_no_better_than(
        &mut self,
        player: Player,
        game: Short,
        draft: &Draft<'_>,
    ) -> Result<bool> {
        let (own, drafted) = (self.forms.stops(game), draft.stops);
        let (low, high) = if player == Left { (own, drafted) } else { (drafted, own) };
        if let Some(verdict) = le_by_stops(low, high) {
            return Ok(verdict);
        }
        let replies = draft.options.0[player.opponent() as usize].iter().copied();
        if self.any_is_as_good(player.opponent(), replies, game)? {
            return Ok(false);
        }
        for option in self.forms.stem_options(game, player)? {
            if self.deeper(|it| it.is_no_better_than(player.opponent(), option, draft))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
