//! Files that make a debugger show the shader's source.
//!
//! Rust has no `#line`, and the only way to get a span in a file is to lex a token there. So each
//! source file gets a stand-in of the same name, with one token on each line and the source as
//! comments. A macro in it passes those tokens to `place!`, which gives their spans to the code.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

use crate::debug_info::DebugFile;
use crate::files::write_once;

pub struct StandIn {
    pub path: String,
    /// Called with `{ NEXT! } REST`, it calls `NEXT! { REST [ a token for each line ] }`.
    pub macro_name: String,
}

/// Writes, for each file, `shaders/HASH/stand-in/NAME`, and `shaders/HASH/origin`, which tells the
/// debugger scripts the folder with the plain text.
pub fn write(files: &[DebugFile]) -> io::Result<Vec<StandIn>> {
    // This crate's `OUT_DIR` is the same in every build. A folder from rustc's arguments can change
    // under a compiler cache.
    let root = Path::new(env!("OUT_DIR"));
    fs::metadata(root)?;
    let mut stand_ins = Vec::new();
    for file in files {
        // All shaders that include a file share its stand-in, since lldb maps a real path back to only one.
        let (rules, mut hasher) = (rules(file), DefaultHasher::new());
        (&file.name, &file.text, &file.origin, &rules).hash(&mut hasher);
        let hash = format!("{:016x}", hasher.finish());
        let (folder, macro_name) = (root.join("shaders").join(&hash), format!("__lines_{hash}"));

        let origin = file.origin.clone().unwrap_or_else(|| folder.join("source"));
        if file.origin.is_none() {
            write_once(&origin.join(&file.name), &file.text)?;
        }
        write_once(&folder.join("origin"), &origin.to_string_lossy())?;
        let path = folder.join("stand-in").join(&file.name);
        write_once(&path, &format!("#[collapse_debuginfo(no)] macro_rules! {macro_name} {rules}"))?;
        stand_ins.push(StandIn { path: path.to_str().ok_or(io::ErrorKind::InvalidFilename)?.into(), macro_name });
    }
    Ok(stand_ins)
}

/// The body of a stand-in's macro. It starts on the first line.
fn rules(file: &DebugFile) -> String {
    let mut text = String::from("{ ({$($next:tt)*} $($rest:tt)*) => { $($next)* { $($rest)* [ ");
    let missing = std::iter::repeat_n("", (file.last_line as usize).saturating_sub(file.text.lines().count()));
    for line in file.text.lines().chain(missing) {
        // rustc refuses characters that change the direction of text, even in comments.
        let is_plain = |c: &char| !matches!(c, '\r' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        text += "_ // ";
        if line.is_ascii() && !line.contains('\r') {
            text += line;
        } else {
            text.extend(line.chars().filter(is_plain));
        }
        text.push('\n');
    }
    text + "] } } }\n"
}
