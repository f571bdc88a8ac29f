//! Does the mover win a sum of parts?
//!
//! Each part is turned to its canonical image, so the order and places of the parts do not matter. In
//! normal play the small ones are also replaced by the sum of their values, and opposite ones cancel.

use super::parts::{Parts, include};
use super::rating::{Digest, LAST, Rater, affords_mobility};
use super::values::{Account, Values};
use crate::base::{Budget, Result};
use crate::game::{Effect, Game, Moves, Play, Player, pieces};
use crate::solve::search::{
    Choice, Frame, Minimax, Node, Problem, Reached, Stop, Worker, value_of,
};
use crate::theory::{Dyadic, Short};

/// A sum but for its number. One entry serves for every number, since more is never worse for Left.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::solve) struct Terms<P> {
    parts: Parts<P>,
    stem: u32,
    /// The number's bits that are too fine for an entry.
    fraction: u16,
    mover: Player,
}

/// The least number in the mover's favour with which they are known to win, and the greatest with
/// which they are known to lose.
#[derive(Clone, Copy)]
pub(in crate::solve) struct Thresholds([i32; 2]);

impl Default for Thresholds {
    fn default() -> Self {
        Self([i32::MAX, i32::MIN])
    }
}

pub(in crate::solve) enum Step<P> {
    /// A part's number, and what it becomes.
    Part(usize, P),
    Value(Short),
}

pub(in crate::solve) struct Scratch<P> {
    moves: Moves<P>,
    buffer: Vec<P>,
    rater: Rater<P>,
    account: Account<P>,
}

pub(in crate::solve) struct Sums<G: Game> {
    game: G,
    play: Play,
    pub(in crate::solve) values: Values<G>,
    budget: Budget,
}

impl<G: Game + Copy> Sums<G> {
    pub(in crate::solve) fn new(game: G, play: Play, values: Values<G>, budget: &Budget) -> Self {
        Self { game, play, values, budget: budget.clone() }
    }

    /// The sum of a position and a short game.
    pub(in crate::solve) fn root(
        &self,
        scratch: &mut Scratch<G::Position>,
        (position, value): (&G::Position, Short),
        mover: Player,
    ) -> Result<Reached<Self>> {
        let mut parts = Parts::new();
        let value = self.add(scratch, position, &mut parts, value)?;
        self.node(parts, value, mover)
    }

    pub(in crate::solve) fn value_if_small(
        &self,
        Scratch { rater, account, .. }: &mut Scratch<G::Position>,
        part: &G::Position,
    ) -> Result<Option<Short>> {
        self.values.of(account, part, rater.size(&self.game, part)?)
    }

    /// Adds the parts of `position` to `parts` or to `value`, and gives that.
    #[inline]
    fn add(
        &self,
        Scratch { buffer, rater, account, .. }: &mut Scratch<G::Position>,
        position: &G::Position,
        parts: &mut Parts<G::Position>,
        mut value: Short,
    ) -> Result<Short> {
        for piece in pieces(&self.game, position, buffer)? {
            if self.play == Play::Normal
                && let Some(small) =
                    self.values.of(account, &piece, rater.size(&self.game, &piece)?)?
            {
                value = self.values.games().add(value, small)?;
            } else {
                include(&self.game, self.play, parts, piece);
            }
        }
        Ok(value)
    }

    /// Whether `mover` wins, if the game's bounds on the parts tell.
    #[inline]
    fn by_surplus(
        &self,
        parts: &[G::Position],
        value: Short,
        mover: Player,
    ) -> Result<Option<bool>> {
        for player in [mover, mover.opponent()].into_iter().filter(|_| self.play == Play::Normal) {
            // The surplus with the opponent to start, and the most that starting in one part adds.
            let (mut second, mut gain) = (0, i64::MIN / 2);
            for part in parts {
                let Some(surplus) = self.game.surplus(part, player) else { return Ok(None) };
                let [starting, answering] = surplus.map(i64::from);
                (second, gain) = (second + answering, gain.max(starting - answering));
            }
            let mut arithmetic = self.values.games().arithmetic();
            let mut wins_with = |spare: i64, starter| {
                let spare = Dyadic::from(if player == Player::Left { spare } else { -spare });
                arithmetic.wins(value + spare, starter).map(|wins| wins == (starter == player))
            };
            if wins_with(second, mover)?
                || player == mover && wins_with(second + gain, mover.opponent())?
            {
                return Ok(Some(player == mover));
            }
        }
        Ok(None)
    }

    /// Two moves more than it gains in the middle of the stops, in the quarters that prospects count.
    #[inline]
    fn rate_option(&self, node: &Node<Self>, option: Short) -> i32 {
        let [before, after] = [value(node), option].map(|it| self.values.games().forms.stops(it));
        let gain = after[0] + after[1] - before[0] - before[1];
        let gain = if node.mover == Player::Left { gain } else { -gain };
        gain.units().and_then(|it| i16::try_from(it >> 31).ok()).map_or(0, i32::from) + 8
    }

    #[inline]
    fn node(
        &self,
        parts: Parts<G::Position>,
        value: Short,
        mover: Player,
    ) -> Result<Reached<Self>> {
        if parts.is_empty() {
            return Ok(Reached::Value(value_of(
                self.values.games().arithmetic().wins(value, mover)?,
            )));
        }
        let mover = if self.game.traits().impartial { Player::Left } else { mover };
        let key = Terms {
            parts,
            stem: value.stem,
            fraction: (value.number.units().unwrap_or(0).cast_unsigned() & 0xFFFF) as u16,
            mover,
        };
        Ok(Reached::Node(Node { key, claim: value.number, mover }))
    }
}

fn value<G: Game + Copy>(node: &Node<Sums<G>>) -> Short {
    Short { stem: node.key.stem, number: node.claim }
}

/// A node's number as an entry holds it, if it can.
#[inline]
fn threshold<G: Game + Copy>(node: &Node<Sums<G>>) -> Option<i32> {
    let coarse = node.claim.units()? >> 16;
    let favour = i32::try_from(if node.mover == Player::Left { coarse } else { -coarse });
    favour.ok().filter(|it| ![i32::MIN, i32::MAX].contains(it))
}

impl<G: Game + Copy> Problem for Sums<G> {
    type Key = Terms<G::Position>;
    type Claim = Dyadic;
    type Entry = Thresholds;
    type Frame = Frame<Self>;
    type Scratch = Scratch<G::Position>;

    fn scratch(&self) -> Self::Scratch {
        let budget = &self.budget;
        Scratch {
            moves: Moves::new(budget),
            buffer: Vec::new(),
            rater: Rater::new(budget),
            account: Account::new(),
        }
    }

    #[inline]
    fn choose(
        worker: &mut Worker<'_, Self>,
        node: &Node<Self>,
        frame: &mut Frame<Self>,
        beta: i64,
        depth: usize,
    ) -> Result<i64, Stop> {
        worker.alpha_beta(node, frame, beta, depth)
    }

    #[inline]
    fn recall(node: &Node<Self>, &Thresholds([wins, loses]): &Thresholds) -> [i64; 2] {
        let favour = threshold(node);
        [favour.is_some_and(|it| it >= wins), favour.is_none_or(|it| it > loses)].map(value_of)
    }

    #[inline]
    fn record(node: &Node<Self>, Thresholds([wins, loses]): &mut Thresholds, _: i64, is_won: bool) {
        match threshold(node) {
            Some(favour) if is_won => *wins = favour.min(*wins),
            Some(favour) => *loses = favour.max(*loses),
            None => {}
        }
    }

    fn pause(&self, scratch: &mut Self::Scratch, steps: usize) {
        self.values.pause(&mut scratch.account, steps);
    }
}

impl<G: Game + Copy> Minimax for Sums<G> {
    type Step = Step<G::Position>;

    #[inline]
    fn expand(
        &self,
        Scratch { moves, .. }: &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut Vec<Choice<Self::Step>>,
    ) -> Result<Option<i64>> {
        let parts = &node.key.parts;
        if let Some(wins) = self.by_surplus(parts, value(node), node.mover)? {
            return Ok(Some(value_of(wins)));
        }
        for (at, part) in
            parts.iter().enumerate().filter(|&(at, it)| at == 0 || parts[at - 1] != *it)
        {
            moves.fill(&self.game, part, node.mover)?;
            self.budget.reserve(choices, moves.len())?;
            let digest = Digest::of(part);
            choices.extend(moves.drain().map(|made| {
                let change = digest.change_to(&made.to);
                Choice::new(Step::Part(at, made.to), Effect::default(), change)
            }));
        }
        for option in self.values.games().forms.options(value(node), node.mover)? {
            let change = Digest::of(&node.key.stem).change_to(&option.stem);
            choices.push(Choice::new(Step::Value(option), Effect::default(), change));
        }
        Ok(choices.is_empty().then_some(value_of(self.play == Play::Misere)))
    }

    #[inline]
    fn rate(
        &self,
        Scratch { rater, .. }: &mut Self::Scratch,
        node: &Node<Self>,
        choices: &mut [Choice<Self::Step>],
        effort: usize,
    ) -> Result<()> {
        let how = (self.play, affords_mobility(choices.len(), effort));
        let mut before = (usize::MAX, 0);
        for choice in choices {
            choice.rating = match choice.step {
                Step::Part(at, ref option) => {
                    if before.0 != at {
                        before =
                            (at, rater.rate(&self.game, (&node.key.parts[at], node.mover), how)?);
                    }
                    rater.rate(&self.game, (option, node.mover), how)? - before.1
                }
                Step::Value(_) if node.key.stem == 0 => LAST,
                Step::Value(option) => self.rate_option(node, option),
            };
        }
        Ok(())
    }

    #[inline]
    fn follow(
        &self,
        scratch: &mut Self::Scratch,
        node: &Node<Self>,
        choice: &Choice<Self::Step>,
    ) -> Result<Reached<Self>> {
        let (parts, value) = match choice.step {
            Step::Value(option) => (node.key.parts.clone(), option),
            Step::Part(at, ref option) => {
                let others = node.key.parts.iter().enumerate().filter(|it| it.0 != at);
                let mut parts = Parts::new();
                others.for_each(|it| parts.push(it.1.clone()));
                let value = self.add(scratch, option, &mut parts, value(node))?;
                (parts, value)
            }
        };
        self.node(parts, value, node.mover.opponent())
    }
}
