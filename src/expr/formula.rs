//! Code that is compiled once and run on many rows of integers.

use super::compile::{self, Compiler, Flow, Garbage, Int, Options, decode};
use super::native::{Input, Port, Routine};
use super::syntax::{Expr, Name, Names, Stmt};
use super::{Scope, Value};
use crate::base::{ErrorKind, Result};

const OPTIONS: Options = Options { unroll: 64, fuel: 1 << 30, strict: true };

/// The rows of one run, which share its fuel.
const BATCH: usize = 1 << 10;

/// The words in a row, and the names of some of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    pub(crate) stride: usize,
    pub(crate) names: Vec<(Name, usize)>,
}

pub(crate) struct Formula {
    routine: Routine,
    stride: usize,
}

impl Formula {
    /// Gives 1 or 0 for each row.
    pub(crate) fn truth(expr: &Expr, slots: &Slots, scope: &Scope) -> Result<Self> {
        Self::new(&Names::of_expr(expr), slots, scope, &|it| {
            it.truth(expr).and_then(|truth| it.put(&[truth]))
        })
    }

    /// Gives an integer for each row.
    pub(crate) fn integer(expr: &Expr, slots: &Slots, scope: &Scope) -> Result<Self> {
        Self::new(&Names::of_expr(expr), slots, scope, &|it| {
            it.integer(expr).and_then(|int| it.put(&[int]))
        })
    }

    /// Runs statements, and gives the [values](Self::values) of expressions or, if they are `flat`, their
    /// [words](Self::words).
    pub(crate) fn record(
        (statements, results): (&[&[Stmt]], &[Expr]),
        flat: bool,
        slots: &Slots,
        scope: &Scope,
    ) -> Result<Self> {
        let mut names = Names::default();
        statements.iter().for_each(|block| names.block(block));
        names.exprs(results);
        Self::new(&names, slots, scope, &|compiler| {
            statements.iter().try_for_each(|block| compiler.block(block))?;
            results.iter().try_for_each(|result| {
                let value = compiler.value(result)?;
                if flat {
                    compiler.int(&value).and_then(|it| compiler.put(&[it]))
                } else {
                    compiler.export(&value)
                }
            })
        })
    }

    pub(super) fn new(
        names: &Names<'_>,
        slots: &Slots,
        scope: &Scope,
        body: &dyn Fn(&mut Compiler<'_>) -> Flow<()>,
    ) -> Result<Self> {
        let mut locals: Vec<Name> = slots.names.iter().map(|it| it.0.clone()).collect();
        scope.check_names(names, &locals)?;
        locals.extend(
            names.written().into_iter().filter(|name| slots.names.iter().all(|it| it.0 != *name)),
        );
        assert!(slots.names.iter().all(|it| it.1 < slots.stride), "a row holds its slots");
        let (draft, _) = compile::compile(scope, OPTIONS, |compiler| {
            let (input, rows) =
                (compiler.port(Port::Input), compiler.port(Port::Rows).within(0, 1 << 32));
            compiler.count_up(Garbage::Freed, (Int::ZERO, rows), &mut |compiler, at| {
                let first = compiler.wrapping_mul(at, Int::of(slots.stride));
                let row = compiler.address(input, first, 8);
                compiler.on_copies("row", &locals, |compiler| {
                    for (name, slot) in &slots.names {
                        let word = compiler.load(row, *slot);
                        compiler.set(name, word.into())?;
                    }
                    body(compiler)
                })
            })
        })?;
        Ok(Self { routine: draft.finish([0, 0])?, stride: slots.stride })
    }

    /// Replaces `words` with what the rows give.
    pub(crate) fn words(&self, rows: &[u64], words: &mut Vec<u64>) -> Result<()> {
        words.clear();
        for batch in rows.chunks(BATCH * self.stride) {
            let input = Input { words: batch, rows: batch.len() / self.stride, ..Input::default() };
            self.routine.run(input, |output| {
                words.extend(output.words);
                output.failure.map_or(Ok(()), |failure| Err(failure.error(ErrorKind::Input, "")))
            })?;
        }
        Ok(())
    }

    /// Shows `visit` the values of each row, of which there are `count`.
    pub(crate) fn values(
        &self,
        rows: &[u64],
        count: usize,
        mut visit: impl FnMut(&mut Vec<Value>) -> Result<()>,
    ) -> Result<()> {
        let (mut words, mut values) = (Vec::new(), Vec::new());
        // A row's lists may be long.
        for batch in rows.chunks(64 * self.stride) {
            self.words(batch, &mut words)?;
            let mut words = &words[..];
            for _ in batch.chunks(self.stride) {
                values.clear();
                values.extend((0..count).map_while(|_| decode(&mut words)));
                visit(&mut values)?;
            }
        }
        Ok(())
    }
}
