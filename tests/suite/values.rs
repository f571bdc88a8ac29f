//! The values of partizan positions, against folding every position with no parts and no symmetry.

use std::collections::HashMap;

use bouton::study::{self, Question};
use bouton::{
    Budget, Calculator, ErrorKind, Game, Moves, Notation, Play, Player, Result, ShortGame, Solver,
    Task, Traits,
};
use fastrand::Rng;

use crate::pictures::{Rules, grid};
use crate::support::{assert_says, bundled, game, load, on_threads, value};
use crate::trees::Trees;

/// The value by its definition, unless that takes over `most` positions or meets a cycle.
fn folded<G: Game>(
    game: &G,
    position: &G::Position,
    memo: &mut HashMap<G::Position, Option<ShortGame>>,
    most: usize,
) -> Option<ShortGame> {
    if let Some(&value) = memo.get(position) {
        return value;
    }
    memo.insert(position.clone(), None);
    (memo.len() < most).then_some(())?;
    let (budget, mut options) = (Budget::default(), [Vec::new(), Vec::new()]);
    for player in Player::BOTH {
        let mut moves = Moves::new(&budget);
        moves.fill(game, position, player).unwrap();
        for made in moves.drain() {
            options[player as usize].push(folded(game, &made.to, memo, most)?);
        }
    }
    let value = Calculator::new(&budget).game([&options[0], &options[1]]).unwrap();
    memo.insert(position.clone(), Some(value));
    Some(value)
}

/// Says whether the game was small enough to compare.
#[derive(Clone)]
struct Compare(usize);

impl Task for Compare {
    type Output = bool;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<bool> {
        let mut memo = HashMap::new();
        let expected =
            game.traits().plain.then(|| folded(game, start, &mut memo, self.0)).flatten();
        let Some(expected) = expected else { return Ok(false) };
        for threads in [1, 3] {
            let mut solver = Solver::within(game, &on_threads(threads));
            assert_eq!(solver.value(start)?, expected, "{}", game.show(start));
            for made in solver.moves(start, Player::Right)? {
                assert_eq!(
                    Some(solver.value(&made.to)?),
                    memo[&made.to],
                    "{}",
                    game.show(&made.to)
                );
            }
        }
        Ok(true)
    }
}

/// Trees that all claim to be large, so that search has no values to lean on.
struct Forest(Vec<[Vec<usize>; 2]>, Traits);

impl Game for Forest {
    type Position = usize;

    const MAY_SCORE: bool = false;

    fn moves(&self, &tree: &usize, mover: Player, moves: &mut Moves<usize>) -> Result<()> {
        moves.extend(self.0[tree][mover as usize].iter().copied())
    }

    fn traits(&self) -> Traits {
        self.1
    }

    fn size(&self, _: &usize) -> Option<u32> {
        Some(u32::MAX)
    }
}

#[test]
fn search_and_the_evaluator_find_the_values_of_random_trees() {
    for seed in 0..120 {
        let trees = Trees::random(&mut Rng::with_seed(seed), 60, seed % 3 == 0);
        // Only a promise of no cycles lets search go first.
        let traits = Traits { plain: true, acyclic: seed % 4 > 0, ..Traits::default() };
        let forest = Forest(trees.options.clone(), traits);
        let mut solver = Solver::new(&forest);
        for (tree, expected) in trees.values().into_iter().enumerate().rev() {
            assert_eq!(solver.value(&tree).unwrap(), expected, "seed {seed}");
        }
    }
}

#[test]
fn random_boards_have_the_values_that_their_moves_give() {
    let compared = (0..500).filter(|&seed| {
        let dice = &mut Rng::with_seed(seed);
        let size = *dice.choice(&[[3, 3], [1, 9], [2, 5], [3, 4]]).unwrap();
        let symbols = ["..", "...#", "....XO", ".XXOO"][dice.usize(..4)];
        let text = Rules::random(dice).text(&grid(dice, size, symbols), "XO");
        load(&text).unwrap().run(&[], Compare(1000)).unwrap()
    });
    assert!(compared.count() > 100);
}

#[test]
fn bundled_games_have_the_values_that_their_moves_give() {
    for (name, at) in [
        ("domineering", &["(.{5}|){3}#..#."][..]),
        ("domineering", &["...|...|...", "..#|...", ".|."]),
        ("clobber", &["XOXO|OXOX|XO.O"]),
        ("amazons", &["X...|.#.O"]),
        ("konane", &["XOXOX|O..XO|XOXOX|OXOXO"]),
        ("toads-and-frogs", &["TTTT...FFFF"]),
        ("toppling-dominoes", &["LRRGLLRLRLG.RRLGL", "LLRRLRG"]),
        ("snort", &[]),
        ("nogo", &[]),
        ("hackenbush", &[]),
    ] {
        let at: Vec<String> = at.iter().map(ToString::to_string).collect();
        assert!(bundled(name, &[]).unwrap().run(&at, Compare(200_000)).unwrap(), "{name}");
    }
}

#[test]
fn a_board_too_large_to_fold_has_a_value_that_play_confirms() {
    let (domineering, board) = (bundled("domineering", &[]).unwrap(), "(.{6}|){5}");
    assert_eq!(value(&domineering, &[board], Play::Normal).unwrap().value.game(), game("-3/2"));
    // The two small boards are worth 1 and 1/2.
    let at = [board, ".|.", ".#|.#|.."].map(String::from).to_vec();
    for first in Player::BOTH {
        let question = Question { at: at.clone(), first, play: Some(Play::Normal), moves: false };
        let report = study::solve(&domineering, &question, &Budget::default()).unwrap();
        assert_eq!(report.can_win, Some(Some(false)));
    }
}

#[test]
fn deep_and_fine_values_are_exact() {
    let count_down = |moves: &str, start: &str| {
        let rules = format!("Custom(start: \"n = {start}\", moves: [{moves}])");
        value(&load(&rules).unwrap(), &[], Play::Normal).unwrap().value.game()
    };
    let left = "(by: Left, if: \"n > 0\", do: \"n -= 1\")";
    assert_eq!(count_down(left, "1000000"), 1_000_000.into());
    let halving =
        "(by: Left, if: \"n > 0\", do: \"n = 0\"), (by: Right, if: \"n > 1\", do: \"n -= 1\")";
    assert_eq!(count_down(halving, "101"), game(&format!("1/{}", 1_u128 << 100)));
}

#[test]
fn the_options_of_both_players_make_up_the_value() {
    let question = Question { moves: true, ..Question::default() };
    let report =
        study::value(&bundled("amazons", &[]).unwrap(), &question, &Budget::default()).unwrap();
    let [lefts, rights]: [Vec<_>; 2] = Player::BOTH.map(|player| {
        let own = report.moves.iter().flatten().filter(|it| it.by == Some(player));
        own.map(|it| it.value.game()).collect()
    });
    assert_eq!(
        Calculator::new(&Budget::default()).game([&lefts, &rights]).unwrap(),
        report.value.game()
    );
}

#[test]
fn a_game_that_has_no_value_is_refused() {
    let of = |name, play| value(&bundled(name, &[]).unwrap(), &[], play);
    assert_says(of("domineering", Play::Misere), &["impartial", "normal play"]);
    assert_says(of("tic-tac-toe", Play::Normal), &["plain"]);
    let swing = load("Custom(start: \"n = 0\", moves: [(by: Left, do: \"n = 1 - n\")])").unwrap();
    assert_eq!(value(&swing, &[], Play::Normal).unwrap_err().kind(), ErrorKind::Cycle);
}
