//! The code that applies rules to a record, in each of its forms.

use super::pack::Record;
use super::{LEFT, Rewrite, Rule, Variables};
use crate::base::Result;
use crate::expr::compile::{self, Compiler, Draft, Flow, Int, Options, Pace, Val};
use crate::expr::native::Port;
use crate::expr::syntax::{Expr, Name, Names};

/// The most steps that all the rules together may take on one record.
pub(super) const FUEL: i64 = 1 << 28;

/// The first entry of a scan that holds a value's code.
const FIRST_CODE: Int = Int::known(crate::game::FIRST_CODE as i64);

/// What becomes of each result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::expr) enum Sink {
    /// Its record and effects are put out, then its rule, the length of its bindings, and those.
    /// This form is quick to compile, and serves small games, the names of moves, and errors.
    Described,
    /// Its record and effects are put out.
    Plain,
    /// It is looked up in the entries of a scan, and put out only if it cannot be marked.
    Scanned,
}

struct Emitter<'a> {
    variables: &'a Variables,
    rewrite: &'a Rewrite,
    sink: Sink,
    old: &'a Record,
    /// The entries of a scan, its marks, and their number.
    scan: [Int; 3],
}

pub(super) fn rewriting(
    variables: &Variables,
    rewrite: &Rewrite,
    sink: Sink,
    strict: bool,
) -> Result<Draft> {
    let (unroll, outer) = if sink == Sink::Described { (32, 1) } else { (640, 24) };
    let options = Options { unroll, fuel: FUEL, strict };
    let body = |compiler: &mut Compiler<'_>| {
        let scan = [Port::Entries, Port::Marks, Port::MarkCount].map(|port| compiler.port(port));
        on_record(compiler, variables, |compiler, old| {
            let emitter = Emitter { variables, rewrite, sink, old, scan };
            rewrite
                .rules
                .iter()
                .enumerate()
                .try_for_each(|it| emitter.rule(compiler, it, Pace::Outer(outer)))
        })
    };
    Ok(compile::compile(&variables.scope, options, body)?.0)
}

/// Leaves in `Port::Rule` the number of the first condition that holds, or their count.
pub(super) fn testing(variables: &Variables, conditions: &[Expr], strict: bool) -> Result<Draft> {
    let body = |compiler: &mut Compiler<'_>| {
        on_record(compiler, variables, |compiler, _| {
            compiler.skippable(|compiler, found| {
                for (number, condition) in conditions.iter().enumerate() {
                    compiler.set_port(Port::Rule, Int::of(number));
                    compiler.branch(condition, true, found)?;
                }
                compiler.set_port(Port::Rule, Int::of(conditions.len()));
                Ok(())
            })
        })
    };
    Ok(compile::compile(&variables.scope, Options { unroll: 64, fuel: FUEL, strict }, body)?.0)
}

/// Compiles `body` with the record's variables and `left` in scope.
fn on_record(
    compiler: &mut Compiler<'_>,
    variables: &Variables,
    body: impl FnOnce(&mut Compiler<'_>, &Record) -> Flow<()>,
) -> Flow<()> {
    let names: Vec<Name> = variables.names.iter().cloned().chain([LEFT.into()]).collect();
    let record = compiler.unpack_record(&variables.layout)?;
    let mut values = record.values.clone();
    values.push(compiler.port(Port::Flag).within(0, 1).into());
    compiler.on_copies("record", &names, |compiler| {
        names.iter().zip(values).try_for_each(|(name, value)| compiler.set(name, value))?;
        body(compiler, &record)
    })
}

impl Emitter<'_> {
    fn rule(
        &self,
        compiler: &mut Compiler<'_>,
        (number, rule): (usize, &Rule),
        pace: Pace,
    ) -> Flow<()> {
        compiler.skippable(|compiler, other_side| {
            if let Some(side) = rule.side {
                let left = compiler.port(Port::Flag);
                compiler.jump_if((left, !side), other_side, Val::Unset)?;
            }
            compiler.set_port(Port::Rule, Int::of(number));
            compiler.bindings(&rule.clauses, pace, &mut |compiler, ()| match self.sink {
                Sink::Described => self.described(compiler, number, rule),
                Sink::Plain => self.apply(compiler, (number, rule), |compiler, values, effects| {
                    let record = compiler.reserve(self.variables.layout.words + effects.len())?;
                    self.write(compiler, record, values, effects)
                }),
                Sink::Scanned => self.apply(compiler, (number, rule), |compiler, values, _| {
                    self.scan(compiler, values)
                }),
            })
        })
    }

    /// Runs a rule for one binding, and gives `deliver` the new values and the effects.
    fn apply(
        &self,
        compiler: &mut Compiler<'_>,
        (number, rule): (usize, &Rule),
        deliver: impl FnOnce(&mut Compiler<'_>, &[Val], &[Int]) -> Flow<()>,
    ) -> Flow<()> {
        let mut names = rule.names();
        names.block(&self.rewrite.finally);
        compiler.skippable(|compiler, refused| {
            compiler.on_copies(&number.to_string(), &names.written(), |compiler| {
                rule.condition
                    .iter()
                    .try_for_each(|condition| compiler.branch(condition, false, refused))?;
                if rule.names().assigned.contains(LEFT)
                    && !rule.asks_who()
                    && !rule.bound().contains(&LEFT.into())
                {
                    compiler.reset(LEFT)?;
                }
                compiler.block(&rule.body)?;
                let again = rule.again.as_ref().map_or(Ok(Int::ZERO), |it| compiler.truth(it))?;
                let score = rule.score.as_ref().map_or(Ok(Int::ZERO), |it| compiler.integer(it))?;
                // The statements that end every rule have temporaries of their own.
                let temporaries = Names::of_block(&self.rewrite.finally).assigned;
                for name in temporaries.iter().filter(|name| !self.variables.names.contains(name)) {
                    compiler.reset(name)?;
                }
                compiler.block(&self.rewrite.finally)?;
                let values = self
                    .variables
                    .names
                    .iter()
                    .map(|name| compiler.read(name))
                    .collect::<Flow<Vec<_>>>()?;
                deliver(compiler, &values, &[score, again][..self.rewrite.effect_words()])
            })
        })
    }

    fn write(
        &self,
        compiler: &mut Compiler<'_>,
        record: Int,
        values: &[Val],
        effects: &[Int],
    ) -> Flow<()> {
        let layout = &self.variables.layout;
        (layout.words..)
            .zip(effects)
            .for_each(|(word, &effect)| compiler.store(record, word, effect));
        compiler.pack_record(layout, (self.old, values), record)
    }

    /// The bindings are written first, so that they are there if the rule fails.
    fn described(&self, compiler: &mut Compiler<'_>, number: usize, rule: &Rule) -> Flow<()> {
        let width = self.variables.layout.words + self.rewrite.effect_words();
        let record = compiler.reserve(width + 2)?;
        let bindings = compiler.output();
        let bound = rule.bound().iter().map(|name| compiler.read(name)).collect::<Flow<_>>()?;
        compiler.export(&Val::Tuple(bound))?;
        compiler.set_port(Port::Bindings, bindings);
        let end = compiler.output();
        let bytes = compiler.wrapping_sub(end, bindings);
        compiler.store(record, width, Int::of(number));
        compiler.store(record, width + 1, bytes);
        compiler.set_output(record);
        self.apply(compiler, (number, rule), |compiler, values, effects| {
            compiler.set_output(end);
            self.write(compiler, record, values, effects)
        })?;
        compiler.set_port(Port::Bindings, Int::ZERO);
        Ok(())
    }

    fn scan(&self, compiler: &mut Compiler<'_>, values: &[Val]) -> Flow<()> {
        let [entries, marks, count] = self.scan;
        // The layout is numbered, and the routine is run only on entries for all of its numbers.
        let index = compiler
            .pack_words(&self.variables.layout, self.old, values)?
            .first()
            .map_or(Int::ZERO, |word| word.1);
        let entry = compiler.load_entry(entries, index);
        let code = compiler.wrapping_sub(entry, FIRST_CODE);
        let marked = compiler.is_index(code, count);
        compiler.skippable(|compiler, done| {
            compiler.skippable(|compiler, usual| {
                compiler.jump_if((marked, true), usual, Val::Unset)?;
                compiler.rarely(|compiler| {
                    compiler.put(&[index])?;
                    Err(compiler.jump(done, Val::Unset))
                })
            })?;
            compiler.mark(marks, code);
            Ok(())
        })
    }
}
