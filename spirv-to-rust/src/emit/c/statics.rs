//! The static data that operations point to, written on first use.

use super::Emitter;
use super::names::{string, words};
use super::types::description;
use crate::emit::code::{Code, code};
use crate::ir::{
    Check, Function, Global, Id, ImageUse, Location, Operation, Outline, Path, Semantics, SiteFacts, Step, Type,
};

/// The support header's name for a check.
pub fn status(check: Check) -> String {
    format!("SR_{}", check.name().to_uppercase())
}

/// The bits of an `sr_semantics`.
pub fn semantics_bits(semantics: Semantics) -> String {
    let Some((order, classes)) = semantics.words() else { return "0".into() };
    let words = [order].into_iter().chain(classes).map(String::from).chain([format!("{:?}_scope", semantics.scope)]);
    words.map(|word| format!("SR_{}", word.to_uppercase())).collect::<Vec<_>>().join(" | ")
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
        let checks = self
            .module
            .checks
            .iter()
            .filter(|check| !check.is_of_pipelines())
            .map(|&check| format!("SR_CHECK({})", status(check)));
        let checks = checks.reduce(|all, check| all + " | " + &check).unwrap_or("0".into());
        let fields = format!("{}, {checks}, NULL, &{}", string(&crate::text::printable(name)), self.outline());
        self.define_static("sr_source", "SOURCE", fields)
    }

    fn outline(&mut self) -> String {
        let (name, is_new) = self.shared_name("outline".into(), "OUTLINE");
        if is_new {
            let Outline { names, lines, allowed, .. } = &self.module.outline;
            let list = |ty: &str, items: Vec<String>| {
                let items = items.into_iter().chain([if ty.contains('*') { "NULL" } else { "{0}" }.into()]);
                code![format!("(const {ty}[])"), Code::table("{", items, "}")]
            };
            let lines = lines.iter().flat_map(|(&file, runs)| {
                let file = string(&crate::text::printable(&self.module.sources[file as usize].label));
                runs.iter().map(move |(first, last)| format!("{{{file}, {first}, {last}}}"))
            });
            let allowed: Vec<_> = allowed.iter().filter(|(check, _)| !check.is_of_pipelines()).collect();
            let places = allowed.iter().map(|(check, place)| format!("{{{}, {}}}", status(*check), string(place)));
            let fields = vec![
                list("char *", names.iter().map(|name| string(name)).collect()),
                list("sr_lines", lines.collect()),
                list("sr_allowed", places.collect()),
                allowed.len().to_string().into(),
            ];
            self.parts.statics.line(code![
                format!("static const sr_outline {name} = "),
                Code::list("{", fields, "}"),
                ";"
            ]);
        }
        name
    }

    /// The site of an operation in the current function.
    pub(super) fn site(&mut self, at: Location) -> String {
        self.site_in(at, self.function.ir.expect("a function is being written"))
    }

    pub(super) fn site_in(&mut self, at: Location, function: &Function) -> String {
        let wanted = if at.line == 0 { format!("WORD_{}", at.word) } else { format!("LINE_{}", at.line) };
        let fields = self.site_fields(at, function);
        self.define_static("sr_site", &wanted, fields)
    }

    fn site_fields(&mut self, at: Location, function: &Function) -> String {
        let (source, label) = (self.source(at.source_line().map(|(file, _)| file)), string(function.label()));
        let position = if at.line == 0 { format!("{}, {label}", at.word) } else { format!("{}, NULL", at.line) };
        let SiteFacts { discarded, is_in_buffer, needs_barrier } = at.facts;
        let facts = match at.facts == SiteFacts::default() {
            true => String::new(),
            false => format!(", {discarded}, {is_in_buffer}, {needs_barrier}"),
        };
        format!("{source}, {position}, NULL, {{{label}, {}{facts}}}", function.depth)
    }

    pub(super) fn operations(&mut self) -> String {
        let (name, is_new) = self.shared_name("operations".into(), "OPERATIONS");
        if is_new {
            let module = self.module;
            let each = module.operations.iter().map(|Operation { at, function, variable }| {
                format!("{{{{{}}}, {}}}", self.site_fields(*at, &module.functions[*function]), string(variable)).into()
            });
            let list = Code::list("{", each.collect(), "}");
            self.parts.statics.line(code![format!("static const sr_operation {name}[] = "), list, ";"]);
        }
        name
    }

    pub(super) fn step(&mut self, Step { depth, order, at, semantics }: Step) -> String {
        let fields = format!("{depth}, {order}, {}, NULL, {}", self.site(at), semantics_bits(semantics));
        self.define_static("sr_step", &format!("SYNC_{order}"), fields)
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
