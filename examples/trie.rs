//! The trie prefix game of Codeforces 455B, through the library.
//!
//! `cargo run --example trie -- [WORD_LIST]`

use bouton::{Budget, Definition, Match, Play, Result, study};

fn main() -> Result<()> {
    let budget = Budget::default();
    let mut trie = Definition::open("trie", &budget)?;
    if let Some(path) = std::env::args().nth(1) {
        trie.set("file", &path)?;
    }
    let games = [trie.load(&budget)?];

    let question = study::Question { moves: true, ..Default::default() };
    println!("{}", study::solve(&games[0], &question, &budget)?);
    for rounds in [1, 2, 3, 1_000_000_000] {
        let report = study::play_match(&games, &[], &[Play::Normal], Match::of(rounds), &budget)?;
        println!("k = {rounds}: {} wins; {}", report.winner, report.plan);
    }
    Ok(())
}
