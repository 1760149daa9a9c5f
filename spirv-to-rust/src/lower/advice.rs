//! Tells users how to get back what their compiler has dropped or changed: helpers, names and lines.

use crate::read::{Generator, Spirv};
use rspirv::spirv::{BuiltIn, Decoration, Op};

/// A sentence for each thing that a test of this module would miss.
pub fn for_module(spirv: &Spirv) -> Vec<String> {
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

/// Whether a component of the position output is read, negated and stored again. WGSL can't read an
/// output, so that is naga's own doing.
fn negates_position(spirv: &Spirv) -> bool {
    let is_position = |id: &u32| spirv.annotations.of(*id).get(Decoration::BuiltIn) == Some(BuiltIn::Position as u32);
    let blocks = spirv.functions.iter().flat_map(|function| &function.blocks);
    blocks.flat_map(|block| block.instructions.windows(4)).any(|run| {
        run.iter().map(|inst| inst.op).eq([Op::AccessChain, Op::Load, Op::FNegate, Op::Store].map(Some))
            && run[0].operands.first().is_some_and(is_position)
    })
}
