//! Canonical forms by search, which works out the values of few options.
//!
//! Let H be the game with only some of G's options. By the gift horse principle G = H, unless one of the
//! others is as good for its player as H is. Pruned search tells that far sooner than it could be valued.
//! If there is one, it joins H, and the rest are tested again.

use std::cmp::Reverse;

use hashbrown::HashMap;
use indexmap::IndexSet;

use super::problems::{Rater, Sums};
use super::search::{Search, Stop, WON};
use crate::base::{Budget, Result};
use crate::game::{Game, Moves, Play, Player, pieces};
use crate::theory::{Dyadic, Options, Short, ShortGames};

/// A game that needs options valued to a greater depth has a cycle, or suits the evaluator.
const DEEPEST: usize = 100;

/// How many numbers are tried before any option is valued.
const NUMBERS_TRIED: usize = 8;

pub(super) struct GiftHorses<G: Game + Copy> {
    game: G,
    pub(super) search: Search<Sums<G>>,
    found: HashMap<G::Position, Short>,
    rater: Rater<G::Position>,
    budget: Budget,
}

/// A player's option.
type Offer<P> = (Player, P);

impl<G: Game + Copy> GiftHorses<G> {
    pub(super) fn new(game: G, sums: Sums<G>, budget: &Budget) -> Self {
        let (search, rater) = (Search::new(sums, 0, budget), Rater::new(budget));
        Self { game, search, found: HashMap::new(), rater, budget: budget.clone() }
    }

    /// The value of a position. If the search halts, another call goes on from where it was.
    pub(super) fn value(&mut self, position: &G::Position, depth: usize) -> Result<Short, Stop> {
        let mut sum = Short::ZERO;
        for part in self.parts(position)? {
            let value = self.known(&part)?.map_or_else(|| self.find(&part, depth), Ok)?;
            sum = self.games().add(sum, value)?;
        }
        Ok(sum)
    }

    fn find(&mut self, part: &G::Position, depth: usize) -> Result<Short, Stop> {
        if depth > DEEPEST {
            return Err(Stop::Unsuited);
        }
        let (mut kept, mut offers) = self.options(part)?;
        for round in 0.. {
            let guess = self.games().arithmetic().canonical(kept.clone())?;
            let Some(at) = self.first_as_good(&offers, guess)? else {
                self.found.insert(part.clone(), guess);
                return Ok(guess);
            };
            let player = offers[at].0;
            // The guess is itself an option that the player might as well have.
            if guess.is_number() && round < NUMBERS_TRIED {
                kept.push(player, guess);
            } else {
                let best = self.best_from(&offers, at, guess)?;
                kept.push(player, self.value(&offers.remove(best).1, depth + 1)?);
            }
        }
        unreachable!("each round takes an offer")
    }

    /// The options whose values are known, and the others: each player's likeliest first, in turns.
    fn options(&mut self, part: &G::Position) -> Result<(Options, Vec<Offer<G::Position>>)> {
        let (mut kept, mut offers, mut moves) =
            (Options::default(), Vec::new(), Moves::new(&self.budget));
        for player in Player::BOTH {
            moves.fill(&self.game, part, player)?;
            let mut rated = Vec::new();
            for option in moves.drain().map(|made| self.canonical(made.to)).collect::<IndexSet<_>>()
            {
                match self.known_sum(&option)? {
                    Some(value) => kept.push(player, value),
                    None => rated.push((
                        self.rater.rate(&self.game, (&option, player), (Play::Normal, true))?,
                        option,
                    )),
                }
            }
            rated.sort_by_key(|it| Reverse(it.0));
            offers.extend(rated.into_iter().enumerate().map(|(rank, it)| (rank, (player, it.1))));
        }
        offers.sort_by_key(|it| it.0);
        Ok((kept, offers.into_iter().map(|it| it.1).collect()))
    }

    fn first_as_good(
        &mut self,
        offers: &[Offer<G::Position>],
        guess: Short,
    ) -> Result<Option<usize>, Stop> {
        for (at, offer) in offers.iter().enumerate() {
            if self.is_as_good(offer, guess)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Of one player's offers from `first` on, one that beats the guess by as many moves as any.
    fn best_from(
        &mut self,
        offers: &[Offer<G::Position>],
        first: usize,
        guess: Short,
    ) -> Result<usize, Stop> {
        let player = offers[first].0;
        let step = if player == Player::Left { Dyadic::ONE } else { -Dyadic::ONE };
        let (mut best, mut bar) = (first, guess + step);
        for (at, offer) in offers.iter().enumerate().skip(first).filter(|it| it.1.0 == player) {
            while self.is_as_good(offer, bar)? {
                (best, bar) = (at, bar + step);
            }
        }
        Ok(best)
    }

    /// Whether the player wins the difference moving second.
    fn is_as_good(
        &mut self,
        (player, option): &Offer<G::Position>,
        bar: Short,
    ) -> Result<bool, Stop> {
        let handicap = self.games().arithmetic().negative(bar)?;
        let root = |sums: &Sums<G>, scratch: &mut _| {
            sums.root(scratch, (option, handicap), player.opponent())
        };
        Ok(self.search.bound(root, WON)? < WON)
    }

    fn known_sum(&mut self, position: &G::Position) -> Result<Option<Short>> {
        let mut sum = Short::ZERO;
        for part in self.parts(position)? {
            let Some(value) = self.known(&part)? else { return Ok(None) };
            sum = self.games().add(sum, value)?;
        }
        Ok(Some(sum))
    }

    /// The value of a canonical part, if it or its negative has been found, or it is small.
    fn known(&mut self, part: &G::Position) -> Result<Option<Short>> {
        if let Some(&value) = self.found.get(part) {
            return Ok(Some(value));
        }
        let negative = self.game.negative(part).map(|it| self.canonical(it));
        if let Some(&value) = negative.and_then(|it| self.found.get(&it)) {
            return self.games().arithmetic().negative(value).map(Some);
        }
        let (sums, scratch) = self.search.problem();
        sums.value_if_small(scratch, part)
    }

    fn parts(&self, position: &G::Position) -> Result<Vec<G::Position>> {
        Ok(pieces(&self.game, position, &mut Vec::new())?.map(|it| self.canonical(it)).collect())
    }

    fn canonical(&self, mut position: G::Position) -> G::Position {
        self.game.canonicalize(&mut position);
        position
    }

    fn games(&mut self) -> &ShortGames {
        self.search.problem().0.values.games()
    }
}
