//! Rating moves and choosing the best, with remoteness wherever it can be had.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Desk, Node, Spot, horizon};
use crate::base::{Budget, ErrorKind, Result};
use crate::game::{MOST_MOVES, Move, Outcome, Play};
use crate::rules::Loaded;
use crate::solve::census::Standing;
use crate::study::Subject;

/// What a position and each of its moves lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The convention.
    pub play: Play,
    /// The result for the mover. It lacks its remoteness if a census would have taken too long.
    #[serde(flatten)]
    pub standing: Standing,
    /// The result of each move for its maker, in the order of the [`View`](crate::study::View).
    pub moves: Vec<Standing>,
    /// The place of a best move among them, unless the game is over.
    pub best: Option<usize>,
}

impl Rating {
    /// The same for a mover who is so many points ahead already.
    #[must_use]
    pub fn with_lead(mut self, lead: i128) -> Self {
        let lead = if self.play == Play::Misere { lead.saturating_neg() } else { lead };
        for standing in self.moves.iter_mut().chain([&mut self.standing]) {
            if let Some(margin) = standing.margin.map(|it| lead.saturating_add(it.into())) {
                standing.result = Outcome::of_margin(margin.cmp(&0) as i64);
                standing.margin = margin.try_into().ok();
            }
        }
        self
    }
}

/// A desk, with what has been learned of the game at it.
pub(in crate::study) struct Sitting {
    pub(in crate::study) desk: Box<dyn Desk>,
    /// The position at which it was opened.
    pub(super) root: String,
    pub(in crate::study) budget: Budget,
    pub(in crate::study) has_repeated: bool,
    game: Loaded,
    /// What the question at hand may still spend on a census.
    pub(super) patience: Duration,
    /// The last position whose census was given up, and after how long.
    given_up: Option<(String, Duration)>,
    is_used: bool,
}

impl Sitting {
    pub(super) fn new(desk: Box<dyn Desk>, game: &Loaded, budget: &Budget) -> Self {
        Self {
            root: desk.show(Spot::ROOT),
            desk,
            budget: budget.clone(),
            has_repeated: false,
            game: game.clone(),
            patience: Duration::ZERO,
            given_up: None,
            is_used: false,
        }
    }

    pub(super) fn find(&mut self, text: &str) -> Result<Spot> {
        self.desk.clear();
        if text == self.root { Ok(Spot::ROOT) } else { self.desk.parse(text) }
    }

    /// Answers a question. If earlier ones have taken the memory that it needs, it has a second try.
    pub(super) fn attempt<T>(&mut self, work: &mut dyn FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            let was_used = std::mem::replace(&mut self.is_used, true);
            match work(self) {
                Err(error) if error.is_for_memory() => {
                    self.desk.forget();
                    self.is_used = false;
                    if !was_used {
                        return Err(error);
                    }
                }
                answer => return answer,
            }
        }
    }

    pub(in crate::study) fn subject(&self, spot: Spot) -> Subject {
        self.desk.subject(&self.game, spot)
    }

    pub(in crate::study) fn rate(&mut self, node: Node, play: Play) -> Result<Rating> {
        let options = self.desk.options(node, MOST_MOVES)?.1;
        if let Some(rating) = self.by_census(node, &options, play)? {
            return Ok(rating);
        }
        let best = self.by_search(node, &options, play)?;
        let standing = self.desk.standing(node, play)?;
        let of = |made: &Move<Spot>| {
            let option = (made.to, made.effect.next(node.1));
            self.desk.standing(option, play)?.before(made.effect, play)
        };
        let moves = options.iter().map(of).collect::<Result<_>>()?;
        Ok(Rating { play, standing, moves, best })
    }

    /// The place of a best move among all of a node's `options`. It solves no more of them than it must.
    pub(in crate::study) fn best(
        &mut self,
        node: Node,
        options: &[Move<Spot>],
        play: Play,
    ) -> Result<Option<usize>> {
        match self.by_census(node, options, play)? {
            Some(rating) => Ok(rating.best),
            None => self.by_search(node, options, play),
        }
    }

    pub(in crate::study) fn standing(&mut self, node: Node, play: Play) -> Result<Standing> {
        match self.desk.consult(&[node], play)? {
            Some(standings) => Ok(standings[0]),
            None => self.desk.standing(node, play),
        }
    }

    pub(in crate::study) fn outcome(&mut self, node: Node, play: Play) -> Result<Outcome> {
        self.standing(node, play).map(|it| it.result)
    }

    /// Whether the game is known to have cycles. If so, best moves from here on go by remoteness.
    pub(in crate::study) fn hurry(&mut self, node: Node) -> Result<bool> {
        let is_cyclic = self.has_repeated || self.desk.has_met_cycle();
        if is_cyclic {
            self.desk.hurry(node)?;
        }
        Ok(is_cyclic)
    }

    fn by_census(
        &mut self,
        node: Node,
        options: &[Move<Spot>],
        play: Play,
    ) -> Result<Option<Rating>> {
        let after = options.iter().map(|it| (it.to, it.effect.next(node.1)));
        let nodes: Vec<Node> = [node].into_iter().chain(after).collect();
        let mut standings = self.desk.consult(&nodes, play)?;
        if standings.is_none() && self.survey(node, play)? {
            standings = self.desk.consult(&nodes, play)?;
        }
        let Some([standing, after @ ..]) = standings.as_deref() else { return Ok(None) };
        let moves = after.iter().zip(options).map(|(it, made)| it.before(made.effect, play));
        let moves = moves.collect::<Result<Vec<_>>>()?;
        let best = moves.iter().position(|it| it == standing);
        let rating = Rating { play, standing: *standing, moves, best };
        Ok((best.is_some() || options.is_empty()).then_some(rating))
    }

    /// Takes a census, unless it is of no use or is not done in time.
    fn survey(&mut self, node: Node, play: Play) -> Result<bool> {
        if self.patience.is_zero() || self.desk.traits().scoring || self.desk.has_met_cycle() {
            return Ok(false);
        }
        let (position, began) = (self.desk.show(node.0), Instant::now());
        if self.given_up.as_ref().is_some_and(|it| it.0 == position && it.1 >= self.patience) {
            return Ok(false);
        }
        let surveyed = self.desk.survey(node, play, &self.budget.until(began + self.patience));
        match surveyed {
            // Search may avoid a fault in the rules, and reports any that it meets.
            Err(error) if !matches!(error.kind(), ErrorKind::Outgrown | ErrorKind::Interrupted) => {
                self.given_up = Some((position, std::mem::take(&mut self.patience)));
                self.budget.check().map(|()| false)
            }
            surveyed => {
                self.patience = self.patience.saturating_sub(began.elapsed());
                surveyed.map(|()| true)
            }
        }
    }

    fn by_search(
        &mut self,
        node: Node,
        options: &[Move<Spot>],
        play: Play,
    ) -> Result<Option<usize>> {
        self.desk.expect(&[play]);
        let mut verdict = self.desk.solve(node, play)?;
        if self.hurry(node)? {
            verdict = self.desk.solve(node, play)?;
        } else if !self.desk.traits().scoring
            && let Some(best) = horizon::best(self, node, options, (verdict.outcome, play))?
        {
            return Ok(Some(best));
        }
        Ok(verdict.best.and_then(|best| options.iter().position(|it| *it == best)))
    }
}
