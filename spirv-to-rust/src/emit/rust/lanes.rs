//! Where a function for gangs is spelled differently from a scalar one.

use super::expr::{Precedence, Printed};
use super::function::FunctionPrinter;
use super::{call, string};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{Binary, Expr, LaneOp, Op, Type};

impl FunctionPrinter<'_> {
    /// A function either has the instruction set, or is inlined into one that has: Rust can't do both.
    pub(super) fn print_in_lanes(&self, out: &mut Writer) {
        let is_inlined = self.function.lanes.is_some_and(|lanes| lanes.is_inlined);
        let mut function = Writer::default();
        function.open(code![self.signature(self.function.summary.is_method, false), " {"]);
        self.statements(&mut function);
        function.close("}");
        // A breakpoint on a line of the shader belongs in the scalar code.
        function.forget_locations();
        out.blank();
        if is_inlined {
            out.line("#[inline(always)]");
            out.append(function);
        } else {
            out.open("self::lanes::vectorized! {");
            out.append(function);
            out.close("}");
        }
    }

    /// `None` if the expression is spelled as in scalar code.
    pub(super) fn value_in_lanes(&self, expr: &Expr) -> Option<Printed> {
        let (printer, args) = (self.printer, &expr.args[..]);
        let values = |args: &[Expr]| args.iter().map(|arg| self.value(arg).code).collect::<Vec<_>>();
        let varying = || printer.ty_as(expr.ty, true);
        let code = match (&expr.op, expr.ty) {
            _ if !expr.is_varying => return None,
            (Op::Binary(op), _) => return Some(self.value(&args[0]).infix(*op, self.value_in(&args[1], true))),
            (Op::Negate, _) => {
                let operand = self.value(&args[0]).at_least(Precedence::Postfix);
                return Some(Printed::new(code!["-", operand], Precedence::Prefix));
            }
            (Op::Construct, Type::Struct(id)) => {
                let fields = self.module.types.structs[id].fields.iter().zip(values(args));
                let fields = fields.map(|(field, value)| code![format!("{}: ", field.name), value]).collect();
                let name = format!("{}::<{}> ", printer.lanes_type("Varying"), printer.ty(expr.ty));
                return Some(Printed::new(code![name, Code::list("{ ", fields, " }")], Precedence::Braces));
            }
            (Op::Construct, Type::Array(_)) => printer.construct(expr.ty, values(args)),
            (Op::Construct, Type::Matrix { .. }) => {
                call(printer.rt(&format!("Matrix{}", args.len())) + "::new", values(args))
            }
            (Op::Construct, _) => call(printer.rt(&format!("Vector{}", args.len())) + "::new", values(args)),
            (Op::Splat, Type::Vector(_, count)) => {
                call(printer.rt(&format!("Vector{count}")) + "::splat", values(args))
            }
            (Op::Convert, _) => call(format!("{}::<{}>", self.rt("convert"), varying()), values(args)),
            (Op::Bitcast, _) => call(format!("lanes::bitcast::<{}>", varying()), values(args)),
            (Op::Group(group), _) => {
                call(format!("self.state.{}", group.kind.name()), self.group_arguments(group, args))
            }
            _ => return None,
        };
        Some(Printed::new(code, Precedence::Postfix))
    }

    pub(super) fn lane_operation(&self, op: LaneOp, expr: &Expr) -> Printed {
        let args = &expr.args[..];
        let values = |args: &[Expr]| args.iter().map(|arg| self.value(arg).code).collect();
        let function = |name: &str| call(format!("lanes::{name}"), values(args));
        let method = |name: &str| self.base(&args[0]).method(name, values(&args[1..])).code;
        let code = match op {
            LaneOp::Broadcast if args[0].op == Op::Zero => {
                format!("lanes::zero::<{}>()", self.printer.ty(expr.ty)).into()
            }
            LaneOp::Broadcast => function("splat"),
            LaneOp::Any => method("any"),
            LaneOp::Blend => method("choose"),
            LaneOp::FirstActive => method("first"),
            LaneOp::AssumeUniform => method("shared"),
            LaneOp::Extract => method("lane"),
            LaneOp::Insert => method("set_lane"),
            LaneOp::Gather if args[1].is_varying => {
                self.picked_elements(args).method("get", vec![code!["|at| ", self.borrowed(&args[1])]]).code
            }
            LaneOp::Gather => {
                self.picked_elements(args).method("look_up", vec![code!["|at| ", self.value(&args[1]).code]]).code
            }
            LaneOp::Scatter => {
                let change = code!["|at, change| change.apply(&mut ", self.base(&args[1]).code, ")"];
                self.picked_elements(args).method("set", vec![self.value(&args[2]).code, change]).code
            }
            LaneOp::PickedIndex { .. } => unreachable!("it is printed with its array"),
            LaneOp::DivByLiteral => method("div_by"),
            LaneOp::RemByLiteral => method("rem_by"),
            LaneOp::Builtin(builtin) => function(builtin.name()),
            LaneOp::EachLane => {
                let name = if expr.ty == Type::Void { "for_each" } else { "collect" };
                self.base(&args[0]).method(name, vec![code!["|lane| ", self.value(&args[1]).code]]).code
            }
            LaneOp::CurrentLane => "lane".into(),
            LaneOp::BlameFirstActive => method("lead"),
            LaneOp::Access { op, path, at } => {
                self.memory(op, if expr.is_varying { "_lanes" } else { "_once" }, path, at, args)
            }
            LaneOp::UniformIndex => function("same"),
            LaneOp::VaryingIndex => function("each"),
            LaneOp::InlinedLookup => match &args[0].op {
                Op::Image(image) => self.image(image, "_inlined", &args[0].args, expr.ty),
                other => unreachable!("{other:?} is no image instruction"),
            },
            LaneOp::Outlined => self.outlined(&args[0]),
            LaneOp::BlockBreak => function("seam"),
        };
        Printed::new(code, Precedence::Postfix)
    }

    /// The checks of the indices in the place of a `Gather` or a `Scatter`, from the first to the last.
    fn picked_elements(&self, args: &[Expr]) -> Printed {
        let mut checks = Vec::new();
        for step in std::iter::successors(Some(&args[1]), |step| step.args.first()) {
            if let (Op::Index { name, at }, [whole, picked]) = (&step.op, &step.args[..])
                && let (Op::Lanes(LaneOp::PickedIndex { .. }), Some(length)) =
                    (&picked.op, self.module.types.part_count(whole.ty))
            {
                checks.push(vec![
                    self.value(&picked.args[0]).code,
                    length.to_string().into(),
                    string(name),
                    self.site(*at),
                ]);
            }
        }
        let names = ["elements"].into_iter().chain(std::iter::repeat("then"));
        checks.into_iter().rev().zip(names).fold(self.base(&args[0]), |chain, (check, name)| chain.method(name, check))
    }

    fn outlined(&self, operation: &Expr) -> Code {
        let function = match operation.op {
            Op::Lanes(LaneOp::Access { op, path, at }) => return self.memory(op, "_apart", path, at, &operation.args),
            Op::Binary(Binary::And) => "lanes::BitAnd::bitand".into(),
            Op::Binary(Binary::Or) => "lanes::BitOr::bitor".into(),
            Op::Binary(Binary::Xor) => "lanes::BitXor::bitxor".into(),
            Op::Binary(op) => format!("lanes::{op:?}::{}", format!("{op:?}").to_lowercase()),
            Op::Builtin(builtin) => self.rt(builtin.name()),
            Op::Lanes(LaneOp::Blend) => self.printer.lanes_type("Mask") + "::choose",
            ref other => unreachable!("`passes::lanes` never outlines {other:?}"),
        };
        let operands = operation.args.iter().map(|operand| self.borrowed(operand));
        call(format!("lanes::apart{}", operation.args.len()), [function.into()].into_iter().chain(operands).collect())
    }
}
