//! Hurrying and stalling in a game that is too large for a census, by looking a few moves ahead.

use hashbrown::HashMap;

use super::{Desk, Node, Sitting, Spot};
use crate::base::Result;
use crate::game::{MOST_MOVES, Move, Outcome, Play, Player};

/// How many moves may be listed, and how far ahead.
const EFFORT: usize = 1 << 17;
const FARTHEST: u32 = 16;

struct Horizon<'a> {
    desk: &'a mut dyn Desk,
    play: Play,
    winner: Player,
    known: HashMap<(Node, u32), bool>,
    effort: usize,
}

/// The move that wins soonest, or that loses last, as far as can be seen.
pub(super) fn best(
    sitting: &mut Sitting,
    (_, mover): Node,
    options: &[Move<Spot>],
    (outcome, play): (Outcome, Play),
) -> Result<Option<usize>> {
    let winner = match outcome {
        Outcome::Win => mover,
        Outcome::Lose => mover.opponent(),
        Outcome::Draw | Outcome::Unknown => return Ok(None),
    };
    let (desk, known) = (&mut *sitting.desk, HashMap::new());
    let (mut horizon, mut slowest) = (Horizon { desk, play, winner, known, effort: 0 }, None);
    for moves in 0..FARTHEST {
        let mut found = None;
        for (place, made) in options.iter().enumerate().skip(slowest.unwrap_or(0)) {
            match horizon.wins_within((made.to, made.effect.next(mover)), moves)? {
                None => return Ok(slowest),
                Some(wins) if wins == (winner == mover) => {
                    found = Some(place);
                    break;
                }
                Some(_) => {}
            }
        }
        match found {
            Some(_) if winner == mover => return Ok(found),
            Some(_) => slowest = found,
            None if winner != mover => break,
            None => {}
        }
    }
    Ok(slowest)
}

impl Horizon<'_> {
    /// Whether the winner can end the game in so many moves, unless the effort is spent.
    fn wins_within(&mut self, node @ (_, mover): Node, moves: u32) -> Result<Option<bool>> {
        if let Some(&wins) = self.known.get(&(node, moves)) {
            return Ok(Some(wins));
        }
        if self.effort > EFFORT {
            return Ok(None);
        }
        let (ended, options) = self.desk.options(node, MOST_MOVES)?;
        self.effort += 1 + options.len();
        let chooses = mover == self.winner;
        let mut wins = match ended.map(|it| it.under(self.play)) {
            Some(result) => result == if chooses { Outcome::Win } else { Outcome::Lose },
            None => moves > 0 && !chooses,
        };
        for made in options.iter().filter(|_| moves > 0) {
            let after = self.wins_within((made.to, made.effect.next(mover)), moves - 1)?;
            let Some(after) = after else { return Ok(None) };
            if after == chooses {
                wins = after;
                break;
            }
        }
        self.known.insert((node, moves), wins);
        Ok(Some(wins))
    }
}
