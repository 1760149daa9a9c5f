//! Spells arithmetic on vectors out, component by component, for the sake of debug builds.
//!
//! Unoptimised, each operation on a vector is a call. Its operands are copied for it, with wide loads of what narrow
//! stores have just written, and the processor stalls at each. Operators on scalars stay in registers.
//!
//! - Needs: `Phase::Prepared`, and code that nobody reads, since a debugger shows the shader's source in its place.
//! - Leaves: the same operations in the same order as the runtime's, so results keep their bits.
//! - Order: after lanes have branched off, and before the lazy `nest`, while a temporary can stand before any statement.

use super::manager::each_function;
use crate::ir::{
    Binary, Body, Builtin, Expr, Function, Location, Module, Op, Scalar, StmtKind, Type, expand_stmts, walk_exprs,
};

/// Spelled out, an operation takes rustc about twice as long. A module with more than this many keeps its vectors.
const MOST_OPERATIONS: usize = 400;

pub fn run(module: &mut Module) {
    let mut operations = 0;
    for function in module.functions.values() {
        walk_exprs(&function.body, &mut |expr| operations += usize::from(is_arithmetic(expr)));
    }
    module.has_split_vectors = operations <= MOST_OPERATIONS;
    if module.has_split_vectors {
        each_function(module, split);
    }
}

fn split(function: &mut Function, module: &Module) {
    let mut body = std::mem::take(&mut function.body);
    expand_stmts(&mut body, &mut |mut stmt, out| {
        let may_hoist = |part: &Expr| is_arithmetic(part) || matches!(part.op, Op::Splat | Op::Extend | Op::Swizzle(_));
        let hoists = stmt.exprs().into_iter().any(|expr| expr.any(&may_hoist));
        let mut splitter = Splitter { function, module, at: stmt.at, hoists, out };
        match &mut stmt.kind {
            StmtKind::Assign(_, value) => *value = splitter.value(value.take()),
            _ => stmt.exprs_mut().into_iter().for_each(|value| *value = splitter.value(value.take())),
        }
        out.push(stmt);
    });
    function.body = body;
}

/// Whether Rust has operators for the type's components.
fn is_primitive(ty: Type) -> bool {
    ty.shape().is_some_and(|(scalar, _)| scalar.is_primitive() && scalar != Scalar::Bool)
}

/// Whether it computes with vectors, in a way that can be spelled out.
fn is_arithmetic(expr: &Expr) -> bool {
    use Binary::*;
    use Builtin::{Cross, Distance, Dot, Length, Normalize};
    let is_known = match expr.op {
        Op::Binary(Div) | Op::Builtin(Dot | Length | Distance | Normalize | Cross) => expr.ty.is_float(),
        Op::Binary(Add | Sub | Mul | And | Or | Xor) | Op::Negate | Op::Convert | Op::Builtin(_) => {
            expr.is_componentwise()
        }
        _ => false,
    };
    let types = || expr.args.iter().map(|arg| arg.ty);
    is_known && is_primitive(expr.ty) && types().all(is_primitive) && types().any(|ty| matches!(ty, Type::Vector(..)))
}

/// Whether its components are there for the taking.
fn only_moves(expr: &Expr) -> bool {
    let is_plain_place = expr.is_place() && !expr.is_indexed();
    is_plain_place || matches!(expr.op, Op::Construct | Op::Splat | Op::Extend | Op::Swizzle(_) | Op::Zero)
}

struct Splitter<'a> {
    function: &'a mut Function,
    module: &'a Module,
    at: Location,
    /// Whether some of the statement's operands may get statements of their own.
    hoists: bool,
    out: &'a mut Body,
}

impl Splitter<'_> {
    /// The same value, with its vectors put together only where something takes them whole.
    fn value(&mut self, mut expr: Expr) -> Expr {
        let ty = expr.ty;
        let is_vector = |ty| matches!(ty, Type::Vector(..)) && is_primitive(ty);
        match expr.op {
            _ if is_arithmetic(&expr) || is_vector(ty) && only_moves(&expr) => Expr::join(self.components(expr), ty),
            Op::Part(index) if is_vector(expr.args[0].ty) && is_arithmetic(&expr.args[0]) => {
                self.picked(expr.args.remove(0), &[index as u8]).remove(0)
            }
            _ => self.with_split_operands(expr),
        }
    }

    /// An operand that can fault is evaluated now, so that no later one is hoisted past it and faults first.
    fn in_order(&mut self, operand: Expr) -> Expr {
        let value = self.value(operand);
        let is_hoisted = self.hoists && value.ty.shape().is_some() && !self.module.is_speculatable(&value);
        if is_hoisted { self.shared(value) } else { value }
    }

    /// Places stay as they are, since something may write to them or borrow them.
    fn with_split_operands(&mut self, mut expr: Expr) -> Expr {
        let by_ref: Vec<bool> = match expr.op {
            Op::Call(callee, _) => self.module.functions[callee].by_ref().collect(),
            Op::Part(_) | Op::Index { .. } => vec![expr.args[0].is_place()],
            _ => vec![],
        };
        for (position, arg) in expr.args.iter_mut().enumerate() {
            if by_ref.get(position) != Some(&true) {
                *arg = self.in_order(arg.take());
            }
        }
        expr
    }

    /// What can stand for the value any number of times.
    fn shared(&mut self, value: Expr) -> Expr {
        if value.as_literal().is_some() || value.is_place() && !value.is_indexed() {
            return value;
        }
        let temporary = self.function.temporary(value.ty);
        self.out.push(StmtKind::Let(temporary.as_local().expect("a temporary is a local"), value).at(self.at));
        temporary
    }

    fn shared_components(&mut self, vector: Expr) -> Vec<Expr> {
        self.components(vector).into_iter().map(|component| self.shared(component)).collect()
    }

    /// These components of a vector. The others are still evaluated if that can be noticed.
    fn picked(&mut self, vector: Expr, indices: &[u8]) -> Vec<Expr> {
        let mut all = self.components(vector);
        for (index, component) in (0..).zip(&mut all) {
            match indices.iter().filter(|&&picked| picked == index).count() {
                0 if self.module.is_speculatable(component) => {}
                1 => {}
                _ => *component = self.shared(component.take()),
            }
        }
        indices.iter().map(|&index| all[usize::from(index)].clone()).collect()
    }

    /// A scalar stands for each of `count` components.
    fn operand(&mut self, operand: Expr, count: usize) -> Vec<Expr> {
        match operand.ty {
            Type::Vector(..) => self.components(operand),
            _ => {
                let scalar = self.value(operand);
                vec![self.shared(scalar); count]
            }
        }
    }

    /// Those of a vector, or the one result of a reduction. Each must be used exactly once.
    fn components(&mut self, mut expr: Expr) -> Vec<Expr> {
        let (scalar, count) = expr.ty.shape().expect("it is a scalar or a vector");
        let count = usize::from(count);
        if !is_arithmetic(&expr) {
            return match expr.op {
                Op::Construct => expr.args.into_iter().map(|arg| self.in_order(arg)).collect(),
                Op::Splat => self.operand(expr.args.remove(0), count),
                Op::Extend => [self.components(expr.args.remove(0)), vec![self.in_order(expr.args.remove(0))]].concat(),
                Op::Swizzle(indices) => self.picked(expr.args.remove(0), &indices),
                Op::Zero => expr.split(),
                _ => {
                    let whole = self.with_split_operands(expr);
                    self.shared(whole).split()
                }
            };
        }
        let mut args = std::mem::take(&mut expr.args);
        let mut next = || args.remove(0);
        match expr.op {
            Op::Builtin(Builtin::Dot) => vec![dot(self.components(next()), self.components(next()))],
            Op::Builtin(Builtin::Length) => vec![length(self.shared_components(next()))],
            Op::Builtin(Builtin::Distance) => vec![length(self.shared_components(next().binary(Binary::Sub, next())))],
            Op::Builtin(Builtin::Normalize) => {
                let vector = self.shared_components(next());
                let length = self.shared(length(vector.clone()));
                vector.into_iter().map(|component| component.binary(Binary::Div, length.clone())).collect()
            }
            Op::Builtin(Builtin::Cross) => {
                let (a, b) = (self.shared_components(next()), self.shared_components(next()));
                let product = |a: &[Expr], b: &[Expr], axis: usize| {
                    a[(axis + 1) % 3].clone().binary(Binary::Mul, b[(axis + 2) % 3].clone())
                };
                (0..3).map(|axis| product(&a, &b, axis).binary(Binary::Sub, product(&b, &a, axis))).collect()
            }
            op => {
                let mut operands: Vec<_> = args.into_iter().map(|arg| self.operand(arg, count).into_iter()).collect();
                let component = |_| {
                    Expr::new(op.clone(), operands.iter_mut().flat_map(Iterator::next).collect(), Type::Scalar(scalar))
                };
                (0..count).map(component).collect()
            }
        }
    }
}

fn dot(a: Vec<Expr>, b: Vec<Expr>) -> Expr {
    let products = a.into_iter().zip(b).map(|(a, b)| a.binary(Binary::Mul, b));
    products.reduce(|sum, product| sum.binary(Binary::Add, product)).expect("a vector has components")
}

fn length(vector: Vec<Expr>) -> Expr {
    let square = dot(vector.clone(), vector);
    let ty = square.ty;
    Expr::builtin(Builtin::Sqrt, vec![square], ty)
}
