//! A fault in the C target, under both debuggers.
//!
//! It is a binary of its own, since with the translator in it, a debugger takes seconds to load the other.

use std::process::Command;

use spirv_to_rust::Translator;
use tempfile::TempDir;

use debuggers::session::SCRIPTS;
use debuggers::{gdb_session, lldb_session};

const MAIN: &str = "#include \"beside.h\"
int main(void) {
    uint32_t word = 7;
    beside_Shader shader;
    beside_init_shader(&shader);
    beside_bind_buffer(&shader, 0, 0, 0, (sr_buffer){&word, sizeof word});
    return beside_dispatch(&shader, 1, 1, 1, NULL);
}";
const FAULT: &str = "Shader fault: beside.glsl:7: index out of bounds";

fn program(folder: &TempDir) -> Command {
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/beside.spv");
    Translator::new().translate_file(module).unwrap().c(Some("beside")).unwrap().write(folder).unwrap();
    std::fs::write(folder.path().join("main.c"), MAIN).unwrap();
    let arguments = ["-std=c11", "-g", "main.c", "beside.c", "-lm", "-o", "program"];
    assert!(Command::new("cc").args(arguments).current_dir(folder).status().unwrap().success());
    Command::new(folder.path().join("program"))
}

#[test]
#[ignore = "needs gdb and a C compiler"]
fn gdb_stops_in_the_frame_of_the_shader() {
    let folder = TempDir::new().unwrap();
    let session = gdb_session::gdb_on(program(&folder), &format!("source {SCRIPTS}/shader_gdb.py; run; print first"));
    session.assert_says("run", &[FAULT, " fn_main (", "\\beside.glsl:7"]);
    session.assert_says("print first", &["= 7"]);
}

#[test]
#[ignore = "needs lldb and a C compiler"]
fn lldb_stops_in_the_frame_of_the_shader() {
    let folder = TempDir::new().unwrap();
    let session = lldb_session::lldb_on(program(&folder), "run; print first");
    session.assert_says("run", &[FAULT, "`fn_main(", "\\beside.glsl:7"]);
    session.assert_says("print first", &["= 7"]);
}
