//! Writes each Rust block of the README and docs to `OUT_DIR/examples`, for `tests/examples.rs`.
//!
//! A block is named after its page and heading, as in `checks/opt_in`. Later blocks under the same
//! heading end in `_2`, `_3` and so on.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd, TextMergeWithOffset};

const CONTEXTS: &str = "tests/examples.rs";
/// The one page whose blocks may be `rust,ignore`, since it quotes the translator's own source.
const PAGE_OF_EXCERPTS: &str = "architecture";
/// The shaders that examples name and other packages have, by their folder. The rest are in `shaders`.
const SHADERS_ELSEWHERE: [(&str, &str); 7] = [
    ("blur.comp.spv", "../../examples/bugs/shaders"),
    ("histogram.wgsl", "../../examples/histogram/shaders"),
    ("hit.rchit.spv", "../end-to-end/shaders/extensions"),
    ("pbr.frag.spv", "../../examples/pbr/shaders"),
    ("scan.comp.spv", "../../examples/prefix-sum/shaders"),
    ("specular.frag.spv", "../../examples/bugs/shaders"),
    ("sprite.frag.spv", "../../examples/bugs/shaders"),
];

fn main() -> io::Result<()> {
    for input in ["../../README.md", "../../docs", "shaders/water.frag.spv", CONTEXTS] {
        println!("cargo::rerun-if-changed={input}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    // An example includes a module that a build script has compiled.
    fs::copy("shaders/water.frag.spv", out.join("sky.frag.spv"))?;

    // A context whose block has gone must fail to compile, and not find the file of an earlier build.
    let folder = out.join("examples");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }
    let (contexts, mut tests) = (fs::read_to_string(CONTEXTS)?, String::new());
    for path in pages {
        let page = snake_case(&path.file_stem().unwrap_or_default().to_string_lossy());
        for block in rust_blocks(&page, &fs::read_to_string(&path)?) {
            block.write(&folder)?;
            if !contexts.contains(&format!("example!({:?})", block.name)) {
                let _ = writeln!(tests, "{}", block.test_without_context());
            }
        }
    }
    fs::write(out.join("without_context.rs"), tests)
}

struct Block {
    name: String,
    /// How many lines of the page stand before the code.
    lines_before: usize,
    code: String,
}

impl Block {
    /// Whether this is a whole file of tests, and not statements.
    fn has_tests(&self) -> bool {
        self.code.contains("#[test]")
    }

    /// The file has the page's line numbers, so that an error points to the right line of the page.
    fn write(&self, folder: &Path) -> io::Result<()> {
        let mut code = "\n".repeat(self.lines_before) + &self.code;
        for (shader, folder) in SHADERS_ELSEWHERE {
            code = code.replace(&format!("\"shaders/{shader}\""), &format!("\"{folder}/{shader}\""));
        }
        let path = folder.join(format!("{}.rs", self.name));
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, if self.has_tests() { code } else { format!("{{{code}}}") })
    }

    fn test_without_context(&self) -> String {
        let (name, item) = (&self.name, self.name.replace('/', "_"));
        if self.has_tests() {
            format!("mod {item} {{ example!({name:?}); }}")
        } else {
            format!("#[test] fn {item}() {{ example!({name:?}); }}")
        }
    }
}

fn rust_blocks(page: &str, markdown: &str) -> Vec<Block> {
    let mut events = TextMergeWithOffset::new(Parser::new(markdown).into_offset_iter());
    let (mut blocks, mut heading, mut counts) = (Vec::new(), String::new(), HashMap::new());
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Heading { .. }) => heading = snake_case(&markdown[range]),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if is_compiled(page, &language) => {
                let code = match events.next() {
                    Some((Event::Text(code), _)) => code.into_string(),
                    _ => panic!("{page} has an empty Rust block"),
                };
                assert!(matches!(events.next(), Some((Event::End(TagEnd::CodeBlock), _))), "a block is one text");
                let count = counts.entry(heading.clone()).and_modify(|count| *count += 1).or_insert(1);
                let name = if *count == 1 { format!("{page}/{heading}") } else { format!("{page}/{heading}_{count}") };
                blocks.push(Block { name, lines_before: markdown[..range.start].matches('\n').count() + 1, code });
            }
            _ => {}
        }
    }
    blocks
}

/// A Rust block with any other mark is an error, so that none escapes the tests unnoticed.
fn is_compiled(page: &str, language: &str) -> bool {
    match language {
        "rust" => true,
        "rust,ignore" if page == PAGE_OF_EXCERPTS => false,
        _ => {
            let first_word = language.split([',', ' ']).next().unwrap_or_default().to_lowercase();
            assert!(first_word != "rust" && first_word != "rs", "{page} has a block `{language}`: mark it `rust`");
            false
        }
    }
}

fn snake_case(text: &str) -> String {
    let words: Vec<_> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
