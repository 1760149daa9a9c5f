//! The static data that operations point to, written on first use.

use super::Emitter;
use super::names::{string, words};
use super::types::description;
use crate::ir::{Check, Global, Id, ImageUse, Location, Path, Step, Type};

/// The support header's name for a check. It has none for buffer races.
pub fn status(check: Check) -> Option<&'static str> {
    Some(match check {
        Check::Unreachable => "SR_UNREACHABLE",
        Check::Assertion => "SR_ASSERTION",
        Check::BufferRace => return None,
        Check::Uninitialized => "SR_UNINITIALIZED",
        Check::TexelRange => "SR_TEXEL_RANGE",
        Check::Undefined => "SR_UNDEFINED",
        Check::Nan => "SR_NAN",
        Check::LoopLimit => "SR_LOOP_LIMIT",
        Check::DeviceAddress => "SR_DEVICE_ADDRESS",
    })
}

impl Emitter<'_> {
    /// The one name for whatever `key` stands for, and whether it is new.
    pub(super) fn shared_name(&mut self, key: String, wanted: &str) -> (String, bool) {
        if let Some(name) = self.names.shared.get(&key) {
            return (name.clone(), false);
        }
        let name = self.names.scope.claim(wanted);
        self.names.shared.insert(key, name.clone());
        (name, true)
    }

    /// An array of one, so that its name is a pointer. It isn't `const`, since the library keeps a cache in it.
    pub(super) fn define_static(&mut self, ty: &str, wanted: &str, fields: String) -> String {
        let (name, is_new) = self.shared_name(format!("{ty} {fields}"), wanted);
        if is_new {
            self.parts.statics.line(format!("static {ty} {name}[] = {{{{{fields}}}}};"));
        }
        name
    }

    /// A file of the shader's source, or the module's own.
    pub(super) fn source(&mut self, file: Option<u32>) -> String {
        let name = file.map_or(&*self.module.name, |file| &self.module.sources[file as usize].label);
        let checks = self.module.checks.iter().filter_map(|&check| status(check));
        let checks = checks.map(|check| format!("SR_CHECK({check})")).reduce(|all, check| all + " | " + &check);
        let fields = format!("{}, {}", string(&crate::text::printable(name)), checks.as_deref().unwrap_or("0"));
        self.define_static("sr_source", "SOURCE", fields)
    }

    pub(super) fn site(&mut self, at: Location) -> String {
        let source = self.source(at.source_line().map(|(file, _)| file));
        match at.source_line() {
            Some((_, line)) => self.define_static("sr_site", &format!("LINE_{line}"), format!("{source}, {line}")),
            None => {
                let fields = format!("{source}, {}, {}", at.word, string(&self.function.name));
                self.define_static("sr_site", &format!("WORD_{}", at.word), fields)
            }
        }
    }

    pub(super) fn step(&mut self, Step { depth, order, at }: Step) -> String {
        let site = self.site(at);
        self.define_static("sr_step", &format!("SYNC_{order}"), format!("{depth}, {order}, {site}"))
    }

    pub(super) fn image_use(&mut self, id: Id<ImageUse>) -> String {
        let ImageUse { name, variable, binding, shape } = &self.module.image_uses[id];
        let (set, number) = binding.unwrap_or_default();
        let fields = format!(
            "{}, {set}, {number}, SR_DIM_{}, {}, {}, {}, {}",
            string(name),
            format!("{:?}", shape.dim).to_uppercase(),
            description(Type::Scalar(shape.texel)),
            binding.is_some(),
            shape.arrayed,
            shape.multisampled
        ) + &self.unbound_hint(*variable);
        self.define_static("sr_image_use", &format!("{}_USE", words(name).to_uppercase()), fields)
    }

    /// The last field of an image's use or of a path, after its comma, if it is set.
    fn unbound_hint(&self, variable: Option<Id<Global>>) -> String {
        self.module.unbound_hint(variable).map_or(String::new(), |hint| format!(", .unbound_hint = {}", string(hint)))
    }

    pub(super) fn path(&mut self, id: Id<Path>) -> String {
        let Path { name: text, offset, dims, ty, variable } = &self.module.paths[id];
        let (name, is_new) = self.shared_name(format!("path {id:?}"), &format!("{}_PATH", words(text).to_uppercase()));
        if is_new {
            let (bytes, count) = ty.shape().map_or((0, 0), |(scalar, count)| (scalar.bytes(), count));
            let each: Vec<_> =
                dims.iter().map(|dim| format!("{{{}, {}}}", dim.length.unwrap_or(0), dim.stride)).collect();
            let list =
                if each.is_empty() { "NULL".into() } else { format!("(const sr_dimension[]){{{}}}", each.join(", ")) };
            let fields = format!("{}, {offset}, {bytes}, {count}, {}, {list}", string(text), dims.len())
                + &self.unbound_hint(*variable);
            self.parts.statics.line(format!("static const sr_path {name} = {{{fields}}};"));
        }
        name
    }
}
