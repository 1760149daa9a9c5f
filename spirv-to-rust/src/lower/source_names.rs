//! Gets the source's names back from those that compilers write, and recognises their wrappers.

use crate::read::{Generator, Spirv};
use rspirv::spirv::{BuiltIn, Decoration, Op};

/// Slang and Tint write a struct once for each layout.
const LAYOUT_SUFFIXES: [&str; 6] = ["_tint_explicit_layout", "_logical", "_std140", "_std430", "_natural", "_scalar"];

pub fn of_struct(name: &str, generator: Generator) -> &str {
    let mut name = name;
    for prefix in ["type.", "ConstantBuffer.", "PushConstant.", "SLANG_ParameterGroup_"] {
        name = name.strip_prefix(prefix).unwrap_or(name);
    }
    if generator == Generator::Naga {
        name = name.strip_prefix("std140_").unwrap_or(name);
    }
    if generator != Generator::Glslang {
        for suffix in LAYOUT_SUFFIXES {
            name = name.strip_suffix(suffix).unwrap_or(name);
        }
    }
    name
}

/// Why a compiler put a value in a struct of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapper {
    /// To give it a layout or make it a block.
    Plain,
    /// As the only member of a `cbuffer`; the source knows it by the member's name.
    Named,
    /// To store a matrix as an array of its columns.
    Columns,
    /// Likewise, of its rows.
    Rows,
}

/// The kind of wrapper that a struct with one member is, if any.
pub fn wrapper(name: &str, member: &str, member_is_struct: bool, generator: Generator) -> Option<Wrapper> {
    let clean = of_struct(name, generator);
    let family = clean.split('.').next().unwrap_or_default();
    let is_buffer = family.ends_with("StructuredBuffer") || family.ends_with("ByteAddressBuffer");
    let is_cbuffer = name
        .strip_prefix("type.")
        .or(name.strip_prefix("SLANG_ParameterGroup_"))
        .is_some_and(|rest| !rest.contains('.') && !rest.starts_with('$'));
    if name.starts_with("_MatrixStorage_") {
        Some(if name.contains("ColMajor") { Wrapper::Rows } else { Wrapper::Columns })
    } else if name.starts_with("_Array_")
        || member == "@data"
        || generator != Generator::Glslang && (is_buffer || member == "inner" && clean.ends_with("_block"))
        || generator == Generator::Naga && name.is_empty() && member.is_empty()
        || clean != name && clean.starts_with("mat") && member.is_empty()
    {
        Some(Wrapper::Plain)
    } else {
        (is_cbuffer && member_is_struct).then_some(Wrapper::Named)
    }
}

/// The name of a block's variable that has none of its own.
pub fn of_block(struct_name: &str, is_wrapper: bool, generator: Generator) -> &str {
    let name = of_struct(struct_name, generator);
    name.strip_suffix("_block").filter(|_| is_wrapper).unwrap_or(name)
}

/// The name of an input or an output. `entries` are the entry points' names.
pub fn of_stage_variable<'a>(name: &str, mut entries: impl Iterator<Item = &'a str>) -> String {
    // Tint: `main_position_Output`, `main_loc0_Input`.
    if let Some(inner) = name.strip_suffix("_Input").or(name.strip_suffix("_Output"))
        && let Some(inner) = entries.find_map(|entry| inner.strip_prefix(entry)?.strip_prefix('_'))
    {
        let is_location = inner.strip_prefix("loc").is_some_and(|number| number.parse::<u32>().is_ok());
        return if is_location { String::new() } else { inner.into() };
    }
    // DXC: `in.var.NORMAL0`. Slang and glslang's HLSL: `input.uv`, `entryPointParam_main.uv`.
    let name =
        name.strip_prefix("in.var.").or(name.strip_prefix("out.var.")).unwrap_or_else(|| match name.split_once('.') {
            Some((_, member)) => member,
            None if name.starts_with("entryPointParam_") || name == "@entryPointOutput" => "result",
            None => name,
        });
    name.into()
}

pub fn of_resource(name: &str) -> String {
    name.strip_prefix("counter.var.").map_or(name.into(), |buffer| format!("{buffer}_counter"))
}

/// The name of a local variable or value; empty if the compiler made it up.
pub fn of_local(name: &str, is_parameter: bool) -> &str {
    let made_up = matches!(name, "param" | "indexable" | "ResType" | "sampled" | "tempArg" | "arg")
        || name.starts_with("param.var.")
        || name.starts_with("temp.var.");
    if made_up && !is_parameter { "" } else { name.strip_prefix("_dbgvar_").unwrap_or(name) }
}

/// What the compiler has dropped or changed that a test would miss, each with the way to keep it.
pub fn advice(spirv: &Spirv) -> Vec<String> {
    let [helpers, names, lines] = match spirv.generator {
        Generator::Glslang => [
            "compile with `glslang --keep-uncalled`, and without `-O` or spirv-opt",
            "compile without `-g0`",
            "compile with `glslang -g`",
        ],
        Generator::Dxc => [
            "compile with `dxc -Od`, and mark them `[noinline]`",
            "compile without `-Qstrip_debug`, and don't strip the module",
            "compile with `dxc -Zi`",
        ],
        Generator::Slang => [
            "compile with `slangc -O0`, or mark them `[noinline]`",
            "compile with `slangc -g1` or `-g2`",
            "compile with `slangc -g1` or `-g2`",
        ],
        Generator::Naga => [
            "call them from an entry point, and don't run spirv-opt",
            "set naga's `WriterFlags::DEBUG` (`naga -g`)",
            "give naga its `debug_info` (`naga -g`)",
        ],
        Generator::Tint => [
            "call them from an entry point, since Tint drops the others",
            "turn off Tint's renaming (no `--rename-all`)",
            "use naga, since Tint writes none",
        ],
        Generator::Other => [
            "turn off optimisation (`glslang --keep-uncalled`, `dxc -Od`, `slangc -O0`)",
            "don't strip the module (no `-g0`, no `spirv-opt --strip-debug`)",
            "compile with debug information (`glslang -g`, `dxc -Zi`, `slangc -g2`)",
        ],
    };
    let is_entry = |id| spirv.entry_points.iter().any(|entry| entry.operands.get(1) == Some(&id));
    let headers = || spirv.functions.iter().map(|function| &function.header);
    let mut ids = headers().chain(&spirv.declarations).map(|inst| inst.id);
    let lacks = [
        (
            headers().all(|header| is_entry(header.id)),
            "helper functions. If the compiler inlined or dropped them",
            helpers,
        ),
        (ids.all(|id| spirv.annotations.name(id).is_empty()), "names. To keep them", names),
        (headers().all(|header| header.at.line == 0), "line information. To get it", lines),
    ];
    let lacking = lacks.into_iter().filter(|(lacking, ..)| *lacking);
    let flip = "naga has made the entry point negate the y of its position. To get what the source says, compile with \
                `naga --keep-coordinate-space`, or without `WriterFlags::ADJUST_COORDINATE_SPACE`.";
    let lacking = lacking.map(|(_, what, remedy)| format!("The module has no {what}, {remedy}."));
    lacking.chain((spirv.generator == Generator::Naga && negates_position(spirv)).then(|| flip.into())).collect()
}

/// Whether a part of the position is set to its own negation, which WGSL has no way to say.
fn negates_position(spirv: &Spirv) -> bool {
    let is_position = |id: &u32| spirv.annotations.of(*id).get(Decoration::BuiltIn) == Some(BuiltIn::Position as u32);
    let blocks = spirv.functions.iter().flat_map(|function| &function.blocks);
    blocks.flat_map(|block| block.instructions.windows(4)).any(|run| {
        run.iter().map(|inst| inst.op).eq([Op::AccessChain, Op::Load, Op::FNegate, Op::Store].map(Some))
            && run[0].operands.first().is_some_and(is_position)
    })
}
