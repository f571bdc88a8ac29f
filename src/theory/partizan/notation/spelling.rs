//! Writing a short game.

use std::cell::RefCell;
use std::fmt::{self, Write};

use super::names::{Power, threat};
use super::rope::{Piece, Rope, Ropes};
use crate::base::{Again, Result};
use crate::game::Player::{self, Left};
use crate::theory::partizan::calculator::of_options;
use crate::theory::{Calculator, Dyadic, ShortGame};

/// A longer run of bars is hard to count.
const MOST_BARS: usize = 4;

/// A game as text, which [`Calculator::read`] reads back. It takes time and memory for each distinct
/// follower, however long the text is, and is the same on every run.
///
/// A precision, as in `{:.80}`, cuts a longer one to so many characters and `…`.
#[derive(Clone, Debug)]
pub struct Spelling {
    ropes: Ropes,
    whole: Rope,
}

/// How a game is written among another's options.
#[derive(Clone, Copy)]
struct Written {
    game: ShortGame,
    rope: Rope,
    /// What stands within its braces, and the longest run of bars in that.
    unbraced: Option<(Rope, usize)>,
    /// What it is but for its number.
    power: Option<Power>,
}

struct Writer<'a> {
    calculator: &'a Calculator,
    is_customary: bool,
    ropes: RefCell<Ropes>,
}

impl Spelling {
    /// The greatest [`length`](Self::length) that reports write out: 4 GiB.
    pub const LONGEST: u64 = 1 << 32;

    /// With every option in braces of its own, and no shorthand but numbers, ups and stars:
    /// `{{2|1},^*|-1/2v2*3}`.
    pub fn plain(game: ShortGame, calculator: &Calculator) -> Result<Self> {
        Self::new(game, calculator, false)
    }

    /// As short as is customary: `{2|1||0}`, `±1`, `Tiny(2)`, `^[3]`.
    pub fn customary(game: ShortGame, calculator: &Calculator) -> Result<Self> {
        Self::new(game, calculator, true)
    }

    /// Its length in bytes, or the greatest integer if that is less.
    pub fn length(&self) -> u64 {
        self.whole.length
    }

    /// A key by which games sort the same way on every run, the simplest first.
    pub(super) fn rank(game: ShortGame, calculator: &Calculator) -> Result<impl Ord + use<>> {
        Ok(rank(game, Self::plain(game, calculator)?.whole))
    }

    fn new(game: ShortGame, calculator: &Calculator, is_customary: bool) -> Result<Self> {
        let writer = Writer { calculator, is_customary, ropes: RefCell::default() };
        let whole = calculator.recurse(game, |game, again| writer.write(game, again))?.rope;
        Ok(Self { ropes: writer.ropes.into_inner(), whole })
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut leaves = self.ropes.leaves(self.whole);
        let Some(most) = f.precision() else {
            return leaves.try_for_each(|text| f.write_str(text));
        };
        let mut characters = leaves.flat_map(str::chars);
        characters.by_ref().take(most).try_for_each(|it| f.write_char(it))?;
        characters.next().map_or(Ok(()), |_| f.write_char('…'))
    }
}

fn rank(game: ShortGame, rope: Rope) -> impl Ord {
    let atom = game.atom().map(|it| (it.ups.abs(), it.star, game.stops()[0], it.ups));
    (atom.is_none(), atom, rope)
}

impl Writer<'_> {
    fn write(&self, game: ShortGame, again: Again<'_, ShortGame, Written>) -> Result<Written> {
        let number = game.stops()[0];
        let named = |rope, power| Written { game, rope, unbraced: None, power };
        let before = if number == Dyadic::ZERO { String::new() } else { number.to_string() };
        let leaf = |text| self.ropes.borrow_mut().leaf(text);
        if let Some(atom) = game.atom() {
            let text = match game.number() {
                Some(number) => number.to_string(),
                None if self.is_customary => format!("{before}{atom:#}"),
                None => format!("{before}{atom}"),
            };
            return Ok(named(leaf(text), Power::of_atom(atom)));
        }
        let mut options = of_options(game, &mut *again)?;
        options.iter_mut().for_each(|side| side.sort_by_key(|it| rank(it.game, it.rope)));
        if self.is_customary && game.nearest_number().is_some() {
            let less = |it: &Written| {
                (it.game.translated(-number), it.power.filter(|_| it.game.stops()[0] == number))
            };
            let stems = options.each_ref().map(|side| side.iter().map(less).collect());
            if let Some(power) = Power::with_options(&stems) {
                return Ok(named(leaf(format!("{before}{power}")), Some(power)));
            }
            for (player, name) in Player::BOTH.into_iter().zip(["Tiny(", "Miny("]) {
                if let Some(threat) = threat(game.translated(-number), player)? {
                    let size =
                        if player == Left { self.calculator.negative(threat)? } else { threat };
                    let opening =
                        [&*before, if before.is_empty() { "" } else { "+" }, name].concat();
                    return Ok(named(self.list(&opening, &[again(size)?], ")"), None));
                }
            }
        }
        if self.is_customary
            && number == -game.stops()[1]
            && self.calculator.negative(game)? == game
        {
            let (opening, closing) = match &options[0][..] {
                [only] if only.game.number().is_some() || only.unbraced.is_some() => ("±", ""),
                _ => ("±(", ")"),
            };
            return Ok(named(self.list(opening, &options[0], closing), None));
        }
        Ok(self.braced(game, &options))
    }

    fn braced(&self, game: ShortGame, options: &[Vec<Written>; 2]) -> Written {
        let [(left, left_bars), (right, right_bars)] =
            options.each_ref().map(|side| match side[..] {
                [Written { unbraced: Some(inner), .. }]
                    if self.is_customary && inner.1 < MOST_BARS =>
                {
                    inner
                }
                _ => (self.list("", side, ""), 0),
            });
        let (bars, mut ropes) = (left_bars.max(right_bars) + 1, self.ropes.borrow_mut());
        let within =
            ropes.join(&[Piece::Rope(left), Piece::Text(&"|".repeat(bars)), Piece::Rope(right)]);
        let rope = ropes.join(&[Piece::Text("{"), Piece::Rope(within), Piece::Text("}")]);
        Written { game, rope, unbraced: Some((within, bars)), power: None }
    }

    fn list(&self, opening: &str, games: &[Written], closing: &str) -> Rope {
        let listed = games.iter().flat_map(|it| [Piece::Text(","), Piece::Rope(it.rope)]).skip(1);
        let pieces = [Piece::Text(opening)].into_iter().chain(listed).chain([Piece::Text(closing)]);
        self.ropes.borrow_mut().join(&pieces.collect::<Vec<_>>())
    }
}
