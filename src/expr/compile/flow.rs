//! Branches and loops: where paths meet, their values are joined.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder};
use hashbrown::{HashMap, HashSet};

use super::variables::Key;
use super::{Compiler, Flow, Garbage, Int, Shape, Stop, Val, reachable};
use crate::base::quoted;

/// What earlier passes have learned.
#[derive(Default)]
pub(super) struct Guesses {
    /// The variables that each loop changes, with shapes that hold them on every round.
    carried: HashMap<(usize, Key), Shape>,
    /// Variables that are read where some path has left them unset. Others are simply forgotten
    /// there, which keeps a loop's temporaries out of its registers.
    wanted: HashSet<Key>,
    pub(super) sites: HashMap<(u32, usize, String), u32>,
    /// Whether this pass has shown a guess to be wrong.
    pub(super) changed: bool,
    pub(super) work: usize,
}

impl Guesses {
    pub(super) fn want(&mut self, key: &Key) {
        if self.wanted.insert(key.clone()) {
            self.carried.retain(|(_, carried), _| carried != key);
            self.changed = true;
        }
    }
}

/// A place further on, to which code can jump.
#[derive(Clone, Copy)]
pub(in crate::expr) struct Label(usize);

pub(super) struct Target {
    /// How many variables are in scope there.
    slots: usize,
    edges: Vec<Edge>,
}

/// A jump, which waits in an empty block until the shapes at its target are known.
struct Edge {
    block: Block,
    slots: Vec<Val>,
    value: Val,
}

/// A loop's body. It gets the counters and the way out, and gives the next counters.
pub(super) type Round<'a, 'c> = dyn FnMut(&mut Compiler<'c>, &[Int], Label) -> Flow<Vec<Int>> + 'a;

impl<'c> Compiler<'c> {
    /// Compiles `body`, which ends with a value or jumps to its label with one.
    pub(super) fn labelled(
        &mut self,
        body: impl FnOnce(&mut Self, Label) -> Flow<Val>,
    ) -> Flow<Val> {
        let label = Label(self.targets.len());
        self.targets.push(Target { slots: self.slots.len(), edges: Vec::new() });
        match reachable(body(self, label))? {
            Some(value) if self.targets[label.0].edges.is_empty() => {
                self.targets.truncate(label.0);
                return Ok(value);
            }
            Some(value) => _ = self.jump(label, value),
            None => {}
        }
        let edges = std::mem::take(&mut self.targets[label.0].edges);
        self.targets.truncate(label.0);
        self.merge(edges)
    }

    /// Compiles `body`, which may skip the rest of itself by a jump to its label.
    pub(in crate::expr) fn skippable(
        &mut self,
        body: impl FnOnce(&mut Self, Label) -> Flow<()>,
    ) -> Flow<()> {
        self.labelled(|this, skip| body(this, skip).map(|()| Val::Unset)).map(drop)
    }

    pub(in crate::expr) fn jump(&mut self, label: Label, value: Val) -> Stop {
        let block = self.edge(label, value);
        self.builder.ins().jump(block, &[]);
        Stop::Unreachable
    }

    /// Jumps with `value` if the truth of `condition` is `sense`.
    pub(in crate::expr) fn jump_if(
        &mut self,
        (condition, sense): (Int, bool),
        label: Label,
        value: Val,
    ) -> Flow<()> {
        let truth = condition.constant().map(|it| it != 0).or((condition.low > 0).then_some(true));
        if let Some(truth) = truth {
            return if truth == sense { Err(self.jump(label, value)) } else { Ok(()) };
        }
        self.dynamic = true;
        let (away, next) = (self.edge(label, value), self.builder.create_block());
        let (condition, (yes, no)) =
            (self.register(condition), if sense { (away, next) } else { (next, away) });
        self.builder.ins().brif(condition, yes, &[], no, &[]);
        self.builder.switch_to_block(next);
        Ok(())
    }

    /// `then` unless `test` jumps to its label, and `otherwise` if it does.
    pub(super) fn choose(
        &mut self,
        test: impl FnOnce(&mut Self, Label) -> Flow<()>,
        then: impl FnOnce(&mut Self) -> Flow<Val>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Val>,
    ) -> Flow<Val> {
        self.labelled(|this, done| {
            this.skippable(|this, failed| {
                test(this, failed)?;
                let value = then(this)?;
                Err(this.jump(done, value))
            })?;
            otherwise(this)
        })
    }

    /// A loop, known to `Guesses` as `name`, that goes round until `round` jumps out.
    pub(super) fn repeat(
        &mut self,
        (name, garbage): (usize, Garbage),
        counters: &[Int],
        round: &mut Round<'_, 'c>,
    ) -> Flow<()> {
        self.dynamic = true;
        self.skippable(|this, out| {
            let mut carried = Vec::new();
            for slot in 0..this.slots.len() {
                if let Some(guess) =
                    this.guesses.carried.get(&(name, this.keys[slot].clone())).cloned()
                {
                    carried.push((slot, this.join_in(slot, &guess, &this.slots[slot].shape())?));
                }
            }
            let (head, marks) = (
                this.builder.create_block(),
                (garbage == Garbage::Compacted).then(|| this.marks()),
            );
            this.arrive(head, &carried, counters)?;
            this.enter(head, &carried);
            let counters: Vec<Int> = counters.iter().map(|_| this.parameter(head)).collect();
            let (before, top) = (this.slots.clone(), this.top());

            let counters = round(this, &counters, out)?;
            let keeps_lists = this.revise(name, &before, &mut carried)?;
            if this.guesses.changed {
                // This pass is thrown away, and its values may not fit the head.
                this.builder.ins().jump(head, &[]);
                return Err(Stop::Unreachable);
            }
            if !keeps_lists && garbage != Garbage::Kept {
                this.set_top(top);
            } else if let Some(marks) = marks {
                let live = carried.iter().filter(|(_, shape)| *shape != Shape::Unset);
                this.compact(&marks, &live.map(|&(slot, _)| slot).collect::<Vec<_>>())?;
            }
            this.arrive(head, &carried, &counters)?;
            Err(Stop::Unreachable)
        })
    }

    /// Corrects the guesses for a loop whose round began with `before`, and says whether a list made
    /// in one round can outlive it.
    fn revise(
        &mut self,
        name: usize,
        before: &[Val],
        carried: &mut [(usize, Shape)],
    ) -> Flow<bool> {
        let mut keeps_lists = false;
        for (slot, old) in before.iter().enumerate() {
            if *old == self.slots[slot] {
                continue;
            }
            let guess = carried.iter().find(|(at, _)| *at == slot).map(|(_, shape)| shape);
            let had = guess.cloned().unwrap_or_else(|| old.shape());
            let needs = self.join_in(slot, &had, &self.slots[slot].shape())?;
            keeps_lists |=
                needs != Shape::Unset && (old.uses_memory() || self.slots[slot].uses_memory());
            if needs != had || guess.is_none() && needs != Shape::Unset {
                self.guesses.carried.insert((name, self.keys[slot].clone()), needs.widened(&had));
                self.guesses.changed = true;
            }
        }
        Ok(keeps_lists)
    }

    fn edge(&mut self, label: Label, value: Val) -> Block {
        let (block, target) = (self.builder.create_block(), &mut self.targets[label.0]);
        target.edges.push(Edge { block, slots: self.slots[..target.slots].to_vec(), value });
        block
    }

    fn merge(&mut self, mut edges: Vec<Edge>) -> Flow<Val> {
        let Some(first) = edges.first() else { return Err(Stop::Unreachable) };
        if edges.len() == 1 {
            let Edge { block, slots, value } = edges.remove(0);
            self.builder.switch_to_block(block);
            self.slots = slots;
            return Ok(value);
        }
        let mut merged = Vec::new();
        for slot in (0..first.slots.len())
            .filter(|&at| edges.iter().any(|it| it.slots[at] != first.slots[at]))
        {
            let mut shapes = edges.iter().map(|edge| edge.slots[slot].shape());
            merged.push((
                slot,
                shapes.try_fold(Shape::Never, |all, one| self.join_in(slot, &all, &one))?,
            ));
        }
        let result = edges.iter().try_fold(Shape::Never, |all, edge| {
            all.join(&edge.value.shape()).ok_or_else(|| {
                let message = format!("this is either {} or {}", all.kind(), edge.value.kind());
                self.refuse(
                    message,
                    "give every case one type; `bool(…)` makes a truth of anything",
                )
            })
        })?;
        let block = self.builder.create_block();
        for edge in edges {
            self.builder.switch_to_block(edge.block);
            self.slots = edge.slots;
            let mut words = Vec::new();
            self.flatten(&edge.value, &result, &mut words)?;
            self.arrive(block, &merged, &words)?;
        }
        self.enter(block, &merged);
        Ok(self.receive(block, &result))
    }

    /// The shape of a variable where two paths meet.
    fn join_in(&self, slot: usize, a: &Shape, b: &Shape) -> Flow<Shape> {
        let key = &self.keys[slot];
        match (a.join(b), self.guesses.wanted.contains(key)) {
            (None | Some(Shape::Maybe(_)), false) => Ok(Shape::Unset),
            (Some(shape), _) => Ok(shape),
            (None, true) => Err(self.two_types(&quoted(&key.name), &a.kind(), &b.kind())),
        }
    }

    pub(super) fn two_types(&self, variable: &str, one: &str, other: &str) -> Stop {
        let message = format!("{variable} is {one} in one place and {other} in another");
        self.refuse(message, "a variable keeps one type; use a second name")
    }

    /// Jumps to `block` with the variables in `shapes`, and then `more`.
    fn arrive(&mut self, block: Block, shapes: &[(usize, Shape)], more: &[Int]) -> Flow<()> {
        let mut words = Vec::new();
        for (slot, shape) in shapes.iter().filter(|(_, shape)| *shape != Shape::Unset) {
            self.flatten(&self.slots[*slot].clone(), shape, &mut words)?;
        }
        let words = words.into_iter().chain(more.iter().copied());
        let arguments: Vec<BlockArg> = words.map(|word| self.register(word).into()).collect();
        self.builder.ins().jump(block, &arguments);
        Ok(())
    }

    fn enter(&mut self, block: Block, shapes: &[(usize, Shape)]) {
        self.builder.switch_to_block(block);
        for (slot, shape) in shapes {
            self.slots[*slot] = self.receive(block, shape);
        }
    }

    fn receive(&mut self, block: Block, shape: &Shape) -> Val {
        shape.build(&mut |_, _| self.parameter(block))
    }

    fn parameter(&mut self, block: Block) -> Int {
        Int::any(self.builder.append_block_param(block, I64))
    }
}
