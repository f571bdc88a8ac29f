//! Names in expressions: variables, functions, and the rules of games.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::Term;
use super::expression::Reader;
use super::functions::{FUNCTIONS, Function, folded};
use super::scanner::Scanner;
use crate::base::{Error, Result, Source, count, nearest, quoted};
use crate::theory::ShortGame;

pub(crate) type Variables = IndexMap<String, Term>;

/// The games whose positions may be terms.
pub(crate) trait Library {
    fn names(&self) -> Vec<&str>;

    /// The value of a position of the game that has one of these names.
    fn value(&self, game: &str, arguments: &Arguments<'_>) -> Result<ShortGame>;
}

/// What follows a game's name, as in `domineering("..|..")` or `domineering(rows=2)`.
pub(crate) struct Arguments<'a> {
    /// The text of which the others are slices.
    pub(crate) source: &'a Source,
    pub(crate) quoted: Vec<&'a str>,
    /// A value is a slice too, unless variables were put into it.
    pub(crate) settings: Vec<(&'a str, Cow<'a, str>)>,
}

/// No games.
impl Library for () {
    fn names(&self) -> Vec<&str> {
        Vec::new()
    }

    fn value(&self, _: &str, _: &Arguments<'_>) -> Result<ShortGame> {
        unreachable!("there is no name")
    }
}

impl<'a> Reader<'a> {
    /// A term that begins with a name.
    pub(super) fn named(&mut self) -> Result<Term> {
        let start = self.text;
        let Some(name) = { start }.name() else {
            let help = "write one such as `3/4`, `^*`, `{2|1}` or `domineering(\"..|..\")`";
            return Err(start.unexpected("a game").help(help));
        };
        let (games, mut text) = (self.library.names(), start);
        // Only a game's name has hyphens, and only if it is called.
        let hyphenated = text.take_while(|it| it.is_alphanumeric() || "_-".contains(it));
        let is_difference = hyphenated != name && self.variables.contains_key(name);
        let is_it = |game: &&str| folded(game).eq(folded(hyphenated)) && !hyphenated.ends_with('-');
        if let Some(game) =
            games.into_iter().find(is_it).filter(|_| !is_difference && text.skip().sees(&["("]))
        {
            let arguments = text.arguments(self.variables)?;
            self.text = text;
            return text.within(start, self.library.value(game, &arguments)).map(Term::Game);
        }
        self.text.name();
        if self.text.skip().sees(&["("]) {
            return self.call(start, name, Vec::new());
        }
        let term = self.variables.get(name).cloned().or(Term::constant(name));
        term.ok_or_else(|| self.unknown(name))
    }

    /// Applies any functions that follow a term as CGSuite's methods do: `G.Cool(1).Mean`.
    pub(super) fn methods(&mut self, start: Scanner<'a>, mut term: Term) -> Result<Term> {
        loop {
            let before = self.text;
            let Some(name) = self.text.attempt(|it| it.skip().take(&["."]).then(|| it.name())?)
            else {
                return Ok(term);
            };
            term = self.call(start, name, vec![(term, before.since(start))])?;
        }
    }

    /// Reads the rest of a function's arguments, and applies it.
    fn call(
        &mut self,
        start: Scanner<'a>,
        name: &str,
        mut terms: Vec<(Term, &'a str)>,
    ) -> Result<Term> {
        let function = Function::named(name).ok_or_else(|| self.unknown(name))?;
        let opening = *self.text.skip();
        if self.text.take(&["("]) {
            while !self.text.skip().sees(&[")"]) {
                let start = self.text;
                terms.push((self.sum()?, self.text.since(start)));
                if !self.text.take(&[","]) {
                    break;
                }
            }
            self.text.close(opening, ")")?;
        }
        let numeric = function.numeric();
        if terms.len() != numeric.len() {
            let wanted = count(numeric.len() as u64, "argument");
            let error = Error::input(format!("`{name}` takes {wanted}, not {}", terms.len()));
            return self.text.within(start, Err(error.help(format!("write `{}`", function.usage))));
        }
        let games = terms.iter().zip(numeric).map(|((term, text), is_numeric)| {
            let game = if is_numeric { term.number().map(ShortGame::from) } else { term.game() };
            game.map_err(|error| self.text.source.blame(text, error))
        });
        let games = games.collect::<Result<Vec<_>>>()?;
        self.text.within(start, (function.apply)(self.calculator, &games))
    }

    fn unknown(&self, name: &str) -> Error {
        let variables = self.variables.keys().map(String::as_str);
        let called: Vec<&str> =
            self.library.names().into_iter().chain(FUNCTIONS.iter().map(Function::name)).collect();
        let help = match nearest(name, variables.chain(called.iter().copied())) {
            Some(near) if called.contains(&near) => format!("did you mean `{near}(…)`?"),
            Some(near) => format!("did you mean {}?", quoted(near)),
            None => {
                "set a variable as in `g = {2|1}`; `bouton calc --help` lists the functions".into()
            }
        };
        self.text
            .source
            .blame(name, Error::input(format!("{} is not known", quoted(name))).help(help))
    }
}

impl<'a> Scanner<'a> {
    fn arguments(&mut self, variables: &Variables) -> Result<Arguments<'a>> {
        let (opening, mut arguments) =
            (*self, Arguments { source: self.source, quoted: Vec::new(), settings: Vec::new() });
        self.take(&["("]);
        while !self.skip().sees(&[")"]) {
            if let Some(name) = self.attempt(|it| it.name().filter(|_| it.skip().take(&["="]))) {
                let value = self.skip().string()?.map(Cow::from);
                arguments
                    .settings
                    .push((name, value.unwrap_or_else(|| filled(self.balanced(), variables))));
            } else {
                let help = "put a position in quotes, as in `nim(\"1 2\")`, or write NAME=VALUE";
                let position = self.string()?;
                arguments
                    .quoted
                    .push(position.ok_or_else(|| self.unexpected("a position").help(help))?);
            }
            if !self.skip().take(&[","]) {
                break;
            }
        }
        self.close(opening, ")").map(|()| arguments)
    }

    /// The text up to a comma or a closing bracket that is not within brackets of its own.
    fn balanced(&mut self) -> &'a str {
        let mut depth = 0_usize;
        let text = self.take_while(|character| {
            let is_over = depth == 0 && ",)]}".contains(character);
            depth = (depth + usize::from("([{".contains(character)))
                .saturating_sub(")]}".contains(character).into());
            !is_over
        });
        text.trim_end()
    }
}

/// The text of a setting, with the value of each variable that it names and that is an integer.
fn filled<'a>(text: &'a str, variables: &Variables) -> Cow<'a, str> {
    let is_between = |it: char| !it.is_alphanumeric() && it != '_';
    let pieces = text.split_inclusive(is_between).map(|piece| {
        let name = piece.trim_end_matches(is_between);
        match variables.get(name).and_then(|term| term.game().ok()?.integer()) {
            Some(integer) => format!("({integer}){}", &piece[name.len()..]),
            None => piece.to_owned(),
        }
    });
    let whole: String = pieces.collect();
    if whole == text { text.into() } else { whole.into() }
}
