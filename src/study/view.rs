//! A position and its moves, for one who is to play it.

use serde::Serialize;

use super::analyst::{Analyst, Node, Sitting};
use super::{NamedMove, Question, Rating, Subject};
use crate::base::Result;
use crate::game::{Diagram, Outcome, Player, Scene, allow_moves};

/// Moves come with their scenes if there are no more than this.
const MOST_SCENES: usize = 2000;

/// The answer of [`Analyst::view`]. Nothing in it takes a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// The game and position.
    #[serde(flatten)]
    pub subject: Subject,
    /// Who moves.
    pub mover: Player,
    /// Whether points decide the game.
    pub scoring: bool,
    /// Whether the only result is that the mover is stuck and loses, as values require.
    pub plain: bool,
    /// The position, laid open.
    pub scene: Scene,
    /// The graph on which it is played, if there is one.
    pub diagram: Option<Diagram>,
    /// Where play is over, the mover's result in normal play. With scores, the points decide instead.
    pub ended: Option<Outcome>,
    /// Each distinct move.
    pub moves: Vec<Choice>,
}

/// A move that can be made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its name, and the position after it.
    #[serde(flatten)]
    pub made: NamedMove,
    /// The points that it scores.
    pub score: i64,
    /// Whether its maker keeps the turn.
    pub again: bool,
    /// The position after it, laid open, if there are no more than 2,000 moves.
    pub scene: Option<Scene>,
    /// In a Custom game, the integers that its `for` has bound.
    pub bindings: Vec<i64>,
}

impl View {
    /// The most moves that a position in play may have.
    pub const MOST_MOVES: usize = 100_000;

    fn new(sitting: &mut Sitting, node @ (spot, mover): Node) -> Result<Self> {
        let (ended, options) = sitting.desk.options(node, Self::MOST_MOVES)?;
        allow_moves(options.len(), Self::MOST_MOVES)?;
        let (desk, mut moves) = (&*sitting.desk, Vec::new());
        for made in &options {
            let choice = Choice {
                made: desk.named(node, made),
                score: made.effect.score,
                again: made.effect.again,
                scene: (options.len() <= MOST_SCENES).then(|| desk.scene(made.to)),
                bindings: desk.bindings(node, made),
            };
            sitting.budget.claim(choice.made.name.len() + choice.made.to.len())?;
            sitting.budget.push(&mut moves, choice)?;
        }
        let (subject, scene, diagram) =
            (sitting.subject(spot), desk.scene(spot), desk.diagram(spot));
        let (scoring, plain) = (desk.traits().scoring, desk.traits().plain);
        Ok(Self { subject, mover, scoring, plain, scene, diagram, ended, moves })
    }
}

impl Choice {
    /// Whose turn it is after `mover` has made it.
    pub fn next(&self, mover: Player) -> Player {
        if self.again { mover } else { mover.opponent() }
    }
}

impl Analyst {
    /// A position with its moves.
    pub fn view(&mut self, question: &Question) -> Result<View> {
        self.with(&question.at, |sitting, spot| View::new(sitting, (spot, question.first)))
    }

    /// The result of a position and of each of its moves, in normal play unless the question says otherwise.
    pub fn rate(&mut self, question: &Question) -> Result<Rating> {
        let play = question.play.unwrap_or_default();
        self.with(&question.at, |sitting, spot| sitting.rate((spot, question.first), play))
    }
}
