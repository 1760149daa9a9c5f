//! Gets the source's names back from those that compilers write.

use super::Lowering;
use super::entry_points::Entry;
use super::types::{Kind, SpvType};
use super::wrappers::Wrapper;
use crate::ir::Space;
use crate::read::{Generator, Instruction, Spirv};
use crate::tokens::{Comments, tokens};
use rspirv::spirv::Op;
use std::rc::Rc;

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

impl Lowering<'_> {
    pub(super) fn global_name(&self, id: u32, space: Space, pointee: &Rc<SpvType>, entries: &[Entry]) -> String {
        let (annotations, block) = (&self.spirv.annotations, pointee.unarrayed());
        let name = match annotations.name(id) {
            _ if block.wrapper() == Some(Wrapper::Named) && !annotations.member_name(block.id, 0).is_empty() => {
                annotations.member_name(block.id, 0)
            }
            "" if matches!(block.kind, Kind::Struct { .. }) && space != Space::Private => {
                of_block(annotations.name(block.id), block.wrapper().is_some(), self.spirv.generator)
            }
            name => name,
        };
        if space == Space::Input || space.is_output() {
            of_stage_variable(name, entries.iter().map(|entry| entry.name.as_str()))
        } else {
            of_resource(name)
        }
    }
}

/// The name of a block's variable that has none of its own.
fn of_block(struct_name: &str, is_wrapper: bool, generator: Generator) -> &str {
    let name = of_struct(struct_name, generator);
    name.strip_suffix("_block").filter(|_| is_wrapper).unwrap_or(name)
}

/// The name of an input or an output. `entries` are the entry points' names.
fn of_stage_variable<'a>(name: &str, mut entries: impl Iterator<Item = &'a str>) -> String {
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

fn of_resource(name: &str) -> String {
    name.strip_prefix("counter.var.").map_or(name.into(), |buffer| format!("{buffer}_counter"))
}

/// What compilers call their own variables. glslang has a `param` for each argument, even beside the source's own.
const MADE_UP: [&str; 7] = ["param", "indexable", "ResType", "sampled", "tempArg", "arg", "loop_bound"];

/// Those of the compilers' names for locals that the source doesn't use itself, as far as it is embedded.
pub fn made_up(spirv: &Spirv) -> Vec<&'static str> {
    let texts = spirv.sources.iter().filter_map(|source| source.text.as_deref());
    let mut names = Vec::from(MADE_UP);
    for text in texts.filter(|text| MADE_UP.iter().any(|&name| name != "param" && text.contains(name))) {
        let tokens = tokens(text, Comments::Flat);
        names.retain(|&name| name == "param" || tokens.iter().all(|token| token.text != name));
    }
    names
}

impl<'a> Lowering<'a> {
    /// The name of a local variable or value; empty if the compiler made it up.
    pub(super) fn local_name(&self, inst: &Instruction) -> &'a str {
        let name = self.spirv.annotations.name(inst.id);
        let is_made_up =
            self.made_up_names.contains(&name) || name.starts_with("param.var.") || name.starts_with("temp.var.");
        let is_parameter = inst.op == Some(Op::FunctionParameter);
        if is_made_up && !is_parameter { "" } else { name.strip_prefix("_dbgvar_").unwrap_or(name) }
    }
}
