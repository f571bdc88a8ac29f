//! Giving back the arena's memory. It is a stack, and nothing in it is freed singly.

use cranelift_frontend::Variable;

use super::val::{List, Tenure};
use super::{Compiler, Flow, Int, Val};
use crate::expr::native::ARENA_WORDS;
use crate::expr::syntax::CmpOp;

/// The bytes that a loop may leave behind before its lists are moved down over them.
const SLACK: usize = ARENA_WORDS;

/// What a loop does about the lists that its rounds make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::expr) enum Garbage {
    /// Nothing. They may be stored in a list that is in no variable yet.
    Kept,
    /// Frees them after each round, unless a variable may hold one.
    Freed,
    /// That, and otherwise now and then moves the variables' lists down over the rest.
    Compacted,
}

/// The top of the arena when a loop began, and the top at which it next compacts.
pub(super) struct Marks {
    base: Int,
    due: Variable,
}

impl Compiler<'_> {
    pub(super) fn top(&mut self) -> Int {
        Int::any(self.builder.use_var(self.registers.top))
    }

    pub(super) fn set_top(&mut self, top: Int) {
        let top = self.register(top);
        self.builder.def_var(self.registers.top, top);
    }

    pub(super) fn marks(&mut self) -> Marks {
        let marks = Marks {
            base: self.top(),
            due: self.builder.declare_var(cranelift_codegen::ir::types::I64),
        };
        self.postpone(&marks, Int::ZERO);
        marks
    }

    /// If it is due, moves the lists in `slots` down to the base. Nothing else above it is alive.
    pub(super) fn compact(&mut self, marks: &Marks, slots: &[usize]) -> Flow<()> {
        self.skippable(|this, done| {
            let (top, due) = (this.top(), Int::any(this.builder.use_var(marks.due)));
            let early = this.compare(CmpOp::Lt, top, due);
            this.jump_if((early, true), done, Val::Unset)?;
            this.rarely(|this| {
                // Up first, since lists that move straight down could overwrite each other.
                this.duplicate_all(slots)?;
                let after = this.top();
                let (live, room) =
                    (this.wrapping_sub(after, top), this.wrapping_sub(top, marks.base));
                this.skippable(|this, stay| {
                    let overlaps = this.compare(CmpOp::Gt, live, room);
                    this.jump_if((overlaps, true), stay, Val::Unset)?;
                    this.set_top(marks.base);
                    this.duplicate_all(slots)
                })?;
                this.postpone(marks, live);
                Ok(())
            })
        })
    }

    fn postpone(&mut self, marks: &Marks, live: Int) {
        let (top, slack) = (self.top(), self.wrapping_add(live, Int::of(SLACK)));
        let due = self.wrapping_add(top, slack);
        let due = self.register(due);
        self.builder.def_var(marks.due, due);
    }

    fn duplicate_all(&mut self, slots: &[usize]) -> Flow<()> {
        for &slot in slots {
            self.slots[slot] = self.duplicate(&self.slots[slot].clone())?;
        }
        Ok(())
    }

    /// A copy that shares no memory with `value`, and takes the same room however often it is made.
    fn duplicate(&mut self, value: &Val) -> Flow<Val> {
        let mut all =
            |items: &[Val]| items.iter().map(|item| self.duplicate(item)).collect::<Flow<_>>();
        Ok(match value {
            Val::Tuple(items) => Val::Tuple(all(items)?),
            Val::Fixed(items) => Val::Fixed(all(items)?),
            Val::Maybe(flag, value) => Val::Maybe(*flag, self.duplicate(value)?.into()),
            Val::List(list) => {
                let copy =
                    self.owned(&Val::List(List { tenure: Tenure::Borrowed, ..list.clone() }))?;
                Val::List(List { tenure: list.tenure, ..copy })
            }
            other => other.clone(),
        })
    }
}
