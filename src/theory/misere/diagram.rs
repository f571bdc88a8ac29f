//! Infinite sets of positions, as decision diagrams.
//!
//! A position is a count of each of the generators 1, 2, …. A node branches on the count of its
//! highest generator, and its branches repeat from some count on. Nodes are reduced and shared, so
//! equal sets have equal numbers.

use hashbrown::HashMap;
use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::base::{Budget, Error, Pace, Result};

/// The most branches of a node. Those of an infinite quotient never repeat.
const MOST_BRANCHES: usize = 256;

/// What a step may add to the tables.
const STEP_BYTES: usize = 256;

/// A generator, counted from 1.
pub(super) type Level = u32;

pub(super) type Branches = SmallVec<[Set; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Set(u32);

impl Set {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(1);
}

/// Why an operation has no result.
pub(super) enum Halt {
    Failed(Error),
    /// The steps that were allowed are used up.
    Spent,
    /// A set is too irregular for a diagram.
    Irregular,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Where a node's branches begin to repeat, and after how many.
#[derive(Clone, Copy)]
pub(super) struct Lasso {
    pub(super) index: usize,
    pub(super) period: usize,
}

#[derive(PartialEq, Eq, Hash)]
struct Node {
    level: Level,
    index: usize,
    branches: Branches,
}

pub(super) struct Diagram {
    nodes: IndexSet<Node, hashbrown::DefaultHashBuilder>,
    unions: HashMap<Branches, Set>,
    shifts: HashMap<(Set, Level), Set>,
    pub(super) pace: Pace,
    /// The steps taken so far, and the most that may be.
    pub(super) steps: u64,
    pub(super) allowance: u64,
}

impl Diagram {
    pub(super) fn new(budget: &Budget) -> Self {
        let leaves = (0..2).map(|index| Node { level: 0, index, branches: Branches::new() });
        let (nodes, (unions, shifts)) = (leaves.collect(), Default::default());
        Self { nodes, unions, shifts, pace: Pace::new(budget), steps: 0, allowance: 0 }
    }

    /// Counts work that takes about as long as `steps` nodes do.
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps += steps as u64;
        self.pace.budget.claim(steps * STEP_BYTES)?;
        self.pace.work(steps)?;
        if self.steps > self.allowance { Err(Halt::Spent) } else { Ok(()) }
    }

    /// The set with these branches for `level`, which repeat from `index` on.
    pub(super) fn node(
        &mut self,
        level: Level,
        mut index: usize,
        mut branches: Branches,
    ) -> Result<Set, Halt> {
        self.spend(1)?;
        let cycle = &branches[index..];
        let repeats =
            |&by: &usize| cycle.len().is_multiple_of(by) && cycle.starts_with(&cycle[by..]);
        let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        while index > 0 && branches[index - 1] == branches[index - 1 + period] {
            index -= 1;
        }
        branches.truncate(index + period);
        if let [only] = branches[..] {
            return Ok(only);
        }
        let number = self.nodes.insert_full(Node { level, index, branches }).0;
        Ok(Set(number.try_into().map_err(|_| Error::out_of_memory())?))
    }

    /// Fails if a node cannot have this many branches.
    pub(super) fn allow(branches: usize) -> Result<(), Halt> {
        if branches > MOST_BRANCHES { Err(Halt::Irregular) } else { Ok(()) }
    }

    /// How the branches for `level` repeat, in a set with no higher generator.
    pub(super) fn lasso(&self, set: Set, level: Level) -> Lasso {
        match self.get(set) {
            node if node.level < level => Lasso { index: 0, period: 1 },
            node => Lasso { index: node.index, period: node.branches.len() - node.index },
        }
    }

    /// The rest of those positions that have `count` of the generator `level`.
    pub(super) fn branch(&self, set: Set, level: Level, count: usize) -> Set {
        let Node { level: own, index, branches } = self.get(set);
        match branches.get(count) {
            _ if *own < level => set,
            Some(&branch) => branch,
            None => branches[index + (count - index) % (branches.len() - index)],
        }
    }

    pub(super) fn has_empty_position(&self, mut set: Set) -> bool {
        while let Some(&branch) = self.get(set).branches.first() {
            set = branch;
        }
        set == Set::ALL
    }

    pub(super) fn union(&mut self, mut sets: Branches) -> Result<Set, Halt> {
        sets.sort_unstable();
        sets.dedup();
        sets.retain(|set| *set != Set::NONE);
        match sets[..] {
            [] => return Ok(Set::NONE),
            [only] | [only @ Set::ALL, ..] => return Ok(only),
            _ => {}
        }
        if let Some(&union) = self.unions.get(&sets) {
            return Ok(union);
        }
        self.spend(sets.len() / 8)?;
        let level = sets.iter().map(|&set| self.get(set).level).max().unwrap_or(0);
        let mut lasso = Lasso { index: 0, period: 1 };
        for Lasso { index, period } in sets.iter().map(|&set| self.lasso(set, level)) {
            let common = (1..period).map(|times| times * lasso.period).find(|it| it % period == 0);
            lasso = Lasso {
                index: index.max(lasso.index),
                period: common.unwrap_or(period * lasso.period),
            };
            Self::allow(lasso.index + lasso.period)?;
        }
        let union = self.build(level, lasso, |diagram, count| {
            diagram.union(sets.iter().map(|&set| diagram.branch(set, level, count)).collect())
        })?;
        self.unions.insert(sets, union);
        Ok(union)
    }

    /// The positions that are in `set` once `generator` is added to them. Level 0 adds nothing.
    pub(super) fn shift(&mut self, set: Set, generator: Level) -> Result<Set, Halt> {
        let level = self.get(set).level;
        if level < generator || generator == 0 {
            return Ok(set);
        }
        if let Some(&shifted) = self.shifts.get(&(set, generator)) {
            return Ok(shifted);
        }
        let shifted = self.build(level, self.lasso(set, level), |diagram, count| {
            if level == generator {
                Ok(diagram.branch(set, level, count + 1))
            } else {
                diagram.shift(diagram.branch(set, level, count), generator)
            }
        })?;
        self.shifts.insert((set, generator), shifted);
        Ok(shifted)
    }

    fn build(
        &mut self,
        level: Level,
        Lasso { index, period }: Lasso,
        branch: impl Fn(&mut Self, usize) -> Result<Set, Halt>,
    ) -> Result<Set, Halt> {
        let branches =
            (0..index + period).map(|count| branch(self, count)).collect::<Result<_, _>>()?;
        self.node(level, index, branches)
    }

    fn get(&self, set: Set) -> &Node {
        &self.nodes[set.0 as usize]
    }
}
