//! An experiment: Grundy values of Node Kayles on the 3 × n grid, for as long as time allows.
//!
//! `cargo run --release --example node_kayles -- [SECONDS]` prints them as an OEIS b-file.
//! docs/impartial.md has the results.

use std::time::{Duration, Instant};

use bouton::{Budget, Definition, ErrorKind, Limits, Notation, Result, Solver, Source, Task};

/// As a board, unlike the bundled game on any graph, a region is the same wherever and however it lies.
/// The widest grid is the widest that two machine words hold.
const RULES: &str = r#"Game(
    name: "Node Kayles on a grid",
    rules: Board(start: ".", size: (3, 42), moves: [(from: "???|?.?|???", to: "?#?|###|?#?")]),
)"#;

#[derive(Clone)]
struct Strips(Budget);

impl Task for Strips {
    type Output = ();

    fn run<G: Notation>(self, game: &G, _: &G::Position) -> Result<()> {
        // One solver, so that each grid gains from the work on the narrower ones.
        let (mut solver, began) = (Solver::within(game, &self.0), Instant::now());
        for n in 1..=42 {
            let value = solver.grundy(&game.parse(&format!("(.{{{n}}}|){{3}}"))?)?;
            println!("{n} {value}");
            eprintln!("  after {:.1?}", began.elapsed());
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let seconds = std::env::args().nth(1).and_then(|it| it.parse().ok()).unwrap_or(2);
    let budget =
        Budget::new(Limits { timeout: Some(Duration::from_secs(seconds)), ..Limits::default() });
    let game = Definition::parse(Source::new("rules", RULES), "")?.load(&budget)?;
    game.run(&[], Strips(budget)).or_else(|error| {
        (error.kind() == ErrorKind::Limit).then(|| println!("# {}", error.message())).ok_or(error)
    })
}
