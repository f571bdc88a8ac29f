//! The census: every position that play can reach, solved.
//!
//! A `space` turns positions into keys, and a `ranking` sorts those into `layer`s. The `forward` pass finds
//! the layers and the `backward` pass solves them; both hold only a few at once.

#![allow(clippy::inline_always, reason = "loops are compiled for each width of key")]

mod atlas;
mod backward;
mod database;
mod dense;
mod forward;
mod hand;
mod inner;
mod layer;
mod packed;
mod passes;
mod pending;
mod plan;
mod ranking;
mod runs;
mod scout;
mod sharing;
mod slices;
mod space;
mod tally;
mod vault;
mod window;
mod works;
mod worth;

use atlas::Atlas;
pub(crate) use database::Database;
use packed::Packed;
pub(crate) use plan::Origin;
use plan::Plan;
use ranking::Ranking;
use space::Space;
use tally::Tally;
pub use tally::{Bar, Counts};
pub(crate) use vault::Vault;
use works::Works;
pub use worth::Standing;
use worth::{Judge, Worth};

use crate::base::{Budget, Crew, Result};
use crate::game::{Game, Move, Moves, Outcome, Packing, Play, Player};
use crate::store::Shelf;

/// The result and remoteness of every position that play can reach from a start.
///
/// It works on all cores, and what does not fit the [`Budget`]'s memory goes to a temporary file.
///
/// ```
/// use bouton::{Budget, Census, Game, Moves, Outcome, Packing, Play, Player, Result};
///
/// /// Take one counter or two.
/// struct Counters;
///
/// impl Game for Counters {
///     type Position = u64;
///
///     fn moves(&self, heap: &u64, _: Player, moves: &mut Moves<u64>) -> Result<()> {
///         moves.extend([1, 2].into_iter().filter_map(|taken| heap.checked_sub(taken)))
///     }
/// }
///
/// impl Packing for Counters {
///     type Position = u64;
///
///     fn bits(&self) -> usize { 32 }
///     fn pack(&self, heap: &u64, key: &mut [u64]) { key[0] = *heap }
///     fn unpack(&self, key: &[u64]) -> u64 { key[0] }
/// }
///
/// let start = (&20, Player::Left);
/// let mut census = Census::take(&Counters, &Counters, start, Play::Normal, &Budget::default())?;
/// assert_eq!(census.counts().positions, 40);
/// let standing = census.standing(&9, Player::Right)?.unwrap();
/// assert_eq!((standing.result, standing.remoteness), (Outcome::Lose, Some(6)));
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Census<'a, G, P> {
    space: Packed<'a, G, P>,
    works: Works<'a>,
    atlas: Atlas,
    tally: Tally,
    plan: Plan,
}

/// A census apart from its game, so that the two can be kept side by side.
pub(crate) struct Findings {
    shelf: Shelf,
    atlas: Atlas,
    tally: Tally,
    plan: Plan,
}

impl<G, P> From<Census<'_, G, P>> for Findings {
    fn from(Census { works, atlas, tally, plan, .. }: Census<'_, G, P>) -> Self {
        Self { shelf: works.shelf, atlas, tally, plan }
    }
}

impl<'a, G: Game, P: Packing<Position = G::Position>> Census<'a, G, P> {
    /// Solves all that play reaches from a position and its mover.
    pub fn take(
        game: &'a G,
        packing: &'a P,
        start: (&G::Position, Player),
        play: Play,
        budget: &Budget,
    ) -> Result<Self> {
        Self::take_into((game, packing), start, play, (Origin::default(), None), Crew::new(budget))
    }

    /// The same, with whatever work a vault holds, and saved in it. On a cluster, every process must ask the same
    /// of the result.
    pub(crate) fn take_into(
        (game, packing): (&'a G, &'a P),
        (position, first): (&G::Position, Player),
        play: Play,
        (origin, vault): (Origin, Option<&Vault>),
        crew: Crew,
    ) -> Result<Self> {
        let (space, traits) = (Packed::new(game, packing), game.traits());
        let mut plan = Plan {
            origin,
            judge: Judge { misere: play == Play::Misere, scoring: traits.scoring },
            right_starts: first == Player::Right && !traits.impartial,
            start: space.key(position, first).ok_or_else(packed::unpacked)?,
            ranking: Ranking::default(),
        };
        if let Some(database) = vault.map(Vault::finished_for_all).transpose()?.flatten() {
            database.plan().check(database.name(), &plan).map_err(vault::with_way_out)?;
            return Self::open((game, packing), position, &database, &crew.budget);
        }
        let shelf = Shelf::new(vault.map(|it| it.journal.clone()), &crew.budget);
        let mut works = Works::new(Box::new(space.clone()), &plan, shelf, crew);
        works.check_symmetries(&plan.start)?;
        let passes::Progress { layers, tally, .. } = passes::run(&mut works, &mut plan, vault)?;
        Ok(Self { space, works, atlas: Atlas::new(layers), tally, plan })
    }

    /// The census in a database, which must have been made by this game from `start`.
    pub(crate) fn open(
        (game, packing): (&'a G, &'a P),
        start: &G::Position,
        database: &Database,
        budget: &Budget,
    ) -> Result<Self> {
        let database::Directory { plan, tally, layers } = (*database.directory).clone();
        let space = Packed::new(game, packing);
        if space.key(start, plan.first()).as_ref() != Some(&plan.start)
            || plan.ranking.measures.iter().any(|it| it.0 >= space.shape().measures)
        {
            return Err(database.archive.damaged());
        }
        let (shelf, atlas) =
            (Shelf::new(Some(database.archive.clone()), budget), Atlas::new(layers));
        Ok(Self::resume((game, packing), Findings { shelf, atlas, tally, plan }, budget))
    }

    /// The census whose findings these are, given its game and packing again.
    pub(crate) fn resume(
        (game, packing): (&'a G, &'a P),
        Findings { shelf, atlas, tally, plan }: Findings,
        budget: &Budget,
    ) -> Self {
        let space = Packed::new(game, packing);
        let works =
            Works::new(Box::new(space.clone()), &plan, shelf.within(budget), Crew::new(budget));
        Self { space, works, atlas, tally, plan }
    }

    /// How many positions have each result and remoteness.
    pub fn counts(&self) -> Counts {
        self.tally.counts()
    }

    /// The result of a position for its mover. One that play does not reach may have none.
    pub fn standing(&mut self, position: &G::Position, mover: Player) -> Result<Option<Standing>> {
        Ok(self.worth(position, mover)?.map(|it| self.works.judge.standing(it)))
    }

    /// The result of a move for its maker.
    pub fn standing_of(
        &mut self,
        made: &Move<G::Position>,
        mover: Player,
    ) -> Result<Option<Standing>> {
        let option = self.standing(&made.to, made.effect.next(mover))?;
        option.map(|it| it.before(made.effect, self.plan.play())).transpose()
    }

    /// The first move that keeps the result, with its remoteness or margin. There is none where play is
    /// over, or the position has no [standing](Self::standing).
    pub fn best(
        &mut self,
        position: &G::Position,
        mover: Player,
    ) -> Result<Option<Move<G::Position>>> {
        let Some(standing) = self.standing(position, mover)? else { return Ok(None) };
        let (mut moves, game) = (Moves::new(&self.works.crew.budget), self.space.game);
        moves.first(game, (position, mover), |made| {
            Ok(self.standing_of(made, mover)? == Some(standing))
        })
    }

    /// A position of the greatest remoteness, and its mover: the start if that is one, and in a scoring game.
    pub fn farthest(&mut self) -> Result<Option<(G::Position, Player)>> {
        let (judge, start) = (self.works.judge, self.space.node(&self.plan.start));
        let greatest = judge.standing(self.tally.greatest);
        if matches!(greatest.result, Outcome::Draw | Outcome::Unknown) && !judge.scoring {
            return Ok(None);
        }
        let is_start = self
            .standing(&start.0, start.1)?
            .is_some_and(|it| it.remoteness == greatest.remoteness);
        Ok(Some(if is_start { start } else { self.space.node(&self.tally.farthest) }))
    }

    /// Shows `visit` every position with its mover and result. In an impartial game the mover is Left.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(&G::Position, Player, Standing) -> Result<()>,
    ) -> Result<()> {
        self.works.for_each(&self.atlas.layers, &mut |key, worth| {
            let (position, mover) = self.space.node(key);
            visit(&position, mover, self.works.judge.standing(worth))
        })
    }

    /// Whether it holds every position, which one that was read from a database need not.
    pub(crate) fn is_whole(&self) -> bool {
        self.atlas.layers.iter().all(|it| it.omits == layer::Omitted::Nothing)
    }

    fn worth(&mut self, position: &G::Position, mover: Player) -> Result<Option<Worth>> {
        self.space.key(position, mover).map_or(Ok(None), |key| self.atlas.worth(&self.works, key))
    }
}
