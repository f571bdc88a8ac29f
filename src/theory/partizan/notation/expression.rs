//! Reading and working out expressions, in one pass.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use hashbrown::HashSet;

use super::Term;
use super::calls::{Library, Variables};
use super::literals::{MINUS, STAR, is_downs};
use super::scanner::Scanner;
use crate::base::{Error, Pace, Result, Source, deeper, quoted};
use crate::theory::{Calculator, ShortGame};

/// The variable that holds the last result.
const LAST: &str = "it";

const SIGNS: &[&str] = &["+", "-", "−", "±", "*", "∗"];
const PLUS_OR_MINUS: &[&str] = &["+-", "±"];

/// Each comparison, and the orders for which it holds.
const COMPARISONS: [(&[&str], &[Option<Ordering>]); 7] = [
    (&["=="], &[Some(Equal)]),
    (&["!=", "≠"], &[Some(Less), Some(Greater), None]),
    (&["<>"], &[None]),
    (&["<=", "≤"], &[Some(Less), Some(Equal)]),
    (&[">=", "≥"], &[Some(Greater), Some(Equal)]),
    (&["<"], &[Some(Less)]),
    (&[">"], &[Some(Greater)]),
];

pub(super) struct Reader<'a> {
    pub(super) text: Scanner<'a>,
    pub(super) calculator: &'a Calculator,
    pub(super) variables: &'a mut Variables,
    pub(super) library: &'a dyn Library,
    pace: Pace,
}

/// What the last of the statements in `text`, a slice of `source`, stands for.
pub(crate) fn evaluate(
    (source, text): (&Source, &str),
    calculator: &Calculator,
    variables: &mut Variables,
    library: &dyn Library,
) -> Result<Option<Term>> {
    let (text, pace) = (Scanner { source, rest: text }, Pace::new(&calculator.budget));
    let (mut reader, mut last) = (Reader { text, calculator, variables, library, pace }, None);
    while !reader.text.skip().rest.is_empty() {
        if !reader.text.take(&[";"]) {
            last = Some(reader.statement()?);
            if !reader.text.skip().rest.is_empty() && !reader.text.sees(&[";"]) {
                let error = reader.text.unexpected("an operator");
                return Err(error.help("terms are joined by `+` or `-`, and compared by `==`"));
            }
        }
    }
    Ok(last)
}

impl Reader<'_> {
    fn statement(&mut self) -> Result<Term> {
        let name = self
            .text
            .attempt(|it| it.name().filter(|_| !it.skip().sees(&["=="]) && it.take(&[":=", "="])));
        if let Some(name) = name.filter(|name| is_downs(name)) {
            let error = Error::input(format!("{} is a multiple of down", quoted(name)));
            return Err(self.text.source.blame(name, error.help("choose another name")));
        }
        let term = self.comparison()?;
        let names = name.into_iter().chain([LAST]);
        self.variables.extend(names.map(|name| (name.to_owned(), term.clone())));
        Ok(term)
    }

    fn comparison(&mut self) -> Result<Term> {
        let (start, one) = (*self.text.skip(), self.options(false)?);
        let first = self.text.within(start, one.game());
        let Some((_, orders)) = COMPARISONS.into_iter().find(|it| self.text.skip().take(it.0))
        else {
            return Ok(one);
        };
        let (start, other) = (*self.text.skip(), self.options(false)?);
        let asks_equality = orders == [Some(Equal)] || orders.len() == 3;
        let is_equal = match (&one, &other) {
            _ if !asks_equality => None,
            (Term::List(one), Term::List(other)) => {
                Some(one.iter().collect::<HashSet<_>>() == other.iter().collect())
            }
            (&Term::Thermograph(one), &Term::Thermograph(other)) => {
                Some(self.calculator.thermograph(one)? == self.calculator.thermograph(other)?)
            }
            (Term::Truth(_), Term::Truth(_)) | (Term::Class(_), Term::Class(_)) => {
                Some(one == other)
            }
            _ => None,
        };
        let order = match is_equal {
            Some(is_equal) => is_equal.then_some(Equal),
            None => self.calculator.compare(first?, self.text.within(start, other.game())?)?,
        };
        Ok(Term::Truth(orders.contains(&order)))
    }

    /// Lists of options between runs of bars. Without a bar it is a list, or out of braces one term.
    fn options(&mut self, is_braced: bool) -> Result<Term> {
        let (mut lists, mut bars) = (vec![Vec::new()], Vec::new());
        loop {
            let start = *self.text.skip();
            let run = self.text.take_while(|it| it == '|');
            if !run.is_empty() {
                bars.push(run);
                lists.push(Vec::new());
                continue;
            }
            let is_over =
                self.text.rest.is_empty() || self.text.sees(&["}", ")", ";", "=", "<", ">", "!"]);
            let is_first = bars.is_empty() && lists[0].is_empty();
            if is_over && (is_braced || !is_first) {
                break;
            }
            let term = self.sum()?;
            let goes_on = self.text.skip().sees(&[",", "|"]);
            if is_first && !is_braced && !goes_on {
                return Ok(term);
            }
            lists[bars.len()].extend(self.text.within(start, term.games())?);
            if !goes_on {
                break;
            }
            self.text.take(&[","]);
        }
        let mut games = self.divided(&mut lists, &bars)?;
        Ok(if bars.is_empty() { Term::List(games) } else { games.swap_remove(0).into() })
    }

    /// The one list, or else the game whose sides the longest run of bars divides.
    fn divided(&self, lists: &mut [Vec<ShortGame>], bars: &[&str]) -> Result<Vec<ShortGame>> {
        let Some((at, longest)) = bars.iter().enumerate().max_by_key(|it| it.1.len()) else {
            return Ok(std::mem::take(&mut lists[0]));
        };
        if bars[..at].contains(longest) {
            let error = Error::input("these bars and an earlier run both divide the game");
            let help = "make the main run the longest, as in `{3||2|1}`, or add braces";
            return Err(self.text.source.blame(longest, error.help(help)));
        }
        let (lefts, rights) = lists.split_at_mut(at + 1);
        let lefts = deeper(|| self.divided(lefts, &bars[..at]))?;
        let rights = deeper(|| self.divided(rights, &bars[at + 1..]))?;
        Ok(vec![self.calculator.game([&lefts, &rights])?])
    }

    pub(super) fn sum(&mut self) -> Result<Term> {
        let (start, mut sum) = (*self.text.skip(), self.product()?);
        loop {
            let before = *self.text.skip();
            // CGSuite writes `1Tiny(2)` for a sum.
            let is_added = before.sees(PLUS_OR_MINUS)
                || before.sees(&["Tiny", "Miny"])
                || self.text.take(&["+"]);
            if !is_added && !self.text.take(MINUS) {
                return Ok(sum);
            }
            let (one, other) = (before.within(start, sum.game())?, self.game(Self::product)?);
            let operation = if is_added { Calculator::sum } else { Calculator::difference };
            sum = operation(self.calculator, one, other)?.into();
        }
    }

    fn product(&mut self) -> Result<Term> {
        let (start, mut product) = (*self.text.skip(), self.signed()?);
        loop {
            let before = *self.text.skip();
            let is_times = self.text.take(STAR) || self.text.take(&["·", "×"]);
            if !is_times && !self.text.take(&["/"]) {
                return Ok(product);
            }
            if is_times && !{ self.text }.skip().sees_operand() && !{ self.text }.skip().sees(SIGNS)
            {
                let error = Error::input("this star has nothing to multiply by");
                return Err(before.blame(error.help("to add a star, write `G + *`")));
            }
            let (one, other) = (before.within(start, product.game())?, self.game(Self::signed)?);
            let result = match (is_times, one.number(), other.number()) {
                (true, Some(one), Some(other)) => one.times(other).map(ShortGame::from),
                (true, Some(times), _) => self.calculator.multiple(times, other),
                (true, _, Some(times)) => self.calculator.multiple(times, one),
                (false, Some(one), Some(other)) => one.over(other).map(ShortGame::from),
                _ => Err(Error::input("a product needs an integer, and a quotient two numbers")
                    .help("`norton(G, U)` multiplies any game by a unit, and `G + *` adds a star")),
            };
            product = self.text.within(start, result)?.into();
        }
    }

    fn signed(&mut self) -> Result<Term> {
        self.pace.work(1)?;
        let start = *self.text.skip();
        let term = deeper(|| {
            if let Some(game) = self.text.literal(self.calculator)? {
                Ok(game.into())
            } else if self.text.take(PLUS_OR_MINUS) {
                let (start, term) = (*self.text.skip(), self.signed()?);
                let lefts = self.text.within(start, term.games())?;
                let rights = lefts.iter().map(|&it| self.calculator.negative(it));
                self.calculator.game([&lefts, &rights.collect::<Result<Vec<_>>>()?]).map(Term::Game)
            } else if self.text.take(MINUS) {
                let game = self.game(Self::signed)?;
                self.calculator.negative(game).map(Term::Game)
            } else if self.text.take(&["+"]) {
                self.game(Self::signed).map(Term::Game)
            } else {
                self.bracketed()?.map_or_else(|| self.named(), Ok)
            }
        })?;
        self.methods(start, term)
    }

    fn bracketed(&mut self) -> Result<Option<Term>> {
        let start = self.text;
        let (term, closing) = if self.text.take(&["{"]) {
            (self.options(true)?, "}")
        } else if self.text.take(&["("]) {
            (self.comparison()?, ")")
        } else {
            return Ok(None);
        };
        self.text.close(start, closing).map(|()| Some(term))
    }

    /// What `read` reads, which must be a game.
    fn game(&mut self, read: fn(&mut Self) -> Result<Term>) -> Result<ShortGame> {
        let (start, term) = (*self.text.skip(), read(self)?);
        self.text.within(start, term.game())
    }
}
