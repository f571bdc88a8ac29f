//! A game of your own in Rust, solved and then played as a match.

use bouton::{Decide, Game, Match, Moves, Play, Player, Result, Solver, Traits};

/// Wythoff's game: take any amount from one of two heaps, or the same amount from both.
struct Wythoff;

impl Game for Wythoff {
    type Position = (u16, u16);

    fn moves(&self, &(a, b): &(u16, u16), _: Player, moves: &mut Moves<(u16, u16)>) -> Result<()> {
        moves.extend((0..a).map(|left| (left, b)))?;
        moves.extend((0..b).map(|left| (a, left)))?;
        moves.extend((1..=a.min(b)).map(|taken| (a - taken, b - taken)))
    }

    fn traits(&self) -> Traits {
        Traits::NIM_LIKE
    }
}

fn main() -> Result<()> {
    let (mut solver, start) = (Solver::new(&Wythoff), (30, 40));
    let verdict = solver.solve(&start, Player::Left, Play::Normal)?;
    println!("{start:?} is a {}, by {:?}", verdict.outcome, verdict.best.map(|best| best.to));

    let schedule = [solver.round(&start)?, solver.round(&(3, 5))?.under(Play::Misere)];
    let result = Match { decide: Decide::Most, ..Match::of(101) }.solve(&schedule)?;
    println!("Winner of 101 rounds: {}. Plan: {}.", result.winner, result.plan);
    Ok(())
}
