//! The operators that Rust and C have themselves.

use super::Builtin;

/// Both operands have one type, except that:
/// - arithmetic and bitwise operators also take a vector and its scalar, in either order;
/// - `Mul` is the linear-algebra product where an operand is a matrix.
///
/// Integers wrap. Comparisons are on scalars, and only `Ne` is true for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// On floats; on a scalar integer only by a positive literal (else see `Builtin::Div`).
    Div,
    /// On a scalar integer, by a positive literal.
    Rem,
    /// On a scalar integer, by a literal under its width. `Shr` is arithmetic on signed types.
    Shl,
    Shr,
    /// Bitwise on integers, logical on `bool`s. Both operands may be evaluated.
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    /// `&&` and `||` on scalar `bool`s. They occur only in `Phase::Raised`.
    AndThen,
    OrElse,
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        self.componentwise_comparison().is_some()
    }

    /// For a comparison, the builtin that does it for each component.
    pub fn componentwise_comparison(self) -> Option<Builtin> {
        use Binary::*;
        Some(match self {
            Eq => Builtin::Equal,
            Ne => Builtin::NotEqual,
            Lt => Builtin::LessThan,
            Le => Builtin::LessThanEqual,
            Gt => Builtin::GreaterThan,
            Ge => Builtin::GreaterThanEqual,
            Add | Sub | Mul | Div | Rem | Shl | Shr | And | Or | Xor | AndThen | OrElse => return None,
        })
    }

    /// For `And` and `Or`, the operator on `bool`s that skips its right operand where the left one decides.
    pub fn short_circuiting(self) -> Option<Binary> {
        match self {
            Binary::And => Some(Binary::AndThen),
            Binary::Or => Some(Binary::OrElse),
            _ => None,
        }
    }

    /// The operator, which Rust and C spell alike.
    pub fn symbol(self) -> &'static str {
        use Binary::*;
        match self {
            Add => "+",
            Sub => "-",
            Mul => "*",
            Div => "/",
            Rem => "%",
            Shl => "<<",
            Shr => ">>",
            And => "&",
            Or => "|",
            Xor => "^",
            Eq => "==",
            Ne => "!=",
            Lt => "<",
            Le => "<=",
            Gt => ">",
            Ge => ">=",
            AndThen => "&&",
            OrElse => "||",
        }
    }
}
