//! Canonical forms against playing the games out.

use std::collections::HashMap;

use super::*;

/// Games as the numbers of their options, which come before them.
struct Trees(Vec<[Vec<usize>; 2]>);

/// Games, each with whether it is negated.
type Terms = Vec<(usize, bool)>;

impl Trees {
    fn wins(&self, terms: &Terms, mover: usize, memo: &mut HashMap<(Terms, usize), bool>) -> bool {
        if let Some(&wins) = memo.get(&(terms.clone(), mover)) {
            return wins;
        }
        let wins = terms.iter().enumerate().any(|(at, &(game, is_negated))| {
            self.0[game][mover ^ usize::from(is_negated)].iter().any(|&option| {
                let mut after = terms.clone();
                after[at].0 = option;
                !self.wins(&after, 1 - mover, memo)
            })
        });
        *memo.entry((terms.clone(), mover)).or_insert(wins)
    }
}

#[test]
fn sums_are_ordered_and_equal_as_play_says() {
    for seed in 0..40 {
        let (mut dice, games) =
            (fastrand::Rng::with_seed(seed), ShortGames::new(&Budget::default()));
        let (mut calculator, mut trees, mut values) =
            (games.calculator(), Trees(Vec::new()), Vec::<Short>::new());
        for game in 0..25 {
            let mut side =
                || (0..dice.usize(..4).min(game)).map(|_| dice.usize(..game)).collect::<Vec<_>>();
            let options = [side(), side()];
            values.push(
                calculator
                    .canonical(options.clone().map(|it| it.iter().map(|&it| values[it]).collect()))
                    .unwrap(),
            );
            trees.0.push(options);
        }
        let mut memo = HashMap::new();
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| dice.usize(..values.len()));
            let sum = calculator.add(values[a], values[b]).unwrap();
            let wins = [0, 1].map(|mover| {
                trees.wins(&vec![(a, false), (b, false), (c, true)], mover, &mut memo)
            });
            assert_eq!(
                Player::BOTH.map(|it| !calculator.is_no_better(it, sum, values[c]).unwrap()),
                wins
            );
            assert_eq!(sum == values[c], wins == [false; 2]);
            let options =
                Player::BOTH.map(|it| games.options(sum, it).map(Result::unwrap).collect());
            assert_eq!(calculator.canonical(options).unwrap(), sum);
        }
    }
}

#[test]
fn a_number_that_is_too_fine_fails() {
    let games = ShortGames::new(&Budget::default());
    let one = Short::of(Dyadic::integer(1).unwrap());
    let halve = |game| games.calculator().canonical([vec![Short::default()], vec![game]]);
    let finest = (0..32).try_fold(one, |game, _| halve(game)).unwrap();
    assert_eq!(finest.number.units(), 1);
    assert!(halve(finest).is_err());
}
