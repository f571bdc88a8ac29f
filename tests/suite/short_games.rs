//! The arithmetic of short games, against playing them out and against its own laws.

use std::cmp::Ordering::{Equal, Greater, Less};

use bouton::{Budget, Calculator, Class, Corner, Dyadic, Nimber, Player, ShortGame};
use fastrand::Rng;

use crate::support::game;
use crate::trees::Trees;

const SEEDS: u64 = 40;

fn number(text: &str) -> Dyadic {
    text.parse().unwrap()
}

/// Games of every temperature, some with numbers too large or too fine for the fast paths.
fn mixed(dice: &mut Rng, calculator: &Calculator) -> Vec<ShortGame> {
    let mut games = Trees::random(dice, 12, false).values();
    let extras = [
        "3",
        "-5/4",
        "^5*3",
        "v*",
        "*4",
        "v[3]",
        "^<2>*",
        "Tiny(1/2)",
        "7/512",
        "200",
        "-1/8589934592",
    ];
    games.extend((0..4).map(|_| game(dice.choice(extras).unwrap())));
    for _ in 0..10 {
        let [lefts, rights]: [Vec<_>; 2] = [1, -1].map(|sign| {
            let bonus = ShortGame::from(sign * dice.i64(0..3));
            (0..dice.usize(1..3)).map(|_| *dice.choice(&games).unwrap() + bonus).collect()
        });
        games.push(calculator.game([&lefts, &rights]).unwrap());
    }
    games
}

/// Runs `test` on random triples of games.
fn for_games(is_all_small: bool, test: impl Fn(&Calculator, [ShortGame; 3])) {
    for seed in 0..SEEDS {
        let (dice, calculator) = (&mut Rng::with_seed(seed), Calculator::new(&Budget::default()));
        let games = if is_all_small {
            Trees::random(dice, 20, true).values()
        } else {
            mixed(dice, &calculator)
        };
        for _ in 0..25 {
            test(&calculator, [(); 3].map(|()| *dice.choice(&games).unwrap()));
        }
    }
}

#[test]
fn sums_are_ordered_as_playing_the_difference_says() {
    for seed in 0..SEEDS {
        let dice = &mut Rng::with_seed(seed);
        let mut trees = Trees::random(dice, 25, seed % 4 == 0);
        let values = trees.values();
        for _ in 0..300 {
            let [a, b, c] = [(); 3].map(|()| dice.usize(..values.len()));
            let expected =
                match [0, 1].map(|it| trees.wins(&[(a, false), (b, false), (c, true)], it)) {
                    [true, true] => None,
                    [true, false] => Some(Greater),
                    [false, true] => Some(Less),
                    [false, false] => Some(Equal),
                };
            assert_eq!((values[a] + values[b]).partial_cmp(&values[c]), expected);
        }
    }
}

#[test]
fn no_option_of_a_canonical_form_is_dominated_or_reversible() {
    for seed in 0..SEEDS {
        let mut trees = Trees::random(&mut Rng::with_seed(seed), 25, seed % 4 == 0);
        let calculator = Calculator::new(&Budget::default());
        for (tree, value) in trees.values().into_iter().enumerate() {
            let form = trees.plant(value);
            assert_eq!(calculator.birthday(value).unwrap(), trees.height(form).into(), "{value}");
            for (player, options) in trees.options[form].clone().into_iter().enumerate() {
                assert!(trees.is_no_better(player, form, tree));
                for &option in &options {
                    let replies = trees.options[option][1 - player].clone();
                    assert!(!replies.into_iter().any(|it| trees.is_no_better(player, it, form)));
                    assert!(
                        options
                            .iter()
                            .all(|&it| it == option || !trees.is_no_better(player, option, it))
                    );
                }
            }
        }
    }
}

#[test]
fn games_are_an_ordered_group() {
    for_games(false, |calculator, [g, h, k]| {
        assert_eq!((g + h) + k, g + (k + h));
        assert_eq!((g + -g, -(g + h), -(-g)), (ShortGame::ZERO, -h - g, g));
        assert_eq!((g + k).partial_cmp(&(h + k)), g.partial_cmp(&h));
        assert_eq!(calculator.class(g - h).unwrap() == Class::L, g > h);
        assert_eq!(g * -3, -g - g - g);
    });
}

#[test]
fn both_spellings_read_back() {
    for is_all_small in [false, true] {
        for_games(is_all_small, |_, [g, h, _]| {
            for value in [g, -g, g + h, g - h + game("3/2")] {
                let plain = format!("{value:#}");
                assert!(
                    !plain.contains("||")
                        && plain.chars().all(|it| "{},|-/^v*0123456789".contains(it))
                );
                assert_eq!([game(&plain), game(&value.to_string())], [value; 2], "{plain}");
            }
        });
    }
}

/// A wall's value at a temperature.
fn at(wall: &[Corner], temperature: Dyadic) -> Dyadic {
    let next = wall.partition_point(|it| it.temperature <= temperature);
    let (Corner { temperature: base, value }, next) = (wall[next - 1], wall.get(next));
    match next.map_or(Equal, |it| it.value.cmp(&value)) {
        Less => value - (temperature - base),
        Equal => value,
        Greater => value + (temperature - base),
    }
}

/// The stops, by their definition.
fn stops(game: ShortGame) -> [Dyadic; 2] {
    let replies = |it: Player| {
        game.options(it).unwrap().into_iter().map(move |to| stops(to)[1 - it as usize])
    };
    let best = || [replies(Player::Left).max(), replies(Player::Right).min()].map(Option::unwrap);
    game.number().map_or_else(best, |number| [number; 2])
}

#[test]
fn a_thermograph_has_the_stops_of_the_cooled_game() {
    for_games(false, |calculator, [g, ..]| {
        let thermograph = calculator.thermograph(g).unwrap();
        assert_eq!(g.stops(), stops(g));
        for by in ["-1/2", "0", "1/8", "1/2", "1", "5/4", "3", "1000"].map(number) {
            let cooled = calculator.cool(g, by).unwrap();
            assert_eq!(
                [at(&thermograph.left_wall, by), at(&thermograph.right_wall, by)],
                cooled.stops(),
                "{g} by {by}"
            );
            if by >= Dyadic::ZERO {
                assert_eq!(
                    cooled == thermograph.mean.into(),
                    by > thermograph.temperature,
                    "{g} by {by}"
                );
            }
        }
    });
}

#[test]
fn means_add_up_and_cooling_is_linear() {
    for_games(false, |calculator, [g, h, _]| {
        let [one, other, sum] = [g, h, g + h].map(|it| calculator.thermograph(it).unwrap());
        assert_eq!(one.mean + other.mean, sum.mean);
        assert!(sum.temperature <= one.temperature.max(other.temperature));
        let cool = |game| calculator.cool(game, number("3/4")).unwrap();
        let heat = |game| calculator.heat(game, 2.into()).unwrap();
        assert_eq!(cool(g) + cool(h), cool(g + h));
        assert_eq!(heat(-g), -heat(g));
    });
}

#[test]
fn heating_follows_its_definition_whatever_the_heat() {
    fn heated(calculator: &Calculator, game: ShortGame, by: ShortGame) -> ShortGame {
        if game.number().is_some() {
            return game;
        }
        let [lefts, rights]: [Vec<_>; 2] =
            [(Player::Left, by), (Player::Right, -by)].map(|(player, bonus)| {
                game.options(player)
                    .unwrap()
                    .into_iter()
                    .map(|it| heated(calculator, it, by) + bonus)
                    .collect()
            });
        calculator.game([&lefts, &rights]).unwrap()
    }
    for_games(false, |calculator, [g, ..]| {
        for by in ["-2", "1/2", "*", "+-1"].map(game) {
            assert_eq!(calculator.heat(g, by).unwrap(), heated(calculator, g, by), "{g} by {by}");
        }
    });
}

#[test]
fn the_reduced_form_is_one_for_all_games_that_differ_by_an_infinitesimal() {
    for_games(false, |calculator, [g, ..]| {
        let reduced = calculator.reduced(g).unwrap();
        assert_eq!((g - reduced).stops(), [Dyadic::ZERO; 2], "{g}");
        assert!(calculator.birthday(reduced).unwrap() <= calculator.birthday(g).unwrap());
        for small in ["*", "^", "v2*3", "Tiny(1)", "Miny(1/4)"].map(game) {
            assert_eq!(calculator.reduced(g + small).unwrap(), reduced, "{g} + {small}");
        }
    });
}

#[test]
fn atomic_weights_add_up_and_count_ups() {
    for_games(true, |calculator, [g, h, _]| {
        let weight = |game| calculator.atomic_weight(game).unwrap().unwrap();
        assert_eq!(weight(g) + weight(h), weight(g + h), "{g} and {h}");
        // Beside a remote star, a game is its weight in ups to within one.
        let rest = g - calculator.norton(weight(g), game("^")).unwrap() + Nimber(64).into();
        assert!(game("v") < rest && rest < game("^"), "{g}");
        assert_eq!(calculator.atomic_weight(g + game("Tiny(1)")).unwrap(), None);
    });
}

#[test]
fn a_norton_product_is_linear() {
    for seed in 0..SEEDS {
        let (dice, calculator) = (&mut Rng::with_seed(seed), Calculator::new(&Budget::default()));
        let games = Trees::random(dice, 9, false).values();
        for unit in ["^", "1*", "1/2", "{2|1}"].map(game) {
            let [g, h] = [(); 2].map(|()| *dice.choice(&games).unwrap());
            let times = |game| calculator.norton(game, unit).unwrap();
            assert_eq!(times(g) + times(h), times(g + h), "{g} and {h} by {unit}");
        }
    }
}

#[test]
fn threads_agree_on_the_games_that_they_make_at_once() {
    let calculator = Calculator::new(&Budget::default());
    let sums = || {
        let games = mixed(&mut Rng::with_seed(455), &calculator);
        games.windows(2).map(|it| calculator.sum(it[0], it[1]).unwrap()).collect::<Vec<_>>()
    };
    let found =
        std::thread::scope(|it| [(); 4].map(|()| it.spawn(sums)).map(|it| it.join().unwrap()));
    assert!(found.iter().all(|it| *it == found[0]));
}

#[test]
fn numbers_are_exact_on_both_sides_of_a_machine_word() {
    let dice = &mut Rng::with_seed(0);
    let in_units = |units: i128| number(&format!("{units}/{}", 1_i128 << 50));
    for _ in 0..5000 {
        let [a, b] = [(); 2].map(|()| {
            dice.i128(-9..=9) << dice.choice([0, 18, 19, 49, 50, 78, 79, 81, 100]).unwrap()
        });
        let [one, other] = [a, b].map(in_units);
        assert_eq!(
            (one + other, one - other, one.cmp(&other)),
            (in_units(a + b), in_units(a - b), a.cmp(&b))
        );
        assert_eq!((one.floor(), one.half() + one.half()), (in_units(a >> 50 << 50), one));
        if a < b {
            let [low, high] = [a, b].map(|it| 2 * it);
            let between = |bits: u32| {
                let nearest_zero = if low >= 0 {
                    ((low >> bits) + 1) << bits
                } else {
                    0.min((high - 1) >> bits << bits)
                };
                (low < nearest_zero && nearest_zero < high).then_some(nearest_zero)
            };
            let simplest = in_units((0..=51).rev().find_map(between).unwrap()).half();
            assert_eq!(game(&format!("{{{one}|{other}}}")), simplest.into());
        }
    }
}

#[test]
fn deep_games_overflow_no_stack() {
    let calculator = Calculator::new(&Budget::default());
    let deep = (0..20_000)
        .fold(game("+-1"), |it, _| calculator.game([&[it], &[game("-2")]]).unwrap() + game("1"));
    let hot = (0..20_000).fold(game("0"), |it, _| calculator.game([&[it], &[game("*")]]).unwrap());
    assert_eq!(hot.to_string(), "^[20000]");
    for value in [deep, hot] {
        assert_eq!((game(&format!("{value:#}")), -(-value)), (value, value));
        assert_eq!(calculator.reduced(value).unwrap().stops(), value.stops());
        assert!(calculator.thermograph(value).is_ok());
    }
    assert_eq!(calculator.birthday(hot).unwrap(), 20_001.into());
    assert_eq!(calculator.atomic_weight(hot).unwrap(), Some(1.into()));
}
