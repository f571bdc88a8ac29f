//! Records of variables, packed into words, and rules compiled to rewrite them.

mod bounds;
mod emit;
mod layout;
mod lines;
mod machine;
mod measure;
mod pack;
mod sorted;
mod unary;

use std::sync::Arc;

pub(crate) use bounds::Bounds;
#[cfg(test)]
pub(super) use emit::Sink;
pub(crate) use layout::Layout;
pub(crate) use lines::Line;
pub(crate) use machine::{Described, Fault, Machine, Tests};

use super::Scope;
use super::syntax::{Block, Clause, Expr, Name, Names};
use crate::base::Budget;

/// The name that tells rules which side is acting.
pub(crate) const LEFT: &str = "left";

/// The variables of a record, with all that code about them can name.
#[derive(Clone)]
pub(crate) struct Variables {
    pub(crate) scope: Arc<Scope>,
    pub(crate) names: Arc<[Name]>,
    pub(crate) layout: Arc<Layout>,
    /// For memory alone, so it may outlive its time.
    pub(crate) budget: Budget,
}

/// For each binding of `clauses` that meets `condition`, runs `body` on a copy of the record.
#[derive(Default)]
pub(crate) struct Rule {
    /// The value of `left` for which alone it applies.
    pub(crate) side: Option<bool>,
    pub(crate) clauses: Vec<Clause>,
    pub(crate) condition: Option<Expr>,
    pub(crate) body: Block,
    /// Evaluated after the body: an integer, and a truth.
    pub(crate) score: Option<Expr>,
    pub(crate) again: Option<Expr>,
}

/// Rules, and the statements that end each of them.
pub(crate) struct Rewrite {
    pub(crate) rules: Arc<[Rule]>,
    pub(crate) finally: Arc<Block>,
}

impl Rule {
    /// The names that its clauses bind.
    pub(crate) fn bound(&self) -> Vec<Name> {
        Names::bound_by(&self.clauses)
    }

    /// Whether `left` in it means the side. A rule that binds or assigns that name has its own.
    pub(crate) fn asks_who(&self) -> bool {
        let mut before = Names::default();
        before.clauses(&self.clauses);
        before.exprs(&self.condition);
        let names = self.names();
        let is_temporary = names.assigned.contains(LEFT) && !before.read.contains_key(LEFT);
        names.read.contains_key(LEFT)
            && !is_temporary
            && !self.bound().iter().any(|name| name == LEFT)
    }

    pub(crate) fn names(&self) -> Names<'_> {
        let mut names = Names::default();
        names.clauses(&self.clauses);
        names.exprs(&self.condition);
        names.block(&self.body);
        names.exprs(self.score.iter().chain(&self.again));
        names
    }
}

impl Rewrite {
    /// Whether each result is followed by its score and its `again`.
    pub(crate) fn has_effects(&self) -> bool {
        self.rules.iter().any(|rule| rule.score.is_some() || rule.again.is_some())
    }

    /// How many words follow each result.
    fn effect_words(&self) -> usize {
        2 * usize::from(self.has_effects())
    }
}
