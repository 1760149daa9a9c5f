//! The state of one function while it is lowered, and the dispatch on opcodes.

use super::float_controls::FloatModes;
use super::pointer::Target;
use super::types::SpvType;
use super::{Definition, Lowering};
use crate::error::{Error, Result, ensure};
use crate::ir::{
    self, Body, Check, Expr, Function, Global, Id, Label, Local, Location, Scalar, Stage, StmtKind, Type, Types,
};
use crate::limits;
use crate::read::Instruction;
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Value {
    pub ty: Rc<SpvType>,
    pub form: Form,
}

/// What an id of a function stands for. Every expression in it is cheap to repeat, and gives the same each time.
#[derive(Clone)]
pub enum Form {
    /// A value. If the id has a pointer type, the value is a `u64` address.
    Expr(Expr),
    Pointer(Target),
    /// An image and a sampler, kept separate so that a lookup needn't make a handle.
    Combined(Expr, Expr),
}

pub struct Builder<'l, 'a> {
    pub lowering: &'l mut Lowering<'a>,
    pub function: Function,
    /// Boxed, since the table's empty slots would otherwise be most of a long function's memory.
    pub values: HashMap<u32, Box<Value>>,
    /// The variables that do no harm until something uses them, which then fails with the error.
    pub unusable: HashMap<u32, Error>,
    /// The statements of the innermost open body.
    pub body: Body,
    /// Statements that go before all others of the function.
    pub prologue: Body,
    pub at: Location,
    /// The first label that nothing has.
    pub next_label: u32,
    /// The stages of the entry points that reach the function.
    pub stages: Vec<Stage>,
    /// The variables that may be the attributes of a hit that it reports.
    pub attributes: Vec<Id<Global>>,
    pub modes: FloatModes,
}

/// How an opcode reads its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// A float that has arithmetic.
    Float,
    /// That, or a small float.
    AnyFloat,
    Signed,
    Unsigned,
    /// An integer of either signedness.
    Integer,
    Bool,
}

impl Class {
    /// The scalar or vector type of the same shape and width that this class computes in.
    pub fn of(self, ty: Type) -> Result<Type> {
        Ok(match (self, ty.shape().map(|(scalar, _)| scalar)) {
            (Class::Float, Some(Scalar::Float(kind))) if kind.is_small() => {
                return Err(Error::unsupported(format_args!("arithmetic on {}", kind.name())));
            }
            (Class::Signed, Some(Scalar::Uint(bits))) => ty.with_scalar(Scalar::Int(bits)),
            (Class::Unsigned, Some(Scalar::Int(bits))) => ty.with_scalar(Scalar::Uint(bits)),
            (Class::Signed | Class::Unsigned | Class::Integer, Some(Scalar::Int(_) | Scalar::Uint(_)))
            | (Class::Float | Class::AnyFloat, Some(Scalar::Float(_)))
            | (Class::Bool, Some(Scalar::Bool)) => ty,
            _ => return Err(mismatch()),
        })
    }
}

pub fn mismatch() -> Error {
    Error::invalid("an operand or the result has the wrong type")
}

impl<'l, 'a> Builder<'l, 'a> {
    pub fn new(lowering: &'l mut Lowering<'a>, at: Location) -> Self {
        Builder {
            lowering,
            function: Function::new(at),
            values: HashMap::new(),
            unusable: HashMap::new(),
            body: Vec::new(),
            prologue: Vec::new(),
            at,
            next_label: 0,
            stages: Vec::new(),
            attributes: Vec::new(),
            modes: FloatModes::default(),
        }
    }

    /// Lowers an instruction that is no part of control flow.
    pub fn instruction(&mut self, inst: &Instruction) -> Result<()> {
        self.at = inst.at;
        self.lowering.count_work(1)?;
        if Instruction::MIXED_DOT_PRODUCTS.contains(&inst.opcode) {
            return self.mixed_dot(inst);
        }
        let op = inst.op.ok_or_else(|| self.lowering.spirv.unsupported(inst))?;
        // Each family answers `false` to an opcode that is not its own.
        let lowered = self.memory(op, inst)?
            || self.untyped(op, inst)?
            || self.cooperative(op, inst)?
            || self.arithmetic(op, inst)?
            || self.composite(op, inst)?
            || self.conversion(op, inst)?
            || self.atomic(op, inst)?
            || self.image(op, inst)?
            || self.group(op, inst)?
            || self.ray(op, inst)?
            || self.stage(op, inst)?;
        match op {
            _ if lowered => Ok(()),
            Op::ExtInst => self.extended(inst),
            Op::FunctionCall => self.call(inst),
            Op::Phi | Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue => {
                Err(Error::invalid("the instruction is out of place"))
            }
            _ => Err(self.lowering.spirv.unsupported(inst)),
        }
    }

    pub fn types(&self) -> &Types {
        &self.lowering.module.types
    }

    pub fn result_type(&self, inst: &Instruction) -> Result<Type> {
        Ok(self.lowering.ty(inst.ty)?.ty)
    }

    pub fn value(&self, id: u32) -> Result<Value> {
        if let Some(value) = self.values.get(&id) {
            return Ok(Value::clone(value));
        }
        if let Some(error) = self.unusable.get(&id) {
            return Err(error.clone());
        }
        match self.lowering.definition(id)? {
            Definition::Value(value) => Ok(value.clone()),
            Definition::Variable(global, ty) => {
                Ok(Value { ty: ty.clone(), form: Form::Pointer(self.global(*global)?) })
            }
            _ => Err(Error::invalid(format_args!("%{id} is not a value"))),
        }
    }

    /// The value as an expression. A pointer becomes an address.
    pub fn expr(&mut self, id: u32) -> Result<Expr> {
        match self.value(id)?.form {
            Form::Expr(expr) => Ok(expr),
            Form::Pointer(target) => self.address(target),
            Form::Combined(image, sampler) => Ok(Expr::new(ir::Op::Combine, vec![image, sampler], Type::SampledImage)),
        }
    }

    pub fn operand(&mut self, inst: &Instruction, index: usize) -> Result<Expr> {
        self.expr(inst.word(index)?)
    }

    pub fn operand_as(&mut self, inst: &Instruction, index: usize, ty: Type) -> Result<Expr> {
        let operand = self.operand(inst, index)?;
        self.coerce(operand, ty)
    }

    /// An operand of any width and shape, with the signedness that the class asks for.
    pub fn operand_in(&mut self, inst: &Instruction, index: usize, class: Class) -> Result<Expr> {
        let operand = self.operand(inst, index)?;
        let ty = class.of(operand.ty)?;
        Ok(operand.bitcast(ty))
    }

    /// A scalar integer operand of any type, as a `u32`.
    pub fn operand_u32(&mut self, inst: &Instruction, index: usize) -> Result<Expr> {
        let operand = self.operand_in(inst, index, Class::Unsigned)?.convert(Scalar::U32);
        self.coerce(operand, Type::U32)
    }

    /// The first `count` operands, each as a `ty`.
    pub fn operands_as(&mut self, inst: &Instruction, count: usize, ty: Type) -> Result<Vec<Expr>> {
        (0..count).map(|index| self.operand_as(inst, index, ty)).collect()
    }

    pub fn push(&mut self, kind: StmtKind) {
        self.body.push(kind.at(self.at));
    }

    pub fn new_label(&mut self) -> Label {
        self.next_label += 1;
        Label(self.next_label - 1)
    }

    /// Runs an operation that has no result.
    pub fn perform(&mut self, op: ir::Op, args: Vec<Expr>) {
        self.push(StmtKind::Eval(Expr::new(op, args, Type::Void)));
    }

    /// Faults where `condition` holds. `place` starts with a variable's name, and `message` has a `{}` for each value.
    pub fn report_if(&mut self, condition: Expr, check: Check, place: &str, message: &str, values: Vec<Expr>) {
        let variable = place.split('[').next().unwrap_or_default().into();
        let report = ir::Op::Report { check, variable, message: message.into(), at: self.at };
        self.push(StmtKind::when(condition, vec![StmtKind::Eval(Expr::new(report, values, Type::Void)).at(self.at)]));
    }

    /// Collects the statements that `fill` makes.
    pub fn nested(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Body> {
        let outer = std::mem::take(&mut self.body);
        fill(self)?;
        Ok(std::mem::replace(&mut self.body, outer))
    }

    /// Evaluates the expression here, into a temporary unless it is constant. The result is cheap to repeat.
    pub fn materialize(&mut self, value: Expr) -> Expr {
        if matches!(value.op, ir::Op::Literal(_) | ir::Op::Zero | ir::Op::Constant(_)) {
            return value;
        }
        let temporary = self.function.temporary(value.ty);
        self.push(StmtKind::Assign(temporary.clone(), value));
        temporary
    }

    /// Adds the local for an id, with its name and precision.
    pub fn local_for(&mut self, inst: &Instruction, ty: Type) -> Result<Id<Local>> {
        ensure!(ty != Type::Void, "a value has no type");
        if self.types().is_unsized(ty) {
            return Err(Error::unsupported("a runtime array as a value"));
        }
        let fits = limits::VARIABLE_BYTES.check(self.types().bytes(ty));
        fits.map_err(|error| self.lowering.blame_constants(&[inst.ty], error))?;
        let annotations = &self.lowering.spirv.annotations;
        Ok(self.function.locals.add(Local {
            source_name: self.lowering.local_name(inst).into(),
            relaxed: annotations.of(inst.id).has(Decoration::RelaxedPrecision),
            is_precise: self.lowering.is_precise(inst),
            ..Local::temporary(ty)
        }))
    }

    /// Makes `value`, evaluated here, the instruction's result.
    pub fn define(&mut self, inst: &Instruction, value: Expr) -> Result<()> {
        let value = self.coerce(value, self.result_type(inst)?)?;
        let local = self.local_for(inst, value.ty)?;
        let local = self.function.local(local);
        self.push(StmtKind::Assign(local.clone(), value));
        self.bind(inst, Form::Expr(local))
    }

    /// As `define`, but a small value that is only made of other results is repeated at each use.
    pub fn define_inline(&mut self, inst: &Instruction, value: Expr) -> Result<()> {
        let mut size = 0;
        value.walk(&mut |_| size += 1);
        let is_named = !self.lowering.spirv.annotations.name(inst.id).is_empty();
        if size > 9 || is_named || value.ty != self.result_type(inst)? {
            return self.define(inst, value);
        }
        self.bind(inst, Form::Expr(value))
    }

    pub fn bind(&mut self, inst: &Instruction, form: Form) -> Result<()> {
        let value = Box::new(Value { ty: self.lowering.ty(inst.ty)?, form });
        ensure!(self.values.insert(inst.id, value).is_none(), "%{} is defined twice", inst.id);
        Ok(())
    }
}
