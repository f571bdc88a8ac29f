//! Finding the move that a person means.

use super::{Choice, View};
use crate::base::{Error, Result, composed, count, list, quoted};

/// The most moves that an error lists.
const MOST_LISTED: usize = 8;

impl View {
    /// The place of the one move that `text` names: by its number from 1, its name, the position after it,
    /// or enough of the words of its name.
    pub fn find(&self, text: &str) -> Result<usize> {
        let text = composed(text.trim());
        let text = &*text;
        if let Ok(number) = text.parse::<usize>() {
            let place = number.checked_sub(1).filter(|&it| it < self.moves.len());
            return place.ok_or_else(|| {
                Error::input(format!("there is no move {number}"))
                    .help(format!("the moves are numbered from 1 to {}", self.moves.len()))
            });
        }
        let lower = text.to_lowercase();
        let typed = words(&lower);
        let by_words = |test: fn(&[&str], &[&str]) -> bool| {
            let typed = &typed;
            move |it: &Choice| {
                !typed.is_empty() && test(&words(&it.made.name.to_lowercase()), typed)
            }
        };
        let tests: [&dyn Fn(&Choice) -> bool; 4] = [
            &|it| it.made.name.split(' ').any(|word| word == text) && is_letter(text),
            &by_words(|name, typed| name == typed),
            &by_words(in_order),
            &by_words(in_any_order),
        ];
        let fitting = |test: &dyn Fn(&Choice) -> bool| -> Vec<usize> {
            (0..self.moves.len()).filter(|&at| test(&self.moves[at])).collect()
        };
        let mut places = fitting(&|it| it.made.name == text);
        if places.is_empty() {
            // `2 3` may be one move's words and another's position.
            let named = tests.into_iter().find(|test| self.moves.iter().any(test));
            places = fitting(&|it| it.made.to == text || named.is_some_and(|test| test(it)));
        }
        match places[..] {
            [] => Err(Error::input(format!("{} is not one of the moves", quoted(text)))
                .help("give its number or its name; `moves` lists them")),
            [place] => Ok(place),
            _ => Err(self.ambiguous(text, &places)),
        }
    }

    fn ambiguous(&self, text: &str, places: &[usize]) -> Error {
        let named = |&at: &usize| format!("{} ({})", at + 1, self.moves[at].made.name);
        let more = places.len().checked_sub(MOST_LISTED + 1).map(|it| format!("{} more", it + 1));
        Error::input(format!("{} fits {}", quoted(text), count(places.len() as u64, "move"))).help(
            format!("they are {}", list(places.iter().take(MOST_LISTED).map(named).chain(more))),
        )
    }
}

/// A word game may have both `a` and `A`, and signs too.
fn is_letter(text: &str) -> bool {
    text.chars().count() == 1
}

/// Runs of letters and digits. A minus belongs to the number after it, unless it joins two words.
fn words(text: &str) -> Vec<&str> {
    let runs = text.split(|it: char| !it.is_alphanumeric() && it != '-');
    let is_number = |run: &str| run.parse::<i64>().is_ok();
    let words = runs.flat_map(|run| run.splitn(if is_number(run) { 1 } else { usize::MAX }, '-'));
    words.filter(|it| !it.is_empty()).collect()
}

fn in_order(name: &[&str], typed: &[&str]) -> bool {
    let mut name = name.iter();
    typed.iter().all(|word| name.any(|it| it == word))
}

fn in_any_order(name: &[&str], typed: &[&str]) -> bool {
    let times = |words: &[&str], word| words.iter().filter(|&it| it == word).count();
    typed.iter().all(|word| times(typed, word) <= times(name, word))
}
