//! What every function has: its ports, its arena, its fuel, its output, and its ways out.

use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind};
use cranelift_frontend::{FunctionBuilder, Variable};

use super::{Compiler, Flow, Int, Stop, Val, signature};
use crate::expr::native::{ARENA_WORDS, Fault, Port};
use crate::expr::syntax::CmpOp;

pub(super) struct Registers {
    ports: ir::Value,
    /// The first free byte of the arena.
    pub(super) top: Variable,
    fuel: Variable,
    output: Variable,
    /// Takes a status and an operand.
    failed: Block,
}

fn offset(words: usize) -> i32 {
    i32::try_from(8 * words).expect("no value or position is that large")
}

impl Registers {
    pub(super) fn new(builder: &mut FunctionBuilder<'_>, fuel: i64) -> Self {
        let (entry, failed) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let ports = builder.block_params(entry)[0];
        let [top, output] = [Port::Arena, Port::Output].map(|port| {
            builder.ins().load(I64, MemFlagsData::trusted(), ports, offset(port as usize))
        });
        let fuel = builder.ins().iconst(I64, fuel);
        let [top, fuel, output] = [top, fuel, output].map(|value| {
            let variable = builder.declare_var(I64);
            builder.def_var(variable, value);
            variable
        });
        builder.append_block_param(failed, I64);
        builder.append_block_param(failed, I64);
        builder.set_cold_block(failed);
        Self { ports, top, fuel, output, failed }
    }
}

impl Compiler<'_> {
    /// The register of an integer, made now if it is a constant.
    pub(super) fn register(&mut self, int: Int) -> ir::Value {
        int.register.unwrap_or_else(|| self.builder.ins().iconst(I64, int.low))
    }

    pub(in crate::expr) fn port(&mut self, port: Port) -> Int {
        self.load(Int::any(self.registers.ports), port as usize)
    }

    pub(in crate::expr) fn set_port(&mut self, port: Port, value: Int) {
        self.store(Int::any(self.registers.ports), port as usize, value);
    }

    /// The word `words` after `address`. The caller has checked that it is there.
    pub(in crate::expr) fn load(&mut self, address: Int, words: usize) -> Int {
        let address = self.register(address);
        Int::any(self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset(words)))
    }

    pub(in crate::expr) fn store(&mut self, address: Int, words: usize, value: Int) {
        let (address, value) = (self.register(address), self.register(value));
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset(words));
    }

    /// The address of item `index` of an array whose items have `bytes` bytes.
    pub(in crate::expr) fn address(&mut self, start: Int, index: Int, bytes: usize) -> Int {
        let distance = self.wrapping_mul(index, Int::of(bytes));
        self.wrapping_add(start, distance)
    }

    /// An entry of a scan. Other threads write them, each with one aligned store.
    pub(in crate::expr) fn load_entry(&mut self, entries: Int, index: Int) -> Int {
        let address = self.address(entries, index, 4);
        let address = self.register(address);
        let entry = self.builder.ins().load(I32, MemFlagsData::trusted(), address, 0);
        Int::any(self.builder.ins().uextend(I64, entry)).within(0, u32::MAX.into())
    }

    pub(in crate::expr) fn mark(&mut self, marks: Int, index: Int) {
        let address = self.wrapping_add(marks, index);
        let (address, one) = (self.register(address), self.builder.ins().iconst(I8, 1));
        self.builder.ins().store(MemFlagsData::trusted(), one, address, 0);
    }

    /// The address of `words` fresh words, of which there are far fewer than 2^60.
    pub(super) fn allocate(&mut self, words: Int) -> Flow<Int> {
        let start = self.top();
        let (top, arena) = (self.address(start, words, 8), self.port(Port::Arena));
        let used = self.wrapping_sub(top, arena);
        self.narrow(used, (0, Int::of(8 * ARENA_WORDS).low), Fault::Memory)?;
        self.set_top(top);
        Ok(start)
    }

    /// Counts steps, of which there are not fewer than none.
    pub(super) fn spend(&mut self, steps: Int) -> Flow<()> {
        let fuel = Int::any(self.builder.use_var(self.registers.fuel));
        let left = self.wrapping_sub(fuel, steps);
        let enough = self.compare(CmpOp::GtE, left, Int::ZERO);
        self.check(enough, Fault::Steps(self.options.fuel), Int::ZERO)?;
        let left = self.register(left);
        self.builder.def_var(self.registers.fuel, left);
        Ok(())
    }

    /// The address at which the output goes on.
    pub(in crate::expr) fn output(&mut self) -> Int {
        Int::any(self.builder.use_var(self.registers.output))
    }

    pub(in crate::expr) fn set_output(&mut self, address: Int) {
        let address = self.register(address);
        self.builder.def_var(self.registers.output, address);
    }

    /// Takes room for `words` words of output, and gives its address.
    pub(in crate::expr) fn reserve(&mut self, words: usize) -> Flow<Int> {
        let start = self.output();
        let (end, limit) = (self.address(start, Int::of(words), 8), self.port(Port::OutputEnd));
        let fits = self.compare(CmpOp::LtE, end, limit);
        self.check(fits, Fault::Full, Int::ZERO)?;
        self.set_output(end);
        Ok(start)
    }

    pub(in crate::expr) fn put(&mut self, words: &[Int]) -> Flow<()> {
        let start = self.reserve(words.len())?;
        words.iter().enumerate().for_each(|(at, &word)| self.store(start, at, word));
        Ok(())
    }

    /// Compiles code that seldom runs, so that it is laid out apart.
    pub(in crate::expr) fn rarely<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (current, earlier) = (self.builder.current_block(), self.builder.func.dfg.num_blocks());
        let result = body(self);
        let new: Vec<Block> = self.builder.func.dfg.blocks.iter().skip(earlier).collect();
        new.into_iter().chain(current).for_each(|block| self.builder.set_cold_block(block));
        result
    }

    /// Has a value worked out here, by storing it where nothing reads it.
    pub(in crate::expr) fn pin(&mut self, value: &Val) {
        let mut pin = |int: Int| {
            if let Some(register) = int.register {
                let slot = self.builder.create_sized_stack_slot(StackSlotData::new(
                    StackSlotKind::ExplicitSlot,
                    8,
                    3,
                ));
                let address = self.builder.ins().stack_addr(I64, slot, 0);
                self.builder.ins().store(MemFlagsData::trusted(), register, address, 0);
            }
        };
        match value {
            Val::Int(int) => pin(*int),
            Val::Set(set) => set.iter().for_each(|word| pin(word.bits)),
            Val::Fixed(items) => items.iter().for_each(|item| self.pin(item)),
            _ => {}
        }
    }

    /// Calls the function of two words at `address`.
    pub(super) fn call_native(&mut self, address: usize, arguments: [Int; 2]) -> Int {
        self.dynamic = true;
        let convention = self.builder.func.signature.call_conv;
        let signature = self.builder.import_signature(signature(convention, 2));
        let (callee, arguments) =
            (self.register(Int::of(address)), arguments.map(|it| self.register(it)));
        let call = self.builder.ins().call_indirect(signature, callee, &arguments);
        Int::any(self.builder.inst_results(call)[0])
    }

    /// Goes on only if `condition` is not zero.
    pub(in crate::expr) fn check(
        &mut self,
        condition: Int,
        fault: Fault,
        operand: Int,
    ) -> Flow<()> {
        match condition.constant() {
            Some(0) => Err(self.fail(fault, operand)),
            Some(_) => Ok(()),
            None => {
                let condition = self.register(condition);
                self.branch_to_fault((condition, false), fault, operand);
                Ok(())
            }
        }
    }

    /// Fails if a flag of the machine's is set.
    pub(super) fn fail_if(&mut self, flag: ir::Value, fault: Fault) {
        self.branch_to_fault((flag, true), fault, Int::ZERO);
    }

    fn branch_to_fault(
        &mut self,
        (condition, sense): (ir::Value, bool),
        fault: Fault,
        operand: Int,
    ) {
        let (failing, next) = (self.builder.create_block(), self.builder.create_block());
        let (yes, no) = if sense { (failing, next) } else { (next, failing) };
        self.builder.ins().brif(condition, yes, &[], no, &[]);
        self.builder.set_cold_block(failing);
        self.builder.switch_to_block(failing);
        self.fail(fault, operand);
        self.builder.switch_to_block(next);
    }

    pub(super) fn fail(&mut self, fault: Fault, operand: Int) -> Stop {
        self.dynamic = true;
        self.faults.push((fault, self.span.clone()));
        let arguments = [Int::of(self.faults.len()), operand].map(|it| self.register(it).into());
        self.builder.ins().jump(self.registers.failed, &arguments);
        Stop::Unreachable
    }

    /// Writes the function's two ways out.
    pub(super) fn end(&mut self, reached: bool) {
        if reached {
            for (port, variable) in
                [(Port::Output, self.registers.output), (Port::Fuel, self.registers.fuel)]
            {
                let value = Int::any(self.builder.use_var(variable));
                self.set_port(port, value);
            }
            let status = self.register(Int::ZERO);
            self.builder.ins().return_(&[status]);
        }
        self.builder.switch_to_block(self.registers.failed);
        let &[status, operand] = self.builder.block_params(self.registers.failed) else { return };
        self.set_port(Port::Operand, Int::any(operand));
        self.builder.ins().return_(&[status]);
    }
}
