//! The move that is best for a match, which may be to throw the round or to draw it.

use super::{Analyst, Question};
use crate::base::Result;
use crate::game::{MOST_MOVES, Outcome};
use crate::solve::matches::RESULTS;
use crate::theory::Goal;

/// The place of the best move, when Left leads the round by some points, and a win, a draw and a loss have
/// these stakes for the mover. With none, it is the best for the round.
pub(super) fn best(
    analyst: &mut Analyst,
    question: &Question,
    lead: i128,
    stakes: Option<[(Outcome, i64); 3]>,
) -> Result<Option<usize>> {
    let play = question.play.unwrap_or_default();
    let stakes = stakes.unwrap_or(RESULTS);
    let pay = |wanted| stakes.iter().find(|it| it.0 == wanted).map_or(0, |it| it.1);
    let [win, draw, loss] = [Outcome::Win, Outcome::Draw, Outcome::Lose].map(pay);
    let (side, leaning) =
        if win >= loss { (Goal::WIN, play) } else { (Goal::LOSE, play.opposite()) };
    // Playing for the better of a win and a loss serves too, unless a draw is the best or the worst of all.
    let (wanted, unless) = if draw > win.max(loss) {
        (Some(Goal::DRAW), None)
    } else if draw < win.min(loss) {
        (Some(Goal::WIN | Goal::LOSE), Some(side))
    } else {
        (None, None)
    };
    analyst.with(&question.at, |sitting, spot| {
        let node = (spot, question.first);
        let options = sitting.desk.options(node, MOST_MOVES)?.1;
        let mut force = |goal: Goal| {
            let made = sitting.desk.forcing_move(node, lead, goal.under(play))?;
            if sitting.hurry(node)? {
                sitting.desk.forcing_move(node, lead, goal.under(play))
            } else {
                Ok(made)
            }
        };
        if unless.map(&mut force).transpose()?.flatten().is_none()
            && let Some(made) = wanted.map(&mut force).transpose()?.flatten()
        {
            return Ok(options.iter().position(|it| *it == made));
        }
        sitting.best(node, &options, leaning)
    })
}
