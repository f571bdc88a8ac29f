//! Short games as they are defined: trees that are never simplified, and are played out.

use std::collections::HashMap;

use bouton::{Budget, Calculator, Player, ShortGame};
use fastrand::Rng;

/// Games as the numbers of their options, which come before them.
#[derive(Default)]
pub(crate) struct Trees {
    pub(crate) options: Vec<[Vec<usize>; 2]>,
    wins: HashMap<(Terms, usize), bool>,
}

/// Games, each with whether it is negated.
type Terms = Vec<(usize, bool)>;

impl Trees {
    /// With `is_all_small`, no player is stuck unless both are.
    pub(crate) fn random(dice: &mut Rng, count: usize, is_all_small: bool) -> Self {
        let mut side = |game: usize| {
            let options = dice.usize(usize::from(is_all_small)..4).min(game);
            (0..options).map(|_| dice.usize(..game)).collect()
        };
        Self {
            options: (0..count).map(|game| [side(game), side(game)]).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn values(&self) -> Vec<ShortGame> {
        let (calculator, mut values) = (Calculator::new(&Budget::default()), Vec::new());
        for options in &self.options {
            let [lefts, rights]: [Vec<_>; 2] =
                options.each_ref().map(|side| side.iter().map(|&it| values[it]).collect());
            values.push(calculator.game([&lefts, &rights]).unwrap());
        }
        values
    }

    /// The number of a canonical form's tree.
    pub(crate) fn plant(&mut self, game: ShortGame) -> usize {
        let options = Player::BOTH
            .map(|it| game.options(it).unwrap().into_iter().map(|it| self.plant(it)).collect());
        self.options.iter().position(|it| *it == options).unwrap_or_else(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    pub(crate) fn wins(&mut self, terms: &[(usize, bool)], mover: usize) -> bool {
        if let Some(&wins) = self.wins.get(&(terms.to_vec(), mover)) {
            return wins;
        }
        let wins = terms.iter().enumerate().any(|(at, &(game, is_negated))| {
            self.options[game][mover ^ usize::from(is_negated)].clone().into_iter().any(|option| {
                let mut after = terms.to_vec();
                after[at].0 = option;
                !self.wins(&after, 1 - mover)
            })
        });
        *self.wins.entry((terms.to_vec(), mover)).or_insert(wins)
    }

    /// Whether `one` is at most as good for `player` as `other` is.
    pub(crate) fn is_no_better(&mut self, player: usize, one: usize, other: usize) -> bool {
        !self.wins(&[(one, false), (other, true)], player)
    }

    pub(crate) fn height(&self, game: usize) -> i64 {
        self.options[game].concat().into_iter().map(|it| self.height(it) + 1).max().unwrap_or(0)
    }
}
