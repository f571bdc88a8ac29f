//! A game of any kind with its solver, behind one type.
//!
//! All that is built on a desk is compiled once, and not for each kind and width of game.

use std::sync::Arc;

use indexmap::IndexSet;
use ouroboros::self_referencing;

use crate::base::{Budget, Result};
use crate::game::{
    Diagram, Genus, Move, Moves, Outcome, Play, Player, Scene, Scenic, Traits, Verdict,
};
use crate::rules::{Job, Loaded};
use crate::solve::census::{Census, Database, Findings, Standing};
use crate::solve::matches::Round;
use crate::solve::{Options, Solver, distinct_moves};
use crate::study::{NamedMove, Subject};
use crate::theory::{Goal, ShortGame};

/// The most censuses that are kept besides a database.
const SURVEYS_KEPT: usize = 4;

/// A position on a desk, until that is cleared. Equal positions have the same spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::study) struct Spot(usize);

impl Spot {
    /// The position at which the desk was opened.
    pub(super) const ROOT: Self = Self(0);
}

/// A position and its mover.
pub(in crate::study) type Node = (Spot, Player);

/// The methods are those of the game and of its [`Solver`].
pub(in crate::study) trait Desk: Send {
    /// Frees every spot but the root.
    fn clear(&mut self);
    /// Frees the memo, and every census but a database.
    fn forget(&mut self);
    fn lesson(&self) -> Option<Vec<u8>>;

    fn traits(&self) -> Traits;
    fn parse(&mut self, text: &str) -> Result<Spot>;
    fn canonical(&mut self, spot: Spot) -> Spot;
    fn options(&mut self, node: Node, most: usize) -> Result<Options<Spot>>;

    fn show(&self, spot: Spot) -> String;
    fn subject(&self, loaded: &Loaded, spot: Spot) -> Subject;
    fn named(&self, from: Node, made: &Move<Spot>) -> NamedMove;
    fn scene(&self, spot: Spot) -> Scene;
    fn diagram(&self, spot: Spot) -> Option<Diagram>;
    fn bindings(&self, from: Node, made: &Move<Spot>) -> Vec<i64>;

    fn expect(&mut self, plays: &[Play]);
    fn solve(&mut self, node: Node, play: Play) -> Result<Verdict<Spot>>;
    fn standing(&mut self, node: Node, play: Play) -> Result<Standing>;
    fn outcome_of(&mut self, made: &Move<Spot>, mover: Player, play: Play) -> Result<Outcome>;
    fn forcing_move(&mut self, node: Node, lead: i128, goal: Goal) -> Result<Option<Move<Spot>>>;
    fn round(&mut self, start: Spot) -> Result<Round>;
    fn has_met_cycle(&self) -> bool;
    fn hurry(&mut self, node: Node) -> Result<()>;
    fn value(&mut self, spot: Spot) -> Result<ShortGame>;
    fn grundy(&mut self, spot: Spot) -> Result<u64>;
    fn genus(&mut self, spot: Spot) -> Result<Genus>;

    /// Keeps a database whose start is the root.
    fn adopt(&mut self, database: &Database) -> Result<()>;
    /// Takes a census from a node, and keeps it.
    fn survey(&mut self, node: Node, play: Play, budget: &Budget) -> Result<()>;
    /// The standings of all these nodes, if a census has them.
    fn consult(&mut self, nodes: &[Node], play: Play) -> Result<Option<Vec<Standing>>>;
}

/// Opens a desk at a position.
#[derive(Clone)]
pub(super) struct Open<'a>(pub(super) &'a Budget);

impl Job for Open<'_> {
    type Output = Box<dyn Desk>;

    fn begin<G: Scenic>(self, game: &Arc<G>, position: &G::Position) -> Result<Box<dyn Desk>> {
        Ok(Box::new(DeskOf {
            solver: Owned::of(game, self.0),
            game: game.clone(),
            spots: IndexSet::from([position.clone()]),
            surveys: Vec::new(),
            budget: self.0.clone(),
        }))
    }
}

#[self_referencing]
struct Owned<G: Scenic> {
    game: Arc<G>,
    #[borrows(game)]
    #[not_covariant]
    solver: Solver<'this, G>,
}

impl<G: Scenic> Owned<G> {
    fn of(game: &Arc<G>, budget: &Budget) -> Self {
        Self::new(game.clone(), |game| Solver::within(&**game, budget))
    }
}

struct Survey<P> {
    start: P,
    play: Play,
    is_stored: bool,
    findings: Option<Findings>,
}

struct DeskOf<G: Scenic> {
    game: Arc<G>,
    solver: Owned<G>,
    spots: IndexSet<G::Position>,
    surveys: Vec<Survey<G::Position>>,
    budget: Budget,
}

impl<G: Scenic> DeskOf<G> {
    fn spot(&mut self, position: G::Position) -> Spot {
        Spot(self.spots.insert_full(position).0)
    }

    fn spotted(&mut self, Move { to, effect }: Move<G::Position>) -> Move<Spot> {
        Move { to: self.spot(to), effect }
    }

    fn made(&self, made: &Move<Spot>) -> Move<G::Position> {
        Move { to: self.spots[made.to.0].clone(), effect: made.effect }
    }

    fn ask<T>(&mut self, spot: Spot, ask: impl FnOnce(&mut Solver<'_, G>, &G::Position) -> T) -> T {
        self.solver.with_solver_mut(|solver| ask(solver, &self.spots[spot.0]))
    }
}

#[allow(
    clippy::redundant_closure_for_method_calls,
    reason = "a method would fix the solver's lifetime"
)]
impl<G: Scenic> Desk for DeskOf<G> {
    fn clear(&mut self) {
        self.spots.truncate(1);
        self.spots.shrink_to(1 << 6);
    }

    fn forget(&mut self) {
        self.solver = Owned::of(&self.game, &self.budget);
        self.surveys.retain(|it| it.is_stored);
    }

    fn lesson(&self) -> Option<Vec<u8>> {
        self.game.lesson()
    }

    fn traits(&self) -> Traits {
        self.game.traits()
    }

    fn parse(&mut self, text: &str) -> Result<Spot> {
        self.game.parse(text).map(|it| self.spot(it))
    }

    fn canonical(&mut self, spot: Spot) -> Spot {
        let mut position = self.spots[spot.0].clone();
        self.game.canonicalize(&mut position);
        self.spot(position)
    }

    fn options(&mut self, (spot, mover): Node, most: usize) -> Result<Options<Spot>> {
        let buffer = Moves::at_most(most, &self.budget);
        let (ended, moves) = distinct_moves(&*self.game, (&self.spots[spot.0], mover), buffer)?;
        self.budget.claim(2 * size_of_val(&*moves))?;
        Ok((ended, moves.into_iter().map(|it| self.spotted(it)).collect()))
    }

    fn show(&self, spot: Spot) -> String {
        self.game.show(&self.spots[spot.0])
    }

    fn subject(&self, loaded: &Loaded, spot: Spot) -> Subject {
        Subject::new(loaded, &*self.game, &self.spots[spot.0])
    }

    fn named(&self, (from, mover): Node, made: &Move<Spot>) -> NamedMove {
        NamedMove::new(&*self.game, (&self.spots[from.0], mover), &self.made(made))
    }

    fn scene(&self, spot: Spot) -> Scene {
        self.game.scene(&self.spots[spot.0])
    }

    fn diagram(&self, spot: Spot) -> Option<Diagram> {
        self.game.diagram(&[&self.spots[spot.0]])
    }

    fn bindings(&self, (from, mover): Node, made: &Move<Spot>) -> Vec<i64> {
        self.game.bindings((&self.spots[from.0], mover), &self.made(made))
    }

    fn expect(&mut self, plays: &[Play]) {
        self.solver.with_solver_mut(|solver| solver.expect(plays));
    }

    fn solve(&mut self, (spot, mover): Node, play: Play) -> Result<Verdict<Spot>> {
        let Verdict { outcome, margin, best } =
            self.ask(spot, |it, at| it.solve(at, mover, play))?;
        Ok(Verdict { outcome, margin, best: best.map(|it| self.spotted(it)) })
    }

    fn standing(&mut self, (spot, mover): Node, play: Play) -> Result<Standing> {
        self.ask(spot, |it, at| it.standing(at, mover, play))
    }

    fn outcome_of(&mut self, made: &Move<Spot>, mover: Player, play: Play) -> Result<Outcome> {
        let made = self.made(made);
        self.solver.with_solver_mut(|solver| solver.outcome_of(&made, mover, play))
    }

    fn forcing_move(&mut self, node: Node, lead: i128, goal: Goal) -> Result<Option<Move<Spot>>> {
        let made = self.ask(node.0, |it, at| it.forcing_move_with((at, node.1), lead, goal))?;
        Ok(made.map(|it| self.spotted(it)))
    }

    fn round(&mut self, start: Spot) -> Result<Round> {
        self.ask(start, |it, at| it.round(at))
    }

    fn has_met_cycle(&self) -> bool {
        self.solver.with_solver(|solver| solver.has_met_cycle())
    }

    fn hurry(&mut self, (spot, mover): Node) -> Result<()> {
        self.ask(spot, |it, at| it.hurry(at, mover))
    }

    fn value(&mut self, spot: Spot) -> Result<ShortGame> {
        self.ask(spot, |it, at| it.value(at))
    }

    fn grundy(&mut self, spot: Spot) -> Result<u64> {
        self.ask(spot, |it, at| it.grundy(at))
    }

    fn genus(&mut self, spot: Spot) -> Result<Genus> {
        self.ask(spot, |it, at| it.genus(at))
    }

    fn adopt(&mut self, database: &Database) -> Result<()> {
        let (game, start) = (&*self.game, &self.spots[Spot::ROOT.0]);
        let packing = game.packing(start)?;
        let findings = Some(Census::open((game, &packing), start, database, &self.budget)?.into());
        let (start, play) = (start.clone(), database.plan().play());
        self.surveys.push(Survey { start, play, is_stored: true, findings });
        Ok(())
    }

    fn survey(&mut self, (spot, mover): Node, play: Play, budget: &Budget) -> Result<()> {
        let (game, start) = (&*self.game, &self.spots[spot.0]);
        let packing = game.packing(start)?;
        let findings = Some(Census::take(game, &packing, (start, mover), play, budget)?.into());
        let stored = self.surveys.partition_point(|it| it.is_stored);
        self.surveys
            .insert(stored, Survey { start: start.clone(), play, is_stored: false, findings });
        self.surveys.truncate(stored + SURVEYS_KEPT);
        Ok(())
    }

    fn consult(&mut self, nodes: &[Node], play: Play) -> Result<Option<Vec<Standing>>> {
        for survey in self.surveys.iter_mut().filter(|it| it.play == play) {
            let packing = self.game.packing(&survey.start)?;
            let Some(findings) = survey.findings.take() else { continue };
            let mut census = Census::resume((&*self.game, &packing), findings, &self.budget);
            let standing = |&(spot, mover): &Node| census.standing(&self.spots[spot.0], mover);
            let found = nodes.iter().map(standing).map(Result::transpose).collect::<Option<_>>();
            survey.findings = Some(census.into());
            if let Some(standings) = found {
                return Result::map(standings, Some);
            }
        }
        Ok(None)
    }
}
