//! From syntax to Cranelift's IR, by abstract interpretation.
//!
//! The compiler runs the code on [`Val`]s, which say what is known: an integer's range, a set's
//! possible members, a short list's items one by one. What is known needs no instruction and no
//! check, so constants fold, and short lists live in registers. Calls are inlined, so functions take
//! any types that fit them.
//!
//! A loop is compiled on a guess at what it changes. If its body proves the guess wrong, the guess
//! is widened and the whole function is compiled again. Types are inferred in the same way.

mod arena;
mod arithmetic;
mod builtins;
mod calls;
mod compare;
mod export;
mod expressions;
mod flow;
mod graph;
mod integers;
mod iterate;
mod lists;
mod machine;
mod memory;
mod methods;
mod operators;
mod prelude;
mod sets;
mod shape;
mod statements;
mod val;
mod variables;

pub(super) use arena::Garbage;
pub(super) use calls::{BUILTINS, WITH_A_GRAPH};
use cranelift_codegen::ir::{self, AbiParam, Function, Signature, types::I64};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
pub(super) use export::decode;
pub(super) use flow::Label;
use flow::{Guesses, Target};
pub(super) use iterate::Pace;
use machine::Registers;
pub(super) use memory::import;
pub(super) use shape::Shape;
pub(super) use val::{Int, LONGEST_FIXED, Set, Val, Word};
use variables::{Frame, Key};

use super::Scope;
use super::native::{self, Fault, Pool, Routine};
use super::syntax::{Name, Span};
use crate::base::{Error, Result};

/// Past this many instructions a function is compiled again with less unrolling, and past the
/// second figure it is refused.
const LARGE: usize = 8_000;
const LARGEST: usize = 200_000;

/// The most expressions that all passes together may evaluate. Inlining can be exponential.
const MOST_WORK: usize = 4_000_000;

/// Why compiling does not go on from a point.
pub(super) enum Stop {
    /// No run gets there: every path has jumped away or failed.
    Unreachable,
    Refused(Error),
}

pub(super) type Flow<T> = Result<T, Stop>;

/// How much to spend on a function, and how much it may spend.
#[derive(Clone, Copy)]
pub(super) struct Options {
    /// The most copies that unrolling may make of any code.
    pub(super) unroll: usize,
    /// The most steps that a run may take.
    pub(super) fuel: i64,
    /// Whether to refuse a variable that changes its type even where that would do no harm.
    pub(super) strict: bool,
}

pub(super) struct Compiler<'a> {
    builder: FunctionBuilder<'a>,
    registers: Registers,
    globals: &'a Scope,
    options: Options,
    guesses: &'a mut Guesses,
    /// The variables of all open frames, and what names each in `guesses`.
    slots: Vec<Val>,
    keys: Vec<Key>,
    frames: Vec<Frame>,
    frame: Option<usize>,
    /// The frame of `define` while it runs, which its functions see.
    module: Option<usize>,
    targets: Vec<Target>,
    /// Where `break` and `continue` go.
    loops: Vec<[Label; 2]>,
    /// The user's functions that are being inlined.
    calls: Vec<Name>,
    /// The path of calls and comprehensions that leads here, and the expression in hand.
    site: u32,
    node: usize,
    span: Option<Span>,
    /// How many copies unrolling is making of the code in hand.
    copies: usize,
    /// Lists are stamped when they change, so that a loop notices.
    stamp: u32,
    /// Whether anything was left to run time.
    dynamic: bool,
    faults: Vec<(Fault, Option<Span>)>,
    pool: Pool,
}

/// A function in Cranelift's IR.
pub(super) struct Draft {
    function: Function,
    faults: Vec<(Fault, Option<Span>)>,
    pool: Pool,
}

impl Draft {
    /// Makes machine code, which may read `needs`: so many words of input, and entries of a scan.
    pub(super) fn finish(self, needs: [usize; 2]) -> Result<Routine> {
        Routine::new(self.function, self.faults, self.pool, needs)
    }
}

/// Compiles the function that `body` describes. Its result is that of the last pass, unless the
/// function never reaches its end.
pub(super) fn compile<T>(
    globals: &Scope,
    mut options: Options,
    body: impl Fn(&mut Compiler<'_>) -> Flow<T>,
) -> Result<(Draft, Option<T>)> {
    let (mut guesses, mut context) = (Guesses::default(), FunctionBuilderContext::new());
    loop {
        let target = native::target()?;
        let mut function = Function::new();
        function.signature = signature(target.default_call_conv(), 1);
        let mut builder = FunctionBuilder::new(&mut function, &mut context);
        let mut compiler = Compiler {
            registers: Registers::new(&mut builder, options.fuel),
            builder,
            globals,
            options,
            guesses: &mut guesses,
            slots: Vec::new(),
            keys: Vec::new(),
            frames: Vec::new(),
            frame: None,
            module: None,
            targets: Vec::new(),
            loops: Vec::new(),
            calls: Vec::new(),
            site: 0,
            node: 0,
            span: None,
            copies: 1,
            stamp: 0,
            dynamic: false,
            faults: Vec::new(),
            pool: globals.pool().clone(),
        };
        let result = reachable(body(&mut compiler));
        if compiler.size() > LARGE && options.unroll > 1 {
            options.unroll /= 4;
            (guesses, context) = (Guesses::default(), FunctionBuilderContext::new());
            continue;
        }
        let result = result?;
        compiler.end(result.is_some());
        let Compiler { mut builder, faults, pool, .. } = compiler;
        builder.seal_all_blocks();
        builder.finalize(target.frontend_config());
        if !std::mem::take(&mut guesses.changed) {
            return Ok((Draft { function, faults, pool }, result));
        }
    }
}

/// The result of some code if a run can reach its end.
fn reachable<T>(flow: Flow<T>) -> Result<Option<T>> {
    match flow {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Unreachable) => Ok(None),
        Err(Stop::Refused(error)) => Err(error),
    }
}

/// A function from words to a word.
fn signature(convention: CallConv, parameters: usize) -> Signature {
    let word = AbiParam::new(I64);
    ir::Signature { params: vec![word; parameters], returns: vec![word], call_conv: convention }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Compiler<'_> {
    /// Whether the code so far is all worked out, and need not be run.
    pub(super) fn is_static(&self) -> bool {
        !self.dynamic
    }

    /// Refuses the code, pointing at the expression in hand.
    pub(super) fn refuse(&self, message: impl Into<String>, help: impl Into<String>) -> Stop {
        self.blame(Error::input(message).help(help))
    }

    fn blame(&self, error: Error) -> Stop {
        Stop::Refused(Span::blame(self.span.as_ref(), error))
    }

    fn size(&self) -> usize {
        self.builder.func.dfg.num_insts()
    }

    /// Compiles something that stands at `span`, as the node at address `node`.
    pub(super) fn at<T>(
        &mut self,
        (node, span): (usize, Option<&Span>),
        compile: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let outer_span = span.map(|span| self.span.replace(span.clone()));
        let outer_node = std::mem::replace(&mut self.node, node);
        self.guesses.work += 1;
        let result = if self.guesses.work > MOST_WORK || self.size() > LARGEST {
            Err(self.refuse(
                "the rules are too large once every call is written out",
                "call a large function from one place, in a loop",
            ))
        } else {
            stacker::maybe_grow(1 << 17, 1 << 21, || compile(self))
        };
        self.node = outer_node;
        if let Some(span) = outer_span {
            self.span = span;
        }
        result
    }
}
