//! Searching the open options of a couple, the cheapest first.

use super::options::{Open, Options, Part};
use super::{Beside, Couples, couple, tier};
use crate::base::hash;
use crate::game::{Game, Play};
use crate::solve::search::{Node, Stop, WON, Worker, value_of};

/// Options are ordered by a look one or two moves past them, where the search costs this many times as
/// much as the look.
const WORTH_A_LOOK: usize = 4;

/// The steps that a part is thought to take if none of its size has been finished.
const UNTRIED: usize = 1 << 21;

impl<G: Game + Send> Worker<'_, Couples<G>> {
    /// Whether the mover wins a couple.
    #[inline]
    pub(super) fn try_options(
        &mut self,
        &Node { key: ref part, claim: Beside { heap, size }, .. }: &Node<Couples<G>>,
        options: &mut Options<G::Position>,
        depth: usize,
    ) -> Result<bool, Stop> {
        if let Some(wins) = self.sift_options(part, heap, options)? {
            return Ok(wins);
        }
        let depth = depth + 1;
        if options.open.len() > 1 && self.order_options((part, size), options, depth)? {
            return Ok(true);
        }
        // The first is never put off: it often wins, and its siblings would be wasted work.
        let Options { parts, open, excluded } = options;
        let (may_defer, mut tried) = (2..=open.len(), 0);
        while let Some(option) = open.get(tried) {
            tried += 1;
            let largest = &parts[option.parts.end - 1];
            if may_defer.contains(&tried) && self.is_claimed(largest.hash, tier(largest.size)) {
                open.push(option.clone());
                continue;
            }
            let heap = self.beside_largest(option, parts, depth)?;
            if !self.wins(largest, heap, depth)? {
                return Ok(true);
            }
        }
        // To move in the heap leaves as much to search as there was.
        for less in (0..heap).filter(|&less| excluded.wins(less).is_none()) {
            if !self.wins(&Part { position: part.clone(), hash: hash(part), size }, less, depth)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sorts two or more options, and says whether that has shown a win.
    #[inline]
    fn order_options(
        &mut self,
        (part, size): (&G::Position, u32),
        options: &mut Options<G::Position>,
        depth: usize,
    ) -> Result<bool, Stop> {
        self.rate_options(options)?;
        let effort = self.effort(tier(size)).unwrap_or(UNTRIED);
        let affordable = (effort / WORTH_A_LOOK).checked_ilog(options.open.len()).unwrap_or(0);
        // To rate by counting moves is itself a look at one more.
        let is_counted =
            affordable > 1 && self.problem().0.game.prospects(part, Play::Normal).is_none();
        let moves = affordable.saturating_sub(1 + u32::from(is_counted)).min(2);
        if moves > 0 && self.look_ahead(options, moves, depth)? {
            return Ok(true);
        }
        // Ties go the same way wherever the part lies, so that more lines of play meet.
        options.open.sort_unstable_by_key(|it| (it.cost, options.parts[it.parts.end - 1].hash));
        Ok(false)
    }

    #[inline]
    fn rate_options(
        &mut self,
        Options { parts, open, .. }: &mut Options<G::Position>,
    ) -> Result<(), Stop> {
        let (problem, scratch) = self.problem();
        for option in open {
            let breadth =
                scratch.rater.breadth(&problem.game, &parts[option.parts.end - 1].position)?;
            // A part that is known not to be 0 is a little likelier to have any other value.
            option.cost = u64::from(breadth) * (25 - option.known.least().min(1));
        }
        Ok(())
    }

    /// Drops the options that a look at so many more `moves` refutes, and says whether it shows a win.
    /// The rest are rated by their replies that stay open, as in proof-number search.
    fn look_ahead(
        &mut self,
        Options { parts, open, .. }: &mut Options<G::Position>,
        moves: u32,
        depth: usize,
    ) -> Result<bool, Stop> {
        for option in &mut *open {
            let (largest, heap) =
                (&parts[option.parts.end - 1], self.beside_largest(option, parts, depth)?);
            let (wins, cost) = self.with_frame(|worker, replies| {
                let mut wins = worker.sift_options(&largest.position, heap, replies)?;
                if wins.is_none() && moves > 1 {
                    wins = worker.look_ahead(replies, moves - 1, depth)?.then_some(true);
                }
                if let Some(wins) = wins {
                    worker.remember(
                        (&couple(largest, heap), largest.hash),
                        replies,
                        (value_of(wins), WON),
                        1,
                    );
                    return Ok::<_, Stop>((Some(wins), u64::MAX));
                }
                worker.rate_options(replies)?;
                Ok((None, replies.open.iter().map(|it| it.cost.min(1 << 18).pow(2)).sum()))
            })?;
            if wins == Some(false) {
                return Ok(true);
            }
            (option.parts.start, option.heap, option.cost) = (option.parts.end - 1, heap, cost);
        }
        open.retain(|it| it.cost < u64::MAX);
        Ok(false)
    }

    /// The heap that stands for all of an option but its largest part.
    #[inline]
    fn beside_largest(
        &mut self,
        option: &Open,
        parts: &[Part<G::Position>],
        depth: usize,
    ) -> Result<u64, Stop> {
        let mut sum = option.heap;
        for part in &parts[option.parts.start..option.parts.end - 1] {
            let mut value = 0;
            while self.wins(part, value, depth)? {
                value += 1;
            }
            sum ^= value;
        }
        Ok(sum)
    }

    #[inline]
    fn wins(&mut self, part: &Part<G::Position>, heap: u64, depth: usize) -> Result<bool, Stop> {
        Ok(self.bound(&couple(part, heap), part.hash, WON, depth)? >= WON)
    }
}
