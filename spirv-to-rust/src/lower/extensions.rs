//! Keeps the items of a module as they are, unless `enable(…)` asks for more.
//!
//! A global that became supported would add a field to `Shader`, `Input`, `Output` or `Private`, and
//! a struct would move the numbers and names of those after it. So each needs the extensions of all
//! that it is made of. A function's own values and workgroup memory change no item, and need none.

use crate::Extension;
use crate::error::{Error, ErrorKind, Result};
use crate::read::{Instruction, Spirv};
use rspirv::spirv::{Op, StorageClass};
use std::collections::{BTreeSet, HashMap};

pub struct Extensions {
    /// For each type and global, the extensions that it needs and that aren't enabled.
    missing: HashMap<u32, BTreeSet<Extension>>,
    has_rays: bool,
}

impl Extensions {
    pub fn new(spirv: &Spirv, enabled: &BTreeSet<Extension>) -> Extensions {
        let mut missing: HashMap<u32, BTreeSet<Extension>> = HashMap::new();
        for inst in &spirv.declarations {
            let inherited = inst.type_operands().iter().filter_map(|id| missing.get(id)).flatten().copied();
            let all: BTreeSet<_> = inherited.chain(introduced(inst).filter(|own| !enabled.contains(own))).collect();
            missing.extend((!all.is_empty()).then_some((inst.id, all)));
        }
        Extensions { missing, has_rays: enabled.contains(&Extension::RayTracing) }
    }

    /// Refuses a struct or a global, called `subject`, that needs an extension which isn't enabled.
    pub fn require(&self, inst: &Instruction, subject: &str) -> Result<()> {
        self.missing.get(&inst.id).map_or(Ok(()), |missing| Err(needs(subject, missing)))
    }

    pub fn has_rays(&self) -> bool {
        self.has_rays
    }

    /// Refuses a stage or an instruction that adds items of its own, or needs the runtime's feature.
    pub fn require_rays(&self, subject: &str) -> Result<()> {
        if self.has_rays { Ok(()) } else { Err(needs(subject, &[Extension::RayTracing].into())) }
    }
}

fn needs(subject: &str, missing: &BTreeSet<Extension>) -> Error {
    let names: Vec<String> = missing.iter().map(Extension::to_string).collect();
    let (option, flag) = (names.join(", "), names.join(","));
    Error::new(ErrorKind::Unsupported, format!("{subject} needs the option `enable({option})`, or `--enable {flag}`"))
}

/// The extension that a declaration belongs to by itself, whatever its operands are.
fn introduced(inst: &Instruction) -> Option<Extension> {
    use StorageClass::*;
    match (inst.op?, inst.operands) {
        (Op::TypeAccelerationStructureKHR | Op::TypeRayQueryKHR, _) => Some(Extension::RayTracing),
        (Op::Variable, &[class, ..]) => matches!(
            StorageClass::from_u32(class)?,
            RayPayloadKHR
                | IncomingRayPayloadKHR
                | CallableDataKHR
                | IncomingCallableDataKHR
                | HitAttributeKHR
                | ShaderRecordBufferKHR
        )
        .then_some(Extension::RayTracing),
        (Op::TypeCooperativeMatrixKHR, _) => Some(Extension::CooperativeMatrix),
        // The second operand is the encoding, which an IEEE float lacks.
        (Op::TypeFloat, [16, _]) => Some(Extension::Bfloat16),
        (Op::TypeFloat, [8, _]) => Some(Extension::Float8),
        (Op::TypeUntypedPointerKHR | Op::UntypedVariableKHR, _) => Some(Extension::UntypedPointers),
        _ => None,
    }
}
