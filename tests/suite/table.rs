//! Tables against solving each row alone, and the sieve against recursion.

use std::collections::HashMap;

use bouton::study::{self, Column, Experiment, Question, Range, Table, Totals};
use bouton::{Budget, Definition, Match, Play, Result};
use fastrand::Rng;

use crate::naive::Recursion;
use crate::support::{assert_says, define, load, on_threads, solve};

fn run(
    game: &Definition,
    experiment: &Experiment,
    threads: usize,
) -> Result<(Vec<Vec<String>>, Totals)> {
    let (table, mut all) = (Table::new(game, None, experiment, &on_threads(threads))?, Vec::new());
    let totals = table.run(Totals::default(), &mut |rows, _| {
        all.extend(rows.iter().map(|cells| cells.map(|it| it.to_string()).collect::<Vec<_>>()));
        Ok(())
    })?;
    Ok((all, totals))
}

/// Ranges as `a=0..5 b=a..5`, and columns.
fn experiment(ranges: &str, columns: &str) -> Experiment {
    let range = |text: &str| {
        let (name, (first, last)) =
            text.split_once('=').map(|it| (it.0, it.1.split_once("..").unwrap())).unwrap();
        Range::new(name, first, last)
    };
    let show = columns.split_whitespace().map(|it| it.parse().unwrap()).collect();
    Experiment { vary: ranges.split(' ').map(range).collect(), show, ..Experiment::default() }
}

fn open(name: &str) -> Definition {
    Definition::open(name, &Budget::default()).unwrap()
}

/// One cell, from the command that it stands for.
fn alone(game: &Definition, column: Column, rounds: u64) -> String {
    let (budget, question) = (&Budget::default(), Question::default());
    let game = game.load(budget).unwrap();
    let solved = || study::solve(&game, &question, budget).unwrap();
    let value = |play| {
        study::value(&game, &Question { play, ..Question::default() }, budget).unwrap().value
    };
    let text = |it: Option<String>| it.unwrap_or_default();
    match column {
        Column::Normal => solved().normal.unwrap().result.to_string(),
        Column::Misere => solved().misere.unwrap().result.to_string(),
        Column::CanWin => text(solved().can_win.unwrap().map(|it| it.to_string())),
        Column::CanLose => text(solved().can_lose.unwrap().map(|it| it.to_string())),
        Column::Margin => solved().normal.unwrap().margin.unwrap().to_string(),
        Column::Best => text(solved().normal.unwrap().best.map(|it| it.name)),
        Column::Remoteness => {
            let census = study::census(&game, &question, &study::Files::default(), budget).unwrap();
            text(census.start.remoteness.map(|it| it.to_string()))
        }
        Column::Grundy => value(None).grundy().unwrap().to_string(),
        Column::Genus => value(Some(Play::Misere)).impartial().unwrap().genus.clone().unwrap(),
        Column::Value => value(None).game().to_string(),
        Column::Class => format!("{:?}", value(None).partizan().unwrap().class),
        Column::Temperature => value(None).partizan().unwrap().thermograph.temperature.to_string(),
        _ => {
            let report =
                study::play_match(&[game], &[], &[Play::Normal], Match::of(rounds), budget);
            report.unwrap().winner.to_string().to_lowercase()
        }
    }
}

#[test]
fn every_cell_is_what_its_own_command_says() {
    let amounts = r#"Game(name: "", params: {"n": 1, "k": 2}, rules: Heaps(subtract: [1, "k"], start: ["n * (9 - n)", 3]))"#;
    let sorted = r#"Game(name: "", params: {"n": 1}, rules: Custom(start: "spare = 2; row = [n, spare, 1]", normalize: "row.sort()",
        moves: [(for: "i in range(3) if row[i]", do: "row[i] //= 2")]))"#;
    for (game, ranges, columns, rows) in [
        (open("wythoff"), "a=0..5 b=a..5", "normal can_lose grundy genus remoteness best", 21),
        (open("kayles"), "n=0..11 rounds=1..2", "misere grundy remoteness winner", 24),
        (open("subtract-a-square"), "n=0..40", "can_win can_lose best", 41),
        (open("fibonacci-nim"), "n=1..14", "normal misere remoteness", 14),
        (open("prime-split"), "n=2..12", "grundy can_lose", 11),
        (open("put-or-take"), "n=0..20", "normal can_win remoteness", 21),
        (open("domineering"), "rows=1..4 cols=rows-1..4", "class value temperature", 14),
        (open("kalah"), "pits=1..2 seeds=0..2", "margin normal", 6),
        (open("snort"), "n=1..7", "class value", 7),
        (define(amounts).unwrap(), "k=2..9 n=0..3", "grundy misere", 32),
        (define(amounts).unwrap(), "n=1..9 k=n..4", "grundy", 10),
        (define(sorted).unwrap(), "spare=0..3 n=0..5", "grundy remoteness", 24),
    ] {
        let experiment = experiment(ranges, columns);
        let (found, totals) = run(&game, &experiment, 3).unwrap();
        assert_eq!((found.len(), totals.unfinished), (rows, 0), "{ranges}");
        for row in found {
            let (mut game, mut rounds) = (game.clone(), 1);
            for (range, value) in ranges.split(' ').zip(&row) {
                match range.split('=').next().unwrap() {
                    "rounds" => rounds = value.parse().unwrap(),
                    name => game.set(name, value).unwrap(),
                }
            }
            let expected: Vec<_> =
                experiment.show.iter().map(|&it| alone(&game, it, rounds)).collect();
            assert_eq!(row[experiment.vary.len()..], expected, "{} {row:?}", game.name());
        }
    }
}

type Reach = fn(i64, i64, i64) -> i64;

/// A step for three variables, in words and as a function, and how far it may be taken.
fn line(dice: &mut Rng) -> (String, [i64; 3], Reach, i64) {
    let mut step = [0, 1, 2].map(|_| dice.i64(0..3) * dice.i64(0..2));
    step[dice.usize(..3)] = dice.i64(1..3);
    let limits: [(&str, Reach); 4] = [
        ("999", |_, _, _| 999),
        ("2", |_, _, _| 2),
        ("a % 3 + b", |a, b, _| a % 3 + b),
        ("c - 3", |_, _, c| c - 3),
    ];
    let (limit, reach) = limits[dice.usize(..4)];
    let names = || ["a", "b", "c"].into_iter().zip(step).filter(|it| it.1 > 0);
    let room: Vec<_> = names().map(|(name, by)| format!("{name} // {by}")).collect();
    let most = format!("min({limit}, {})", room.join(", "));
    let body = |times: &str| {
        names().map(|(name, by)| format!("{name} -= {by} * {times}; ")).collect::<Vec<_>>().concat()
    };
    // The last two are not lines from their first step on.
    let (rule, first) = match dice.u8(..12) {
        0..4 => (format!("for: \"k in range(1, {most} + 1)\", do: \"{}\"", body("k")), 1),
        4..7 => (format!("for: \"k in range({most})\", do: \"t = k + 1; {}\"", body("t")), 1),
        7..9 => (format!("for: \"k in range(-{most}, 0)\", do: \"{}\"", body("-k")), 1),
        9 => (format!("if: \"{most} > 0\", do: \"{}\"", body("1")), 0),
        10 => (format!("for: \"k in range(2, {most} + 1)\", do: \"{}\"", body("k")), 2),
        _ => (format!("for: \"k in range(1, {most} + 1) if k > 1\", do: \"{}\"", body("k")), 2),
    };
    (format!("({rule})"), step, reach, first)
}

#[test]
fn random_games_of_lines_are_sieved_as_recursion_solves_them() {
    for seed in 0..60 {
        let dice = &mut Rng::with_seed(seed);
        let lines: Vec<_> = (0..dice.usize(1..5)).map(|_| line(dice)).collect();
        let moves = lines.iter().map(|it| &*it.0).collect::<Vec<_>>().join(", ");
        let text = format!(
            "Game(name: \"\", rules: Custom(start: \"a = 4; b = 5; c = 9\", moves: [{moves}]))"
        );
        let options = |&[a, b, c]: &[i64; 3]| {
            let along = |&(_, step, reach, first): &(String, [i64; 3], Reach, i64)| {
                let most = if first == 0 { reach(a, b, c).min(1) } else { reach(a, b, c) };
                let after = (first.max(1)..=most)
                    .map(move |k| [a - k * step[0], b - k * step[1], c - k * step[2]]);
                after.take_while(|it| it.iter().all(|&it| it >= 0))
            };
            lines.iter().flat_map(along).collect()
        };
        let mut slow =
            Recursion { options: &options, stuck_wins: &|_| false, memo: HashMap::new() };
        let game = define(&text).unwrap();
        let ranges = if seed % 2 == 0 { "a=0..3 b=0..4 c=0..70" } else { "c=0..9 b=0..9 a=0..9" };
        for row in run(&game, &experiment(ranges, "can_win can_lose"), 1).unwrap().0 {
            let mut at = [0, 1, 2].map(|it| row[it].parse().unwrap());
            at.swap(0, 2 * usize::from(seed % 2 == 1));
            assert_eq!(row[3..], slow.solve(&at).0.map(|it| it.to_string()), "{at:?} of {text}");
        }
        let report = solve(&game.load(&Budget::default()).unwrap(), &[]).unwrap();
        slow.confirm(&[4, 5, 9], &report, |[a, b, c]| format!("a = {a}; b = {b}; c = {c}"));
    }
}

/// Trying every move would take hours.
#[test]
fn wythoffs_theorem_holds_on_four_million_positions() {
    let theorem = "can_win != (min(a, b) == (abs(b - a) + isqrt(5 * (b - a) ** 2)) // 2)";
    let experiment =
        Experiment { check: Some(theorem.into()), ..experiment("a=0..1999 b=0..1999", "") };
    let (exceptions, totals) = run(&open("wythoff"), &experiment, 2).unwrap();
    assert_eq!((exceptions.len(), totals.count), (0, 4_000_000));
}

/// Analysing the cycles again for each row would take minutes.
#[test]
fn rows_with_cycles_share_their_analysis() {
    let mut game = open("put-or-take");
    game.set("cap", "100000").unwrap();
    let rows = run(&game, &experiment("n=0..20000", "normal"), 2).unwrap().0;
    for row in rows.iter().step_by(1999) {
        game.set("n", &row[0]).unwrap();
        assert_eq!(row[1], alone(&game, Column::Normal, 1));
    }
}

#[test]
fn a_line_that_leaves_the_box_is_left_to_the_search() {
    let rules = r#"Game(name: "", rules: Custom(start: "n = 0", moves: [(for: "k in range(1, 4)", if: "n > 0", do: "n -= k")]))"#;
    let rows = run(&define(rules).unwrap(), &experiment("n=0..9", "can_win"), 1).unwrap().0;
    assert!(rows.iter().all(|row| (row[1] == "true") == (row[0].parse::<u8>().unwrap() % 4 != 0)));
}

/// Sweeping either box would take minutes.
#[test]
fn a_box_that_play_hardly_enters_is_left_to_the_search() {
    for (start, most, body) in [
        ("a = 50; b = 1000000000", "a", "a -= k"),
        ("a = 200001; b = a", "min(a, 3)", "a -= k; b -= k"),
    ] {
        let rules = format!(
            "Custom(start: {start:?}, moves: [(for: \"k in range(1, {most} + 1)\", do: {body:?})])"
        );
        let report = study::solve(&load(&rules).unwrap(), &Question::default(), &Budget::default());
        assert_eq!(report.unwrap().can_win, Some(Some(true)));
    }
}

#[test]
fn expressions_filter_check_and_add_up() {
    let of = |filter: &str, sum: &str| Experiment {
        filter: Some(filter.into()),
        sum: Some(sum.into()),
        ..experiment("n=0..20", "")
    };
    let totals = run(&open("subtraction"), &of("n % 2", "2 ** 62 + n"), 2).unwrap().1;
    assert_eq!(
        (totals.rows, totals.count, totals.sum, totals.listed),
        (21, 10, (10 << 62) + 100, 0)
    );
    // A draw has no remoteness.
    let totals = run(&open("put-or-take"), &of("remoteness >= 0", "1"), 2).unwrap().1;
    assert!(totals.undefined > 0 && totals.undefined + totals.count == 21);

    assert_says(run(&open("kayles"), &of("1 // (n - 13)", "1"), 2), &["zero", "n = 13", "--where"]);
    assert_says(run(&open("kayles"), &of("grundi", "1"), 2), &["did you mean `grundy`"]);
    assert_says(run(&open("kayles"), &of("normal", "1"), 2), &["not an integer", "can_win"]);
    assert_says(run(&open("kayles"), &experiment("m=0..3", ""), 2), &["no setting `m`"]);
    assert_says(run(&open("kayles"), &experiment("n=3..0", ""), 2), &["is empty"]);
    assert_says(run(&open("kayles"), &experiment("n=-1..3", ""), 2), &["n = -1"]);
    assert_says(run(&open("snort"), &experiment("n=1..3", "grundy"), 2), &["impartial"]);
}
