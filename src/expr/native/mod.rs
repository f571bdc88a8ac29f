//! Machine code, and the only place that runs it.
//!
//! The code is safe to run because `compile` checks every access that it cannot prove: it reads its
//! input and constants, and writes its arena, its output and the marks of a scan.

#![allow(unsafe_code, reason = "it calls generated code")]

mod fault;
pub(super) mod helpers;

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable, Flags};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
pub(crate) use fault::Failure;
pub(super) use fault::{Fault, Misfit};

use super::syntax::Span;
use crate::base::{Budget, Error, Result};

/// The words in which one run keeps its lists. They take memory only once they are written.
pub(super) const ARENA_WORDS: usize = 1 << 25;

/// The most words that a run may put out.
pub(super) const MOST_OUTPUT: usize = 1 << 28;

/// Tables whose addresses are written into the code.
pub(super) type Pool = Vec<Arc<[i64]>>;

/// The words of the array through which a routine gets its arguments and gives its results.
#[derive(Clone, Copy)]
pub(super) enum Port {
    Arena,
    Input,
    /// One more argument.
    Flag,
    /// How many rows the input of a formula has.
    Rows,
    Output,
    OutputEnd,
    Entries,
    Marks,
    MarkCount,
    /// Set by the routine: the operand of a fault, the fuel that is left, the rule in hand, and
    /// where its bindings are in the output.
    Operand,
    Fuel,
    Rule,
    Bindings,
}

const PORTS: usize = Port::Bindings as usize + 1;

/// A compiled function of the ports. It returns 0, or one more than the number of a fault.
pub(super) struct Routine {
    entry: unsafe extern "C" fn(*mut usize) -> usize,
    faults: Vec<(Fault, Option<Span>)>,
    /// How many words of input and entries of a scan it may read.
    needs: [usize; 2],
    module: Mutex<ManuallyDrop<JITModule>>,
    _pool: Pool,
}

/// What a routine is run on.
#[derive(Default)]
pub(super) struct Input<'a> {
    pub(super) words: &'a [u64],
    pub(super) flag: bool,
    /// Of a formula, which must see that `words` holds them.
    pub(super) rows: usize,
    pub(super) entries: &'a [AtomicU32],
    pub(super) marks: &'a mut [u8],
    /// The words to which the output may grow, and the budget for that; by default, any.
    pub(super) room: Option<(usize, &'a Budget)>,
}

/// What a run gave.
pub(super) struct Output<'a> {
    pub(super) failure: Option<Failure>,
    /// What it wrote or, after a failure, the bindings that it had in hand.
    pub(super) words: &'a [u64],
    pub(super) rule: usize,
    pub(super) fuel: usize,
}

thread_local! {
    /// The arena and the output.
    static SCRATCH: RefCell<(Vec<u64>, Vec<u64>)> = RefCell::new((vec![0; ARENA_WORDS], vec![0; 1 << 12]));
}

/// The machine at hand, with the instructions that it turns out to have.
pub(super) fn target() -> Result<&'static OwnedTargetIsa> {
    static TARGET: OnceLock<Result<OwnedTargetIsa>> = OnceLock::new();
    let detect = || {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", verify),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).map_err(no_code)?;
        }
        cranelift_native::builder().map_err(no_code)?.finish(Flags::new(flags)).map_err(no_code)
    };
    TARGET.get_or_init(detect).as_ref().map_err(Error::clone)
}

fn no_code(cause: impl std::fmt::Debug) -> Error {
    Error::input(format!("the rules cannot be compiled on this machine: {cause:?}"))
}

impl Routine {
    pub(super) fn new(
        function: Function,
        faults: Vec<(Fault, Option<Span>)>,
        pool: Pool,
        needs: [usize; 2],
    ) -> Result<Self> {
        let names = cranelift_module::default_libcall_names();
        let mut module = JITModule::new(JITBuilder::with_isa(target()?.clone(), names));
        let id = module.declare_anonymous_function(&function.signature).map_err(no_code)?;
        module.define_function(id, &mut Context::for_function(function)).map_err(no_code)?;
        module.finalize_definitions().map_err(no_code)?;
        // SAFETY: `compile` gives every function this signature and the platform's convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut usize) -> usize>(
                module.get_finalized_function(id),
            )
        };
        Ok(Self {
            entry,
            faults,
            needs,
            module: Mutex::new(ManuallyDrop::new(module)),
            _pool: pool,
        })
    }

    /// Runs the code, and lends what it gave to `read`, which must not run any more.
    #[inline]
    pub(super) fn run<T>(&self, input: Input<'_>, read: impl FnOnce(Output<'_>) -> T) -> T {
        let Input { words, flag, rows, entries, marks, room } = input;
        assert!(words.len() >= self.needs[0] && entries.len() >= self.needs[1]);
        SCRATCH.with_borrow_mut(|(arena, output)| {
            loop {
                let (start, mut ports) = (output.as_mut_ptr().expose_provenance(), [0; PORTS]);
                ports[Port::Arena as usize] = arena.as_mut_ptr().expose_provenance();
                ports[Port::Input as usize] = words.as_ptr().expose_provenance();
                ports[Port::Flag as usize] = flag.into();
                ports[Port::Rows as usize] = rows;
                ports[Port::Output as usize] = start;
                ports[Port::OutputEnd as usize] = start + size_of_val(&**output);
                ports[Port::Entries as usize] = entries.as_ptr().expose_provenance();
                ports[Port::Marks as usize] = marks.as_mut_ptr().expose_provenance();
                ports[Port::MarkCount as usize] = marks.len();
                // SAFETY: the ports describe live memory of the sizes that the code was made for.
                let status = unsafe { (self.entry)(ports.as_mut_ptr()) };

                let port = |port: Port| ports[port as usize];
                let at = |port: usize| port.checked_sub(start).map(|bytes| bytes / 8);
                let (failure, words) = match status.checked_sub(1).map(|it| &self.faults[it]) {
                    None => (None, &output[..at(port(Port::Output)).unwrap_or(0)]),
                    Some((Fault::Full, _)) if may_grow(output.len(), room) => {
                        *output = vec![0; 4 * output.len()];
                        continue;
                    }
                    Some((fault, span)) => {
                        let operand = (port(Port::Operand) as u64).cast_signed();
                        let failure = Failure { fault: fault.clone(), operand, span: span.clone() };
                        (Some(failure), &output[at(port(Port::Bindings)).unwrap_or(output.len())..])
                    }
                };
                return read(Output {
                    failure,
                    words,
                    rule: port(Port::Rule),
                    fuel: port(Port::Fuel),
                });
            }
        })
    }
}

fn may_grow(words: usize, room: Option<(usize, &Budget)>) -> bool {
    room.map_or(words < MOST_OUTPUT, |(most, budget)| {
        words < most && budget.claim(32 * words).is_ok()
    })
}

impl Drop for Routine {
    fn drop(&mut self) {
        let module = self.module.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the module is not used again, and no run outlives its borrow of `self`.
        unsafe { ManuallyDrop::take(module).free_memory() }
    }
}

/// Sorts a list of integers for compiled code.
///
/// # Safety
/// `start` must be the address of `length` words that nothing else is using.
pub(super) unsafe extern "C" fn sort(start: *mut i64, length: usize) -> i64 {
    if length > 1 {
        // SAFETY: as the caller promises.
        unsafe { std::slice::from_raw_parts_mut(start, length) }.sort_unstable();
    }
    0
}
