//! Gives each scalar and vector of an input or an output its place (Vulkan, "Location and Component Assignment").

use super::Lowering;
use super::types::{Kind, SpvType};
use crate::ir::{BuiltIn, Interpolation, Port, PortRole, Type};
use crate::read::Decorations;
use rspirv::spirv::Decoration;

/// Devices have 32 locations or a few more, and `PerVertexKHR` triples the parts of each.
const MOST_PARTS: usize = 512;

/// What the decorations of a variable, and of the members on the way, say of a part.
#[derive(Clone, Copy)]
struct Inherited {
    built_in: Option<BuiltIn>,
    component: u32,
    is_second_source: bool,
    interpolation: Interpolation,
}

struct Walk<'a> {
    lowering: &'a Lowering<'a>,
    ports: Vec<Port>,
    path: Vec<u32>,
    /// How many have been visited, at any depth.
    parts: usize,
    /// The next free location.
    location: Option<u32>,
}

impl Lowering<'_> {
    /// The ports of the variable `id`, or the end of a sentence that says why it has none.
    pub(super) fn ports(&self, id: u32, declared: &SpvType, ty: Type) -> Result<Vec<Port>, &'static str> {
        let decorations = self.spirv.annotations.of(id);
        let mut walk = Walk { lowering: self, ports: Vec::new(), path: Vec::new(), parts: 0, location: None };
        let plain =
            Inherited { built_in: None, component: 0, is_second_source: false, interpolation: Interpolation::Smooth };
        let inherited = walk.apply(decorations, plain);
        match self.module.types.elements(ty).filter(|_| decorations.has(Decoration::PerVertexKHR)) {
            // The elements of such an array all have the same locations.
            Some((element, Some(length @ ..=3))) => {
                let first = walk.location;
                for vertex in 0..length {
                    (walk.location, walk.path) = (first, vec![vertex]);
                    let inherited = Inherited { interpolation: Interpolation::OfVertex(vertex), ..inherited };
                    walk.visit(element, declared.part(0).ok().map(|part| &**part), inherited)?;
                }
            }
            Some(_) => return Err("has more vertices than a triangle"),
            None => walk.visit(ty, Some(declared), inherited)?,
        }
        Ok(walk.ports)
    }
}

impl Walk<'_> {
    fn apply(&mut self, decorations: &Decorations, outer: Inherited) -> Inherited {
        self.location = decorations.get(Decoration::Location).or(self.location);
        Inherited {
            built_in: decorations.get(Decoration::BuiltIn).and_then(BuiltIn::from_u32).or(outer.built_in),
            component: decorations.get(Decoration::Component).unwrap_or(outer.component),
            is_second_source: decorations.get(Decoration::Index).map_or(outer.is_second_source, |index| index != 0),
            interpolation: match outer.interpolation {
                Interpolation::Smooth if decorations.has(Decoration::Flat) => Interpolation::Flat,
                Interpolation::Smooth if decorations.has(Decoration::NoPerspective) => Interpolation::NoPerspective,
                other => other,
            },
        }
    }

    /// `declared` is the module's own type, which has the decorations of members.
    fn visit(&mut self, ty: Type, declared: Option<&SpvType>, inherited: Inherited) -> Result<(), &'static str> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err("takes more locations than any device has");
        }
        let annotations = &self.lowering.spirv.annotations;
        if let Some(SpvType { id, kind: Kind::Struct { members, wrapper: Some(_) }, .. }) = declared {
            let inherited = self.apply(annotations.of_member(*id, 0), inherited);
            return self.visit(ty, Some(&members[0].ty), inherited);
        }
        if ty.shape().is_some() {
            return self.add(ty, inherited);
        }
        let types = &self.lowering.module.types;
        let count = types.part_count(ty).ok_or("has a type that no stage can pass on")?;
        for (index, part) in (0..count).filter_map(|index| Some((index, types.part(ty, index)?))) {
            let (declared, inherited) = match declared {
                Some(SpvType { id, kind: Kind::Struct { members, .. }, .. }) => {
                    let member = members.iter().position(|member| member.field == index).unwrap_or_default();
                    (Some(&*members[member].ty), self.apply(annotations.of_member(*id, member), inherited))
                }
                Some(SpvType { kind: Kind::Sequence(element), .. }) => (Some(&**element), inherited),
                _ => (None, inherited),
            };
            self.path.push(index);
            self.visit(part, declared, inherited)?;
            self.path.pop();
        }
        Ok(())
    }

    fn add(&mut self, ty: Type, inherited: Inherited) -> Result<(), &'static str> {
        let Inherited { built_in, component, is_second_source, interpolation } = inherited;
        let role = match (built_in, self.location) {
            _ if ty.is_small_float() => return Err("has a type that no stage can pass on"),
            (Some(built_in), _) => PortRole::BuiltIn(built_in),
            (None, Some(location)) => PortRole::Located { location, component, is_second_source },
            (None, None) => return Err("has no location"),
        };
        let port = Port { path: self.path.clone(), ty, role, interpolation };
        if let PortRole::Located { location, .. } = role {
            if component != 0 && component.saturating_add(port.words()) > 4 {
                return Err("has components past the end of its location");
            }
            self.location = location.checked_add(port.words().div_ceil(4));
        }
        self.ports.push(port);
        Ok(())
    }
}
