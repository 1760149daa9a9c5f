//! Cooperative matrices: a struct with all elements for each type, and a function for each operation on it.

use super::Emitter;
use super::expr::call;
use super::helpers::Size;
use super::names::short;
use super::types::{description, number};
use crate::emit::code::Code;
use crate::ir::{CooperativeMatrix, Expr, GroupKind, GroupOp, GroupSignature, MatrixLines, Path, Type};

/// `f16_16x8_a`: how the names of the type and of its functions start.
pub fn stem(matrix: CooperativeMatrix) -> String {
    let (component, scope) =
        (short(Type::Scalar(matrix.scalar)), if matrix.is_of_workgroup { "_workgroup" } else { "" });
    format!("{component}_{}x{}_{:?}{scope}", matrix.rows, matrix.columns, matrix.usage).to_lowercase()
}

fn matrix_of(ty: Type) -> CooperativeMatrix {
    if let Type::Cooperative(matrix) = ty { matrix } else { unreachable!("{ty:?} is no cooperative matrix") }
}

/// A pointer to the support header's `sr_matrix`.
fn described(ty: Type, elements: &str) -> String {
    let CooperativeMatrix { scalar, rows, columns, usage, is_of_workgroup } = matrix_of(ty);
    let component = description(Type::Scalar(scalar));
    format!("&(sr_matrix){{{component}, {rows}, {columns}, {}, {is_of_workgroup}, {elements}}}", usage as u8)
}

/// The load or the store of the elements that an invocation holds.
pub struct Transfer<'a> {
    pub matrix: Type,
    pub lines: MatrixLines,
    pub path: &'a Path,
    pub is_at_address: bool,
    /// The byte offset of the indices `i0` and so on.
    pub offset: String,
    /// An `sr_access` for a fault to name.
    pub place: String,
}

impl Transfer<'_> {
    /// `copy` is the access to the element at `position`.
    pub fn statements(&self, copy: String) -> Vec<String> {
        let Transfer { lines: MatrixLines { are_columns, stride_unit }, offset, place, .. } = self;
        let last = self.path.dims.len() - 1;
        let (step, base) = (self.path.dims[last].stride, if self.is_at_address { "memory" } else { "0" });
        let mut body = vec![
            format!("const sr_matrix *type = {};", described(self.matrix, "NULL")),
            format!("uint64_t base = {base}, stride_bytes = stride * UINT64_C({stride_unit});"),
            format!("uint32_t length = sr_library_matrix_length(type), first = i{last};"),
            format!("sr_check_matrix(type, {place}, base + ({offset}), {are_columns}, stride_bytes);"),
            "for (uint32_t held = 0; held < length; held++) {".into(),
            "    size_t position = sr_library_matrix_position(type, held);".into(),
            format!("    uint64_t distance = sr_matrix_distance(type, position, {are_columns}, stride_bytes);"),
            format!("    i{last} = first + sr_matrix_steps(distance / {step});"),
            format!("    uint64_t offset = ({offset}) + distance % {step};"),
        ];
        body.extend(self.is_at_address.then(|| format!("    memory = base + distance % {step};")));
        body.extend([format!("    {copy}"), "}".into()]);
        body
    }
}

impl Emitter<'_> {
    fn matrix_helper(&mut self, ty: Type, verb: &str, result: Type, parameters: &str, body: Vec<String>) -> String {
        let result = self.ty(result);
        self.define_helper(Size::Large, format!("{}_{verb}", stem(matrix_of(ty))), &result, parameters, body)
    }

    /// The function that gives the position of an element which the invocation holds.
    pub(super) fn held_helper(&mut self, ty: Type) -> String {
        let body = vec![format!("return sr_held({}, index, name, site);", described(ty, "NULL"))];
        self.matrix_helper(ty, "held", Type::U64, "int64_t index, const char *name, const sr_site *site", body)
    }

    pub(super) fn splat_helper(&mut self, ty: Type) -> String {
        let matrix = matrix_of(ty);
        let fill = format!("for (size_t i = 0; i < {}; i++) matrix.at[i] = value;", matrix.elements());
        let body = vec![format!("{} matrix;", self.ty(ty)), fill, "return matrix;".into()];
        self.matrix_helper(ty, "splat", ty, &format!("{} value", number(Type::Scalar(matrix.scalar))), body)
    }

    pub(super) fn matrix_operation(&mut self, expr: &Expr, op: &GroupOp) -> Code {
        let (own, verb) = (expr.args[0].ty, op.kind.name());
        if op.kind == GroupKind::MatrixLength {
            let body = vec![format!("return sr_library_matrix_length({});", described(own, "NULL"))];
            return call(self.matrix_helper(own, verb, Type::U32, "void", body), vec![]);
        }
        if op.kind == GroupKind::MatrixPosition {
            let body = vec![format!("return (uint32_t)sr_library_matrix_position({}, index);", described(own, "NULL"))];
            return call(self.matrix_helper(own, verb, Type::U32, "uint32_t index", body), self.exprs(&expr.args[1..]));
        }
        let wait =
            |function: &str, arguments: String| format!("SR_WAIT(sr_library_matrix_{function}({arguments}, step));");
        let (name, operands) = match op.kind.properties().signature {
            GroupSignature::OfMatrixType(_) => {
                let body = vec![wait("meet", described(own, "NULL"))];
                (self.matrix_helper(own, verb, Type::Void, "sr_step *step", body), vec![])
            }
            GroupSignature::Gathering => {
                let body = vec![wait("gather", described(own, "matrix.at")), "return matrix;".into()];
                let parameters = format!("{} matrix, sr_step *step", self.ty(own));
                (self.matrix_helper(own, "gather", own, &parameters, body), self.exprs(&expr.args))
            }
            _ => (self.product_helper(expr, op.kind), self.exprs(&expr.args)),
        };
        call(name, operands.into_iter().chain([self.step(op.step).into()]).collect())
    }

    fn product_helper(&mut self, expr: &Expr, kind: GroupKind) -> String {
        let (mut parameters, mut body) = (String::new(), vec![format!("{} result;", self.ty(expr.ty))]);
        let mut verb = kind.name().to_string();
        for (operand, name) in expr.args.iter().zip(["a", "b", "c"]) {
            parameters += &format!("{} {name}, ", self.ty(operand.ty));
            verb += &format!("_{}", stem(matrix_of(operand.ty)));
            body.push(format!("const sr_matrix *of_{name} = {};", described(operand.ty, &format!("{name}.at"))));
        }
        let saturates = kind == GroupKind::MatrixSaturatingMulAdd;
        body.extend([
            format!("const sr_matrix *of_result = {};", described(expr.ty, "result.at")),
            format!("SR_WAIT(sr_library_matrix_mul_add(of_result, of_a, of_b, of_c, {saturates}, step));"),
            "return result;".into(),
        ]);
        self.matrix_helper(expr.ty, &verb, expr.ty, &(parameters + "sr_step *step"), body)
    }
}
