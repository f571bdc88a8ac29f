//! Every misère P-position among the sums of some generators, at once.
//!
//! Fix the count of the highest generator. What is left is a game on the lower ones, in which some
//! positions are won outright, by a move in the highest. Those follow from the P-positions with one
//! fewer of it, so once these repeat, they repeat for ever. A result is thus proved for all counts.

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::diagram::{Branches, Diagram, Halt, Lasso, Level, Set};

/// Operations recurse once for each generator.
const MOST_GENERATORS: usize = 400;

/// A sum of generators.
pub(super) type Sum = SmallVec<[Level; 3]>;

struct Generator {
    options: Vec<Sum>,
    /// The P-positions up to this level, for each set that is won outright.
    solved: HashMap<Set, Set>,
    /// For each set, what can be beside this generator for a move in it to reach the set.
    reaching: HashMap<Set, Set>,
}

pub(super) struct Outcomes {
    pub(super) diagram: Diagram,
    generators: Vec<Generator>,
}

impl Outcomes {
    pub(super) fn new(diagram: Diagram) -> Self {
        Self { diagram, generators: Vec::new() }
    }

    /// The highest generator.
    pub(super) fn top(&self) -> Level {
        self.generators.len().try_into().unwrap_or(Level::MAX)
    }

    pub(super) fn options(&self, generator: Level) -> &[Sum] {
        &self.generators[generator as usize - 1].options
    }

    /// Adds a generator with at least one option, each a sum of earlier ones.
    pub(super) fn push(&mut self, options: Vec<Sum>) -> Result<(), Halt> {
        if self.generators.len() == MOST_GENERATORS {
            return Err(Halt::Irregular);
        }
        self.generators.push(Generator {
            options,
            solved: HashMap::new(),
            reaching: HashMap::new(),
        });
        Ok(())
    }

    pub(super) fn truncate(&mut self, top: Level) {
        self.generators.truncate(top as usize);
    }

    pub(super) fn p_positions(&mut self) -> Result<Set, Halt> {
        // The player who cannot move wins.
        let empty = (1..=self.top()).try_fold(Set::ALL, |lower, level| {
            self.diagram.node(level, 1, smallvec![lower, Set::NONE])
        })?;
        self.solve(self.top(), empty)
    }

    /// The P-positions of the generators up to `level`, if those of `won` are won outright.
    fn solve(&mut self, level: Level, won: Set) -> Result<Set, Halt> {
        if won == Set::ALL || level == 0 {
            return Ok(if won == Set::ALL { Set::NONE } else { Set::ALL });
        }
        if let Some(&lost) = self.generator(level).solved.get(&won) {
            return Ok(lost);
        }
        let Lasso { index, period } = self.diagram.lasso(won, level);
        let (mut branches, mut by_move) = (Branches::new(), Set::NONE);
        let repeats_from = loop {
            let count = branches.len();
            Diagram::allow(count)?;
            let won =
                self.diagram.union(smallvec![self.diagram.branch(won, level, count), by_move])?;
            let lost = self.solve(level - 1, won)?;
            let mut in_phase = (index..count).rev().skip(period - 1).step_by(period);
            if let Some(earlier) = in_phase.find(|&earlier| branches[earlier] == lost) {
                break earlier;
            }
            branches.push(lost);
            by_move = self.reaching(level, lost)?;
        };
        let lost = self.diagram.node(level, repeats_from, branches)?;
        self.generator(level).solved.insert(won, lost);
        Ok(lost)
    }

    fn reaching(&mut self, level: Level, set: Set) -> Result<Set, Halt> {
        let (diagram, Generator { options, reaching, .. }) =
            (&mut self.diagram, &mut self.generators[level as usize - 1]);
        if let Some(&reaching) = reaching.get(&set) {
            return Ok(reaching);
        }
        diagram.spend(options.len() / 16)?;
        let shifted = |option: &Sum| option.iter().try_fold(set, |set, &it| diagram.shift(set, it));
        let sets = options.iter().map(shifted).collect::<Result<_, _>>()?;
        let union = diagram.union(sets)?;
        reaching.insert(set, union);
        Ok(union)
    }

    fn generator(&mut self, level: Level) -> &mut Generator {
        &mut self.generators[level as usize - 1]
    }
}
