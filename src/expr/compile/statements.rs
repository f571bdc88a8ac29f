//! Statements, and the places that they assign.

use std::sync::Arc;

use super::iterate::Source;
use super::{Compiler, Flow, Garbage, Int, Label, Pace, Val};
use crate::expr::native::Fault;
use crate::expr::syntax::{Block, Collects, Expr, ExprKind, Names, Stmt, StmtKind};

/// The prelude's loops leave little behind, and are many, so only the user's are compacted.
fn garbage(head: &Expr) -> Garbage {
    if head.span.is_some() { Garbage::Compacted } else { Garbage::Freed }
}

impl Compiler<'_> {
    pub(in crate::expr) fn block(&mut self, block: &[Stmt]) -> Flow<()> {
        block.iter().try_for_each(|Stmt(statement)| self.statement(statement))
    }

    fn statement(&mut self, statement: &StmtKind) -> Flow<()> {
        match statement {
            StmtKind::Assign(targets, value) => {
                let mut value = self.value(value).and_then(|it| self.keep(&it))?;
                let copies = targets[1..]
                    .iter()
                    .map(|_| self.keep(&value.lent()))
                    .collect::<Flow<Vec<_>>>()?;
                for (target, next) in targets.iter().zip(copies.into_iter().chain([Val::Unset])) {
                    self.assign(target, std::mem::replace(&mut value, next), true)?;
                }
                Ok(())
            }
            // Python reads the target first, which matters only if the operand changes something.
            StmtKind::Augment(target, operator, operand)
                if !Names::of_expr(operand).mutated.is_empty() =>
            {
                let old = self.value(target).and_then(|it| self.keep(&it))?;
                let operand = self.value(operand)?;
                let new = self.at(target.place(), |this| this.binary(*operator, &old, &operand))?;
                self.keep(&new).and_then(|new| self.assign(target, new, true))
            }
            StmtKind::Augment(target, operator, operand) => {
                let (place, operand) = (target.place(), self.value(operand)?);
                let operand = self.keep(&operand)?;
                self.update(target, &mut |this, old| {
                    // A list takes the items of anything.
                    let extends = matches!(
                        (&old, &operand),
                        (Val::Fixed(_) | Val::List(_), Val::Set(_) | Val::Tuple(_))
                    );
                    let operand = if extends { this.collect(&operand)? } else { operand.clone() };
                    let new = this.at(place, |this| this.binary(*operator, &old, &operand))?;
                    this.keep(&new)
                })
            }
            StmtKind::If(arms, otherwise) => self.skippable(|this, done| {
                for (test, body) in arms {
                    this.skippable(|this, next| {
                        this.branch(test, false, next)?;
                        this.block(body)?;
                        Err(this.jump(done, Val::Unset))
                    })?;
                }
                this.block(otherwise)
            }),
            StmtKind::For(target, source, body) => self.at(source.place(), |this| {
                let source =
                    this.stable(source, &Names::of_block(body)).and_then(|it| this.source(&it))?;
                this.skippable(|this, out| {
                    this.each(
                        (target.place().0, Pace::Inner(garbage(target))),
                        &source,
                        &mut |this, item| {
                            let item = this.keep(&item)?;
                            this.assign(target, item, false)?;
                            this.round(body, out)
                        },
                    )
                })
            }),
            StmtKind::While(test, body) => self.at(test.place(), |this| {
                this.repeat((test.place().0, garbage(test)), &[], &mut |this, _, out| {
                    this.branch(test, false, out)?;
                    this.spend(Int::ONE)?;
                    this.round(body, out).map(|()| Vec::new())
                })
            }),
            StmtKind::Break | StmtKind::Continue => {
                let labels = self.loops.last().expect("the parser checks that there is a loop");
                Err(self
                    .jump(labels[usize::from(matches!(statement, StmtKind::Continue))], Val::Unset))
            }
            StmtKind::Return(value) => {
                let value = match &value.kind {
                    // The variable ends here, so its list needs no copy.
                    ExprKind::Name(name) if let Ok(slot) = self.own_slot(name) => {
                        self.at(value.place(), |it| it.value_in(slot))?
                    }
                    _ => self.value(value)?,
                };
                let exit = self
                    .chain()
                    .find_map(|frame| frame.exit)
                    .expect("the parser checks that there is a function");
                Err(self.jump(exit, value))
            }
            StmtKind::Evaluate(call) => self.at(call.place(), |this| this.evaluate(call).map(drop)),
            StmtKind::Raise(cause) => Err(self.fail(Fault::Said(cause.clone()), Int::ZERO)),
            StmtKind::Define(_) => Ok(()),
        }
    }

    fn round(&mut self, body: &Block, out: Label) -> Flow<()> {
        self.skippable(|this, next| {
            this.loops.push([out, next]);
            let result = this.block(body);
            this.loops.pop();
            result
        })
    }

    /// What a loop runs over, in a form that is safe from the changes of its body.
    fn stable(&mut self, source: &Expr, body: &Names<'_>) -> Flow<Val> {
        if !Names::of_expr(source).read.keys().any(|&name| body.mutated.contains(name)) {
            return self.expr(source);
        }
        match &source.kind {
            ExprKind::Name(_) | ExprKind::Index(_)
                if let Some((slot, path)) = self.path(source, body)? =>
            {
                let value = self.live(slot, &path)?;
                if let Val::Fixed(_) | Val::List(_) = value {
                    Ok(Source::Live(slot, path).into())
                } else {
                    self.keep(&value.lent())
                }
            }
            // It may read what the body changes, but not be in the middle of a list that does.
            ExprKind::Comprehension(Collects::Nothing, generator) => {
                let mut sources = Names::default();
                sources.exprs(generator.clauses.iter().map(|clause| &clause.source));
                if let Some(name) = sources.read.keys().find(|&&name| body.mutated.contains(name)) {
                    let message =
                        format!("the loop changes `{name}` while this generator runs over it");
                    return Err(self.refuse(
                        message,
                        "loop over the list itself, or over a comprehension in brackets",
                    ));
                }
                self.expr(source)
            }
            ExprKind::Call(name, arguments)
                if ["enumerate", "zip", "reversed", "range"].contains(&name.as_str())
                    && arguments.named.is_empty()
                    && (source.span.is_none() || self.globals.function(name).is_none()) =>
            {
                let arguments = arguments
                    .positional
                    .iter()
                    .map(|it| self.stable(it, body))
                    .collect::<Flow<Vec<_>>>()?;
                self.builtin(name, &arguments, &[])
            }
            _ => self.value(source).and_then(|it| self.keep(&it)),
        }
    }

    /// The variable and indices that `place` names, unless the body assigns that variable anew.
    fn path(&mut self, place: &Expr, body: &Names<'_>) -> Flow<Option<(usize, Vec<Int>)>> {
        Ok(match &place.kind {
            ExprKind::Name(name) if !body.rebound.contains(name) => {
                self.slot(name).map(|slot| (slot, Vec::new()))
            }
            ExprKind::Index(pair) if let Some((slot, mut path)) = self.path(&pair[0], body)? => {
                path.push(self.integer(&pair[1])?);
                Some((slot, path))
            }
            _ => None,
        })
    }

    /// Binds the target of a comprehension, whose body changes nothing that the item came from.
    pub(super) fn bind(&mut self, target: &Expr, item: &Val) -> Flow<()> {
        self.assign(target, item.clone(), false)
    }

    fn assign(&mut self, target: &Expr, value: Val, keeps_type: bool) -> Flow<()> {
        self.at(target.place(), |this| match &target.kind {
            ExprKind::Name(name) => {
                let slot = this.own_slot(name)?;
                if keeps_type && target.span.is_some() {
                    this.check_type(slot, &value)?;
                }
                this.slots[slot] = value;
                Ok(())
            }
            ExprKind::Tuple(targets) => {
                let items = this.unpack(&value, targets.len())?;
                targets
                    .iter()
                    .zip(&*items)
                    .try_for_each(|(target, item)| this.assign(target, item.clone(), keeps_type))
            }
            _ => this.update(target, &mut |_, _| Ok(value.clone())),
        })
    }

    fn unpack(&mut self, value: &Val, count: usize) -> Flow<Arc<[Val]>> {
        match value {
            Val::Tuple(items) if items.len() != count => {
                let message =
                    format!("a tuple of {} does not unpack into {count} names", items.len());
                Err(self.refuse(message, "give one name to each item"))
            }
            Val::Tuple(items) => Ok(items.clone()),
            _ => {
                let list = if let Val::Fixed(_) | Val::List(_) = value {
                    value.clone()
                } else {
                    self.collect(value)?
                };
                let (length, wanted) = (self.list_length(&list)?, Int::of(count).low);
                self.narrow(length, (wanted, wanted), Fault::Unpack(count))?;
                (0..count)
                    .map(|at| self.element(&list, Int::of(at)).and_then(|it| self.keep(&it)))
                    .collect()
            }
        }
    }

    /// Replaces what `place` holds with what `change` makes of it. `change` gets it as its own.
    pub(super) fn update(
        &mut self,
        place: &Expr,
        change: &mut dyn FnMut(&mut Self, Val) -> Flow<Val>,
    ) -> Flow<()> {
        match &place.kind {
            ExprKind::Name(name) => {
                let (slot, old) = self.at(place.place(), |this| {
                    this.read(name)?;
                    this.own_slot(name).and_then(|slot| Ok((slot, this.value_in(slot)?)))
                })?;
                let new = change(self, old)?;
                self.at(place.place(), |this| this.check_type(slot, &new))?;
                self.slots[slot] = new;
                Ok(())
            }
            ExprKind::Index(pair) => {
                let index = self.integer(&pair[1])?;
                self.update(&pair[0], &mut |this, list| {
                    this.at(place.place(), |it| it.change_element(&list, index, change))
                })
            }
            _ => self.value(place).and_then(|value| change(self, value)).map(drop),
        }
    }
}
