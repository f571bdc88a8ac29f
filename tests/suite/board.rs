//! Board rules against matching cell by cell, with no symmetry and no regions.

use std::collections::BTreeSet;

use bouton::study::{self, Question};
use bouton::{Budget, Derived, Ending, Moves, Notation, Outcome, Play, Player, Result, Task};
use fastrand::Rng;
use indexmap::IndexSet;

use crate::pictures::{Grid, Rules, grid, show};
use crate::support::{bundled, define, load, solve};

/// Each player's options.
#[derive(Clone)]
struct Options;

impl Task for Options {
    type Output = [BTreeSet<String>; 2];

    fn run<G: Notation>(self, game: &G, position: &G::Position) -> Result<Self::Output> {
        assert!(game.parse(&game.show(position))? == *position);
        let mut moves = Moves::new(&Budget::default());
        Ok(Player::BOTH.map(|mover| {
            moves.fill(game, position, mover).unwrap();
            moves.drain().map(|made| game.show(&made.to)).collect()
        }))
    }
}

fn options(rules: &Rules, terms: &[Grid], mover: Player) -> Vec<Vec<Grid>> {
    let playing = (0..terms.len()).filter(|&at| rules.ending(&terms[at]).is_none());
    let replaced = |at: usize, option| [&terms[..at], &[option], &terms[at + 1..]].concat();
    playing
        .flat_map(|at| rules.options(&terms[at], mover).into_iter().map(move |it| replaced(at, it)))
        .collect()
}

fn shown(terms: &[Grid]) -> String {
    terms.iter().map(show).collect::<Vec<_>>().join(" + ")
}

/// The results for each first mover and convention, unless the game is too large.
fn results(rules: &Rules, start: &[Grid]) -> Option<[[Outcome; 2]; 2]> {
    let mut nodes = IndexSet::from(Player::BOTH.map(|mover| (start.to_vec(), mover)));
    let (mut moves, mut ends) = (Vec::<Vec<usize>>::new(), Vec::new());
    while let Some((terms, mover)) = nodes.get_index(moves.len()).cloned() {
        let ending = if let [one] = &terms[..] { rules.ending(one) } else { None };
        ends.push(ending.unwrap_or(rules.stuck).outcome(mover));
        let next = options(rules, &terms, mover).into_iter();
        moves.push(next.map(|it| nodes.insert_full((it, mover.opponent())).0).collect());
        (nodes.len() < 1500).then_some(())?;
    }
    let [normal, misere] = [|it| it, Outcome::reversed].map(|under| {
        let mut results = vec![Outcome::Draw; nodes.len()];
        loop {
            let before = results.clone();
            for at in (0..nodes.len()).rev() {
                let any = |result| moves[at].iter().any(|&to| results[to] == result);
                results[at] = match (moves[at].is_empty(), any(Outcome::Lose), any(Outcome::Draw)) {
                    (true, ..) => under(ends[at]),
                    (_, true, _) => Outcome::Win,
                    (.., true) => Outcome::Draw,
                    _ => Outcome::Lose,
                };
            }
            if before == results {
                return results;
            }
        }
    });
    Some([0, 1].map(|first| [normal[first], misere[first]]))
}

#[test]
fn every_width_lists_the_moves_that_the_pictures_show() {
    let sizes =
        [[3, 4], [1, 31], [8, 8], [7, 6], [65, 1], [9, 11], [2, 64], [13, 13], [16, 16], [1, 200]];
    for (seed, size) in (0..150).zip(sizes.into_iter().cycle()) {
        let dice = &mut Rng::with_seed(seed);
        let rules = Rules::random(dice);
        if rules.has_second_steps() && size[0] * size[1] > 42 {
            continue;
        }
        let (symbols, pieces) =
            [("..XO", "XO"), ("...XO#", "XO"), ("..XXOO#é7", "XOé7BCD")][dice.usize(..3)];
        let start = [grid(dice, size, symbols)];
        let text = rules.text(&start[0], pieces);
        let expected =
            Player::BOTH.map(|it| options(&rules, &start, it).iter().map(|it| shown(it)).collect());
        assert_eq!(load(&text).unwrap().run(&[], Options).unwrap(), expected, "{text}");
    }
}

#[test]
fn random_rules_play_as_they_do_with_nothing_derived() {
    let mut derived: Vec<Derived> = Vec::new();
    for seed in 0..700 {
        let dice = &mut Rng::with_seed(seed);
        let rules = Rules::random(dice);
        let symbols = ["..", "...#", "....XO", "..XO#", ".XXOO"][dice.usize(..5)];
        let size = |dice: &mut Rng| {
            *dice.choice(&[[3, 3], [1, 9], [2, 5], [4, 2], [3, 4], [2, 2], [5, 1]]).unwrap()
        };
        let terms = 1 + usize::from(dice.usize(..4) == 0);
        let sizes: Vec<_> = (0..terms).map(|_| size(dice)).collect();
        let start: Vec<Grid> = sizes.into_iter().map(|size| grid(dice, size, symbols)).collect();
        let text = rules.text(&start[0], "XO");
        let (game, at) = (load(&text).unwrap(), start.iter().map(show).collect::<Vec<_>>());
        let may_add = terms == 1 || game.run(&at, Options).is_ok();
        let Some(expected) = results(&rules, &start).filter(|_| may_add) else { continue };
        for (first, expected) in Player::BOTH.into_iter().zip(expected) {
            let question = Question { at: at.clone(), first, ..Question::default() };
            let report = study::solve(&game, &question, &Budget::default()).unwrap();
            assert_eq!(
                [report.normal, report.misere].map(|it| it.unwrap().result),
                expected,
                "{text} at {at:?}"
            );
        }
        let definition = define(&format!("Game(name: \"Random\", rules: {text})")).unwrap();
        let check = study::check(&definition, &Budget::default()).unwrap();
        assert_eq!(check.breach, None, "{text}");
        derived.extend(check.derived);
    }
    let often = |holds: fn(&Derived) -> bool| {
        (40..derived.len() - 40).contains(&derived.iter().filter(|it| holds(it)).count())
    };
    assert!(often(|it| it.acyclic) && often(|it| it.unsplit.is_none()));
    assert!(often(|it| it.symmetries.is_empty()) && often(|it| it.negations.is_empty()));
}

#[test]
fn a_board_plays_the_same_within_any_frame() {
    let cases = [
        ("clobber", "XOXO|OXOX|XO.O", '.'),
        ("amazons", "X..|...|..O", '#'),
        ("domineering", "....|....|....|.#..", '#'),
    ];
    for (name, board, filler) in cases {
        let game = bundled(name, &[]).unwrap();
        let results = |at: &[&str]| {
            let moves = solve(&game, at).unwrap().moves.unwrap();
            let mut results: Vec<_> =
                moves.iter().map(|it| format!("{:?}", [it.normal, it.misere])).collect();
            results.sort();
            results
        };
        let (expected, cols) = (results(&[board]), board.find('|').unwrap());
        for (above, beside) in [(1, 3), (4, 4), (5, 7), (12, 12), (0, 60)] {
            let rows = board.split('|').map(|row| format!("{filler}{{{beside}}}{row}|"));
            let padded = format!(
                "({filler}{{{}}}|){{{above}}}{}",
                cols + beside,
                rows.collect::<Vec<_>>().concat()
            );
            assert_eq!(results(&[&padded]), expected, "{name} at {padded}");
        }
        // No one frame holds these.
        let (wide, tall) = (format!("{filler}{{200}}"), format!("({filler}|){{200}}"));
        assert_eq!(results(&[&wide, board, &tall]), expected, "{name}");
    }
}

#[test]
fn what_specialists_code_by_hand_is_derived() {
    let derived = |name| bundled(name, &[]).unwrap().derived().unwrap().unwrap();
    let summary = |name| {
        let it = derived(name);
        (
            it.symmetries.len(),
            it.negations.len(),
            it.unsplit.is_none().then(|| String::from_iter(it.separators)),
            it.acyclic,
        )
    };
    assert_eq!(summary("domineering"), (3, 4, Some("#".into()), true));
    assert_eq!(summary("clobber"), (7, 8, Some("#.".into()), true));
    assert_eq!(summary("amazons"), (7, 8, Some("#".into()), true));
    assert_eq!(summary("tic-tac-toe"), (7, 0, None, true));
    assert_eq!(summary("dodgem"), (0, 0, None, false));
    assert_eq!(derived("connect-four").symmetries, ["left-right mirror"]);
    assert_eq!(derived("toads-and-frogs").negations, ["left-right mirror with T↔F"]);
    assert!(derived("toads-and-frogs").acyclic);
}

#[test]
fn equal_parts_cancel_only_where_play_must_end() {
    let result = |game, at: &[&str]| {
        let question = Question {
            at: at.iter().map(ToString::to_string).collect(),
            play: Some(Play::Normal),
            ..Question::default()
        };
        study::solve(&game, &question, &Budget::default()).unwrap().normal.unwrap().result
    };
    // Neither half could be solved alone.
    let board = "(.{9}|){11}";
    assert_eq!(result(bundled("cram", &[]).unwrap(), &["(.{4}#.{4}|){3}"]), Outcome::Lose);
    assert_eq!(
        result(bundled("domineering", &[]).unwrap(), &[board, "(.{11}|){9}"]),
        Outcome::Lose
    );
    assert_eq!(result(bundled("cram", &[]).unwrap(), &[board, board, ".."]), Outcome::Win);
    // A move in the last region changes the form in which the one before it is listed.
    let shared = r##"Board(start: "Z{20}AS.#ASU", moves: [(from: "A", to: "#"), (from: "S.", to: "S#"),
        (from: "SU", to: "SW"), (from: "SW", to: "SV"), (from: "SW", to: "S#"), (from: "SV", to: "S#"),
        (from: "ZQ", to: "#{2}")])"##;
    assert_eq!(result(load(shared).unwrap(), &[]), Outcome::Win);
    let slider = r#"Board(start: "X.", moves: [(from: "X.", to: ".X", along: [Horizontal])])"#;
    assert_eq!(result(load(slider).unwrap(), &["X.#X."]), Outcome::Draw);
}

#[test]
fn moves_are_named_by_coordinates() {
    let names = |name, at| {
        let moves = solve(&bundled(name, &[]).unwrap(), &[at]).unwrap().moves.unwrap();
        moves.into_iter().map(|it| it.made.name).collect::<Vec<_>>()
    };
    assert_eq!(names("konane", ".{27}XO."), ["move ab1 to ad1, clear ac1"]);
    assert_eq!(names("domineering", "#.|#."), ["fill b1 and b2"]);
    assert_eq!(names("amazons", "X#|#."), ["move a1 to b2, fill a1"]);
    assert_eq!(names("connect-four", ".|.|O"), ["put X on a2"]);
    let passing = load(&format!(
        r#"Board(start: "X", moves: [(from: "X", to: "X")], stuck: {:?})"#,
        Ending::Draw
    ));
    assert_eq!(solve(&passing.unwrap(), &[]).unwrap().moves.unwrap()[0].made.name, "pass");
}
