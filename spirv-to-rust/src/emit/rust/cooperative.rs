//! Cooperative matrices, whose operations are functions of their type.

use super::function::FunctionPrinter;
use super::{Printer, call};
use crate::emit::code::{Code, code};
use crate::ir::{CooperativeMatrix, Expr, GroupKind, GroupOp, GroupSignature, MatrixLines, MatrixUse, Type};

impl Printer<'_> {
    /// The type, without the parameters that have their defaults.
    pub(super) fn cooperative_type(&self, matrix: CooperativeMatrix) -> String {
        let mut parameters =
            vec![self.ty(Type::Scalar(matrix.scalar)), matrix.rows.to_string(), matrix.columns.to_string()];
        if matrix.usage != MatrixUse::Accumulator || matrix.is_of_workgroup {
            parameters.push(self.rt(&format!("Use{:?}", matrix.usage)));
        }
        parameters.extend(matrix.is_of_workgroup.then(|| self.rt("WorkgroupScope")));
        format!("{}<{}>", self.rt("CooperativeMatrix"), parameters.join(", "))
    }

    /// The path of a function of a type.
    pub fn function_of(&self, ty: Type, name: &str) -> String {
        format!("{}::{name}", self.ty(ty).replacen('<', "::<", 1))
    }
}

impl FunctionPrinter<'_> {
    pub(super) fn matrix_operation(&self, group: &GroupOp, args: &[Expr], ty: Type) -> Code {
        let (name, step) = (group.kind.name(), || Code::from(self.printer.step(group.step, self.function)));
        match group.kind.properties().signature {
            _ if group.kind == GroupKind::MatrixLength => call(self.printer.function_of(args[0].ty, name), vec![]),
            GroupSignature::OfMatrixType(_) => call(self.printer.function_of(args[0].ty, name), vec![step()]),
            GroupSignature::HeldElement => {
                call(self.printer.function_of(args[0].ty, name), vec![self.inferred(&args[1])])
            }
            GroupSignature::Gathering => self.value(&args[0]).method(name, vec![step()]).code,
            _ => call(
                self.printer.function_of(ty, name),
                args.iter().map(|it| self.borrowed(it)).chain([step()]).collect(),
            ),
        }
    }

    /// `place` is the path and its indices. `operands` are the stride, and for a store the matrix.
    pub(super) fn matrix_access(
        &self,
        expr: &Expr,
        lines: MatrixLines,
        place: Vec<Code>,
        operands: &[Expr],
        site: Code,
    ) -> Code {
        let layout = format!("{}::{}", self.rt("Lines"), if lines.are_columns { "columns" } else { "rows" });
        let lines = call(layout, vec![self.inferred(&operands[0]), lines.stride_unit.to_string().into()]);
        let memory = code!["&", self.base(&expr.args[0]).code];
        let list = [vec![memory], place, vec![lines, site]].concat();
        match operands.get(1) {
            Some(matrix) => self.base(matrix).method("store", list).code,
            None => call(self.printer.function_of(expr.ty, "load"), list),
        }
    }
}
