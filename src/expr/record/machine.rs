//! Rules ready to run. Each form of their code is compiled when it is first worth having.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use super::emit::{self, FUEL, Sink};
use super::{Bounds, Layout, Rewrite, Variables};
use crate::base::{Error, Result};
use crate::expr::compile::decode;
use crate::expr::native::{self, Failure, Input, Output, Routine};
use crate::expr::{Expr, Value};

/// After this many steps, rules have earned the time that it takes to compile them well.
const HOT: usize = 1 << 16;

/// The most words of described output: that of a million results or so.
const MOST_DESCRIBED: usize = 1 << 24;

/// Why rules gave no results.
pub(crate) enum Fault {
    /// A result does not fit the layout. These bounds hold it.
    Outgrown(Vec<Bounds>),
    /// The code failed in this rule, with these bindings if it had got so far.
    Failed {
        rule: usize,
        bindings: Option<Vec<Value>>,
        failure: Failure,
    },
    Uncompiled(Error),
}

impl Fault {
    fn is_full(&self) -> bool {
        matches!(self, Self::Failed { failure: Failure { fault: native::Fault::Full, .. }, .. })
    }
}

/// A result, with the rule and the bindings that gave it.
pub(crate) struct Described {
    pub(crate) record: Vec<u64>,
    pub(crate) rule: usize,
    pub(crate) bindings: Vec<Value>,
}

pub(crate) struct Machine {
    variables: Variables,
    rewrite: Arc<Rewrite>,
    /// By `Sink`.
    routines: [OnceLock<Result<Routine>>; 3],
    steps: AtomicUsize,
    /// The words of a result: its record, and then any effects.
    pub(crate) width: usize,
}

impl Variables {
    /// The same variables under bounds that rule nothing out, for finding every error at once.
    fn loosest(&self) -> Result<Self> {
        let layout = Layout::new(self.layout.bounds.iter().map(|it| it.loosest()).collect())?;
        Ok(Self { layout: Arc::new(layout), ..self.clone() })
    }
}

impl Machine {
    /// Refuses rules that have an error of type, whatever the record.
    pub(crate) fn check(variables: &Variables, rewrite: &Rewrite) -> Result<()> {
        emit::rewriting(&variables.loosest()?, rewrite, Sink::Described, true).map(drop)
    }

    pub(crate) fn new(variables: Variables, rewrite: Arc<Rewrite>) -> Self {
        let width = variables.layout.words + rewrite.effect_words();
        Self { variables, rewrite, routines: Default::default(), steps: AtomicUsize::new(0), width }
    }

    /// Lends `read` the results for a record, each of `width` words.
    #[inline]
    pub(crate) fn apply<T>(
        &self,
        words: &[u64],
        flag: bool,
        read: impl FnOnce(&[u64]) -> T,
    ) -> Result<T, Fault> {
        if self.steps.load(Relaxed) < HOT {
            match self.apply_as(Sink::Described, words, flag, <[u64]>::to_vec) {
                Err(fault) if fault.is_full() => self.steps.store(HOT, Relaxed),
                results => return Ok(read(&results?)),
            }
        }
        self.apply_as(Sink::Plain, words, flag, read)
    }

    #[inline]
    pub(in crate::expr) fn apply_as<T>(
        &self,
        sink: Sink,
        words: &[u64],
        flag: bool,
        read: impl FnOnce(&[u64]) -> T,
    ) -> Result<T, Fault> {
        if sink == Sink::Plain {
            return self.run(Sink::Plain, Input { words, flag, ..Input::default() }, |output| {
                read(output.words)
            });
        }
        let results =
            self.run(Sink::Described, Input { words, flag, ..Input::default() }, |output| {
                let fuel_used = usize::try_from(FUEL).unwrap_or(0) - output.fuel;
                self.steps.fetch_add(16 + fuel_used + output.words.len() / 4, Relaxed);
                self.entries(output.words)
                    .flat_map(|(result, ..)| result)
                    .copied()
                    .collect::<Vec<_>>()
            })?;
        Ok(read(&results))
    }

    /// Marks the results that have codes in `entries`, and lends `read` the rest.
    #[inline]
    pub(crate) fn scan<T>(
        &self,
        (words, flag): (&[u64], bool),
        (entries, marks): (&[AtomicU32], &mut [u8]),
        read: impl FnOnce(&[u64]) -> T,
    ) -> Result<T, Fault> {
        self.run(
            Sink::Scanned,
            Input { words, flag, entries, marks, ..Input::default() },
            |output| read(output.words),
        )
    }

    pub(crate) fn describe(&self, words: &[u64], flag: bool) -> Result<Vec<Described>, Fault> {
        self.run(Sink::Described, Input { words, flag, ..Input::default() }, |output| {
            let describe = |(record, rule, words): (&[u64], usize, &[u64])| Described {
                record: record.to_vec(),
                rule,
                bindings: bindings(words).unwrap_or_default(),
            };
            self.entries(output.words).map(describe).collect()
        })
    }

    /// Splits described output into results, each with its rule and its bindings.
    fn entries<'a>(
        &self,
        mut words: &'a [u64],
    ) -> impl Iterator<Item = (&'a [u64], usize, &'a [u64])> {
        std::iter::from_fn(move || {
            let (result, header) = (words.split_off(..self.width)?, words.split_off(..2)?);
            let bindings = words.split_off(..usize::try_from(header[1] / 8).ok()?)?;
            Some((result, header[0].try_into().ok()?, bindings))
        })
    }

    #[inline]
    fn run<T>(
        &self,
        sink: Sink,
        input: Input<'_>,
        read: impl FnOnce(Output<'_>) -> T,
    ) -> Result<T, Fault> {
        let (words, flag) = (input.words, input.flag);
        let most = if sink == Sink::Described { MOST_DESCRIBED } else { native::MOST_OUTPUT };
        let input = Input { room: Some((most, &self.variables.budget)), ..input };
        let fault = match self.routine(sink)?.run(input, |output| self.sort(output).map(read)) {
            Ok(results) => return Ok(results),
            Err(fault) => fault,
        };
        // Only the described form knows where it was.
        let placed = sink == Sink::Described || !matches!(fault, Fault::Failed { .. });
        let described = (!placed).then(|| self.describe(words, flag).err()).flatten();
        Err(described.filter(|it| !it.is_full()).unwrap_or(fault))
    }

    #[inline]
    fn sort<'a>(&self, output: Output<'a>) -> Result<Output<'a>, Fault> {
        match output.failure {
            None => Ok(output),
            Some(Failure {
                fault: native::Fault::Outgrown { variable, misfit }, operand, ..
            }) => {
                let mut bounds = self.variables.layout.bounds.clone();
                bounds[variable] = bounds[variable].widened(operand, misfit);
                Err(Fault::Outgrown(bounds))
            }
            Some(failure) => {
                Err(Fault::Failed { rule: output.rule, bindings: bindings(output.words), failure })
            }
        }
    }

    #[inline]
    fn routine(&self, sink: Sink) -> Result<&Routine, Fault> {
        let compile = || {
            let layout = &self.variables.layout;
            let entries = if sink == Sink::Scanned {
                layout.count.map_or(usize::MAX, |it| it as usize)
            } else {
                0
            };
            emit::rewriting(&self.variables, &self.rewrite, sink, false)?
                .finish([layout.words, entries])
        };
        self.routines[sink as usize]
            .get_or_init(compile)
            .as_ref()
            .map_err(|it| Fault::Uncompiled(it.clone()))
    }
}

fn bindings(mut words: &[u64]) -> Option<Vec<Value>> {
    decode(&mut words)?.items().ok()
}

/// Conditions on a record, ready to run.
pub(crate) struct Tests(Option<Routine>, usize);

impl Tests {
    /// Refuses conditions that have an error of type, whatever the record.
    pub(crate) fn check(variables: &Variables, conditions: &[Expr]) -> Result<()> {
        emit::testing(&variables.loosest()?, conditions, true).map(drop)
    }

    pub(crate) fn new(variables: &Variables, conditions: &[Expr]) -> Result<Self> {
        let compile =
            || emit::testing(variables, conditions, false)?.finish([variables.layout.words, 0]);
        Ok(Self((!conditions.is_empty()).then(compile).transpose()?, conditions.len()))
    }

    /// The number of the first that holds.
    #[inline]
    pub(crate) fn first(&self, words: &[u64], flag: bool) -> Result<Option<usize>, Fault> {
        let Some(routine) = &self.0 else { return Ok(None) };
        routine.run(
            Input { words, flag, ..Input::default() },
            |Output { failure, rule, .. }| match failure {
                None => Ok((rule < self.1).then_some(rule)),
                Some(failure) => Err(Fault::Failed { rule, bindings: None, failure }),
            },
        )
    }
}
