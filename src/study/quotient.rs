//! The misère quotient of a game of heaps.

use serde::Serialize;

use crate::base::{Budget, Error, Result};
use crate::rules::Loaded;
use crate::theory::{Period, Presentation};

/// How far the amounts of a `subtract_if` are listed when no bound is given.
const LISTED: u64 = 1 << 10;

/// The answer of [`quotient`]. Elements are written as words, such as `ab^2`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QuotientReport {
    /// The game's title.
    pub game: String,
    /// The number of elements.
    pub order: usize,
    /// How many of them are lost for the player to move.
    pub p_positions: usize,
    /// Whether it is proved to hold for all heaps.
    pub complete: bool,
    /// It holds for every sum of heaps up to this size.
    pub up_to: usize,
    /// The limit that kept it from going as far as was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<String>,
    /// The generators of the monoid.
    pub generators: Vec<Generator>,
    /// Rules that rewrite each word to the least one for its element.
    pub relations: Vec<[String; 2]>,
    /// The elements that are lost for the player to move.
    pub p_portion: Vec<String>,
    /// The element of each heap, from the empty one to `up_to`.
    pub heaps: Vec<String>,
    /// How those go on, if it is complete.
    #[serde(flatten)]
    pub period: Option<Period>,
}

/// A generator of a quotient.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generator {
    /// Its letter.
    pub name: String,
    /// The first heap that has it.
    pub heap: usize,
}

/// The misère quotient of all sums of heaps up to `up_to`, or else of all heaps.
///
/// At a limit of memory, time or regularity it gives the last partial quotient, and names the limit.
/// Without `up_to` there is one of work too.
pub fn quotient(game: &Loaded, up_to: Option<u64>, budget: &Budget) -> Result<QuotientReport> {
    let heaps = game.heaps(up_to.unwrap_or(LISTED))?.ok_or_else(|| {
        Error::input("quotients are for games of the kind `Heaps`")
            .help("`value --play misere` gives the genus of any plain impartial position")
    })?;
    let reached = heaps.theory.quotient(up_to, budget)?;
    let (monoid, elements) = (&reached.partial.monoid, &reached.partial.elements);
    // For the word of each heap.
    budget.claim(elements.len() * 2 * size_of::<String>())?;
    let presentation = Presentation::of(&reached.partial);
    let p_portion: Vec<String> = presentation
        .elements()
        .into_iter()
        .filter(|&it| monoid.is_p(it))
        .map(|it| presentation.word(it))
        .collect();
    let generator = |&heap: &usize| Generator { name: presentation.word(elements[heap]), heap };
    Ok(QuotientReport {
        game: game.name().to_owned(),
        order: monoid.order(),
        p_positions: p_portion.len(),
        complete: reached.period.is_some(),
        up_to: elements.len() - 1,
        generators: presentation.generators.iter().map(generator).collect(),
        relations: presentation.relations().collect(),
        p_portion,
        heaps: elements.iter().map(|&it| presentation.word(it)).collect(),
        period: reached.period,
        limit: reached.limit,
    })
}
