//! Frames of variables, and reading and changing them.

use std::ops::Range;

use super::{Compiler, Flow, Int, Label, Val};
use crate::base::{Error, quoted};
use crate::expr::native::Fault;
use crate::expr::syntax::Name;

/// A variable's identity from one pass to the next.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    site: u32,
    pub(super) name: Name,
}

pub(super) struct Frame {
    parent: Option<usize>,
    slots: Range<usize>,
    /// Where `return` goes, if this is a function's frame.
    pub(super) exit: Option<Label>,
}

impl Compiler<'_> {
    /// Compiles `body` with unset variables of these names, inside the frame `parent`. `variant`
    /// tells apart the frames that one expression opens.
    pub(super) fn in_frame<T>(
        &mut self,
        (parent, variant): (Option<usize>, String),
        names: &[Name],
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let next = u32::try_from(self.guesses.sites.len() + 1).expect("work is bounded");
        let site = *self.guesses.sites.entry((self.site, self.node, variant)).or_insert(next);
        let (first, frames) = (self.slots.len(), self.frames.len());
        self.keys.extend(names.iter().map(|name| Key { site, name: name.clone() }));
        self.slots.resize(self.keys.len(), Val::Unset);
        self.frames.push(Frame { parent, slots: first..self.slots.len(), exit: None });
        let outer = (self.frame.replace(frames), std::mem::replace(&mut self.site, site));
        let result = body(self);
        (self.frame, self.site) = outer;
        self.frames.truncate(frames);
        self.keys.truncate(first);
        self.slots.truncate(first);
        result
    }

    /// Compiles `body` with its own copies of these names, which begin as they are outside.
    pub(in crate::expr) fn on_copies<T>(
        &mut self,
        variant: &str,
        names: &[Name],
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let outside = |name: &Name| match self.slot(name) {
            Some(slot) => self.slots[slot].lent(),
            None => self.globals.constant(name).cloned().unwrap_or(Val::Unset),
        };
        let values: Vec<Val> = names.iter().map(outside).collect();
        self.in_frame((self.frame, variant.to_owned()), names, |this| {
            let first = this.slots.len() - values.len();
            this.slots[first..].clone_from_slice(&values);
            body(this)
        })
    }

    /// Lets the functions that are called from here see the variables of this frame.
    pub(in crate::expr) fn make_module(&mut self) {
        self.module = self.frame;
    }

    /// The frames that are in scope, innermost first.
    pub(super) fn chain(&self) -> impl Iterator<Item = &Frame> {
        let frame = |at: Option<usize>| at.map(|at| &self.frames[at]);
        std::iter::successors(frame(self.frame), move |it| frame(it.parent))
    }

    pub(super) fn slot(&self, name: &str) -> Option<usize> {
        self.chain()
            .flat_map(|frame| frame.slots.clone())
            .find(|&slot| self.keys[slot].name == name)
    }

    /// The variable of this name that the code in hand may change. A function's are its own.
    pub(super) fn own_slot(&self, name: &str) -> Flow<usize> {
        let first =
            self.chain().find(|frame| frame.exit.is_some()).map_or(0, |frame| frame.slots.start);
        self.slot(name).filter(|&slot| slot >= first).ok_or_else(|| {
            self.refuse(
                format!("{} cannot be changed here", quoted(name)),
                "assign it to a new name, and change that",
            )
        })
    }

    pub(in crate::expr) fn read(&mut self, name: &str) -> Flow<Val> {
        match (self.slot(name), self.globals.constant(name)) {
            (Some(slot), _) => Ok(self.value_in(slot)?.lent()),
            (None, Some(constant)) => Ok(constant.clone()),
            (None, None) => {
                let locals = self.chain().flat_map(|frame| &self.keys[frame.slots.clone()]);
                let names: Vec<&str> =
                    locals.map(|key| &*key.name).chain(self.globals.names()).collect();
                Err(self.blame(Error::unknown("name", name, &names)))
            }
        }
    }

    /// A variable's value as a tuple of one, or else unset. Unless it is `needed`, it counts as unset
    /// if it is so on any path.
    pub(in crate::expr) fn optional(&mut self, name: &str, needed: bool) -> Val {
        let Some(slot) = self.slot(name) else { return Val::Unset };
        match self.slots[slot].lent() {
            Val::Unset => {
                if needed {
                    self.guesses.want(&self.keys[slot]);
                }
                Val::Tuple([].into())
            }
            Val::Maybe(flag, value) => {
                Val::Maybe(flag, Val::Tuple([(*value).clone()].into()).into())
            }
            value => Val::Tuple([value].into()),
        }
    }

    /// Makes a name mean again what it does outside the rules.
    pub(in crate::expr) fn reset(&mut self, name: &str) -> Flow<()> {
        self.set(name, self.globals.constant(name).cloned().unwrap_or(Val::Unset))
    }

    /// What a variable holds, as its own.
    pub(super) fn value_in(&mut self, slot: usize) -> Flow<Val> {
        let unset = |this: &Self| Fault::Unset(this.keys[slot].name.clone());
        match self.slots[slot].clone() {
            Val::Unset => {
                self.guesses.want(&self.keys[slot]);
                Err(self.fail(unset(self), Int::ZERO))
            }
            Val::Maybe(flag, value) => {
                self.check(flag, unset(self), Int::ZERO).map(|()| (*value).clone())
            }
            value => Ok(value),
        }
    }

    /// Gives a variable a value that has been [kept](Self::keep).
    pub(in crate::expr) fn set(&mut self, name: &str, value: Val) -> Flow<()> {
        let slot = self.own_slot(name)?;
        self.slots[slot] = value;
        Ok(())
    }

    /// Refuses a new value whose type is not the variable's.
    pub(super) fn check_type(&self, slot: usize, value: &Val) -> Flow<()> {
        let old = &self.slots[slot];
        if self.options.strict && old.shape().join(&value.shape()).is_none() {
            return Err(self.two_types(&quoted(&self.keys[slot].name), &old.kind(), &value.kind()));
        }
        Ok(())
    }
}
