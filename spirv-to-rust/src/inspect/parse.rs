//! Reads the text of [`super::dump`], as far as the tests of passes need it. A mistake is a panic.
//!
//! Before the functions, which come callees first, there may be these declarations:
//!
//! ```text
//! struct Pair { a: f32, b: f32 }
//! private @gain: f32;     // also `input` and `output`
//! buffer @cells;          // of `u32`s, for `load<u32>("cells[]", @cells, index)` and `store`
//! fragment main;          // an entry point; also `compute`
//! ```

use crate::ir::*;
use crate::names::type_name;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

const OPERATORS: [Binary; 18] = {
    use Binary::*;
    [Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Eq, Ne, Lt, Le, Gt, Ge, AndThen, OrElse]
};

/// The module is in `Phase::Lowered`, and has no summaries.
pub fn module(text: &str) -> Module {
    let function = Function::new(Location::default());
    let mut parser = Parser {
        tokens: tokens(text),
        module: Module { is_validated: true, ..Module::default() },
        function,
        named: HashMap::new(),
    };
    let mut entries = Vec::new();
    while !parser.tokens.is_empty() {
        match parser.next() {
            "fn" => parser.function(),
            "struct" => parser.declare_struct(),
            "private" => parser.global(Space::Private),
            "input" => parser.global(Space::Input),
            "output" => parser.global(Space::Output),
            "buffer" => parser.global(Space::Handle),
            "fragment" => entries.push((Stage::Fragment, parser.next())),
            "compute" => entries.push((Stage::Compute, parser.next())),
            other => panic!("`{other}` starts no declaration"),
        }
        parser.eat(";");
    }
    for (stage, name) in entries {
        let entry = EntryPoint::new(name.into(), stage, parser.function_named(name));
        parser.module.interfaces.push(Interface { entry: Some(entry), ..Interface::default() });
    }
    parser.module
}

/// Words, numbers, strings and punctuation, without the space between them.
pub fn tokens(text: &str) -> VecDeque<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_%@".contains(c);
    let (mut tokens, mut rest) = (VecDeque::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_number = first.is_ascii_digit() && tokens.back() != Some(&".");
        let symbols = OPERATORS.map(Binary::symbol).into_iter().chain(["->"]);
        let length = match first {
            '"' => rest[1..].find('"').expect("a string ends") + 2,
            _ if is_word(first) => rest.find(|c| !(is_word(c) || is_number && c == '.')).unwrap_or(rest.len()),
            _ => symbols.filter(|symbol| rest.starts_with(symbol)).map(str::len).max().unwrap_or(1),
        };
        tokens.push_back(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

struct Parser<'a> {
    tokens: VecDeque<&'a str>,
    module: Module,
    function: Function,
    named: HashMap<&'a str, Id<Local>>,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> &'a str {
        self.tokens.pop_front().expect("the text goes on")
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_front_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.eat(token), "`{token}` is missing before {:?}", self.tokens);
    }

    /// Items with commas, up to `close`.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self));
            self.eat(",");
        }
        items
    }

    fn ty(&mut self) -> Type {
        if self.eat("[") {
            let element = self.ty();
            self.expect(";");
            let length = self.next().parse().ok();
            self.expect("]");
            return self.module.types.array(element, length);
        }
        let (name, types) = (self.next(), &self.module.types);
        let scalars = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F16, Scalar::F32];
        let numbers = scalars.into_iter().flat_map(|scalar| (1..=4).map(move |count| Type::of(scalar, count)));
        let mut known = numbers.chain(types.structs.ids().map(Type::Struct));
        known.find(|&ty| type_name(ty, types) == name).unwrap_or_else(|| panic!("`{name}` is no type"))
    }

    fn declare_struct(&mut self) {
        let name = self.next();
        self.expect("{");
        let fields = self.list("}", |this| {
            let source_name = this.next().into();
            this.expect(":");
            Field { source_name, name: String::new(), ty: this.ty(), built_in: None }
        });
        let id = self.module.types.add_struct(name.into(), fields);
        self.module.types.structs[id].name = name.into();
    }

    fn global(&mut self, space: Space) {
        let source_name = self.next()[1..].into();
        let (ty, binding) = if space == Space::Handle {
            let content = self.module.types.array(Type::U32, None);
            let layout = Layout::Array { element: Arc::new(Layout::Plain(Scalar::U32, 1)), stride: 4, length: None };
            let buffer = self.module.types.buffers.add(Buffer { content, layout: Arc::new(layout) });
            (Type::Buffer(buffer), Some((0, buffer.index() as u32)))
        } else {
            self.expect(":");
            (self.ty(), None)
        };
        self.module.globals.add(Global { source_name, binding, ..Global::new(space, ty) });
    }

    fn function_named(&self, name: &str) -> Id<Function> {
        let mut functions = self.module.functions.iter();
        functions.find(|(_, function)| function.source_name == name).expect("a callee comes first").0
    }

    fn function(&mut self) {
        self.function.source_name = self.next().into();
        // `%3` is the local of that index, so the numbered ones come first.
        let own = self.tokens.iter().take_while(|token| **token != "fn");
        let numbered = own.filter_map(|token| token.split_once('%')?.1.parse::<usize>().ok()).max();
        (0..numbered.map_or(0, |last| last + 1)).for_each(|_| drop(self.function.temporary(Type::Void)));
        self.expect("(");
        self.function.params = self.list(")", Self::introduce);
        self.function.result = if self.eat("->") { self.ty() } else { Type::Void };
        self.function.body = self.block();
        let function = std::mem::replace(&mut self.function, Function::new(Location::default()));
        self.module.callees_first.push(self.module.functions.add(function));
        self.named.clear();
    }

    /// `name: type`.
    fn introduce(&mut self) -> Id<Local> {
        let token = self.next();
        self.expect(":");
        let (by_ref, ty) = (self.eat("&"), self.ty());
        let (name, id) = match token.split_once('%') {
            Some((name, index)) => (name, Id::new(index.parse().expect("a number follows `%`"))),
            None => (token, self.function.locals.add(Local::temporary(ty))),
        };
        self.function.locals[id] = Local { source_name: name.into(), by_ref, ..Local::temporary(ty) };
        self.named.insert(token, id);
        id
    }

    fn block(&mut self) -> Body {
        self.expect("{");
        self.list("}", Self::stmt).into_iter().flatten().map(|kind| kind.at(Location::default())).collect()
    }

    fn label(&mut self) -> Label {
        Label(self.next()[1..].parse().expect("a label is `L` and a number"))
    }

    /// `None` for a `var`, which is no statement.
    fn stmt(&mut self) -> Option<StmtKind> {
        let kind = if self.eat("var") {
            let id = self.introduce();
            self.function.locals[id].is_variable = true;
            None
        } else if self.eat("if") {
            let (condition, then) = (self.expr(), self.block());
            let otherwise = if self.eat("else") { self.block() } else { Body::new() };
            return Some(StmtKind::If { condition, then, otherwise });
        } else if self.tokens[0].starts_with('L') && self.tokens[1] == ":" {
            let label = self.label();
            self.expect(":");
            let condition = self.eat("while").then(|| self.expr());
            let is_loop = condition.is_some() || self.eat("loop");
            let body = self.block();
            return Some(if is_loop {
                StmtKind::Loop { label, condition, body }
            } else {
                StmtKind::Block { label, body }
            });
        } else {
            Some(self.simple_stmt())
        };
        self.expect(";");
        kind
    }

    fn simple_stmt(&mut self) -> StmtKind {
        if self.eat("exit") {
            return StmtKind::Exit(self.label());
        } else if self.eat("continue") {
            return StmtKind::Continue(self.label());
        } else if self.eat("return") {
            return StmtKind::Return((self.tokens[0] != ";").then(|| self.expr()));
        }
        let is_let = self.eat("let");
        let local = (self.tokens[1] == ":").then(|| self.introduce());
        let first = local.map(|id| self.function.local(id)).unwrap_or_else(|| self.expr());
        match local {
            _ if !self.eat("=") => StmtKind::Eval(first),
            Some(local) if is_let => StmtKind::Let(local, self.expr()),
            _ => StmtKind::Assign(first, self.expr()),
        }
    }

    fn expr(&mut self) -> Expr {
        let left = self.operand();
        match OPERATORS.into_iter().find(|op| self.eat(op.symbol())) {
            Some(op) if op.is_comparison() => left.compare(op, self.operand()),
            Some(op) => left.binary(op, self.operand()),
            None => left,
        }
    }

    fn operand(&mut self) -> Expr {
        if let Some((_, op)) = [("!", Op::Not), ("-", Op::Negate)].into_iter().find(|(symbol, _)| self.eat(symbol)) {
            let operand = self.operand();
            return Expr { op, args: vec![operand.clone()], ..operand };
        }
        let mut whole = self.primary();
        loop {
            whole = if self.eat("[") {
                let index = self.list("]", Self::expr).remove(0);
                let (element, _) = self.module.types.elements(whole.ty).expect("a sequence is indexed");
                Expr::new(Op::Index { name: "".into(), at: Location::default() }, vec![whole, index], element)
            } else if self.eat(".") {
                let part = self.next();
                let components: Vec<u8> = part.chars().flat_map(|c| "xyzw".find(c)).map(|index| index as u8).collect();
                let field = match whole.ty {
                    Type::Struct(id) => {
                        self.module.types.structs[id].fields.iter().position(|it| it.source_name == part)
                    }
                    _ => part.parse().ok(),
                };
                match field {
                    Some(index) => whole.part(index as u32, &self.module.types).expect("the part is in range"),
                    None => whole.swizzle(&components),
                }
            } else {
                return whole;
            }
        }
    }

    fn primary(&mut self) -> Expr {
        let token = self.next();
        if let Some(&local) = self.named.get(token) {
            return self.function.local(local);
        } else if let Some((id, _)) = self.module.globals.iter().find(|it| token == format!("@{}", it.1.source_name)) {
            return self.module.place_of(id);
        }
        match (token.parse(), token.strip_suffix('u').map(str::parse), token.parse(), token.parse()) {
            _ if token == "(" => self.list(")", Self::expr).remove(0),
            (Ok(value), ..) => Expr::literal(Scalar::I32, value),
            (_, Some(Ok(value)), ..) => Expr::u32(value),
            (.., Ok(value), _) => Expr::float(Type::F32, value),
            (.., Ok(value)) => Expr::bool(value),
            _ if token == "call" => {
                let name = self.next();
                let callee = self.function_named(name);
                self.expect("(");
                Expr::new(
                    Op::Call(callee, Location::default()),
                    self.list(")", Self::expr),
                    self.module.functions[callee].result,
                )
            }
            _ => self.operation(token),
        }
    }

    /// `name<type>(operands)`.
    fn operation(&mut self, name: &str) -> Expr {
        let given = self.eat("<").then(|| self.list(">", Self::ty).remove(0));
        self.expect("(");
        let path = self.tokens.pop_front_if(|token| token.starts_with('"'));
        self.eat(",");
        let args = self.list(")", Self::expr);
        let (at, ty) = (Location::default(), given.or(args.first().map(|first| first.ty)).unwrap_or(Type::Void));
        if let (Some(path), Op::Global(variable)) = (path, args.first().map_or(Op::Zero, |first| first.op.clone())) {
            let (name_of_path, dims) = (path.trim_matches('"').into(), vec![Dim { length: None, stride: 4 }]);
            let path = Path { name: name_of_path, offset: 0, dims, ty: Type::U32, variable: Some(variable) };
            let (op, ty) = if name == "load" { (MemoryOp::Load, ty) } else { (MemoryOp::Store, Type::Void) };
            return Expr::new(Op::Memory { op, path: self.module.paths.add(path), at }, args, ty);
        } else if let Some(&kind) = GroupKind::ALL.iter().find(|kind| kind.name() == name) {
            return GroupOp::call(kind, None, args, ty, at);
        }
        let stage_ops = StageOp::ALL.iter().map(|&op| (op.name(), Op::Stage(op, at)));
        let builtins = Builtin::ALL.iter().map(|&builtin| (builtin.name(), Op::Builtin(builtin)));
        let others = [
            ("zero", Op::Zero),
            ("construct", Op::Construct),
            ("splat", Op::Splat),
            ("convert", Op::Convert),
            ("select", Op::Select),
        ];
        let found = others.into_iter().chain(stage_ops).chain(builtins).find(|(known, _)| *known == name);
        Expr::new(found.unwrap_or_else(|| panic!("`{name}` is unknown")).1, args, ty)
    }
}
