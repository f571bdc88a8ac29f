//! The group of short games and its order, within limits.

use std::cmp::Ordering;

use super::game::FORMS;
use super::{Class, ShortGame};
use crate::base::{Again, Budget, Error, Result, memoized};
use crate::game::Player::{self, Left, Right};
use crate::theory::Dyadic;
use crate::theory::short::{Forms, Short, ShortGames};

/// The operations on [`ShortGame`]s. It remembers sums from one to the next, and threads may share it.
///
/// ```
/// use bouton::{Budget, Calculator};
///
/// let calculator = Calculator::new(&Budget::default());
/// let game = "{3||2*|1*}".parse()?;
/// assert_eq!(calculator.thermograph(game)?.temperature.to_string(), "3/4");
/// assert_eq!(calculator.cool(game, "1/2".parse()?)?.to_string(), "{5/2|2*}");
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Calculator {
    games: ShortGames,
    pub(super) budget: Budget,
}

impl Calculator {
    /// A calculator that stops when `budget` is spent.
    pub fn new(budget: &Budget) -> Self {
        Self { games: ShortGames::new(FORMS.clone(), budget), budget: budget.clone() }
    }

    /// The game with these options for Left and for Right.
    pub fn game(&self, options: [&[ShortGame]; 2]) -> Result<ShortGame> {
        let mut arithmetic = self.games.arithmetic();
        let mut listed = arithmetic.options();
        for (player, options) in Player::BOTH.into_iter().zip(options) {
            options.iter().for_each(|option| listed.push(player, option.0));
        }
        arithmetic.canonical(listed).map(ShortGame)
    }

    /// G + H.
    pub fn sum(&self, one: ShortGame, other: ShortGame) -> Result<ShortGame> {
        self.games.add(one.0, other.0).map(ShortGame)
    }

    /// −G.
    pub fn negative(&self, game: ShortGame) -> Result<ShortGame> {
        self.games.arithmetic().negative(game.0).map(ShortGame)
    }

    /// G − H.
    pub fn difference(&self, one: ShortGame, other: ShortGame) -> Result<ShortGame> {
        self.sum(one, self.negative(other)?)
    }

    /// The sum of an integer number of copies.
    pub fn multiple(&self, times: Dyadic, game: ShortGame) -> Result<ShortGame> {
        if !times.is_integer() {
            return Err(Error::input(format!("a game cannot be taken {times} times"))
                .help("`norton(G, U)` multiplies any game by a unit"));
        }
        let number = game.0.number.times(times)?;
        let stem = game.stem();
        let mut power = if times < Dyadic::ZERO { self.negative(stem)? } else { stem };
        let (mut sum, mut rest) = (ShortGame::from(number), times.abs());
        while rest > Dyadic::ZERO && power != ShortGame::ZERO {
            if !rest.half().is_integer() {
                sum = self.sum(sum, power)?;
            }
            rest = rest.half().floor();
            if rest > Dyadic::ZERO {
                power = self.sum(power, power)?;
            }
        }
        Ok(sum)
    }

    /// How two games are ordered, unless they are confused.
    pub fn compare(&self, one: ShortGame, other: ShortGame) -> Result<Option<Ordering>> {
        let mut arithmetic = self.games.arithmetic();
        Ok(if one == other {
            Some(Ordering::Equal)
        } else if arithmetic.is_no_better(Left, one.0, other.0)? {
            Some(Ordering::Less)
        } else {
            arithmetic.is_no_better(Right, one.0, other.0)?.then_some(Ordering::Greater)
        })
    }

    /// Who wins.
    pub fn class(&self, game: ShortGame) -> Result<Class> {
        Ok(match self.compare(game, ShortGame::ZERO)? {
            Some(Ordering::Greater) => Class::L,
            Some(Ordering::Less) => Class::R,
            Some(Ordering::Equal) => Class::P,
            None => Class::N,
        })
    }

    /// The height of the canonical form, which is an integer.
    pub fn birthday(&self, game: ShortGame) -> Result<Dyadic> {
        // That of G + n is the greater of a + n and b − n, which each leaf's is.
        let shift = |[a, b]: [Dyadic; 2], by| [a + by, b - by];
        let [a, b] = self.recurse_modulo_integers(game, shift, |game, again| {
            let Some(atom) = game.atom() else {
                let options = of_options(game, again)?.concat();
                let most = |at: usize| options.iter().map(|it| it[at]).max().unwrap_or_default();
                return Ok([most(0) + Dyadic::ONE, most(1) + Dyadic::ONE]);
            };
            let numbers =
                [Dyadic::ZERO, Dyadic::ONE].map(|it| (game.0.number - it).birthday() - it);
            Ok(numbers.map(|it| it + atom.birthday()))
        })?;
        Ok(a.max(b))
    }

    /// What these players' moves gain for them, but for gains that another exceeds.
    pub fn incentives(&self, game: ShortGame, players: &[Player]) -> Result<Vec<ShortGame>> {
        let mut gains = Vec::new();
        for &player in players {
            for option in game.options(player)? {
                let (from, to) = if player == Left { (game, option) } else { (option, game) };
                gains.push(self.difference(to, from)?.0);
            }
        }
        self.games.arithmetic().drop_dominated(Left, &mut gains)?;
        Ok(gains.into_iter().map(ShortGame).collect())
    }

    /// A game that was worked out among other forms.
    pub(crate) fn adopt(&self, forms: &Forms, game: Short) -> Result<ShortGame> {
        FORMS.copy(forms, game, &self.budget).map(ShortGame)
    }

    /// A function that is defined by its values at a game's options.
    pub(super) fn recurse<T: Clone>(
        &self,
        game: ShortGame,
        function: impl Fn(ShortGame, Again<'_, ShortGame, T>) -> Result<T>,
    ) -> Result<T> {
        memoized(game, &self.budget, function)
    }

    /// The same, where its value at G + n is a `shift` of that at G. A sum of k switches has 2^k followers,
    /// but only k that differ by more than an integer.
    pub(super) fn recurse_modulo_integers<T: Clone>(
        &self,
        game: ShortGame,
        shift: impl Fn(T, Dyadic) -> T,
        function: impl Fn(ShortGame, Again<'_, ShortGame, T>) -> Result<T>,
    ) -> Result<T> {
        let shifted = |game: ShortGame, again: Again<'_, ShortGame, T>| {
            let whole = game.0.number.floor();
            Ok(shift(again(game.translated(-whole))?, whole))
        };
        shifted(game, &mut |base| {
            self.recurse(base, |game, again| function(game, &mut |it| shifted(it, again)))
        })
    }
}

/// A function's values at Left's and at Right's options.
pub(super) fn of_options<T>(
    game: ShortGame,
    mut function: impl FnMut(ShortGame) -> Result<T>,
) -> Result<[Vec<T>; 2]> {
    let mut side =
        |player| game.options(player)?.into_iter().map(&mut function).collect::<Result<_>>();
    Ok([side(Left)?, side(Right)?])
}
