//! Built-in inputs that the code reads although the module declares no variable for them.

use super::Lowering;
use super::builder::Builder;
use super::built_ins::{scheduled_type, usual_input};
use crate::error::Result;
use crate::ir::{BuiltIn, Expr, Global, Id, Interpolation, Op, Port, PortRole, Space, StageOp, Type};

impl Lowering<'_> {
    /// The place of the input with this built-in or name. It is added unless the module has one.
    pub(super) fn implied_input(&mut self, name: &str, built_in: Option<BuiltIn>, ty: Type) -> Expr {
        let is_it = |global: &Global| {
            let is_implied = global.module_name.is_empty() && global.source_name == name;
            global.space == Space::Input
                && global.ty == ty
                && global.built_in == built_in
                && (built_in.is_some() || is_implied)
        };
        let known: Option<Id<Global>> = self.module.globals.iter().find(|(_, global)| is_it(global)).map(|(id, _)| id);
        let id = known.unwrap_or_else(|| {
            let mut global = Global { source_name: name.into(), built_in, ..Global::new(Space::Input, ty) };
            global.ports = built_in.ok_or("is a tile image").map(|built_in| {
                vec![Port { path: vec![], ty, role: PortRole::BuiltIn(built_in), interpolation: Interpolation::Smooth }]
            });
            global.initial = usual_input(&global, &self.module.types);
            self.module.globals.add(global)
        });
        self.module.place_of(id)
    }
}

impl Builder<'_, '_> {
    /// The value of a place, which may lie in a block of inputs. The scheduler sets built-ins such as
    /// `FragCoord` only where they are variables of their own. So a member of a block that is such a
    /// built-in is read from an implied input instead.
    pub(super) fn with_scheduled_members(&mut self, mut place: Expr) -> Result<Expr> {
        let is_input =
            matches!(place.root().op, Op::Global(id) if self.lowering.module.globals[id].space == Space::Input);
        match (&place.op, place.args.first().map(|whole| whole.ty), place.ty) {
            _ if !is_input => Ok(place),
            (Op::Global(_), _, Type::Struct(id))
                if self.types().structs[id].fields.iter().any(|field| field.built_in.is_some()) =>
            {
                self.build_parts(place.ty, &mut |builder, index, ty| {
                    let member = builder.with_scheduled_members(builder.part_at(place.clone(), index)?)?;
                    builder.coerce(member, ty)
                })
            }
            (&Op::Part(index), Some(Type::Struct(id)), _) => {
                Ok(match self.types().structs[id].fields[index as usize].built_in {
                    Some(BuiltIn::HelperInvocation) => {
                        Expr::new(Op::Stage(StageOp::IsHelper, self.at), vec![], Type::BOOL)
                    }
                    built_in => match built_in.and_then(scheduled_type) {
                        Some(ty) => self.lowering.implied_input("", built_in, ty),
                        None => place,
                    },
                })
            }
            (_, Some(whole @ Type::Vector(..)), _) => {
                let vector = self.with_scheduled_members(place.args[0].take())?;
                place.args[0] = self.coerce(vector, whole)?;
                Ok(place)
            }
            _ => Ok(place),
        }
    }
}
