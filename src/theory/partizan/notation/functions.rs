//! The functions of expressions.

use super::Term;
use super::names::tiny;
use super::outline::Outline;
use crate::base::{Error, Result};
use crate::game::Player::{self, Left, Right};
use crate::theory::{Calculator, Dyadic, ShortGame};

pub(super) struct Function {
    /// How it is called. An argument in lower case is a number.
    pub(super) usage: &'static str,
    /// Other names, such as CGSuite's.
    aliases: &'static [&'static str],
    pub(super) apply: Apply,
}

type Apply = fn(&Calculator, &[ShortGame]) -> Result<Term>;

const fn function(usage: &'static str, aliases: &'static [&'static str], apply: Apply) -> Function {
    Function { usage, aliases, apply }
}

pub(super) const FUNCTIONS: &[Function] = &[
    function("canonical(G)", &["canonical_form"], |_, g| Ok(g[0].into())),
    function("negative(G)", &[], |c, g| Ok(c.negative(g[0])?.into())),
    function("multiple(n, G)", &[], |c, g| Ok(c.multiple(number(g[0]), g[1])?.into())),
    function("class(G)", &["outcome_class", "outcome"], |c, g| c.class(g[0]).map(Term::Class)),
    function("birthday(G)", &[], |c, g| Ok(c.birthday(g[0])?.into())),
    function("left_options(G)", &[], |c, g| sorted(c, g[0].options(Left)?)),
    function("right_options(G)", &[], |c, g| sorted(c, g[0].options(Right)?)),
    function("incentives(G)", &[], |c, g| sorted(c, c.incentives(g[0], &Player::BOTH)?)),
    function("left_incentives(G)", &[], |c, g| sorted(c, c.incentives(g[0], &[Left])?)),
    function("right_incentives(G)", &[], |c, g| sorted(c, c.incentives(g[0], &[Right])?)),
    function("stops(G)", &[], |_, g| Ok(Term::List(g[0].stops().map(ShortGame::from).into()))),
    function("left_stop(G)", &[], |_, g| Ok(g[0].stops()[0].into())),
    function("right_stop(G)", &[], |_, g| Ok(g[0].stops()[1].into())),
    function("mean(G)", &[], |c, g| Ok(c.thermograph(g[0])?.mean.into())),
    function("temperature(G)", &[], |c, g| Ok(c.thermograph(g[0])?.temperature.into())),
    function("thermograph(G)", &[], |_, g| Ok(Term::Thermograph(g[0]))),
    function("cool(G, t)", &[], |c, g| Ok(c.cool(g[0], number(g[1]))?.into())),
    function("freeze(G)", &[], |c, g| {
        Ok(c.cool(g[0], c.thermograph(g[0])?.temperature.max(Dyadic::ZERO))?.into())
    }),
    function("heat(G, T)", &[], |c, g| Ok(c.heat(g[0], g[1])?.into())),
    function("overheat(G, S, T)", &[], |c, g| Ok(c.overheat(g[0], g[1], g[2])?.into())),
    function("norton(G, U)", &["norton_product"], |c, g| Ok(c.norton(g[0], g[1])?.into())),
    function("reduced(G)", &["rcf", "reduced_canonical_form"], |c, g| Ok(c.reduced(g[0])?.into())),
    function("is_all_small(G)", &[], |c, g| c.is_all_small(g[0]).map(Term::Truth)),
    function("atomic_weight(G)", &["aw"], |c, g| {
        let refusal = || Error::input("this game is not all small, so it has no atomic weight");
        Ok(c.atomic_weight(g[0])?.ok_or_else(refusal)?.into())
    }),
    function("Tiny(G)", &[], |c, g| Ok(tiny(c, Left, g[0])?.into())),
    function("Miny(G)", &[], |c, g| Ok(tiny(c, Right, g[0])?.into())),
];

impl Function {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        let is_it = |other: &&str| folded(other).eq(folded(name));
        FUNCTIONS.iter().find(|it| is_it(&it.name()) || it.aliases.iter().any(is_it))
    }

    pub(super) fn name(&self) -> &str {
        self.usage.split('(').next().unwrap_or_default()
    }

    /// For each argument, whether it must be a number.
    pub(super) fn numeric(&self) -> Vec<bool> {
        let arguments = self.usage.split(['(', ' ']).skip(1);
        arguments.map(|it| it.starts_with(char::is_lowercase)).collect()
    }
}

/// How each function is called.
pub(crate) fn usages() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|it| it.usage)
}

/// A name's letters and digits, so that `LeftStop` is `left_stop`.
pub(super) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn number(checked: ShortGame) -> Dyadic {
    checked.stops()[0]
}

fn sorted(calculator: &Calculator, mut games: Vec<ShortGame>) -> Result<Term> {
    let mut outline = Outline::default();
    games.iter().try_for_each(|&game| outline.add(game, calculator))?;
    games.sort_by(|&one, &other| outline.order(one, other));
    Ok(Term::List(games))
}
