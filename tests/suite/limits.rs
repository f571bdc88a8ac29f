//! Runs that must stop. Limits on memory are the process's, and are tested through the command.

use std::time::Duration;

use bouton::{Budget, ErrorKind, Game, Limits, Moves, Play, Player, Result, Solver};

/// Each position has `width` options, and play never ends.
struct Endless {
    width: u64,
}

impl Game for Endless {
    type Position = u64;

    fn moves(&self, at: &u64, _: Player, moves: &mut Moves<u64>) -> Result<()> {
        moves.extend((1..=self.width).map(|step| at + step))
    }
}

fn stops_with(width: u64, budget: &Budget) -> ErrorKind {
    Solver::within(&Endless { width }, budget)
        .solve(&0, Player::Left, Play::Normal)
        .unwrap_err()
        .kind()
}

#[test]
fn a_timeout_stops_a_deep_game_and_a_wide_one() {
    for width in [1, u64::MAX] {
        let limits = Limits { timeout: Some(Duration::from_millis(20)), ..Limits::default() };
        assert_eq!(stops_with(width, &Budget::new(limits)), ErrorKind::Limit);
    }
}

#[test]
fn a_watcher_sees_progress_and_can_have_the_run_interrupted() {
    let (sender, progress) = std::sync::mpsc::channel();
    let budget = Budget::watched(Limits::default(), move |it| _ = sender.send(it.positions));
    std::thread::scope(|scope| {
        let run = scope.spawn(|| stops_with(2, &budget));
        assert!(progress.iter().any(|positions| positions > 0));
        budget.interrupt();
        assert_eq!(run.join().unwrap(), ErrorKind::Interrupted);
    });
}
