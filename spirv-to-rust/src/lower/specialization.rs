//! The values that the user gives to specialization constants, and what depends on those constants.
//!
//! A pipeline sets a SpecId, and several constants may share one. So a name only picks the SpecId
//! and the type in which its value is read, and every constant of that SpecId gets the same bits.

use super::types::scalar_type;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::Scalar;
use crate::names;
use crate::read::{Instruction, Spirv};
use crate::specialization::Specialization;
use rspirv::spirv::{Decoration, Op};
use std::collections::{BTreeSet, HashMap};

/// A message names no more constants than this.
const MOST_NAMED: usize = 16;

/// A constant that has a SpecId.
struct Declared {
    id: u32,
    spec_id: u32,
    scalar: Scalar,
    source_name: String,
    /// As generated code and `--list` have it.
    name: String,
}

pub struct Specializations {
    declared: Vec<Declared>,
    /// The bits that the user has given, by SpecId.
    given: HashMap<u32, u64>,
    /// For each constant, type and global, the SpecIds that its value or its size comes from.
    sources: HashMap<u32, BTreeSet<u32>>,
}

/// The SpecId of a constant that a pipeline can set.
pub fn spec_id(inst: &Instruction, spirv: &Spirv) -> Option<u32> {
    let is_specializable = matches!(inst.op?, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
    spirv.annotations.of(inst.id).get(Decoration::SpecId).filter(|_| is_specializable)
}

impl Specializations {
    /// Refuses a value for a constant that the module doesn't have, and two values for one SpecId.
    pub fn new(spirv: &Spirv, specializations: &[Specialization]) -> Result<Specializations> {
        let mut all = Specializations { declared: declared(spirv), given: HashMap::new(), sources: sources(spirv) };
        let mut givers = HashMap::new();
        for given in specializations {
            let named = all.named(&given.constant);
            if named.is_empty() {
                return Err(all.unknown(&given.constant));
            }
            let mut values = Vec::new();
            for constants in named.chunk_by(|a, b| a.spec_id == b.spec_id) {
                // Constants of one SpecId may differ in type, and the first that the value fits reads it.
                let readings = constants.iter().map(|constant| given.bits(constant.scalar));
                values.push((constants[0].spec_id, readings.reduce(Result::or).expect("a chunk isn't empty")?));
            }
            for (spec_id, bits) in values {
                let first = givers.entry(spec_id).or_insert(&given.constant);
                if *all.given.entry(spec_id).or_insert(bits) != bits {
                    let constant = &given.constant;
                    let message = format!(
                        "the specialization constant `{constant}` is given twice: `{first}` has set SpecId {spec_id} \
                         to another value"
                    );
                    return Err(Error::new(ErrorKind::Option, message));
                }
            }
        }
        Ok(all)
    }

    /// The constants that a SpecId or a name stands for. A generated name wins over one from the source.
    fn named(&self, constant: &str) -> Vec<&Declared> {
        let matching = |test: &dyn Fn(&Declared) -> bool| self.declared.iter().filter(|it| test(it)).collect();
        if let Ok(spec_id) = constant.parse::<u32>() {
            return matching(&|it| it.spec_id == spec_id);
        }
        match self.declared.iter().find(|it| it.name == constant) {
            // Linked modules may each have a constant of one name, and that name then sets them all.
            Some(found) if names::upper_case(&found.source_name) == constant => {
                matching(&|it| it.source_name == found.source_name)
            }
            Some(found) => vec![found],
            None => matching(&|it| {
                !constant.is_empty() && (it.source_name == constant || names::upper_case(&it.source_name) == constant)
            }),
        }
    }

    fn unknown(&self, constant: &str) -> Error {
        let known: Vec<String> = self.declared.iter().map(|it| format!("{} ({})", it.name, it.spec_id)).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let message = format!("there is no specialization constant `{constant}`; the module has {known}");
        Error::new(ErrorKind::Option, message)
    }

    pub fn given(&self, spec_id: u32) -> Option<u64> {
        self.given.get(&spec_id).copied()
    }

    /// The id and the name of a constant for each SpecId that decides the value or the size of one of `ids`.
    pub fn deciding(&self, ids: &[u32]) -> Vec<(u32, &str)> {
        let spec_ids: BTreeSet<u32> = ids.iter().filter_map(|id| self.sources.get(id)).flatten().copied().collect();
        let constant = |spec_id| {
            let sharing = self.declared.iter().filter(|it| it.spec_id == spec_id);
            sharing.min_by_key(|it| it.source_name.is_empty()).map(|it| (it.id, it.name.as_str()))
        };
        spec_ids.into_iter().filter_map(constant).collect()
    }
}

fn declared(spirv: &Spirv) -> Vec<Declared> {
    let scalars: HashMap<u32, Scalar> =
        spirv.declarations.iter().filter_map(|inst| Some((inst.id, scalar_type(inst)?.ok()?))).collect();
    let declare = |inst: &Instruction| {
        let (spec_id, scalar) = (spec_id(inst, spirv)?, *scalars.get(&inst.ty)?);
        let source_name = spirv.annotations.name(inst.id).into();
        Some(Declared { id: inst.id, spec_id, scalar, source_name, name: String::new() })
    };
    let mut declared: Vec<Declared> = spirv.declarations.iter().filter_map(declare).collect();
    let wishes: Vec<String> = declared.iter().map(|it| names::of_constant(&it.source_name, Some(it.spec_id))).collect();
    declared.iter_mut().zip(names::Scope::default().claim_all(&wishes)).for_each(|(it, name)| it.name = name);
    declared
}

fn sources(spirv: &Spirv) -> HashMap<u32, BTreeSet<u32>> {
    let mut sources: HashMap<u32, BTreeSet<u32>> = HashMap::new();
    for inst in &spirv.declarations {
        let constants = match (inst.op, inst.operands) {
            (Some(Op::TypeArray), [_, length @ ..]) => length,
            (Some(Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT), parts) => parts,
            // Literal indices follow the operands of these three.
            (Some(Op::SpecConstantOp), [opcode, operands @ ..]) => match Op::from_u32(*opcode) {
                Some(Op::CompositeExtract) => operands.get(..1).unwrap_or_default(),
                Some(Op::CompositeInsert | Op::VectorShuffle) => operands.get(..2).unwrap_or_default(),
                _ => operands,
            },
            _ => &[],
        };
        let inherited = inst.type_operands().iter().chain(constants).filter_map(|id| sources.get(id)).flatten();
        let mut all: BTreeSet<u32> = inherited.copied().chain(spec_id(inst, spirv)).collect();
        while all.len() > MOST_NAMED {
            all.pop_last();
        }
        sources.extend((!all.is_empty()).then_some((inst.id, all)));
    }
    sources
}
