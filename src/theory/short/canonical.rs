//! The canonical form of a game with given options.

use std::ops::Bound;

use super::calculator::le_by_stops;
use super::{Calculator, Form, Short};
use crate::base::Result;
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;

/// A game that is no number, before its reversible options are bypassed.
struct Draft {
    options: [Vec<Short>; 2],
    stops: [i64; 2],
}

impl Calculator<'_> {
    /// The game with these options for Left and for Right.
    pub(crate) fn canonical(&mut self, mut options: [Vec<Short>; 2]) -> Result<Short> {
        for player in Player::BOTH {
            self.drop_dominated(player, &mut options[player as usize])?;
        }
        let (low, high) = (self.bound(Left, &options[0])?, self.bound(Right, &options[1])?);
        if let Some(number) = Dyadic::simplest(low, high)? {
            return Ok(Short::of(number));
        }
        let [left_stop, right_stop] = [low, high].map(|bound| match bound {
            Bound::Included(stop) | Bound::Excluded(stop) => stop,
            Bound::Unbounded => unreachable!("a game in which one player is stuck is a number"),
        });
        let draft = Draft { options, stops: [left_stop.units(), right_stop.units()] };
        let mut form = Form { right_stop: right_stop.plus(-left_stop)?, ..Form::default() };
        for player in Player::BOTH {
            let options = self.bypassed(player, &draft)?.into_iter();
            form.options[player as usize] =
                options.map(|it| it.plus(-left_stop)).collect::<Result<_>>()?;
        }
        Ok(Short { stem: self.games.intern(form)?, number: left_stop })
    }

    /// Leaves the best of a player's options, sorted.
    fn drop_dominated(&mut self, player: Player, options: &mut Vec<Short>) -> Result<()> {
        options.sort_unstable();
        options.dedup();
        let mut kept = 0;
        'options: for at in 0..options.len() {
            let (option, mut survivors) = (options[at], 0);
            for earlier in 0..kept {
                // The kept ones are incomparable, so none has been dropped if this is true.
                if self.is_no_better(player, option, options[earlier])? {
                    continue 'options;
                }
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
    fn bound(&mut self, player: Player, options: &[Short]) -> Result<Bound<Dyadic>> {
        let stops = options.iter().map(|&option| match player {
            Left => option.number.plus(self.games.form(option).right_stop),
            Right => Ok(-option.number),
        });
        let Some(best) = stops.reduce(|a, b| Ok(a?.max(b?))).transpose()? else {
            return Ok(Bound::Unbounded);
        };
        let stop = if player == Left { best } else { -best };
        for &option in options {
            if self.is_no_better(player, Short::of(stop), option)? {
                return Ok(Bound::Excluded(stop));
            }
        }
        Ok(Bound::Included(stop))
    }

    /// A player's options, with each reversible one replaced by those that it reverses to.
    fn bypassed(&mut self, player: Player, draft: &Draft) -> Result<Vec<Short>> {
        let (mut open, mut kept) = (draft.options[player as usize].clone(), Vec::new());
        'options: while let Some(option) = open.pop() {
            for reply in self.games.stem_options(option, player.opponent()) {
                let reply = reply?;
                if self.is_no_better_than(player, reply, draft)? {
                    for next in self.games.stem_options(reply, player) {
                        open.push(next?);
                    }
                    self.drop_dominated(player, &mut open)?;
                    continue 'options;
                }
            }
            kept.push(option);
        }
        self.drop_dominated(player, &mut kept)?;
        Ok(kept)
    }

    /// Whether `game` is at most as good for `player` as `draft` is.
    fn is_no_better_than(&mut self, player: Player, game: Short, draft: &Draft) -> Result<bool> {
        let (own, drafted) = (self.games.stops(game), draft.stops);
        let (low, high) = if player == Left { (own, drafted) } else { (drafted, own) };
        if let Some(verdict) = le_by_stops(low, high) {
            return Ok(verdict);
        }
        for &option in &draft.options[player.opponent() as usize] {
            if self.is_no_better(player, option, game)? {
                return Ok(false);
            }
        }
        for option in self.games.stem_options(game, player) {
            if self.deeper(|it| it.is_no_better_than(player.opponent(), option?, draft))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
