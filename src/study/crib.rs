//! The fewest words that one must know to win a word game.

use hashbrown::HashMap;
use indexmap::IndexSet;
use serde::Serialize;

use super::analyst::{Node, Sitting};
use crate::base::{Pace, Result, deeper};
use crate::game::{MOST_MOVES, Outcome, Play, Player};

/// The words towards which the winner of a word game steers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Crib {
    /// If the first player wins, the letters after their first move.
    pub opening: Option<String>,
    /// The letters after each of the loser's first moves, with all the words in which play can then end.
    pub lines: Vec<(String, Vec<String>)>,
}

/// The winning strategy that has the fewest endings.
pub(super) struct Thrift {
    winner: Player,
    play: Play,
    /// How many endings follow a node, and where the winner goes from it.
    endings: HashMap<Node, (u64, Option<Node>)>,
    pace: Pace,
}

impl Thrift {
    pub(super) fn new(
        sitting: &mut Sitting,
        root: Node,
        winner: Player,
        play: Play,
    ) -> Result<Self> {
        let (endings, pace) = (HashMap::new(), Pace::new(&sitting.budget));
        let mut thrift = Self { winner, play, endings, pace };
        thrift.count(sitting, root)?;
        Ok(thrift)
    }

    /// Where the winner goes from a node.
    pub(super) fn choice(&self, node: Node) -> Option<Node> {
        self.endings.get(&node)?.1
    }

    pub(super) fn crib(&self, sitting: &mut Sitting, root: Node) -> Result<Crib> {
        let (opening, mut lines) = (self.choice(root), Vec::new());
        for first in self.next(sitting, opening.unwrap_or(root))? {
            let (mut reached, mut words, mut done) = (IndexSet::from([first]), Vec::new(), 0);
            while let Some(&node) = reached.get_index(done) {
                let next = self.next(sitting, node)?;
                words.extend(next.is_empty().then(|| sitting.desk.show(node.0)));
                reached.extend(next);
                done += 1;
            }
            words.sort();
            lines.push((sitting.desk.show(first.0), words));
        }
        Ok(Crib { opening: opening.map(|it| sitting.desk.show(it.0)), lines })
    }

    fn next(&self, sitting: &mut Sitting, node: Node) -> Result<Vec<Node>> {
        self.choice(node).map_or_else(|| after(sitting, node), |it| Ok(vec![it]))
    }

    fn count(&mut self, sitting: &mut Sitting, node: Node) -> Result<u64> {
        if let Some(&(count, _)) = self.endings.get(&node) {
            return Ok(count);
        }
        let (options, mut counts) = (after(sitting, node)?, Vec::new());
        self.pace.visit(options.len())?;
        for option in options {
            if node.1 != self.winner || sitting.outcome(option, self.play)? == Outcome::Lose {
                counts.push((deeper(|| self.count(sitting, option))?, Some(option)));
            }
            if node.1 == self.winner && counts.last().is_some_and(|it| it.0 == 1) {
                break;
            }
        }
        let found = if node.1 == self.winner {
            counts.into_iter().min_by_key(|it| it.0).unwrap_or((1, None))
        } else {
            (counts.iter().fold(0, |sum, it| it.0.saturating_add(sum)).max(1), None)
        };
        sitting.budget.insert(&mut self.endings, node, found)?;
        Ok(found.0)
    }
}

fn after(sitting: &mut Sitting, node: Node) -> Result<Vec<Node>> {
    let options = sitting.desk.options(node, MOST_MOVES)?.1;
    Ok(options.iter().map(|it| (it.to, it.effect.next(node.1))).collect())
}
