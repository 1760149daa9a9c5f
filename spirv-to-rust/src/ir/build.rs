//! Short ways to make well-typed expressions.

use super::{Binary, Builtin, Expr, Op, Scalar, Type, Types};

impl Expr {
    pub fn new(op: Op, args: Vec<Expr>, ty: Type) -> Expr {
        Expr { op, args, ty, is_varying: false }
    }

    pub fn literal(scalar: Scalar, bits: u64) -> Expr {
        Expr::new(Op::Literal(scalar.truncate(bits)), vec![], Type::Scalar(scalar))
    }

    pub fn u32(value: u32) -> Expr {
        Expr::literal(Scalar::U32, value.into())
    }

    pub fn bool(value: bool) -> Expr {
        Expr::literal(Scalar::Bool, value.into())
    }

    pub fn zero(ty: Type) -> Expr {
        match ty {
            Type::Scalar(scalar) => Expr::literal(scalar, 0),
            _ => Expr::new(Op::Zero, vec![], ty),
        }
    }

    /// A small whole number in each component of a scalar or a vector.
    pub fn number(ty: Type, value: i8) -> Expr {
        let (scalar, components) = ty.shape().unwrap_or((Scalar::I32, 1));
        let bits = match scalar {
            Scalar::Float(kind) => kind.encode(value.into()),
            _ => value as u64,
        };
        Expr::literal(scalar, bits).splat(components)
    }

    pub fn builtin(builtin: Builtin, args: Vec<Expr>, ty: Type) -> Expr {
        Expr::new(Op::Builtin(builtin), args, ty)
    }

    /// A builtin of this one operand, whose result has the same type.
    pub fn apply(&self, builtin: Builtin) -> Expr {
        Expr::builtin(builtin, vec![self.clone()], self.ty)
    }

    /// A builtin of this one operand, whose result has a `bool` for each component.
    pub fn test(&self, builtin: Builtin) -> Expr {
        Expr::builtin(builtin, vec![self.clone()], self.ty.with_scalar(Scalar::Bool))
    }

    /// A float in each component of a scalar or a vector of floats.
    pub fn float(ty: Type, value: f64) -> Expr {
        let Some((scalar @ Scalar::Float(kind), components)) = ty.shape() else { unreachable!("{ty:?} is no float") };
        Expr::literal(scalar, kind.encode(value)).splat(components)
    }

    /// This scalar in each of so many components.
    pub fn splat(self, components: u8) -> Expr {
        match self.ty {
            Type::Scalar(scalar) if components > 1 => {
                Expr::new(Op::Splat, vec![self], Type::Vector(scalar, components))
            }
            _ => self,
        }
    }

    /// An operator whose result has the type of `self`.
    pub fn binary(self, op: Binary, right: Expr) -> Expr {
        let (ty, is_varying) = (self.ty, self.is_varying);
        Expr { op: Op::Binary(op), args: vec![self, right], ty, is_varying }
    }

    /// A comparison of scalars, or of vectors by component.
    pub fn compare(self, op: Binary, right: Expr) -> Expr {
        let ty = self.ty.with_scalar(Scalar::Bool);
        let componentwise = op.componentwise_comparison().filter(|_| ty != Type::BOOL);
        let op = componentwise.map_or(Op::Binary(op), Op::Builtin);
        Expr::new(op, vec![self, right], ty)
    }

    /// The complement, spelled as simply as possible.
    pub fn not(mut self) -> Expr {
        use Binary::*;
        let ordered = self.args.first().is_some_and(|arg| !arg.ty.is_float());
        let opposite = match self.op {
            Op::Not => return self.args.remove(0),
            Op::Literal(bits) if self.ty == Type::BOOL => return Expr::bool(bits == 0),
            Op::Binary(Eq) => Ne,
            Op::Binary(Ne) => Eq,
            Op::Binary(Lt) if ordered => Ge,
            Op::Binary(Le) if ordered => Gt,
            Op::Binary(Gt) if ordered => Le,
            Op::Binary(Ge) if ordered => Lt,
            _ => {
                let ty = self.ty;
                return Expr::new(Op::Not, vec![self], ty);
            }
        };
        Expr { op: Op::Binary(opposite), ..self }
    }

    /// `Any` or `All` of a vector of `bool`s; a scalar stays as it is.
    pub fn reduce(self, builtin: Builtin) -> Expr {
        if self.ty == Type::BOOL { self } else { Expr::builtin(builtin, vec![self], Type::BOOL) }
    }

    /// Chooses by this `bool`, or for each component by this vector of them.
    pub fn select(self, if_true: Expr, if_false: Expr) -> Expr {
        let op = if self.ty == Type::BOOL { Op::Select } else { Op::Builtin(Builtin::Select) };
        let ty = if_true.ty;
        Expr::new(op, vec![self, if_true, if_false], ty)
    }

    /// Converts each component of a scalar or a vector. A `bool` is 0 or 1, and a number is true
    /// unless it is zero.
    pub fn convert(self, to: Scalar) -> Expr {
        let ty = self.ty.with_scalar(to);
        match (self.ty.scalar(), &self.op) {
            (Some(from), _) if from == to => self,
            _ if to == Scalar::Bool => {
                let zero = Expr::number(self.ty, 0);
                self.compare(Binary::Ne, zero)
            }
            (Some(Scalar::Bool), _) if self.ty != Type::BOOL || to.is_float() => {
                self.select(Expr::number(ty, 1), Expr::number(ty, 0))
            }
            (Some(from @ Scalar::Int(_)), &Op::Literal(bits)) if to.is_integer() => {
                Expr::literal(to, from.sign_extend(bits) as u64)
            }
            (Some(Scalar::Uint(_) | Scalar::Bool), &Op::Literal(bits)) if to.is_integer() => Expr::literal(to, bits),
            _ => Expr::new(Op::Convert, vec![self], ty),
        }
    }

    /// Small floats as `f32`s, which can be computed with and printed. Any other value stays as it is.
    pub fn widened(self) -> Expr {
        if self.ty.is_small_float() { self.convert(Scalar::F32) } else { self }
    }

    pub fn bitcast(self, ty: Type) -> Expr {
        match (self.ty.shape(), ty.shape()) {
            _ if self.ty == ty => self,
            (Some((from, a)), Some((to, b))) if a == b && from.is_integer() && to.is_integer() => self.convert(to),
            _ => Expr::new(Op::Bitcast, vec![self], ty),
        }
    }

    /// The given components of a vector: a scalar if there is one. A scalar is its own component 0.
    /// The other components may be dropped, so they must have no effect.
    pub fn swizzle(mut self, components: &[u8]) -> Expr {
        let Type::Vector(scalar, count) = self.ty else {
            return self.splat(components.len() as u8);
        };
        let ty = Type::of(scalar, components.len() as u8);
        match (components, &self.op) {
            (&[index], Op::Construct) => self.args.swap_remove(index.into()),
            (&[index], Op::Extend) if index + 1 == count => self.args.swap_remove(1),
            (_, Op::Extend) if components.iter().all(|index| index + 1 < count) => {
                self.args.swap_remove(0).swizzle(components)
            }
            (_, Op::Zero) => Expr::zero(ty),
            (&[index], _) => Expr::new(Op::Part(index.into()), vec![self], ty),
            _ if components.iter().copied().eq(0..count) => self,
            _ => Expr::new(Op::Swizzle(components.to_vec()), vec![self], ty),
        }
    }

    /// The first so many components of a vector.
    pub fn first_components(self, count: u8) -> Expr {
        self.swizzle(&[0, 1, 2, 3][..count.into()])
    }

    /// A field or an element, if there is one at `index`.
    pub fn part(mut self, index: u32, types: &Types) -> Option<Expr> {
        let ty = types.part(self.ty, index)?;
        Some(match self.op {
            Op::Construct => self.args.swap_remove(index as usize),
            Op::Zero => Expr::zero(ty),
            _ => Expr::new(Op::Part(index), vec![self], ty),
        })
    }

    /// The components of a scalar or a vector, or the columns of a matrix. Repeats `self`.
    pub fn split(&self) -> Vec<Expr> {
        match self.ty {
            Type::Vector(_, count) => (0..count).map(|index| self.clone().swizzle(&[index])).collect(),
            Type::Matrix { scalar, columns, rows } => (0..columns.into())
                .map(|index| Expr::new(Op::Part(index), vec![self.clone()], Type::Vector(scalar, rows)))
                .collect(),
            _ => vec![self.clone()],
        }
    }

    /// The inverse of `split`.
    pub fn join(mut parts: Vec<Expr>, ty: Type) -> Expr {
        match ty {
            Type::Scalar(_) => parts.remove(0),
            _ => Expr::new(Op::Construct, parts, ty),
        }
    }
}
