//! One benchmark for each engine and each kind of rules. docs/performance.md has the figures.

#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use std::fmt::Write;
use std::hint::black_box;

use bouton::study::{self, Question};
use bouton::{Budget, Definition, Game, Match, Moves, Player, Result, Solver, Source, Traits};
use criterion::{Criterion, criterion_group, criterion_main};

/// The same numbers below `bound` on every run.
fn dice() -> impl FnMut(u64) -> u64 {
    let mut state = 455_u64;
    move |bound| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) % bound
    }
}

/// Words of even length, in which no position has a choice of result, so nothing can be skipped.
fn words(count: usize) -> Vec<String> {
    let mut roll = dice();
    let mut word = || {
        (0..6 + 2 * roll(15)).map(|_| char::from(b'a' + u8::try_from(roll(26)).unwrap())).collect()
    };
    (0..count).map(|_| word()).collect()
}

fn solve(rules: &str) -> impl Fn() {
    let source = Source::new("bench", format!("Game(name: \"Bench\", rules: {rules})"));
    let definition = Definition::parse(source, "").unwrap();
    move || {
        let budget = Budget::default();
        let game = definition.load(&budget).unwrap();
        black_box(study::solve(&game, &Question::default(), &budget).unwrap());
    }
}

struct Wythoff;

impl Game for Wythoff {
    type Position = (u32, u32);

    fn moves(&self, &(a, b): &(u32, u32), _: Player, moves: &mut Moves<(u32, u32)>) -> Result<()> {
        moves.extend((0..a).map(|left| (left, b)))?;
        moves.extend((0..b).map(|left| (a, left)))?;
        moves.extend((1..=a.min(b)).map(|taken| (a - taken, b - taken)))
    }

    fn traits(&self) -> Traits {
        Traits::NIM_LIKE
    }

    fn index(&self, &(a, b): &(u32, u32)) -> Option<u32> {
        Some(a * 301 + b)
    }
}

fn benchmarks(criterion: &mut Criterion) {
    let mut bench =
        |name: &str, work: &dyn Fn()| _ = criterion.bench_function(name, |it| it.iter(work));
    for count in [5_000, 500_000] {
        let input = Source::new("bench", format!("{count} 9\n{}", words(count).join("\n")));
        let judge = || drop(black_box(study::judge(input.clone(), &Budget::default()).unwrap()));
        bench(&format!("judge/{count} words"), &judge);
    }
    let either_end =
        format!("Words(words: {:?}, either_end: true, completing: Loses)", words(5_000));
    bench("solve/substrings of 5000 words", &solve(&either_end));

    let (mut roll, mut edges) = (dice(), String::from("(\"0\", \"1\")"));
    for _ in 0..300_000 {
        write!(edges, ", (\"{}\", \"{}\")", roll(100_000), roll(100_000)).unwrap();
    }
    bench(
        "solve/cyclic graph of 300000 arrows",
        &solve(&format!("Graph(start: \"0\", edges: [{edges}])")),
    );
    bench("solve/kayles 10^18", &solve("Heaps(code: \"0.77\", start: [1000000000000000000])"));
    bench("solve/dawson 50", &solve("Heaps(code: \"0.137\", start: [50])"));
    let budget = Budget::default();
    let open = |name, settings: &[(&str, &str)]| {
        let mut game = Definition::open(name, &budget).unwrap();
        settings.iter().for_each(|(name, value)| game.set(name, value).unwrap());
        game
    };
    let cram = open("cram", &[("rows", "4"), ("cols", "9")]).load(&budget).unwrap();
    bench("value/cram 4x9", &|| {
        drop(black_box(study::value(&cram, &Question::default(), &budget)));
    });
    let amazons = open("amazons", &[]).load(&budget).unwrap();
    let board = Question { at: vec!["X...|....|...O".to_owned()], ..Question::default() };
    bench("value/amazons 3x4", &|| drop(black_box(study::value(&amazons, &board, &budget))));
    let domineering = open("domineering", &[("rows", "5"), ("cols", "6")]).load(&budget).unwrap();
    bench("value/domineering 5x6", &|| {
        drop(black_box(study::value(&domineering, &Question::default(), &budget)));
    });
    let switches =
        Source::new("bench", (1..=10).fold(String::new(), |sum, it| format!("{sum}+-{}", it * it)));
    bench("calc/10 switches", &|| {
        drop(black_box(study::Session::default().evaluate(&switches, &budget)));
    });
    for (name, game, settings) in [
        ("connect four 5x4", "connect-four", [("cols", "5")]),
        ("dodgem 4", "dodgem", [("n", "4")]),
    ] {
        let (game, files) = (open(game, &settings).load(&budget).unwrap(), study::Files::default());
        bench(&format!("census/{name}"), &|| {
            drop(black_box(study::census(&game, &Question::default(), &files, &budget)));
        });
    }
    let experiment = study::Experiment {
        vary: ["a", "b"].map(|name| study::Range::new(name, 0, 999)).into(),
        filter: Some("not can_win".to_owned()),
        ..study::Experiment::default()
    };
    bench("table/wythoff 1000x1000", &|| {
        let table = study::Table::new(&open("wythoff", &[]), None, &experiment, &budget).unwrap();
        drop(black_box(table.run(study::Totals::default(), &mut |_, _| Ok(()))));
    });
    let octal = open("octal", &[("code", "0.16")]);
    bench("period/0.16", &|| drop(black_box(study::period(&octal, None, None, &budget))));
    let dawson = open("octal", &[("code", "0.07")]).load(&budget).unwrap();
    bench("quotient/0.07 to 33", &|| drop(black_box(study::quotient(&dawson, Some(33), &budget))));
    bench(
        "solve/squares 10^5",
        &solve("Heaps(subtract_if: \"isqrt(k) ** 2 == k\", start: [100000])"),
    );
    let clobber = r#"Board(start: "XO|OX", size: (4, 5), moves: [
        (by: Left, from: "XO", to: ".X", along: [Orthogonal]),
        (by: Right, from: "OX", to: ".O", along: [Orthogonal])])"#;
    bench("solve/clobber 4x5", &solve(clobber));
    bench("solve/clobber 2x2", &solve(&clobber.replace("(4, 5)", "(2, 2)")));
    let wythoff = r#"Custom(start: "a = 300; b = 300", moves: [
        (for: "k in range(1, a + 1)", do: "a -= k"), (for: "k in range(1, b + 1)", do: "b -= k"),
        (for: "k in range(1, min(a, b) + 1)", do: "a -= k; b -= k")])"#;
    bench("solve/wythoff 300 from ron", &solve(wythoff));
    bench("solve/wythoff 3 from ron", &solve(&wythoff.replace("300", "3")));
    bench("grundy/wythoff 300 in rust", &|| {
        _ = black_box(Solver::new(&Wythoff).grundy(&(300, 300)));
    });

    let schedule =
        [(3, 4), (1, 2), (0, 1)].map(|start| Solver::new(&Wythoff).round(&start).unwrap());
    bench("match/10^18 rounds", &|| {
        drop(black_box(Match::of(Match::MOST_ROUNDS).solve(&schedule)));
    });
}

criterion_group! {
    name = speed;
    config = Criterion::default().sample_size(10);
    targets = benchmarks
}
criterion_main!(speed);
