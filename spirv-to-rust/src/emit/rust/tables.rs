//! The constants that functions refer to: the shader's own, and those that describe its accesses.

use super::rays::structure;
use super::{Printer, call, string};
use crate::emit::code::{Code, Writer, code};
use crate::ir::{
    Constant, Function, Global, Id, ImageUse, Location, Module, Operation, Path, RayRole, Scalar, Semantics, SiteFacts,
    Step, Type,
};
use crate::names::{Scope, upper_case};
use crate::text::code_span;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A source file, or the module itself.
    File(Option<u32>),
    /// With the function's label and depth.
    Site(Location, String, u32),
    Path(Id<Path>),
    Image(Id<ImageUse>),
    RayData(Id<Global>),
    Step(Step),
    Semantics(Semantics),
    TracedLine(u32, u32),
    Coverage,
    Outline,
    Operations,
}

/// Collects entries as they are first used, so that nothing unused is printed.
pub struct Tables {
    scope: Scope,
    names: HashMap<Key, String>,
    /// Each definition with the number of its section.
    definitions: Vec<(u8, Code)>,
    constants: BTreeSet<Id<Constant>>,
}

impl Tables {
    pub fn new(taken: &HashSet<&str>, module: &Module) -> Tables {
        let mut scope = Scope::default();
        taken.iter().for_each(|name| drop(scope.claim(name)));
        if module.is_stepped_as_source {
            let locals = module.functions.values().flat_map(|function| function.locals.values());
            let names: BTreeSet<_> = locals.map(|local| &local.source_name).collect();
            names.into_iter().for_each(|name| drop(scope.claim(name)));
        }
        Tables { scope, names: HashMap::new(), definitions: Vec::new(), constants: BTreeSet::new() }
    }
}

impl Printer<'_> {
    /// The name of an entry. `define` gives the wish for its name, its type and its value.
    fn entry(&self, key: Key, define: impl FnOnce() -> (String, String, Code)) -> String {
        if let Some(name) = self.tables.borrow().names.get(&key) {
            return name.clone();
        }
        let (wish, ty, value) = define();
        let (section, keyword) = match key {
            Key::Path(_) | Key::Image(_) | Key::RayData(_) => (0, "const"),
            Key::Step(_) | Key::Semantics(_) => (1, "const"),
            Key::File(_) | Key::Site(..) | Key::TracedLine(..) => (2, "const"),
            Key::Coverage | Key::Outline | Key::Operations => (3, "static"),
        };
        let mut tables = self.tables.borrow_mut();
        // With a capital letter in it, it can't be the name of a local in Rust's case.
        let wish = upper_case(&wish);
        let name = tables.scope.claim(&if wish.contains(|c: char| c.is_ascii_uppercase()) {
            wish
        } else {
            format!("AT_{wish}")
        });
        tables.definitions.push((section, code![format!("{keyword} {name}: {ty} = "), value, ";"]));
        tables.names.insert(key, name.clone());
        name
    }

    /// An entry that is a reference to the result of `Type::constructor(args)`.
    fn described(&self, wish: String, ty: &str, constructor: &str, args: Vec<Code>) -> (String, String, Code) {
        (wish, format!("&{}", self.rt(ty)), call(format!("&{}::{constructor}", self.rt(ty)), args))
    }

    /// The `Source` of a line, or without one of the module.
    pub fn file(&self, at: Location) -> String {
        let file = at.source_line().map(|(file, _)| file);
        self.entry(Key::File(file), || {
            let name = file.map_or(self.module.name.as_str(), |file| &self.module.sources[file as usize].label);
            let checks = self.module.checks.iter().map(|check| format!("{}::{check:?}", self.rt("Check")).into());
            let args = vec![string(name), Code::list("[", checks.collect(), "]"), self.outline().into()];
            let source = call("rt::source!", args);
            let source = if self.module.traced_text.is_some() { code!["&", source, ".traced()"] } else { source };
            (name.into(), format!("&{}", self.rt("Source")), source)
        })
    }

    fn outline(&self) -> String {
        self.entry(Key::Outline, || {
            let (outline, slice) = (&self.module.outline, |items| Code::list("&[", items, "]"));
            let pair = |first, second| Code::list("(", vec![first, second], ")");
            let lines = outline.lines.iter().map(|(&file, runs)| {
                let runs = runs.iter().map(|run| format!("{run:?}"));
                pair(string(&self.module.sources[file as usize].label), Code::table("&[", runs, "]"))
            });
            let allowed = outline
                .allowed
                .iter()
                .map(|(check, place)| pair(format!("rt::Check::{check:?}").into(), string(place)));
            let fields = vec![
                code!["names: ", Code::table("&[", outline.names.iter().map(|name| format!("{name:?}")), "]")],
                code!["lines: ", slice(lines.collect())],
                code!["allowed: ", slice(allowed.collect())],
                format!("varies_arithmetic: {}", outline.varies_arithmetic).into(),
            ];
            ("outline".into(), "rt::Outline".into(), code!["rt::Outline ", Code::list("{ ", fields, " }")])
        })
    }

    /// The `Site` of an operation in `function`.
    pub fn site(&self, at: Location, function: &Function) -> String {
        let at = at.as_site();
        self.entry(Key::Site(at, function.label().into(), function.depth), || {
            let (wish, value) = self.new_site(at, function);
            (wish, format!("&{}", self.rt("Site")), code!["&", value])
        })
    }

    pub fn traced_line(&self, at: Location) -> String {
        self.entry(Key::TracedLine(at.file, at.line), || {
            let lines = self.module.traced_text.as_ref().map_or(&[][..], |files| &files[at.file as usize]);
            let text = lines.get(at.line as usize - 1).map_or("", String::as_str);
            let args = vec![self.file(at).into(), at.line.to_string().into(), string(text)];
            self.described(format!("trace {}", self.line_words(at)), "TracedLine", "new", args)
        })
    }

    /// `line 21`, with the file's name before it unless that is the module's first.
    fn line_words(&self, at: Location) -> String {
        let stem = self.module.sources[at.file as usize].file_name().split('.').next().filter(|_| at.file != 0);
        format!("{} line {}", stem.unwrap_or(""), at.line)
    }

    pub fn operations(&self) -> String {
        self.entry(Key::Operations, || {
            let each = self.module.operations.iter().map(|Operation { at, function, variable }| {
                Code::list(
                    "rt::Operation(",
                    vec![self.new_site(*at, &self.module.functions[*function]).1, string(variable)],
                    ")",
                )
            });
            let ty = format!("[rt::Operation; {}]", self.module.operations.len());
            ("operations".into(), ty, Code::list("[", each.collect(), "]"))
        })
    }

    /// A wish for its name, and its value.
    fn new_site(&self, at: Location, function: &Function) -> (String, Code) {
        let (file, site, label) = (self.file(at), self.rt("Site"), string(function.label()));
        let (mut wish, mut value) = if at.line == 0 {
            let args = vec![file.into(), label.clone(), at.word.to_string().into()];
            (format!("word {}", at.word), call(format!("{site}::word"), args))
        } else {
            let args = vec![file.into(), at.line.to_string().into()];
            (self.line_words(at), call(format!("{site}::line"), args))
        };
        if !function.label().is_empty() {
            value = code![value, call(".within", vec![label, function.depth.to_string().into()])];
        }
        let SiteFacts { discarded, is_in_buffer, needs_barrier } = at.facts;
        let facts = [
            (discarded != 0, at.facts.describe_discarded(), format!(".discarding({discarded:#06b})")),
            (is_in_buffer, "in buffer".into(), ".in_buffer()".into()),
            (needs_barrier, "ordered".into(), ".needing_barrier()".into()),
        ];
        for (_, words, method) in facts.into_iter().filter(|fact| fact.0) {
            (wish, value) = (format!("{wish} {words}"), code![value, method]);
        }
        (wish, value)
    }

    pub fn step(&self, step: Step, function: &Function) -> String {
        self.entry(Key::Step(step), || {
            let args = [step.depth.to_string(), step.order.to_string(), self.site(step.at, function)];
            let (wish, ty, value) =
                self.described(format!("sync {}", step.order), "Step", "new", args.map(Code::from).into());
            let with = step.semantics.words().map(|_| format!(".with({})", self.semantics(step.semantics)));
            (wish, ty, code![value, with.unwrap_or_default()])
        })
    }

    pub fn semantics(&self, semantics: Semantics) -> String {
        let ty = self.rt("Semantics");
        let Some((order, classes)) = semantics.words() else { return format!("{ty}::RELAXED") };
        self.entry(Key::Semantics(semantics), || {
            let start = format!("{ty}::{order}({}::{:?})", self.rt("MemoryScope"), semantics.scope);
            let value = classes.fold(start, |value, class| format!("{value}.{class}()"));
            (format!("{:?} {order}", semantics.scope), ty, value.into())
        })
    }

    pub fn path(&self, id: Id<Path>) -> String {
        self.entry(Key::Path(id), || {
            let (path, dim) = (&self.module.paths[id], self.rt("Dim"));
            let dims = path.dims.iter().map(|it| match it.length {
                Some(length) => format!("{dim}::new({length}, {})", it.stride).into(),
                None => format!("{dim}::unsized_({})", it.stride).into(),
            });
            let args = vec![string(&path.name), path.offset.to_string().into(), Code::list("[", dims.collect(), "]")];
            let wish = if path.ty == Type::Void { format!("{} start", path.name) } else { path.name.clone() };
            let (wish, ty, value) = self.described(wish, "Path", "new", args);
            (wish, format!("{ty}<{}, {}>", self.ty(path.ty), path.dims.len()), self.with_hint(value, path.variable))
        })
    }

    pub fn image_use(&self, id: Id<ImageUse>) -> String {
        self.entry(Key::Image(id), || {
            let ImageUse { name, variable, binding, shape } = &self.module.image_uses[id];
            let kind = match shape.texel {
                Scalar::I32 => "Int",
                Scalar::U32 => "Uint",
                Scalar::Int(_) => "Int64",
                Scalar::Uint(_) => "Uint64",
                _ => "Float",
            };
            let facts = [
                format!("{binding:?}"),
                format!("{}::{:?}", self.rt("ImageDim"), shape.dim),
                shape.arrayed.to_string(),
                shape.multisampled.to_string(),
                format!("{}::{kind}", self.rt("TexelKind")),
            ];
            let wish = if name.is_empty() { "image" } else { name };
            let args = [string(name)].into_iter().chain(facts.map(Code::from)).collect();
            let (wish, ty, value) = self.described(wish.into(), "ImageUse", "new", args);
            (wish, ty, self.with_hint(value, *variable))
        })
    }

    pub fn ray_data(&self, id: Id<Global>) -> String {
        let global = &self.module.globals[id];
        if let Some(RayRole::OutputOf(input)) = global.ray_role {
            return self.ray_data(input);
        }
        self.entry(Key::RayData(id), || {
            let layout = self.layout(global.layout.as_deref().expect("what shaders pass has a layout"));
            let args =
                vec![string(&global.label()), string(&structure(global.ty, &self.module.types)), code!["&", layout]];
            self.described(format!("{} data", global.label()), "RayData", "new", args)
        })
    }

    fn with_hint(&self, value: Code, variable: Option<Id<Global>>) -> Code {
        match self.module.unbound_hint(variable) {
            Some(hint) => code![value, call(".unbound_hint", vec![string(hint)])],
            None => value,
        }
    }

    pub fn coverage(&self) -> String {
        self.entry(Key::Coverage, || {
            let sites = self.module.covered.iter().map(|&at| self.site(at, &Function::new(at)).into()).collect();
            let file = |(file, path): &(u32, Option<PathBuf>)| {
                let source = &self.module.sources[*file as usize];
                let (kind, value) = match (path.as_deref().and_then(|path| path.to_str()), &source.text) {
                    (None, Some(text)) => ("Text", text.as_str()),
                    (path, _) => ("Path", path.unwrap_or(&source.name)),
                };
                let origin = call(format!("{}::{kind}", self.rt("Origin")), vec![string(value)]);
                Code::list("(", vec![string(&source.label), origin], ")")
            };
            let files = Code::list("&[", self.module.covered_files.iter().map(file).collect(), "]");
            let value = code![
                call(format!("{}::new", self.rt("Coverage")), vec![Code::list("[", sites, "]")]),
                call(".of_files", vec![files])
            ];
            ("coverage".into(), format!("{}<{}>", self.rt("Coverage"), self.module.covered.len()), value)
        })
    }

    /// The name of one of the shader's constants.
    pub fn constant(&self, id: Id<Constant>) -> String {
        self.tables.borrow_mut().constants.insert(id);
        self.module.constants[id].name.clone()
    }

    /// Prints the specialization constants, and the shader's other constants that have been used.
    pub(super) fn constants(&self, out: &mut Writer) {
        // A value names only earlier constants, and printing it marks those as used.
        let mut used = Vec::new();
        for (id, constant) in self.module.constants.iter().rev() {
            if constant.is_public() || self.tables.borrow().constants.contains(&id) {
                used.push((constant, self.constant_value(&constant.value)));
            }
        }
        for (constant, value) in used.into_iter().rev() {
            let (name, ty) = (&constant.name, self.ty(constant.value.ty));
            out.blank();
            let source = if constant.source_name.is_empty() { String::new() } else { code_span(&constant.source_name) };
            match constant.spec_id {
                Some(id) if source.is_empty() => out.line(format!("/// The specialization constant with SpecId {id}.")),
                Some(id) => out.line(format!("/// The specialization constant {source} with SpecId {id}.")),
                None if constant.is_public() => out.line(format!("/// The constant {source}.")),
                None => {}
            }
            let visibility = if constant.is_public() { "pub " } else { "" };
            if constant.value.ty.scalar().is_some() {
                out.line(code![format!("{visibility}const {name}: {ty} = "), value, ";"]);
            } else if self.module.types.is_copy(constant.value.ty) {
                out.line(code![format!("{visibility}static {name}: {ty} = "), value, ";"]);
            } else {
                out.line(code![
                    format!("{visibility}static {name}: rt::LazyLock<{ty}> = rt::LazyLock::new(|| "),
                    value,
                    ");"
                ]);
            }
        }
    }

    pub(super) fn tables(&self, out: &mut Writer) {
        let mut definitions = std::mem::take(&mut self.tables.borrow_mut().definitions);
        definitions.sort_by_key(|(section, _)| *section);
        for section in definitions.chunk_by(|a, b| a.0 == b.0) {
            out.blank();
            section.iter().for_each(|(_, definition)| out.line(definition.clone()));
        }
    }
}
