//! The [`Game`] trait, its vocabulary, and games made from other games.

mod digraph;
mod genus;
mod moves;
mod notation;
mod outcome;
mod packing;
mod player;
mod reference;
mod scan;
mod scene;
mod sum;
mod sum_packing;
mod tallied;
mod traits;

use std::hash::Hash;

pub use genus::Genus;
pub use moves::{Effect, Move, Moves};
pub(crate) use moves::{MOST_MOVES, allow_moves};
pub use notation::Notation;
pub use outcome::{Ending, Outcome, Play, Verdict};
pub use packing::{Expansion, Packable, Packing};
pub(crate) use packing::{get_bits, put_bits, words_for};
pub use player::Player;
pub(crate) use scan::FIRST_CODE;
pub use scan::Scan;
pub(crate) use scene::Scenic;
pub use scene::{Diagram, Held, Scene, Shape};
pub use sum::Sum;
pub(crate) use sum::{pieces, terms};
pub(crate) use tallied::Tallied;
pub use traits::Traits;

use crate::base::{Budget, Result};

/// The rules of a game for two players, Left and Right, with no chance and nothing hidden.
///
/// Only [`moves`](Self::moves) is required. The other methods have correct defaults, and either
/// change how play ends or help the solver. [`conformance`](crate::conformance) tests that a game
/// keeps their contracts.
///
/// ```
/// use bouton::{Game, Moves, Outcome, Play, Player, Result, Solver};
///
/// struct Nim;
///
/// impl Game for Nim {
///     type Position = [u8; 3];
///
///     fn moves(&self, heaps: &[u8; 3], _: Player, moves: &mut Moves<[u8; 3]>) -> Result<()> {
///         let &[a, b, c] = heaps;
///         moves.extend((0..a).map(|a| [a, b, c]))?;
///         moves.extend((0..b).map(|b| [a, b, c]))?;
///         moves.extend((0..c).map(|c| [a, b, c]))
///     }
/// }
///
/// let verdict = Solver::new(&Nim).solve(&[3, 4, 5], Player::Left, Play::Normal)?;
/// assert_eq!(verdict.outcome, Outcome::Win);
/// assert_eq!(verdict.best.unwrap().to, [1, 4, 5]);
/// # Ok::<(), bouton::Error>(())
/// ```
#[allow(unused_variables, reason = "the names document the defaults' parameters")]
pub trait Game: Sync {
    /// Everything that play depends on, but for whose turn it is. Small is fast.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// Whether a game of this type can be [scoring](Traits::scoring). If not, the solver is compiled
    /// without its engines for scores.
    const MAY_SCORE: bool = true;

    /// Lists the moves of `mover`, in the same order every time. An option may be listed twice.
    ///
    /// It is not called for a position that has an [`ending`](Self::ending).
    fn moves(
        &self,
        position: &Self::Position,
        mover: Player,
        moves: &mut Moves<Self::Position>,
    ) -> Result<()>;

    /// The result, where the game is over whether or not a move remains.
    fn ending(&self, position: &Self::Position, mover: Player) -> Result<Option<Ending>> {
        Ok(None)
    }

    /// The result when the mover has no move.
    fn stuck(&self, position: &Self::Position) -> Ending {
        Ending::MoverLoses
    }

    /// What holds for every position. Each promise makes the solver faster.
    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// Turns a position into the one that stands for all that are symmetric to it.
    ///
    /// The two must play the same, whoever moves, and a second call must change nothing.
    fn canonicalize(&self, position: &mut Self::Position) {}

    /// The same position with the roles of Left and Right exchanged, if the game has one.
    ///
    /// In normal play of a [plain](Traits::plain) and [acyclic](Traits::acyclic) game, the two cancel.
    fn negative(&self, position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// Appends positions whose sum plays the same as this one, in a [plain](Traits::plain) game.
    ///
    /// A game that splits lists a position that is all one part as itself. A game that never
    /// splits lists nothing.
    fn parts(&self, position: &Self::Position, parts: &mut Vec<Self::Position>) -> Result<()> {
        Ok(())
    }

    /// One position that plays the same as the sum of two, if the game has one.
    fn join(&self, one: &Self::Position, other: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// Where `term` leads if a move of a [joined](Self::join) position can be made in it. With this, a
    /// sum has the [shortcut](Self::shortcut) of its joined terms.
    fn transfer(
        &self,
        [from, to]: [&Self::Position; 2],
        term: &Self::Position,
    ) -> Option<Self::Position> {
        None
    }

    /// A number that no other position has. The memo is then an array instead of a hash table.
    ///
    /// Memory is taken in pages of neighbouring numbers, so those in use should lie close together.
    fn index(&self, position: &Self::Position) -> Option<u32> {
        None
    }

    /// A bound above every [`index`](Self::index), so that the array never has to grow.
    fn index_count(&self) -> Option<u32> {
        None
    }

    /// Does the work of [`moves`](Self::moves) for a search, and says whether it did.
    ///
    /// Each option goes to [`Scan::note`], and only those that it declines are listed. Every move
    /// must be an ordinary one to a canonical position.
    fn scan(
        &self,
        position: &Self::Position,
        mover: Player,
        scan: Scan<'_>,
        moves: &mut Moves<Self::Position>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Sorts the unsolved options of a position into the order in which to search them.
    ///
    /// `thread` counts from 0. Threads that take different orders get in each other's way less.
    fn order(
        &self,
        position: &Self::Position,
        options: &mut [Move<Self::Position>],
        thread: usize,
    ) {
    }

    /// A rough count of Left's and Right's moves or threats, for a search under `play`.
    ///
    /// Pruned search tries first the options that leave the opponent fewest. Any numbers
    /// are correct. Without them it counts moves, where that is worth the time.
    fn prospects(&self, position: &Self::Position, play: Play) -> Option<[u32; 2]> {
        None
    }

    /// How many spare moves `player` could give the opponent and still be sure to win a part of a
    /// [plain](Traits::plain) game in normal play: moving first, and moving second.
    ///
    /// A negative number counts the spare moves that they need. Pruned search stops where the bounds
    /// decide a sum, so a number may be too low, but never too high.
    fn surplus(&self, part: &Self::Position, player: Player) -> Option<[i32; 2]> {
        None
    }

    /// A number that grows with the work of solving a part, such as a count of cells.
    ///
    /// Pruned search replaces the smallest parts by their values. Any number is correct. Without one
    /// it counts moves.
    fn size(&self, part: &Self::Position) -> Option<u32> {
        None
    }

    /// The Grundy value, where theory gives it without a search.
    ///
    /// Long work should [check](Budget::check) the budget.
    fn grundy(&self, position: &Self::Position, budget: &Budget) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The genus, where theory gives it without a search.
    ///
    /// Long work should [check](Budget::check) the budget.
    fn genus(&self, position: &Self::Position, budget: &Budget) -> Result<Option<Genus>> {
        Ok(None)
    }

    /// The result and a best move, where theory gives them without listing the options.
    ///
    /// Long work should [check](Budget::check) the budget.
    fn shortcut(
        &self,
        position: &Self::Position,
        mover: Player,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Verdict<Self::Position>>> {
        Ok(None)
    }
}
