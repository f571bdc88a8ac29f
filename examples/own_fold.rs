//! A fold of your own: how many different games can be played, and how long is the longest?

use bouton::{
    Budget, Definition, Effect, Evaluator, Fold, Game, Notation, Outcome, Player, Result, Task,
};

#[derive(Clone, Copy, Default)]
struct Lines {
    count: u128,
    longest: u32,
}

#[derive(Clone)]
struct CountLines;

impl<G: Game> Fold<G> for CountLines {
    type Value = Lines;
    type Partial = Lines;

    fn ended(&self, _: &G::Position, _: Outcome) -> Result<Lines> {
        Ok(Lines { count: 1, longest: 0 })
    }

    fn begin(&self, _: &G::Position) -> Lines {
        Lines::default()
    }

    fn add(&self, lines: &mut Lines, option: &Lines, _: Effect) -> Result<()> {
        lines.count += option.count;
        lines.longest = lines.longest.max(option.longest + 1);
        Ok(())
    }

    fn finish(&self, lines: Lines) -> Result<Lines> {
        Ok(lines)
    }
}

// A task runs on a game from a RON file, whatever its kind.
impl Task for CountLines {
    type Output = Lines;

    fn run<G: Notation>(self, game: &G, start: &G::Position) -> Result<Lines> {
        Evaluator::new(game, self, &Budget::default()).value(start, Player::Left)
    }
}

fn main() -> Result<()> {
    let budget = Budget::default();
    for name in ["trie", "nim", "kayles"] {
        let lines = Definition::open(name, &budget)?.load(&budget)?.run(&[], CountLines)?;
        println!("{name}: {} games, the longest of {} moves", lines.count, lines.longest);
    }
    Ok(())
}
