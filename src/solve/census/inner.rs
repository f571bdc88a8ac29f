//! Solving a layer that has moves of its own.
//!
//! Each position first gets the worth of its best way out of the layer. Retrograde analysis then follows
//! the inner moves or, in a scoring game, a depth-first search does. On a cluster, links are numbers among all the
//! processes.

use super::layer::Layer;
use super::scout::Scout;
use super::worth::{self, Judge, Worth};
use crate::base::{Budget, Crew, Error, Pace, Result};
use crate::game::Effect;
use crate::solve::attractor::{Link, Parents, Role};

/// The inner moves of consecutive positions.
pub(super) struct Piece {
    first: u32,
    /// Where each position's links begin, and then where the last one's end.
    rows: Vec<usize>,
    links: Vec<Link>,
    /// In a scoring game, that of each link.
    scores: Vec<i64>,
}

/// About the most bytes that a layer takes here, if all of its moves stay in it.
pub(super) fn cost(layer: &Layer) -> usize {
    48 * layer.count() + 8 * usize::try_from(layer.moves.count).unwrap_or(0)
}

#[allow(clippy::cast_possible_truncation, reason = "a layer's numbers fit 31 bits")]
impl Piece {
    pub(super) fn new(first: usize) -> Self {
        Self { first: first as u32, rows: vec![0], links: Vec::new(), scores: Vec::new() }
    }

    /// Adds the positions that a scout has expanded, and sets the worths of their `exits`.
    pub(super) fn add<'a>(
        &mut self,
        (scout, found): (&Scout<'_>, &mut [Worth]),
        rank: u32,
        judge: Judge,
        exits: &mut impl Iterator<Item = &'a mut Worth>,
        budget: &Budget,
    ) -> Result<()> {
        let Scout { options, ranks, .. } = scout;
        budget.reserve(&mut self.rows, options.positions.len())?;
        budget.reserve(&mut self.links, ranks.len())?;
        budget.reserve(&mut self.scores, if judge.scoring { ranks.len() } else { 0 })?;
        let mut end = self.links.len();
        self.links.resize(end + ranks.len(), Link::new(0, false));
        for (moves, _) in options.each() {
            for at in moves {
                self.links[end] = Link::new(found[at] as u32, options.effect(at).again);
                end += usize::from(ranks[at] == rank);
            }
            self.rows.push(end);
        }
        self.links.truncate(end);
        if judge.scoring {
            let inner = (0..ranks.len()).filter(|&at| ranks[at] == rank);
            self.scores.extend(inner.map(|at| options.effect(at).score));
        }

        // An inner move is no way out, and its number is no worth.
        worth::ignore(found, ranks, rank);
        judge.merits(&options.effects, found)?;
        worth::ignore(found, ranks, rank);
        for ((moves, ended), exit) in options.each().zip(exits) {
            *exit = ended.map_or_else(|| judge.best(&found[moves]), |it| judge.ended(it));
        }
        Ok(())
    }

    pub(super) fn finished(mut self) -> Self {
        self.rows.shrink_to_fit();
        self.links.shrink_to_fit();
        self.scores.shrink_to_fit();
        self
    }

    fn nodes(&self) -> impl Iterator<Item = (u32, &[Link])> + Clone + Sync {
        (self.first..).zip(self.rows.windows(2).map(|row| &self.links[row[0]..row[1]]))
    }
}

/// Turns the worths of the exits into those of the positions.
pub(super) fn solve(
    pieces: Vec<Piece>,
    worths: &mut [Worth],
    judge: Judge,
    crew: &Crew,
) -> Result<()> {
    const PIECE: usize = 1 << 14;
    if judge.scoring {
        return if crew.cluster.is_alone() {
            margins(&pieces, worths, judge, &crew.budget)
        } else {
            shared_margins(&pieces, worths, judge, crew)
        };
    }
    let parents =
        Parents::new(worths.len(), &pieces.iter().map(Piece::nodes).collect::<Vec<_>>(), crew)?;
    drop(pieces);
    let wins = parents.attractor(&|node| worth::exits_to_win(worths[node as usize]), crew)?;
    let has_unknown = crew.cluster.most(worths.iter().any(|&it| worth::is_unknown(it)).into())? > 0;
    let hopes = has_unknown
        .then(|| parents.attractor(&|node| worth::exits_to_hope(worths[node as usize]), crew));
    let hopes = hopes.transpose()?;
    let of = |node| {
        let hopes = |role| {
            Worth::from(hopes.as_ref().is_some_and(|it| it.remoteness(node, role).is_some()))
        };
        match (wins.remoteness(node, Role::Mover), wins.remoteness(node, Role::Waiter)) {
            (Some(moves), _) => worth::decided(true, moves.into()),
            (_, Some(moves)) => worth::decided(false, moves.into()),
            _ => hopes(Role::Mover) | hopes(Role::Waiter) << 1,
        }
    };
    crew.map((0..).step_by(PIECE).zip(worths.chunks_mut(PIECE)), |(first, worths)| {
        (first..).zip(worths).for_each(|(node, worth)| *worth = of(node));
        Ok(())
    })
    .map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    New,
    OnPath,
    Done,
}

fn margins(pieces: &[Piece], worths: &mut [Worth], judge: Judge, budget: &Budget) -> Result<()> {
    let (mut marks, mut path) = (budget.filled(worths.len(), Mark::New)?, Vec::new());
    let mut pace = Pace::new(budget);
    let step = |node: usize| {
        let piece = &pieces[pieces.partition_point(|it| it.first as usize <= node) - 1];
        let row = &piece.rows[node - piece.first as usize..];
        (node, piece, row[0]..row[1])
    };
    for root in 0..worths.len() {
        path.extend((marks[root] == Mark::New).then(|| step(root)));
        while let Some((node, piece, links)) = path.last_mut() {
            pace.work(1)?;
            if links.start == links.end {
                marks[*node] = Mark::Done;
                path.pop();
                continue;
            }
            marks[*node] = Mark::OnPath;
            let link = piece.links[links.start];
            match marks[link.node() as usize] {
                Mark::New => budget.push(&mut path, step(link.node() as usize))?,
                Mark::OnPath => return Err(Error::cycle()),
                Mark::Done => {
                    let effect = Effect { score: piece.scores[links.start], again: link.again() };
                    let made = judge.through(effect, worths[link.node() as usize])?;
                    worths[*node] = judge.better(worths[*node], made);
                    links.start += 1;
                }
            }
        }
    }
    Ok(())
}

/// No search can follow a path through many processes, so here a node is done once all of its options have told it.
#[allow(clippy::cast_possible_truncation, reason = "a layer's numbers fit 31 bits")]
fn shared_margins(pieces: &[Piece], worths: &mut [Worth], judge: Judge, crew: &Crew) -> Result<()> {
    let (cluster, budget) = (&crew.cluster, &crew.budget);
    let reversed = pieces.iter().map(|piece| {
        let links = piece.nodes().flat_map(|(node, links)| links.iter().map(move |it| (node, it)));
        links.zip(&piece.scores).map(|((node, link), &score)| {
            let (holder, option) = cluster.local(link.node());
            (holder, (option, cluster.global(node), link.again(), score))
        })
    });
    budget.claim(pieces.iter().map(|it| 48 * it.links.len()).sum())?;
    let mut parents = cluster.route(reversed.collect())?.concat();
    parents.sort_unstable();
    let mut untold: Vec<usize> =
        pieces.iter().flat_map(Piece::nodes).map(|it| it.1.len()).collect();
    let mut done: Vec<u32> =
        (0..worths.len() as u32).filter(|&it| untold[it as usize] == 0).collect();
    while cluster.most(done.len())? > 0 {
        let mut news = Vec::new();
        for node in std::mem::take(&mut done) {
            let own = parents[parents.partition_point(|it| it.0 < node)..]
                .iter()
                .take_while(|it| it.0 == node);
            for &(_, parent, again, score) in own {
                let (holder, parent) = cluster.local(parent);
                budget.push(
                    &mut news,
                    (
                        holder,
                        (parent, judge.through(Effect { score, again }, worths[node as usize])?),
                    ),
                )?;
            }
        }
        for (node, made) in cluster.route(vec![news.into_iter()])?.into_iter().flatten() {
            worths[node as usize] = judge.better(worths[node as usize], made);
            untold[node as usize] -= 1;
            done.extend((untold[node as usize] == 0).then_some(node));
        }
        budget.check()?;
    }
    if untold.iter().all(|&it| it == 0) { Ok(()) } else { Err(Error::cycle()) }
}
