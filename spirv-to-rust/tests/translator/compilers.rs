//! The compilers of GLSL, HLSL and Slang: how they are found and what they are given.

use crate::{Folder, fixture, tool_with};
use spirv_to_rust::Translator;

/// No compiler is to be found.
const BARE: [(&str, &str); 6] =
    [("PATH", ""), ("VULKAN_SDK", "none"), ("GLSLANG", ""), ("GLSLC", ""), ("DXC", ""), ("SLANGC", "")];

#[test]
fn a_missing_compiler_says_what_to_install() {
    let folder = Folder::with(&[("a.frag", ""), ("a.hlsl", ""), ("a.slang", "")]);
    for (file, remedy) in [("a.frag", "`glslang-tools`"), ("a.hlsl", "set DXC or GLSLANG"), ("a.slang", "needs slangc")]
    {
        let (status, _, errors) = tool_with(&folder.path(""), &[file], &BARE);
        assert!(status == 1 && errors.contains(remedy), "{errors}");
    }
}

/// The stand-in for DXC notes its arguments, and gives a module that exists.
#[test]
#[cfg(unix)]
fn each_argument_stays_one_and_none_becomes_a_flag() {
    use std::os::unix::fs::PermissionsExt;

    let script = "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$NOTES\"\n/bin/cat \"$MODULE\" >module.spv\n";
    let folder = Folder::with(&[("sdk/bin/dxc", script), ("-o $(x).hlsl", "void go() {}"), ("-Od; x/a.hlsli", "")]);
    std::fs::set_permissions(folder.path("sdk/bin/dxc"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let [sdk, notes, module] = [folder.path("sdk"), folder.path("notes"), fixture("language/trace.comp.spv")];
    let own = [("VULKAN_SDK", &sdk), ("NOTES", &notes), ("MODULE", &module)]
        .map(|(name, path)| (name, path.to_str().unwrap()));
    let arguments =
        ["--entry=go", "--stage=fragment", "--include=-Od; x", "-DA=1 -Fo `x`", "--list", "--", "-o $(x).hlsl"];
    let (status, _, errors) = tool_with(&folder.path(""), &arguments, &[&BARE[..], &own].concat());
    let given = std::fs::read_to_string(notes).unwrap();
    assert_eq!((status, &*errors), (0, ""));
    let expected =
        "-T\nps_6_6\n-E\ngo\n-Fo\nmodule.spv\n-DA=1 -Fo `x`\n-Istaged-sources/-Od; x\nstaged-sources/-o $(x).hlsl\n";
    assert!(given.ends_with(expected), "{given}");
}

const HEADER: &str = "// comment\nfloat at(int i) {\n  float a[2] = {1.0, 2.0};\n  return a[i];\n}\n";

#[test]
#[ignore = "needs glslang, glslc and slangc"]
fn a_file_as_an_editor_saves_it_is_the_same_as_a_clean_one() {
    let latin_1 = |text: &str| {
        text.replace("comment", "caf~").bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect()
    };
    let editors: [fn(&str) -> Vec<u8>; 3] =
        [|text| format!("\u{feff}{text}").into(), |text| text.replace('\n', "\r\n").into(), latin_1];
    let glsl = "// comment\n#version 450\n#include \"lib é/a.h\"\nlayout(location = 0) out float o;\nvoid main() { o = at(1); }\n";
    let library = "// comment\n#include \"lib é/a.h\"\nfloat first() { return at(0); }\n";
    for (name, main, variables) in [
        ("my é.FRAG.Glsl", glsl, &[][..]),
        ("my é.FRAG", glsl, &[("GLSLC", "glslc")]),
        ("my é.GLSL", library, &[("GLSLC", "glslc")]),
        ("my é.HLSL", library, &[]),
        ("my é.SLANG", library, &[]),
    ] {
        let code = |save: fn(&str) -> Vec<u8>| {
            let folder = Folder::with(&[]);
            folder.write(name, save(main));
            folder.write("lib é/a.h", save(HEADER));
            let (_, code, errors) = tool_with(&folder.path(""), &[name], variables);
            assert!(code.contains("`at`, at `a.h:2`"), "{name}: {errors}{code}");
            code
        };
        let clean = code(|text| text.into());
        editors.into_iter().for_each(|save| assert_eq!(code(save), clean, "{name}"));
    }
}

#[test]
#[ignore = "needs glslang"]
fn includes_are_found_as_the_compiler_finds_them() {
    let main =
        "#version 150\n#pragma shader_stage(vertex)\n#include \"../up/a.h\"\n  #  include <c.h>\nvoid main() {}\n";
    let files =
        [("src/main.glsl", main), ("up/a.h", "#include \"b.h\""), ("src/b.h", ""), ("lib/c.h", ""), ("lib/idle.h", "")];
    let folder = Folder::with(&files);
    let translation =
        Translator::new().include(folder.path("lib")).translate_file(folder.path("src/main.glsl")).unwrap();
    let names: Vec<_> = translation.dependencies().iter().map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["main.glsl", "a.h", "c.h", "b.h"]);
    assert!(translation.list().contains("(vertex)") && translation.rust().contains("`main`, at `main.glsl:5`"));
}

#[test]
#[ignore = "needs glslang"]
fn a_header_compiles_for_the_stage_that_it_uses_and_whatever_its_macros() {
    let header = "#define RESULT out float\nshared float tile[2];\nvoid load(uint at, RESULT value) { barrier(); value = tile[at]; }\n";
    let folder = Folder::with(&[("tile.h", header)]);
    let translation = Translator::new().language(spirv_to_rust::Language::Glsl).translate_file(folder.path("tile.h"));
    assert_eq!(translation.unwrap().list(), "no entry point\n  fn load(&mut self, at: u32, value: &mut f32)\n");
}

#[test]
#[ignore = "needs glslang"]
fn a_header_of_a_ray_stage_has_that_stages_inputs_and_outputs() {
    let code = |body: &str| {
        let header =
            format!("#extension GL_EXT_ray_tracing : require\n#extension GL_EXT_ray_query : require\n{body}\n");
        let folder = Folder::with(&[("rays.glsl", &header)]);
        let translator = Translator::new().enable(spirv_to_rust::Extension::RayTracing);
        translator.translate_file(folder.path("rays.glsl")).unwrap().rust()
    };
    let sphere = code("hitAttributeEXT vec3 normal;\nbool hit(float t) { return reportIntersectionEXT(t, 0); }");
    assert!(sphere.contains("gl_ray_tmax: f32::INFINITY") && sphere.contains("output.normal = "), "{sphere}");
    let kind = code("uint kind() { return gl_HitKindEXT; }");
    assert!(kind.contains("gl_hit_kind: 254"), "{kind}");
    let query = code("bool step(rayQueryEXT query) { return rayQueryProceedEXT(query); }");
    assert!(query.contains("query: &mut RayQuery") && !query.contains("spirv_to_rust_0"), "{query}");
}

#[test]
#[ignore = "needs glslang, glslc and slangc"]
fn an_error_has_the_real_path_and_line() {
    for (name, variables) in [("a.glsl", &[][..]), ("a.glsl", &[("GLSLC", "glslc")]), ("a.hlsl", &[]), ("a.slang", &[])]
    {
        let broken = "float f() { return 1.0; }\n\nfloat g() { return nothing; }\n";
        let folder = Folder::with(&[(&format!("my src/{name}"), "#include <b.h>\n"), ("my líb/b.h", broken)]);
        let (status, _, errors) = tool_with(&folder.path("my src"), &[name, "-I../my líb"], variables);
        assert!(
            status == 1 && folder.anonymous(&errors).replace('\n', " ").contains(" FOLDER/my líb/b.h:3"),
            "{errors}"
        );
    }
}
