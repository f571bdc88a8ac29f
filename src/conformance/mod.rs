//! Tests that a game keeps the contracts of [`Game`] and [`Notation`].
//!
//! Call it from your own tests. It plays through a sample of positions, checks each promise of the
//! game's [`Traits`](crate::Traits), and compares the solver's answers with those that it gives when
//! every optional method is switched off. Small positions come first, so a breach is shown on one.
//!
//! ```
//! use bouton::{Budget, Game, Moves, Player, Result, Traits, conformance};
//!
//! struct Clock;
//!
//! impl Game for Clock {
//!     type Position = u8;
//!
//!     fn moves(&self, hour: &u8, _: Player, moves: &mut Moves<u8>) -> Result<()> {
//!         moves.push((hour + 1) % 12)
//!     }
//!
//!     fn traits(&self) -> Traits {
//!         Traits::NIM_LIKE
//!     }
//! }
//!
//! let breach = conformance::check(&Clock, &0, &Budget::default()).unwrap_err();
//! assert!(breach.message().contains("`acyclic`"));
//! ```

mod answers;
mod bare;
mod promises;
mod sample;

use std::fmt::Debug;

use sample::Sample;
use serde::Serialize;

use crate::base::{Budget, Error, ErrorKind, Result, quoted};
use crate::game::{Game, Notation};

/// Reading a position may mean compiling it, so only so many are tried.
const MOST_READ_BACK: usize = 200;

/// How much of a game was tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Coverage {
    /// Positions tested, each with a player to move.
    pub positions: u64,
    /// Whether those are all that play can reach.
    pub complete: bool,
}

/// Tests the contracts of [`Game`] from `start`. A broken one is an [`ErrorKind::Breach`].
pub fn check<G>(game: &G, start: &G::Position, budget: &Budget) -> Result<Coverage>
where
    G: Game<Position: Debug>,
{
    let inspection = Inspection { game, budget, show: &|position| format!("{position:?}") };
    Ok(inspection.run(start)?.coverage())
}

/// Does what [`check`] does, and tests that positions read back as they are shown.
pub fn check_with_notation<G: Notation>(
    game: &G,
    start: &G::Position,
    budget: &Budget,
) -> Result<Coverage> {
    let inspection = Inspection { game, budget, show: &|position| game.show(position) };
    let sample = inspection.run(start)?;
    for (position, _) in sample.nodes().step_by(sample.nodes().count() / MOST_READ_BACK + 1) {
        let reads_back = game.parse(&game.show(position)).is_ok_and(|read| read == *position);
        inspection.require(reads_back, position, "`parse` does not read what `show` writes")?;
    }
    Ok(sample.coverage())
}

/// A way to turn a position into a standard one, and its name.
type NormalForm<'a, P> = (&'a str, &'a dyn Fn(&P) -> Result<P>);

/// Tests that every position plays the same as its normal form.
pub(crate) fn check_normal_form<G: Notation>(
    game: &G,
    start: &G::Position,
    form: NormalForm<'_, G::Position>,
    budget: &Budget,
) -> Result<()> {
    let inspection = Inspection { game, budget, show: &|position| game.show(position) };
    let sample = Sample::explore(game, start, budget)?;
    inspection.against_plain_search(&sample, |plain| inspection.symmetry(&sample, plain, form))
}

struct Inspection<'a, G: Game> {
    game: &'a G,
    budget: &'a Budget,
    show: &'a dyn Fn(&G::Position) -> String,
}

impl<G: Game> Inspection<'_, G> {
    fn run(&self, start: &G::Position) -> Result<Sample<G::Position>> {
        let sample = Sample::explore(self.game, start, self.budget)?;
        self.promises(&sample)?;
        self.answers(&sample)?;
        Ok(sample)
    }

    fn require(&self, holds: bool, position: &G::Position, breach: &str) -> Result<()> {
        if holds {
            return Ok(());
        }
        let position = quoted(&(self.show)(position));
        Err(Error::new(ErrorKind::Breach, format!("at {position}, {breach}")))
    }
}
