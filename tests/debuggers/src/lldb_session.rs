//! Running lldb, with the script in `runtime/debugger`.

use std::io::Write;
use std::process::Command;

use crate::session::{SCRIPTS, Transcript, scene};

/// `commands` has one between each two semicolons.
pub fn lldb(name: &str, focus: &str, commands: &str) -> Transcript {
    lldb_on(scene(name, focus), commands)
}

/// The same for any program.
pub fn lldb_on(program: Command, commands: &str) -> Transcript {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    // Containers may forbid a process to switch address randomisation off.
    writeln!(file, "settings set target.disable-aslr false\ncommand script import \"{SCRIPTS}/shader_lldb.py\"")
        .unwrap();
    commands.split(';').for_each(|command| writeln!(file, "{}", command.trim()).unwrap());
    let mut lldb = Command::new("lldb");
    // With `-o` for each command, the first that fails would end the session.
    lldb.args(["--batch", "--no-lldbinit", "--no-use-colors", "-o"]);
    lldb.arg(format!("command source -e false -c false \"{}\"", file.path().display()));
    lldb.arg("--").env("PYTHONDONTWRITEBYTECODE", "1");
    Transcript::of(lldb, program, "(lldb) ")
}

/// The line of source that lldb points at, at each stop.
pub fn shown(transcript: &Transcript) -> Vec<&str> {
    let marked = transcript.stops().filter_map(|answer| answer.lines().find(|line| line.starts_with("-> ")));
    marked.filter_map(|line| Some(line.split_once('\t')?.1.trim())).collect()
}
