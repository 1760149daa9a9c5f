//! Accesses to buffers, workgroup memory and device addresses: an inline function for each path
//! and operation, whose fast path is one comparison.

use super::Emitter;
use super::cooperative::Transfer;
use super::expr::call;
use super::helpers::Size;
use super::names::{short, words};
use super::notation::local;
use super::resources::copy_out;
use super::types::number;
use crate::emit::code::Code;
use crate::ir::{Access, Atomic, Binary, Builtin, Expr, Id, Location, MemoryOp, Op, Path, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    Buffer,
    Workgroup,
    Device,
}

/// The word for it in the support header's names.
impl std::fmt::Display for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Memory::Buffer => "buffer",
            Memory::Workgroup => "workgroup",
            Memory::Device => "device",
        })
    }
}

impl Emitter<'_> {
    pub(super) fn memory(&mut self, expr: &Expr, op: MemoryOp, id: Id<Path>, at: Location) -> Code {
        let path = &self.module.paths[id];
        let (kind, memory) = match expr.args[0].op {
            Op::Workgroup => (Memory::Workgroup, "&self->workgroup".into()),
            Op::Device => (Memory::Device, self.expr(&expr.args[0].args[0])),
            _ => (Memory::Buffer, self.address(&expr.args[0])),
        };
        let (verb, values): (String, &[&str]) = match op {
            MemoryOp::Load => ("load".into(), &[]),
            MemoryOp::Store => ("store".into(), &["value"]),
            MemoryOp::LoadMatrix(_) => ("load_matrix".into(), &["stride"]),
            MemoryOp::StoreMatrix(_) => ("store_matrix".into(), &["stride", "matrix"]),
            MemoryOp::Atomic(atomic) => (format!("atomic_{atomic:?}").to_lowercase(), &["value"]),
            MemoryOp::CompareExchange => ("compare_exchange".into(), &["expected", "value"]),
            MemoryOp::ArrayLength { .. } => ("length_of".into(), &[]),
            MemoryOp::Address { .. } => ("address_of".into(), &[]),
        };
        let ty = if path.ty == Type::Void { expr.ty } else { path.ty };
        let wanted = self.private_name(format!("{}_{verb}_{}", short(ty), words(&path.name)));
        let operands = &expr.args[1 + path.dims.len()..];
        // What a matrix is stored from, or loaded into.
        let moved = operands.get(1).map_or(expr.ty, |matrix| matrix.ty);
        let (name, is_new) = self.shared_name(format!("{id:?} {kind} {op:?} {moved:?}"), &wanted);
        if is_new {
            let mut parameters = vec![if kind == Memory::Device {
                "uint64_t memory".into()
            } else {
                format!("const sr_{kind} *memory")
            }];
            parameters.extend((0..path.dims.len()).map(|i| format!("uint32_t i{i}")));
            parameters.extend(values.iter().zip(operands).map(|(name, value)| format!("{} {name}", self.ty(value.ty))));
            parameters.push("sr_site *site".into());
            let (result, body) = (self.ty(expr.ty), self.access(op, id, kind, moved));
            let size = if let Type::Cooperative(_) = moved { Size::Large } else { Size::Small };
            self.define_helper(size, name.clone(), &result, &parameters.join(", "), body);
        }
        let args = [vec![memory], self.exprs(&expr.args[1..]), vec![self.site(at).into()]];
        call(name, args.concat())
    }

    /// The statements of an access.
    fn access(&mut self, op: MemoryOp, id: Id<Path>, kind: Memory, moved: Type) -> Vec<String> {
        let (path, name) = (&self.module.paths[id], self.path(id));
        let indices: Vec<String> = (0..path.dims.len()).map(|i| format!("i{i}")).collect();
        let indices = if indices.is_empty() { "0".into() } else { indices.join(", ") };
        let bytes = |how: &str, value: &str| format!("SR_BYTES({kind}, {how}, {value}, {name}, offset, {indices})");
        let how = if op.access() == Some(Access::Write) { "SR_STORE" } else { "SR_LOAD" };
        let place = format!("&(sr_access){{{how}, &{name}, (uint32_t[]){{{indices}}}, site, NULL}}");
        let transfer = |lines| {
            let is_at_address = kind == Memory::Device;
            Transfer { matrix: moved, lines, path, is_at_address, offset: offset(path), place: place.clone() }
        };
        let mut body = vec![format!("uint64_t offset = {};", offset(path))];
        // Only the race checks look at the value, and an address taken would keep it out of registers.
        let value = if kind == Memory::Buffer && self.plan.buffer_granule.is_none() { "NULL" } else { "&value" };
        let (how, new) = match op {
            MemoryOp::Load => return [body, copy_out(path.ty, &bytes("SR_LOAD", "NULL"))].concat(),
            MemoryOp::Store => {
                body.push(format!("memcpy({}, &value, sizeof value);", bytes("SR_STORE", value)));
                return body;
            }
            MemoryOp::LoadMatrix(lines) => {
                let copy = format!("memcpy(&matrix.at[position], {}, sizeof *matrix.at);", bytes("SR_LOAD", "NULL"));
                let loads = transfer(lines).statements(copy);
                return [vec![format!("{} matrix = {{0}};", self.ty(moved))], loads, vec!["return matrix;".into()]]
                    .concat();
            }
            MemoryOp::StoreMatrix(lines) => {
                let element = "&matrix.at[position]";
                let copy = format!("memcpy({}, {element}, sizeof *matrix.at);", bytes("SR_STORE", element));
                return transfer(lines).statements(copy);
            }
            MemoryOp::ArrayLength { stride } => {
                body.push(format!("return sr_array_length(sr_{kind}_size(memory, {place}), offset, {stride});"));
                return body;
            }
            MemoryOp::Address { read_only } => {
                let start =
                    if kind == Memory::Device { "memory".into() } else { format!("sr_{kind}_address(memory, access)") };
                let tag = if read_only { " | SR_READ_ONLY_ADDRESS" } else { "" };
                return vec![
                    format!("const sr_access *access = {place};"),
                    format!("return sr_displace({start}, access){tag};"),
                ];
            }
            MemoryOp::CompareExchange => ("SR_UPDATE", "memcmp(&old, &expected, sizeof old) == 0 ? value : old".into()),
            MemoryOp::Atomic(Atomic::Load) => return [body, copy_out(path.ty, &bytes("SR_OBSERVE", "NULL"))].concat(),
            MemoryOp::Atomic(Atomic::Exchange) => ("SR_REPLACE", "value".into()),
            MemoryOp::Atomic(atomic) => {
                ("SR_UPDATE", self.with_locals(&["old", "value"], |this| this.expr(&combined(atomic, path.ty)).flat()))
            }
        };
        body.extend([
            format!("unsigned char *bytes = {};", bytes(how, if how == "SR_REPLACE" { value } else { "NULL" })),
            format!("{} old;", number(path.ty)),
            "memcpy(&old, bytes, sizeof old);".into(),
            format!("value = {new};"),
            "memcpy(bytes, &value, sizeof value);".into(),
            "return old;".into(),
        ]);
        body
    }
}

/// The byte offset, or one that no memory reaches if an index is past its array's length.
fn offset(path: &Path) -> String {
    let mut sum = path.offset.to_string();
    let mut bounds = Vec::new();
    for (i, dim) in path.dims.iter().enumerate() {
        sum += &format!(" + i{i} * UINT64_C({})", dim.stride);
        bounds.extend(dim.length.map(|length| format!("i{i} < {length}")));
    }
    let sum = sum.strip_prefix("0 + ").unwrap_or(&sum);
    if bounds.is_empty() { sum.into() } else { format!("{} ? {sum} : SR_OUTSIDE", bounds.join(" && ")) }
}

/// What an atomic makes of the old value, local 0, and its operand, local 1.
fn combined(atomic: Atomic, ty: Type) -> Expr {
    let (old, value) = (local(0, ty), local(1, ty));
    let op = match atomic {
        Atomic::Load => return old,
        Atomic::Exchange => return value,
        Atomic::Min | Atomic::Max => {
            let wins = value.clone().compare(if atomic == Atomic::Min { Binary::Lt } else { Binary::Gt }, old.clone());
            // SPV_EXT_shader_atomic_float_min_max: a number wins over a NaN.
            let is_nan = old.test(Builtin::IsNan);
            return if ty.is_float() { wins.binary(Binary::OrElse, is_nan) } else { wins }.select(value, old);
        }
        Atomic::Add => Binary::Add,
        Atomic::Sub => Binary::Sub,
        Atomic::And => Binary::And,
        Atomic::Or => Binary::Or,
        Atomic::Xor => Binary::Xor,
    };
    old.binary(op, value)
}
