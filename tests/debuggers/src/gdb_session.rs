//! Running gdb, with the script that the runtime embeds.

use std::process::Command;

use crate::session::{Transcript, scene};

/// `commands` has one between each two semicolons.
pub fn gdb(name: &str, focus: &str, commands: &str) -> Transcript {
    gdb_on(scene(name, focus), commands)
}

/// The same for any program. gdb has Rust's own printers too, as it has for users.
pub fn gdb_on(program: Command, commands: &str) -> Transcript {
    let mut gdb = Command::new("rust-gdb");
    gdb.args(["-q", "-nx", "-batch", "-iex", &format!("add-auto-load-safe-path {}", program.get_program().display())]);
    // A thread's end would be announced while the program prints, in the middle of one of its lines.
    gdb.args(["-iex", "set print thread-events off"]);
    for command in commands.split(';').map(str::trim) {
        gdb.args(["-ex", &format!("echo (gdb) {command}\\n"), "-ex", command]);
    }
    gdb.arg("--args");
    Transcript::of(gdb, program, "(gdb) ")
}

/// The line of source that gdb shows at each stop: its number and its text.
pub fn shown(transcript: &Transcript) -> Vec<(u32, &str)> {
    fn source_line(line: &str) -> Option<(u32, &str)> {
        line.split_once('\t').and_then(|(number, text)| Some((number.parse().ok()?, text.trim())))
    }
    transcript.stops().filter_map(|answer| answer.lines().rev().find_map(source_line)).collect()
}

/// The numbers of those lines.
pub fn lines(transcript: &Transcript) -> Vec<u32> {
    shown(transcript).into_iter().map(|(number, _)| number).collect()
}

/// What `info locals` said, sorted.
pub fn locals(transcript: &Transcript) -> Vec<&str> {
    let mut locals: Vec<_> = transcript.answer("info locals").lines().collect();
    locals.sort_unstable();
    locals
}
