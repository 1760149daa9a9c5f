//! Random compute shaders with divergent control flow, free of races and of faults.
//!
//! Some variables only ever get values that all invocations agree on, and some are never read at
//! the end, so that the analysis has uniform and dead variables to be wrong about.

use fastrand::Rng;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error, Operand};
use rspirv::spirv::{self, BuiltIn, Decoration, GroupOperation, Scope, StorageClass, Word};

type Result<T = ()> = std::result::Result<T, Error>;

/// Two full gangs and a part of one.
const INVOCATIONS: u32 = 40;
/// Short arrays and long ones are indexed in different ways.
const ARRAY_LENGTHS: [u32; 3] = [4, 4, 19];
/// The first so many variables of a function are the steady ones.
const STEADY: usize = 2;

pub fn generate(seed: u64) -> Result<Vec<u8>> {
    let mut generator = Generator::new(seed);
    for _ in 0..2 {
        generator.helper()?;
    }
    generator.main()?;
    Ok(generator.spirv.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect())
}

#[derive(Default)]
struct Generator {
    spirv: Builder,
    random: Rng,
    uint: Word,
    /// `LocalInvocationIndex`, a private `uint`, an array in workgroup memory and the buffer.
    globals: [Word; 4],
    helpers: Vec<Word>,
    variables: Vec<Word>,
    array: Word,
    array_length: u32,
    /// Counters that no loop has taken yet.
    counters: Vec<Word>,
    /// Where a `break` or a `continue` may go from here.
    breaks: Option<Word>,
    continues: Option<Word>,
    in_main: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut this = Generator { spirv: Builder::new(), random: Rng::with_seed(seed), ..Generator::default() };
        this.spirv.set_version(1, 3);
        this.spirv.capability(spirv::Capability::Shader);
        this.spirv.capability(spirv::Capability::GroupNonUniformArithmetic);
        this.spirv.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
        this.uint = this.spirv.type_int(32, 0);
        let (uint, count, zero) = (this.uint, this.number(INVOCATIONS), this.number(0));
        let spirv = &mut this.spirv;
        let (shared, words) = (spirv.type_array(uint, count), spirv.type_runtime_array(uint));
        let block = spirv.type_struct([words]);
        spirv.decorate(words, Decoration::ArrayStride, [Operand::LiteralBit32(4)]);
        spirv.decorate(block, Decoration::Block, []);
        spirv.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
        let globals = [
            (StorageClass::Input, uint, None),
            (StorageClass::Private, uint, Some(zero)),
            (StorageClass::Workgroup, shared, None),
            (StorageClass::StorageBuffer, block, None),
        ];
        this.globals = globals.map(|(class, ty, initial)| {
            let pointer = spirv.type_pointer(None, class, ty);
            spirv.variable(pointer, None, class, initial)
        });
        spirv.decorate(this.globals[0], Decoration::BuiltIn, [Operand::BuiltIn(BuiltIn::LocalInvocationIndex)]);
        spirv.decorate(this.globals[3], Decoration::DescriptorSet, [Operand::LiteralBit32(0)]);
        spirv.decorate(this.globals[3], Decoration::Binding, [Operand::LiteralBit32(0)]);
        this
    }

    fn number(&mut self, value: u32) -> Word {
        self.spirv.constant_bit32(self.uint, value)
    }

    fn load(&mut self, pointer: Word) -> Result<Word> {
        self.spirv.load(self.uint, None, pointer, None, [])
    }

    fn store(&mut self, pointer: Word, value: Word) -> Result {
        self.spirv.store(pointer, value, None, [])
    }

    fn below(&mut self, value: Word, limit: u32) -> Result<Word> {
        let limit = self.number(limit);
        self.spirv.u_mod(self.uint, None, value, limit)
    }

    fn element(&mut self, class: StorageClass, variable: Word, indices: &[Word]) -> Result<Word> {
        let pointer = self.spirv.type_pointer(None, class, self.uint);
        self.spirv.access_chain(pointer, None, variable, indices.iter().copied())
    }

    fn array_element(&mut self) -> Result<Word> {
        let is_steady = self.random.bool();
        let index = self.value(0, is_steady)?;
        let index = self.below(index, self.array_length)?;
        self.element(StorageClass::Function, self.array, &[index])
    }

    /// Starts a function's body. The last variable is left to be lent to calls.
    fn locals(&mut self) -> Result {
        self.array_length = ARRAY_LENGTHS[self.random.usize(..ARRAY_LENGTHS.len())];
        let length = self.number(self.array_length);
        let array = self.spirv.type_array(self.uint, length);
        self.spirv.begin_block(None)?;
        let mut declare = |ty| {
            let (pointer, zero) =
                (self.spirv.type_pointer(None, StorageClass::Function, ty), self.spirv.constant_null(ty));
            self.spirv.variable(pointer, None, StorageClass::Function, Some(zero))
        };
        let mut several = |count| std::iter::repeat_with(|| declare(self.uint)).take(count).collect();
        (self.variables, self.counters) = (several(6), several(4));
        self.array = declare(array);
        let index = self.load(self.globals[0])?;
        self.store(self.variables[STEADY], index)
    }

    /// `uint helper(uint steady, uint any, inout uint shared_with_caller)`.
    fn helper(&mut self) -> Result {
        let (uint, pointer) = (self.uint, self.spirv.type_pointer(None, StorageClass::Function, self.uint));
        let ty = self.spirv.type_function(uint, [uint, uint, pointer]);
        let id = self.spirv.begin_function(uint, None, spirv::FunctionControl::NONE, ty)?;
        let [steady, any, lent] = [uint, uint, pointer].map(|ty| self.spirv.function_parameter(ty));
        self.locals()?;
        self.store(self.variables[0], steady?)?;
        self.store(self.variables[STEADY + 1], any?)?;
        self.variables.insert(STEADY, lent?);
        self.statements(3, 2)?;
        self.leave()?;
        self.helpers.push(id);
        self.spirv.end_function()
    }

    fn main(&mut self) -> Result {
        let void = self.spirv.type_void();
        let ty = self.spirv.type_function(void, []);
        let id = self.spirv.begin_function(void, None, spirv::FunctionControl::NONE, ty)?;
        self.in_main = true;
        self.locals()?;
        self.exchange()?;
        self.statements(4, 3)?;
        if self.random.bool() {
            self.exchange()?;
        }
        self.statements(2, 2)?;
        self.leave()?;
        self.spirv.end_function()?;
        self.spirv.entry_point(spirv::ExecutionModel::GLCompute, id, "main", [self.globals[0]]);
        self.spirv.execution_mode(id, spirv::ExecutionMode::LocalSize, [INVOCATIONS, 1, 1]);
        Ok(())
    }

    /// Passes a value to another invocation, between barriers.
    fn exchange(&mut self) -> Result {
        let (scope, semantics) = (self.number(Scope::Workgroup as u32), self.number(0x108));
        let (own, value, other) = (self.load(self.globals[0])?, self.value(2, false)?, self.value(1, false)?);
        let other = self.below(other, INVOCATIONS)?;
        let [own, other] = [own, other].map(|index| self.element(StorageClass::Workgroup, self.globals[2], &[index]));
        self.store(own?, value)?;
        self.spirv.control_barrier(scope, scope, semantics)?;
        let received = self.load(other?)?;
        self.spirv.control_barrier(scope, scope, semantics)?;
        self.store(self.variables[STEADY + 1], received)
    }

    /// Ends the block by returning something that depends on some of the variables.
    fn leave(&mut self) -> Result {
        let value = self.value(2, false)?;
        if !self.in_main {
            return self.spirv.ret_value(value);
        }
        self.record(value)?;
        self.spirv.ret()
    }

    /// Mixes a value into the invocation's word of the buffer.
    fn record(&mut self, value: Word) -> Result {
        let (field, own, factor) = (self.number(0), self.load(self.globals[0])?, self.number(31));
        let word = self.element(StorageClass::StorageBuffer, self.globals[3], &[field, own])?;
        let old = self.load(word)?;
        let scaled = self.spirv.i_mul(self.uint, None, old, factor)?;
        let mixed = self.spirv.i_add(self.uint, None, scaled, value)?;
        self.store(word, mixed)
    }

    fn value(&mut self, depth: u32, is_steady: bool) -> Result<Word> {
        if depth > 0 {
            let (a, b) = (self.value(depth - 1, is_steady)?, self.value(depth - 1, is_steady)?);
            let operation = [Builder::i_add, Builder::i_add, Builder::i_sub, Builder::i_mul, Builder::bitwise_xor];
            return operation[self.random.usize(..operation.len())](&mut self.spirv, self.uint, None, a, b);
        }
        let variables = if is_steady { STEADY } else { self.variables.len() };
        let pointer = match self.random.u32(..10) {
            0..2 => {
                let value = self.random.u32(1..9);
                return Ok(self.number(value));
            }
            2 if !is_steady => self.array_element()?,
            3 | 4 if !is_steady => self.globals[self.random.usize(..2)],
            _ => self.variables[self.random.usize(..variables)],
        };
        self.load(pointer)
    }

    /// A number below `limit`, which mostly differs between invocations.
    fn choice(&mut self, limit: u32) -> Result<Word> {
        let is_steady = self.random.u32(..4) == 0;
        let mut value = self.value(1, is_steady)?;
        if !is_steady {
            // The larger shifts keep whole gangs together.
            let (own, shift) = (self.load(self.globals[0])?, self.random.u32(..5));
            let shift = self.number(shift);
            let band = self.spirv.shift_right_logical(self.uint, None, own, shift)?;
            value = self.spirv.i_add(self.uint, None, value, band)?;
        }
        self.below(value, limit)
    }

    fn less(&mut self, a: Word, b: Word) -> Result<Word> {
        let boolean = self.spirv.type_bool();
        self.spirv.u_less_than(boolean, None, a, b)
    }

    fn statements(&mut self, count: u32, depth: u32) -> Result {
        (0..count).try_for_each(|_| match self.random.u32(..if depth == 0 { 8 } else { 18 }) {
            kind @ 0..8 => self.simple(kind),
            8..13 => self.branch(depth - 1),
            13 => self.switch(depth - 1),
            _ => self.repeat(depth - 1),
        })
    }

    fn simple(&mut self, kind: u32) -> Result {
        let (uint, mut target) = (self.uint, self.variables[self.random.usize(STEADY..self.variables.len())]);
        let mut value = self.value(1, kind < 2)?;
        match kind {
            0 | 1 => target = [self.variables[0], self.variables[1], self.globals[1]][self.random.usize(..3)],
            2 => target = self.array_element()?,
            3 => return self.record(value),
            4 => {
                let (scope, how) = (self.number(Scope::Subgroup as u32), self.random.usize(..2));
                let how = [GroupOperation::Reduce, GroupOperation::ExclusiveScan][how];
                value = self.spirv.group_non_uniform_i_add(uint, None, scope, how, value, None)?;
            }
            5 | 6 if !self.helpers.is_empty() => {
                let (helper, steady) = (self.helpers[self.random.usize(..self.helpers.len())], self.value(0, true)?);
                value = self.spirv.function_call(uint, None, helper, [steady, value, self.variables[5]])?;
            }
            _ => {}
        }
        self.store(target, value)
    }

    /// A block that ends in a jump, or goes on to `next`.
    fn arm(&mut self, label: Word, next: Word, depth: u32) -> Result {
        self.spirv.begin_block(Some(label))?;
        let count = self.random.u32(..3);
        self.statements(count, depth)?;
        let target = match self.random.u32(..12) {
            0 if self.random.bool() || !self.in_main => return self.leave(),
            1..4 => self.breaks,
            4..6 => self.continues,
            _ => None,
        };
        self.spirv.branch(target.unwrap_or(next))
    }

    fn branch(&mut self, depth: u32) -> Result {
        let [then, otherwise, merge] = [(); 3].map(|()| self.spirv.id());
        let (choice, one) = (self.choice(3)?, self.number(1));
        let (condition, has_else) = (self.less(choice, one)?, self.random.bool());
        self.spirv.selection_merge(merge, spirv::SelectionControl::NONE)?;
        self.spirv.branch_conditional(condition, then, if has_else { otherwise } else { merge }, [])?;
        self.arm(then, merge, depth)?;
        if has_else {
            self.arm(otherwise, merge, depth)?;
        }
        self.spirv.begin_block(Some(merge)).map(drop)
    }

    fn switch(&mut self, depth: u32) -> Result {
        let [first, second, default, merge] = [(); 4].map(|()| self.spirv.id());
        let selector = self.choice(5)?;
        self.spirv.selection_merge(merge, spirv::SelectionControl::NONE)?;
        let cases = [(0, first), (1, second), (3, second)].map(|(value, label)| (Operand::LiteralBit32(value), label));
        self.spirv.switch(selector, default, cases)?;
        let (outer, after_first) = (self.breaks.replace(merge), if self.random.bool() { second } else { merge });
        for (label, next) in [(first, after_first), (second, merge), (default, merge)] {
            self.arm(label, next, depth)?;
        }
        self.breaks = outer;
        self.spirv.begin_block(Some(merge)).map(drop)
    }

    /// Counts first, as a `while` loop might, or else in its continue block.
    fn repeat(&mut self, depth: u32) -> Result {
        let Some(counter) = self.counters.pop() else { return self.branch(depth) };
        let [header, test, body, continuing, merge] = [(); 5].map(|()| self.spirv.id());
        let (zero, one, counts_first) = (self.number(0), self.number(1), self.random.bool());
        let limit = if self.random.bool() { self.choice(5)? } else { self.number(3) };
        let count = |this: &mut Self| {
            let old = this.load(counter)?;
            let new = this.spirv.i_add(this.uint, None, old, one)?;
            this.store(counter, new)
        };
        self.store(counter, zero)?;
        self.spirv.branch(header)?;
        self.spirv.begin_block(Some(header))?;
        self.spirv.loop_merge(merge, continuing, spirv::LoopControl::NONE, [])?;
        self.spirv.branch(test)?;
        self.spirv.begin_block(Some(test))?;
        let round = self.load(counter)?;
        let goes_on = self.less(round, limit)?;
        self.spirv.branch_conditional(goes_on, body, merge, [])?;

        self.spirv.begin_block(Some(body))?;
        if counts_first {
            count(self)?;
        }
        let steady = self.variables[self.random.usize(..STEADY)];
        self.store(steady, round)?;
        let outer = (self.breaks.replace(merge), self.continues.replace(continuing));
        self.statements(3, depth)?;
        (self.breaks, self.continues) = outer;
        self.spirv.branch(continuing)?;
        self.spirv.begin_block(Some(continuing))?;
        if !counts_first {
            count(self)?;
        }
        self.spirv.branch(header)?;
        self.spirv.begin_block(Some(merge))?;
        let rounds = self.load(counter)?;
        if self.random.bool() { self.record(rounds) } else { Ok(()) }
    }
}
