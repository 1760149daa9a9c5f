//! Generated C among the rest of a user's program: exceptions, system headers and other versions.

use std::fs;

use conformance::c;
use spirv_to_rust::Translator;
use tempfile::TempDir;

use crate::program::{Program, cpp_compiler, in_package};

const MODULE: &str = "shaders/steps.comp.spv";

#[test]
#[ignore = "needs a C and a C++ compiler"]
fn an_exception_from_a_callback_reaches_the_caller_and_leaves_nothing_behind() {
    for module in ["shaders/indexed.frag.spv", "shaders/indexed_slope.frag.spv"] {
        let program = Program::build("throw.cpp", &[("shader", module, Translator::new())], &[]);
        assert_eq!(program.output(&mut c::launcher(&program.path)), "thrown, checked", "{module}");
        let mut without_exceptions = cpp_compiler();
        without_exceptions.args(["-fno-exceptions", "-fsyntax-only", "-xc++", "shader.h"]);
        c::compile(&mut without_exceptions, program.folder.path()).unwrap();
    }
}

#[test]
#[ignore = "needs a C and a C++ compiler"]
fn no_header_hides_one_of_the_system() {
    let (folder, bytes) = (TempDir::new().unwrap(), fs::read(in_package(MODULE)).unwrap());
    let mut user = String::new();
    for name in ["math", "string", "float", "features", "time", "shadow", "limits", "signal"] {
        let source = Translator::new().translate(&format!("{name}.spv"), &bytes).unwrap().c(None).unwrap();
        source.write(&folder).unwrap();
        let prefix = source.prefix();
        c::compile(c::compiler().args(["-I.", "-fsyntax-only", &format!("{prefix}.c")]), folder.path()).unwrap();
        user += &format!("#include \"{prefix}.h\"\n{prefix}_Shader a_{prefix};\n");
    }
    user += "#include <math.h>\n#include <time.h>\nstruct tm now; double most = INFINITY; int least = INT_MIN;\n";
    fs::write(folder.path().join("user.c"), user).unwrap();
    c::compile(c::compiler().args(["-I.", "-fsyntax-only", "user.c"]), folder.path()).unwrap();
    c::compile(cpp_compiler().args(["-I.", "-fsyntax-only", "-xc++", "user.c"]), folder.path()).unwrap();
}

#[test]
#[ignore = "needs a C compiler"]
fn a_support_header_or_a_library_of_another_version_is_an_error() {
    let program = Program::dispatcher(MODULE, Translator::new(), &[]);
    let (folder, version) = (program.folder.path(), env!("CARGO_PKG_VERSION"));
    let header = fs::read_to_string(folder.join("shader_runtime.h")).unwrap();
    let edit = |from: &str, to: &str| fs::write(folder.join("shader_runtime.h"), header.replace(from, to)).unwrap();

    edit("#define SR_VERSION_MINOR ", "#define SR_VERSION_MINOR 1 + ");
    let complaint = c::compile(c::compiler().args(["-fsyntax-only", "shader.c"]), folder).unwrap_err();
    assert!(complaint.contains(&format!("shader.h needs version {version} of shader_runtime.h")), "{complaint}");

    edit(&format!("\"{version}\""), "\"0.0.9\"");
    let mut compiler = c::compiler();
    compiler.args(["-I.", "shader.c"]).arg(in_package("tests/c/dispatch.c"));
    c::link(&mut compiler, Some(&c::library().unwrap()), folder).unwrap();
    let (printed, _) = program.dispatch(1, &[0; 16]);
    assert!(
        printed.contains(&format!("needs version 0.0.9 of the library shader_runtime_c, but {version}")),
        "{printed}"
    );
}
