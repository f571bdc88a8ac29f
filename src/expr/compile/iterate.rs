//! Loops over ranges, lists, sets and generators. A chain of them is fused into one loop nest.

use std::sync::Arc;

use super::val::Lazy;
use super::{Compiler, Flow, Garbage, Int, Set, Val, Word};
use crate::expr::native::Fault;
use crate::expr::syntax::{Clause, CmpOp, Comprehension, Name, Names};

/// A loop of more rounds than this is never unrolled.
const MOST_UNROLLED: i64 = 32;

pub(super) enum Source {
    Range {
        start: Int,
        stop: Int,
        step: Int,
    },
    /// A list or tuple.
    Items(Val),
    /// The list in a variable that the loop changes, read afresh in each round as Python does.
    /// The indices lead to it, if it lies within another.
    Live(usize, Vec<Int>),
    Enumerate(Arc<Source>, Int),
    Zip(Vec<Arc<Source>>),
    /// With its length.
    Reversed(Arc<Source>, Int),
    // These two have no items by index.
    Set(Set),
    Generator {
        comprehension: Arc<Comprehension>,
        frame: Option<usize>,
        as_truth: bool,
    },
}

/// What kind of loop it is.
#[derive(Clone, Copy)]
pub(in crate::expr) enum Pace {
    /// It may be left early, so it pays for each round.
    Inner(Garbage),
    /// It binds a rule's names. It runs to its end, so it pays once, and is unrolled to at most so
    /// many copies.
    Outer(usize),
}

pub(super) type Body<'a, 'c, T> = dyn FnMut(&mut Compiler<'c>, T) -> Flow<()> + 'a;

impl From<Source> for Val {
    fn from(source: Source) -> Self {
        Self::Lazy(Lazy(Arc::new(source)))
    }
}

impl<'c> Compiler<'c> {
    pub(super) fn source(&self, value: &Val) -> Flow<Arc<Source>> {
        Ok(match value {
            Val::Lazy(lazy) => lazy.0.clone(),
            Val::Set(set) => Source::Set(**set).into(),
            Val::Tuple(items) => Source::Items(self.fixed(items.to_vec())?.lent()).into(),
            Val::Fixed(_) | Val::List(_) => Source::Items(value.lent()).into(),
            other => {
                let message = format!("expected something to loop over, found {}", other.kind());
                return Err(self.refuse(message, "`range(n)` counts from 0 to n - 1"));
            }
        })
    }

    /// A source that has its items by index.
    pub(super) fn indexed(&mut self, value: &Val) -> Flow<Arc<Source>> {
        let source = self.source(value)?;
        match *source {
            Source::Set(_) | Source::Generator { .. } => {
                self.collect(value).and_then(|it| self.source(&it))
            }
            _ => Ok(source),
        }
    }

    /// A new list of the items.
    pub(super) fn collect(&mut self, items: &Val) -> Flow<Val> {
        match items {
            Val::Fixed(_) | Val::List(_) => self.keep(items),
            _ => self.prelude("_list", vec![items.clone()]),
        }
    }

    pub(super) fn length(&mut self, source: &Source) -> Flow<Int> {
        match source {
            &Source::Range { start, stop, step } => {
                let (rising, reverse) =
                    (self.compare(CmpOp::Gt, step, Int::ZERO), self.wrapping_sub(Int::ZERO, step));
                let [from, to, stride] = [(start, stop), (stop, start), (step, reverse)]
                    .map(|(a, b)| self.select(rising, a, b));
                let to = self.max(to, from);
                let distance = self.sub(to, from)?.within(0, i64::MAX);
                if stride == Int::ONE {
                    return Ok(distance);
                }
                let (whole, rest) = self.divide_bits(distance, stride);
                let partial = self.truth_of(rest);
                Ok(self.wrapping_add(whole, partial).within(0, distance.high))
            }
            Source::Items(list) => self.list_length(list),
            Source::Live(slot, path) => {
                self.live(*slot, path).and_then(|list| self.list_length(&list))
            }
            Source::Enumerate(source, _) => self.length(source),
            Source::Zip(sources) => {
                sources.iter().try_fold(Int::known(i64::MAX), |least, source| {
                    self.length(source).map(|length| self.min(least, length))
                })
            }
            Source::Reversed(_, length) => Ok(*length),
            Source::Set(set) => Ok(self.set_size(set)),
            Source::Generator { .. } => {
                Err(self.refuse("a generator has no length", "write `sum(1 for …)`"))
            }
        }
    }

    pub(super) fn live(&mut self, slot: usize, path: &[Int]) -> Flow<Val> {
        path.iter().try_fold(self.value_in(slot)?, |list, &index| {
            let at = self.checked_index(&list, index)?;
            self.element(&list, at)
        })
    }

    /// The item at an offset below the source's length.
    fn nth(&mut self, source: &Source, at: Int) -> Flow<Val> {
        Ok(match source {
            &Source::Range { start, stop, step } => {
                let distance = self.wrapping_mul(at, step);
                let low = if step.low > 0 {
                    start.low
                } else {
                    start.low.min(stop.low.saturating_add(1))
                };
                let high = if step.high < 0 { start.high } else { stop.high.saturating_sub(1) };
                self.wrapping_add(start, distance)
                    .within(low, if step.low < 0 { high.max(start.high) } else { high })
                    .into()
            }
            Source::Items(list) => self.element(list, at)?,
            Source::Live(slot, path) => {
                let list = self.live(*slot, path)?;
                let at = self.checked_index(&list, at)?;
                self.element(&list, at)?
            }
            Source::Enumerate(source, first) => {
                Val::Tuple([self.add(*first, at)?.into(), self.nth(source, at)?].into())
            }
            Source::Zip(sources) => {
                Val::Tuple(sources.iter().map(|it| self.nth(it, at)).collect::<Flow<_>>()?)
            }
            Source::Reversed(source, length) => {
                let last = self.sub(*length, Int::ONE)?;
                let at = self.sub(last, at)?.within(0, i64::MAX);
                self.nth(source, at)?
            }
            Source::Set(_) | Source::Generator { .. } => return Err(self.mixed()),
        })
    }

    /// Compiles `body` for each item. The loop is known to the guesses as `name`.
    pub(super) fn each(
        &mut self,
        (name, pace): (usize, Pace),
        source: &Source,
        body: &mut Body<'_, 'c, Val>,
    ) -> Flow<()> {
        let length = match source {
            Source::Generator { comprehension, frame, as_truth } => {
                return self.generate(comprehension, (*frame, *as_truth), body);
            }
            other => self.length(other)?,
        };
        let (most, name) = match pace {
            Pace::Inner(garbage) => (self.options.unroll, (name, garbage)),
            Pace::Outer(most) => (most.min(self.options.unroll), (name, Garbage::Freed)),
        };
        let rounds = length.constant().filter(|&it| it <= MOST_UNROLLED && !source.is_live());
        let rounds = rounds
            .and_then(|it| usize::try_from(it).ok())
            .filter(|&it| it <= 1 || it * self.copies <= most);
        if let Some(rounds) = rounds {
            let (outer, mut rest) =
                (self.copies, if let Source::Set(set) = source { Some(*set) } else { None });
            self.copies *= rounds.max(1);
            let unrolled = (0..rounds).try_for_each(|at| {
                let item = match &mut rest {
                    Some(set) => {
                        let least;
                        (least, *set) = self.split_least(set);
                        least.into()
                    }
                    None => self.nth(source, Int::of(at))?,
                };
                body(self, item)
            });
            self.copies = outer;
            return unrolled;
        }
        let prepaid = matches!(pace, Pace::Outer(_)) || matches!(source, Source::Set(_));
        if prepaid {
            self.spend(length)?;
        }
        match source {
            Source::Set(set) => self.each_member(name, set, body),
            &Source::Range { start, stop, step: Int::ONE } => {
                self.count((name, prepaid), start, &|_| Ok(stop), &mut |this, at| {
                    body(this, at.into())
                })
            }
            _ if source.is_live() => self.count(
                (name, false),
                Int::ZERO,
                &|this| this.length(source),
                &mut |this, at| this.nth(source, at).and_then(|item| body(this, item)),
            ),
            _ => {
                let source = self.spilled(source)?;
                self.count((name, prepaid), Int::ZERO, &|_| Ok(length), &mut |this, at| {
                    this.nth(&source, at).and_then(|item| body(this, item))
                })
            }
        }
    }

    /// Compiles `body` for each integer from `start` up to but not including `stop`.
    pub(in crate::expr) fn count_up(
        &mut self,
        garbage: Garbage,
        (start, stop): (Int, Int),
        body: &mut Body<'_, 'c, Int>,
    ) -> Flow<()> {
        self.count(((0, garbage), false), start, &|_| Ok(stop), body)
    }

    /// Folds a word over the integers from `start` up to `stop`, of which there are few.
    pub(in crate::expr) fn fold_up(
        &mut self,
        (start, stop): (Int, Int),
        initial: Int,
        step: &mut dyn FnMut(&mut Self, Int, Int) -> Flow<Int>,
    ) -> Flow<Int> {
        let folded = self.labelled(|this, done| {
            this.repeat((0, Garbage::Kept), &[start, initial], &mut |this, counters, _| {
                let (at, finished) = (counters[0], this.compare(CmpOp::GtE, counters[0], stop));
                this.jump_if((finished, true), done, counters[1].into())?;
                let word =
                    step(this, counters[1], at.within(start.low, stop.high.saturating_sub(1)))?;
                Ok(vec![this.wrapping_add(at, Int::ONE), word])
            })?;
            Ok(initial.into())
        })?;
        self.int(&folded)
    }

    fn count(
        &mut self,
        (name, prepaid): ((usize, Garbage), bool),
        start: Int,
        stop: &dyn Fn(&mut Self) -> Flow<Int>,
        body: &mut Body<'_, 'c, Int>,
    ) -> Flow<()> {
        // The test stands at the end of the round, and once more before the first.
        self.skippable(|this, skip| {
            let first_stop = stop(this)?;
            let any = this.compare(CmpOp::Lt, start, first_stop);
            this.jump_if((any, false), skip, Val::Unset)?;
            this.repeat(name, &[start], &mut |this, counters, out| {
                if !prepaid {
                    this.spend(Int::ONE)?;
                }
                let below = stop(this)?.high.saturating_sub(1);
                body(this, counters[0].within(start.low, below))?;
                let (next, stop) = (this.wrapping_add(counters[0], Int::ONE), stop(this)?);
                let done = this.compare(CmpOp::GtE, next, stop);
                this.jump_if((done, true), out, Val::Unset)?;
                Ok(vec![next])
            })
        })
    }

    fn each_member(
        &mut self,
        name: (usize, Garbage),
        set: &Set,
        body: &mut Body<'_, 'c, Val>,
    ) -> Flow<()> {
        self.repeat(name, &set.map(|word| word.bits), &mut |this, words, out| {
            let left: Set = std::array::from_fn(|at| Word::new(words[at], set[at].may));
            let any = this.any_member(&left);
            this.jump_if((any, false), out, Val::Unset)?;
            let (least, rest) = this.split_least(&left);
            body(this, least.into())?;
            Ok(rest.iter().map(|word| word.bits).collect())
        })
    }

    /// The same source with its lists in memory, so that each round does not put them there.
    fn spilled(&mut self, source: &Source) -> Flow<Source> {
        Ok(match source {
            Source::Items(list) => Source::Items(Val::List(self.in_memory(list)?)),
            Source::Enumerate(source, first) => {
                Source::Enumerate(self.spilled(source)?.into(), *first)
            }
            Source::Zip(sources) => Source::Zip(
                sources.iter().map(|it| self.spilled(it).map(Arc::new)).collect::<Flow<_>>()?,
            ),
            Source::Reversed(source, length) => {
                Source::Reversed(self.spilled(source)?.into(), *length)
            }
            &Source::Range { start, stop, step } => Source::Range { start, stop, step },
            Source::Live(..) | Source::Set(_) | Source::Generator { .. } => {
                return Err(self.mixed());
            }
        })
    }

    /// Runs a generator in the frame that made it, and `body` in the frame in hand.
    fn generate(
        &mut self,
        comprehension: &Comprehension,
        (frame, as_truth): (Option<usize>, bool),
        body: &mut Body<'_, 'c, Val>,
    ) -> Flow<()> {
        let (consumer, element) =
            (std::mem::replace(&mut self.frame, frame), &comprehension.element);
        let result =
            self.bindings(&comprehension.clauses, Pace::Inner(Garbage::Freed), &mut |this, ()| {
                let item =
                    if as_truth { this.truth(element)?.into() } else { this.value(element)? };
                let producer = std::mem::replace(&mut this.frame, consumer);
                let result = body(this, item);
                this.frame = producer;
                result
            });
        self.frame = consumer;
        result
    }

    /// Compiles `body` for each binding of the clauses' names.
    pub(in crate::expr) fn bindings(
        &mut self,
        clauses: &[Clause],
        pace: Pace,
        body: &mut Body<'_, 'c, ()>,
    ) -> Flow<()> {
        let Some((clause, inner)) = clauses.split_first() else { return body(self, ()) };
        let (name, names): (_, Vec<Name>) =
            (std::ptr::from_ref(clause).addr(), Names::bound_by(&clauses[..1]));
        self.at((name, clause.source.span.as_ref()), |this| {
            let source = this.expr(&clause.source).and_then(|it| this.source(&it))?;
            this.each((name, pace), &source, &mut |this, item| {
                this.in_frame((this.frame, name.to_string()), &names, |this| {
                    this.bind(&clause.target, &item)?;
                    this.skippable(|this, skip| {
                        clause
                            .filters
                            .iter()
                            .try_for_each(|filter| this.branch(filter, false, skip))?;
                        this.bindings(inner, pace, body)
                    })
                })
            })
        })
    }

    pub(super) fn range(&mut self, [start, stop, step]: [Int; 3]) -> Flow<Val> {
        let moves = self.truth_of(step);
        self.check(moves, Fault::Said("a step of zero".to_owned()), step)?;
        Ok(Source::Range { start, stop, step }.into())
    }
}

impl Source {
    fn is_live(&self) -> bool {
        match self {
            Self::Live(..) => true,
            Self::Enumerate(source, _) | Self::Reversed(source, _) => source.is_live(),
            Self::Zip(sources) => sources.iter().any(|source| source.is_live()),
            _ => false,
        }
    }
}
