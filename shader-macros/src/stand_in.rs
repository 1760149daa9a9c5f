//! Files that make a debugger show the shader's source.
//!
//! Rust has no `#line`, and the only way to get a position in a file is to lex a token there. So
//! each source file gets a stand-in of the same name, with one token on each line and the source
//! as comments. A macro in it hands those tokens on, and `place` lends their positions to the code.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use spirv_to_rust::{Line, SourceFile, Translation};

use crate::place::RUNTIME;

/// Each file costs a level of macro recursion, of which a crate allows 128.
const MAX_FILES: usize = 64;
/// A `#line` directive can claim any number.
const MAX_LINES: u32 = 1 << 18;

/// Generated code, and the files that its positions are in.
pub struct Listing {
    pub lines: Vec<Line>,
    pub files: Vec<Shown>,
}

/// A file as the debugger is to show it.
#[derive(Hash)]
pub struct Shown {
    name: String,
    text: String,
    /// The last line that the code refers to, which may be past the text's end.
    last_line: u32,
    /// The folder of a file on disk with the same name and text.
    origin: Option<PathBuf>,
}

impl Listing {
    pub fn new(translation: &Translation, module: &Path, steps_through_rust: bool) -> Self {
        let mut lines = translation.rust_lines();
        if steps_through_rust || lines.iter().all(|line| line.at.is_none()) {
            return Self::of_rust(lines, module);
        }
        let sources = translation.sources();
        let mut files: Vec<Shown> = Vec::new();
        let mut renumbered = vec![None; sources.len()];
        for line in &mut lines {
            line.at = line.at.filter(|&(_, number)| number <= MAX_LINES).and_then(|(source, number)| {
                let slot = renumbered.get_mut(source as usize)?;
                if slot.is_none() && files.len() < MAX_FILES {
                    *slot = Some(files.len());
                    files.push(Shown::find(&sources[source as usize], module));
                }
                let file = &mut files[(*slot)?];
                file.last_line = file.last_line.max(number);
                Some(((*slot)? as u32, number))
            });
        }
        Self { lines, files }
    }

    fn of_rust(mut lines: Vec<Line>, module: &Path) -> Self {
        let mut text = String::new();
        for (number, line) in (1..).zip(&mut lines) {
            text += &format!("{:1$}{2}\n", "", 4 * line.indent, line.text.replace(RUNTIME, "shader_runtime"));
            line.at = Some((0, number));
        }
        let name = file_name(&module.with_extension("rs").to_string_lossy());
        Self { files: vec![Shown { name, text, last_line: lines.len() as u32, origin: None }], lines }
    }
}

impl Shown {
    /// Embedded text wins over the file beside the module, which may have been edited since.
    fn find(source: &SourceFile, module: &Path) -> Self {
        let name = file_name(&source.name);
        let mut candidates = source.candidates(module.parent().unwrap_or(module));
        match candidates.find(|(path, text)| path.ends_with(&name) && source.may_have_text(text)) {
            Some((path, text)) => Self { name, text, last_line: 1, origin: path.parent().map(PathBuf::from) },
            None => Self { name, text: source.text.clone().unwrap_or_default(), last_line: 1, origin: None },
        }
    }

    fn stand_in(&self, macro_name: &str) -> String {
        let mut text = format!(
            "#[collapse_debuginfo(no)] macro_rules! {macro_name} {{ ({{$($next:tt)*}} $($rest:tt)*) => {{ $($next)* {{ $($rest)* [ "
        );
        let missing = std::iter::repeat_n("", (self.last_line as usize).saturating_sub(self.text.lines().count()));
        for line in self.text.lines().chain(missing) {
            // rustc refuses characters that change the direction of text, even in comments.
            let is_plain = |c: &char| !matches!(c, '\r' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            text.extend("_ // ".chars().chain(line.chars().filter(is_plain)).chain(['\n']));
        }
        text + "] } } }\n"
    }
}

/// The last part of a path from a module, made safe to create.
fn file_name(path: &str) -> String {
    let last = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let safe = |c: char| if c.is_alphanumeric() || " .-+".contains(c) { c } else { '_' };
    let name: String = last.chars().map(safe).collect();
    if name.trim_matches(['.', ' ']).is_empty() || name.len() > 200 { "shader".into() } else { name }
}

pub struct StandIn {
    pub path: String,
    /// Called with `{ NEXT! } REST`, it calls `NEXT! { REST [ a token for each line ] }`.
    pub macro_name: String,
}

/// Writes, for each file, `shaders/HASH/stand-in/NAME`, and `shaders/HASH/origin`, which tells the
/// debugger scripts the folder with the plain text.
pub fn write(files: &[Shown]) -> io::Result<Vec<StandIn>> {
    // This crate's own folder stays put. One that rustc names can change with a compiler cache.
    let root = Path::new(env!("OUT_DIR"));
    fs::metadata(root)?;
    let mut stand_ins = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let macro_name = format!("__lines_{index}");
        let stand_in = file.stand_in(&macro_name);
        let mut hasher = DefaultHasher::new();
        (file, &stand_in).hash(&mut hasher);
        let folder = root.join("shaders").join(format!("{:016x}", hasher.finish()));

        let origin = file.origin.clone().unwrap_or_else(|| folder.join("source"));
        if file.origin.is_none() {
            write_once(&origin.join(&file.name), &file.text)?;
        }
        write_once(&folder.join("origin"), &origin.to_string_lossy())?;
        let path = folder.join("stand-in").join(&file.name);
        write_once(&path, &stand_in)?;
        stand_ins.push(StandIn { path: path.to_str().ok_or(io::ErrorKind::InvalidFilename)?.into(), macro_name });
    }
    Ok(stand_ins)
}

/// Makes the file appear whole, since other compilers may be at it too, and old, since cargo
/// rebuilds whatever read a file that is newer than the build's start.
fn write_once(path: &Path, text: &str) -> io::Result<()> {
    static TEMPORARIES: AtomicU32 = AtomicU32::new(0);
    if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let temporary = path.with_added_extension(format!("{}-{}", std::process::id(), TEMPORARIES.fetch_add(1, Relaxed)));
    let written = File::create(&temporary).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000))
    });
    written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
}
