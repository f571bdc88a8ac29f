//! The infinitesimals that have names beyond ups and stars: tinies, and the powers of up.

use std::fmt;

use crate::base::Result;
use crate::game::Player::{self, Left};
use crate::theory::short::UpStar;
use crate::theory::{Calculator, Nimber, ShortGame};

/// ↑ⁿ or ↑ + ↑² + … + ↑ⁿ, in favour of either player, and perhaps with a star.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Power {
    pub(super) favours: Player,
    pub(super) is_sum: bool,
    pub(super) exponent: u64,
    pub(super) has_star: bool,
}

impl Power {
    /// Up and down, with or without a star, are the first of the sums.
    pub(super) fn of_atom(UpStar { ups, star }: UpStar) -> Option<Self> {
        let favours = Player::BOTH[usize::from(ups < 0)];
        let power = Self { favours, is_sum: true, exponent: 1, has_star: star == 1 };
        (ups.abs() == 1 && star <= 1).then_some(power)
    }

    /// The one whose options these are, given which `power` each option is.
    pub(super) fn with_options(
        options: &[Vec<ShortGame>; 2],
        power: impl Fn(ShortGame) -> Option<Self>,
    ) -> Option<Self> {
        let (zero, star) = (ShortGame::ZERO, Nimber(1).into());
        let mut powers = options.iter().flatten().filter_map(|&game| Some((game, power(game)?)));
        let (lesser, Self { favours, exponent, has_star, is_sum }) = powers.next()?;
        let are = |player: Player, games: &[ShortGame]| {
            let options = &options[player as usize];
            options.len() == games.len() && options.iter().all(|it| games.contains(it))
        };
        let (other, exponent) = (favours.opponent(), exponent + 1);
        let is_next_sum = if has_star {
            are(favours, &[zero, lesser]) && are(other, &[zero])
        } else {
            are(favours, &[lesser]) && are(other, &[star])
        };
        let is_next_power =
            are(favours, &[lesser]) && are(other, &[zero, star][..=usize::from(!has_star)]);
        match (is_sum, is_next_sum, is_next_power) {
            (true, true, _) => Some(Self { favours, is_sum, exponent, has_star }),
            (true, _, true) => {
                Some(Self { favours: other, is_sum: false, exponent, has_star: !has_star })
            }
            _ => None,
        }
    }

    pub(super) fn game(self, calculator: &Calculator) -> Result<ShortGame> {
        let star = Nimber(1).into();
        let sum_up_to = |exponent| {
            (0..exponent).try_fold(ShortGame::ZERO, |sum, _| calculator.game([&[sum], &[star]]))
        };
        let mut game = sum_up_to(self.exponent - u64::from(!self.is_sum))?;
        if !self.is_sum {
            game = calculator.game([&[ShortGame::ZERO], &[calculator.difference(star, game)?]])?;
        }
        let game = calculator.sum(game, Nimber(self.has_star.into()).into())?;
        if self.favours == Left { Ok(game) } else { calculator.negative(game) }
    }
}

impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.favours == Left { '^' } else { 'v' };
        let (open, close) = if self.is_sum { ('[', ']') } else { ('<', '>') };
        write!(f, "{arrow}{open}{}{close}{}", self.exponent, if self.has_star { "*" } else { "" })
    }
}

/// Tiny-G for Left, and Miny-G for Right.
pub(super) fn tiny(calculator: &Calculator, player: Player, game: ShortGame) -> Result<ShortGame> {
    let threat = calculator.game([&[ShortGame::ZERO], &[calculator.negative(game)?]])?;
    let tiny = calculator.game([&[ShortGame::ZERO], &[threat]])?;
    if player == Left { Ok(tiny) } else { calculator.negative(tiny) }
}

/// Where the threat leads, if `game` is such a game and the threat is worth more than an infinitesimal.
pub(super) fn threat(game: ShortGame, player: Player) -> Result<Option<ShortGame>> {
    let after_opponent = |game: ShortGame| -> Result<Option<ShortGame>> {
        if game.atom().is_some() || game.options(player)? != [ShortGame::ZERO] {
            return Ok(None);
        }
        Ok(<[_; 1]>::try_from(game.options(player.opponent())?).ok().map(|[only]| only))
    };
    let threat = after_opponent(game)?.map(after_opponent).transpose()?.flatten();
    let hurts = |threat: &ShortGame| match (player, threat.stops()) {
        (Left, [left, _]) => left < 0.into(),
        (_, [_, right]) => right > 0.into(),
    };
    Ok(threat.filter(hurts))
}
