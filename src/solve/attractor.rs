//! Attractors: the nodes of a graph from which a player can force a goal, and how soon.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use crate::base::{Crew, Error, ErrorKind, Result};
use crate::store::Zeroed;

/// The nodes in one piece of work.
const PIECE: usize = 1 << 12;

/// Which player at a node is trying to force the goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Mover,
    Waiter,
}

impl Role {
    /// The same player's role at the other end of a move.
    pub(super) fn across(self, again: bool) -> Self {
        if (self == Self::Mover) == again { Self::Mover } else { Self::Waiter }
    }
}

/// One end of a move, seen from the other: a node below 2^31, and whether the mover keeps the turn.
#[derive(Clone, Copy)]
pub(super) struct Link(u32);

impl Link {
    #[inline]
    pub(super) fn new(node: u32, again: bool) -> Self {
        Self(node << 1 | u32::from(again))
    }

    #[inline]
    pub(super) fn node(self) -> u32 {
        self.0 >> 1
    }

    #[inline]
    pub(super) fn again(self) -> bool {
        self.0 & 1 == 1
    }
}

/// What a node offers besides its links: the end of play, or moves that leave the graph.
///
/// By [`Role`], the moves in which the mover reaches the goal by the best of them, and in which the waiter
/// does after the worst. With no such ways out, that is `[None, Some(0)]`.
pub(super) type Exits = [Option<u64>; 2];

/// A graph with its moves reversed.
pub(super) struct Parents {
    /// Where each node's parents begin, and then where the last one's end.
    rows: Zeroed<AtomicU64>,
    links: Zeroed<AtomicU32>,
    /// How many links leave each node.
    degrees: Zeroed<AtomicU32>,
}

/// For each node and role, one more than the moves needed to force the goal, or 0 if it cannot be.
pub(super) struct Attractor(Zeroed<AtomicU32>);

/// Twice a node, plus a role.
type Claim = u32;

impl Attractor {
    /// In how many moves the player in `role` can force the goal against the longest resistance.
    pub(super) fn remoteness(&self, node: u32, role: Role) -> Option<u32> {
        self.0[2 * node as usize + role as usize].load(Relaxed).checked_sub(1)
    }
}

#[allow(clippy::cast_possible_truncation, reason = "nodes fit 31 bits, and links fit memory")]
impl Parents {
    /// Reverses the graph whose nodes, each with its links, come in these pieces. On a cluster, links are
    /// numbers among all the processes, and each process keeps the moves to its own nodes.
    pub(super) fn new<'a>(
        nodes: usize,
        pieces: &[impl Iterator<Item = (u32, &'a [Link])> + Clone + Sync],
        crew: &Crew,
    ) -> Result<Self> {
        let (cluster, degrees) = (&crew.cluster, Zeroed::<AtomicU32>::resident_by(nodes, crew)?);
        crew.map(pieces, |piece| {
            piece.clone().for_each(|(node, options)| {
                degrees[node as usize].store(options.len() as u32, Relaxed);
            });
            Ok(())
        })?;
        let moves = pieces.iter().map(|piece| {
            piece.clone().flat_map(|(node, options)| {
                options.iter().map(move |it| (it.node(), Link::new(node, it.again())))
            })
        });
        if cluster.is_alone() {
            return Self::of_moves(degrees, &moves.collect::<Vec<_>>(), crew);
        }
        crew.budget.claim(degrees.iter().map(|it| 8 * it.load(Relaxed) as usize).sum())?;
        let addressed = |(option, link): (u32, Link)| {
            let (holder, option) = cluster.local(option);
            (holder, (option, Link::new(cluster.global(link.node()), link.again()).0))
        };
        let lists = cluster.route(moves.map(|it| it.map(addressed)).collect())?;
        let moves = lists.iter().map(|list| list.iter().map(|it| (it.0, Link(it.1))));
        Self::of_moves(degrees, &moves.collect::<Vec<_>>(), crew)
    }

    /// Each move is its option, and the link back from that.
    fn of_moves(
        degrees: Zeroed<AtomicU32>,
        pieces: &[impl Iterator<Item = (u32, Link)> + Clone + Sync],
        crew: &Crew,
    ) -> Result<Self> {
        // A counting sort: each row's end moves down to its start as the row is filled.
        let mut rows = Zeroed::<AtomicU64>::resident_by(degrees.len() + 1, crew)?;
        crew.map(pieces, |piece| {
            piece.clone().for_each(|it| _ = rows[it.0 as usize].fetch_add(1, Relaxed));
            crew.budget.check()
        })?;
        let mut total = 0;
        for row in rows.iter_mut().map(AtomicU64::get_mut) {
            total += *row;
            *row = total;
        }
        let links = Zeroed::<AtomicU32>::resident_by(total as usize, crew)?;
        crew.map(pieces, |piece| {
            piece.clone().for_each(|(option, link)| {
                let at = rows[option as usize].fetch_sub(1, Relaxed) - 1;
                links[at as usize].store(link.0, Relaxed);
            });
            crew.budget.check()
        })?;
        Ok(Self { rows, links, degrees })
    }

    /// Works backwards one move at a time, so that the forcing player hurries and the other stalls.
    pub(super) fn attractor(
        &self,
        exits: &(dyn Fn(u32) -> Exits + Sync),
        crew: &Crew,
    ) -> Result<Attractor> {
        let (nodes, budget) = (self.degrees.len(), &crew.budget);
        let attractor = Attractor(Zeroed::resident_by(2 * nodes, crew)?);
        let escapes = Zeroed::<AtomicU32>::resident_by(nodes, crew)?;
        let seeds = crew.map((0..nodes).step_by(16 * PIECE), |first| {
            self.seeds(first..nodes.min(first + 16 * PIECE), exits, &escapes, crew)
        })?;
        // Whether this is the way out that settles a claim.
        let settles = |claim: Claim, moves: u32| {
            let entry = &attractor.0[claim as usize];
            if claim & 1 == Role::Mover as u32 {
                return entry.load(Relaxed) == 0 && entry.swap(moves + 1, Relaxed) == 0;
            }
            let is_last = escapes[claim as usize / 2].fetch_sub(1, Relaxed) == 1;
            is_last.then(|| entry.store(moves + 1, Relaxed)).is_some()
        };

        let mut waiting = Waiting::new(&seeds);
        let (mut moves, mut settled) = (0, Vec::<Vec<Claim>>::new());
        while let Some(now) = crew.cluster.least(if settled.is_empty() {
            waiting.earliest()
        } else {
            Some(moves + 1)
        })? {
            moves = within_limit(now.into())?;
            let told = self.tell(&mut settled, moves, crew)?;
            let later = settled.iter().flat_map(|it| it.chunks(PIECE)).map(|it| (it, &[][..]));
            let due = waiting
                .due(moves)
                .map(|it| it as &[Seed])
                .chain(told.iter().flat_map(|it| it.chunks(PIECE)));
            let pieces: Vec<_> = later.chain(due.map(|it| (&[][..], it))).collect();
            let work = |pieces: &[(&[Claim], &[Seed])]| {
                let mut found = Vec::new();
                for &(settled, seeds) in pieces {
                    let claims = settled.iter().flat_map(|&claim| self.before(claim));
                    claims.chain(seeds.iter().map(|it| it.1)).try_for_each(|claim| {
                        if settles(claim, moves) { budget.push(&mut found, claim) } else { Ok(()) }
                    })?;
                }
                budget.check().map(|()| found)
            };
            let size: usize = pieces.iter().map(|it| it.0.len() + it.1.len()).sum();
            settled = crew.map(
                pieces.chunks(pieces.len().div_ceil(size.div_ceil(PIECE).max(1)).max(1)),
                work,
            )?;
            settled.retain(|it| !it.is_empty());
        }
        Ok(attractor)
    }

    /// On a cluster, sends the claims before those that are `settled` to their holders, where they are as seeds.
    fn tell(
        &self,
        settled: &mut Vec<Vec<Claim>>,
        moves: u32,
        crew: &Crew,
    ) -> Result<Vec<Vec<Seed>>> {
        let cluster = &crew.cluster;
        if cluster.is_alone() {
            return Ok(Vec::new());
        }
        let settled = std::mem::take(settled).concat();
        let lists = settled.chunks(16 * PIECE).map(|claims| {
            claims.iter().flat_map(|&it| self.before(it)).map(|claim| {
                let (holder, node) = cluster.local(claim >> 1);
                (holder, node << 1 | claim & 1)
            })
        });
        let told = cluster.route(lists.collect())?;
        crew.budget.claim(told.iter().map(|it| 12 * it.len()).sum())?;
        Ok(told
            .into_iter()
            .map(|claims| claims.into_iter().map(|it| (moves, it)).collect())
            .collect())
    }

    /// Counts the ways by which the mover may escape, and lists the exits in order of time.
    fn seeds(
        &self,
        nodes: std::ops::Range<usize>,
        exits: &dyn Fn(u32) -> Exits,
        escapes: &[AtomicU32],
        crew: &Crew,
    ) -> Result<Vec<Seed>> {
        let mut seeds = Vec::new();
        for node in nodes {
            let ([best, worst], links) = (exits(node as u32), self.degrees[node].load(Relaxed));
            let has_exit = links == 0 || worst != Some(0);
            escapes[node].store(links + u32::from(has_exit), Relaxed);
            for (claim, moves) in (2 * node as u32..).zip([best, worst.filter(|_| has_exit)]) {
                if let Some(moves) = moves {
                    crew.budget.push(&mut seeds, (within_limit(moves)?, claim))?;
                }
            }
        }
        seeds.sort_by_key(|seed| seed.0);
        seeds.shrink_to_fit();
        crew.budget.check().map(|()| seeds)
    }

    /// The same player's claims one move earlier.
    #[inline]
    fn before(&self, claim: Claim) -> impl Iterator<Item = Claim> {
        let [start, end] =
            [0, 1].map(|it| self.rows[claim as usize / 2 + it].load(Relaxed) as usize);
        // A link is a claim too, and one that keeps the turn keeps the role.
        self.links[start..end].iter().map(move |link| link.load(Relaxed) ^ (!claim & 1))
    }
}

/// When an exit serves a claim.
type Seed = (u32, Claim);

/// Sorted lists of seeds, by the time of their first.
struct Waiting<'a>(std::collections::BTreeMap<u32, Vec<&'a [Seed]>>);

impl<'a> Waiting<'a> {
    fn new(lists: &'a [Vec<Seed>]) -> Self {
        let mut waiting = Self(std::collections::BTreeMap::new());
        lists.iter().for_each(|list| waiting.add(list));
        waiting
    }

    fn add(&mut self, list: &'a [Seed]) {
        list.first().inspect(|first| self.0.entry(first.0).or_default().push(list));
    }

    fn earliest(&self) -> Option<u32> {
        self.0.keys().next().copied()
    }

    fn due(&mut self, moves: u32) -> impl Iterator<Item = &'a [Seed]> {
        self.0.remove(&moves).unwrap_or_default().into_iter().map(move |list| {
            let (due, rest) = list.split_at(list.partition_point(|seed| seed.0 == moves));
            self.add(rest);
            due
        })
    }
}

fn within_limit(moves: u64) -> Result<u32> {
    u32::try_from(moves).ok().filter(|&it| it < u32::MAX).ok_or_else(|| {
        Error::new(ErrorKind::Limit, "best play lasts longer than the limit of 2^32 moves")
    })
}
