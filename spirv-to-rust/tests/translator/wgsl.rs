//! WGSL and WESL through the library and the tool: errors, odd files, and what a translation depends on.

use crate::{Folder, tool};
use spirv_to_rust::{ErrorKind, SourceMap, Translator};

#[test]
fn an_error_shows_the_file_and_line_as_written() {
    let main = "import package::lib::f;\n\n@compute @workgroup_size(1)\nfn main() { f(); }\n";
    let cases = [
        (
            "fn f() {\n\n  let x = nothing;\n}",
            "lib.wesl:3: no definition in scope for identifier: `nothing`\n    let x = nothing;",
        ),
        ("fn f() {\n  let x = ;\n}", "lib.wesl:2: unexpected token `;`"),
        ("var<private> a: f32;\nfn f() {\n  a = 1.0;\n  return a;\n}", "lib.wesl:4: "),
        ("fn g() {}", "main.wesl:1: FOLDER/lib.wesl has no `f`"),
        ("\n@if(FAST) fn f() {}", "main.wesl:1: `f` is not declared. If FOLDER/lib.wesl:2 is under an `@if`"),
        ("fn f() {\n  _ = constants::N;\n}", "lib.wesl:2: `constants::N` has no value: set it by `define(N = …)`"),
        (
            "fn f() {\n  other::g();\n}",
            "lib.wesl:2: can't find the module `other`: give its folder by `package(other = ",
        ),
        (
            "fn f() {\n  package::gone::g();\n}",
            "lib.wesl:2: can't find the module `gone`: there is no gone.wesl or .wgsl in FOLDER",
        ),
        ("fn f() {}\n@else fn g() {}", "lib.wesl:2: an @elif or @else attribute must be preceded"),
        ("fn f() { f(); }", "lib.wesl:1: declaration of `f` is recursive"),
    ];
    for (library, expected) in cases {
        let message =
            Folder::with(&[("main.wesl", main), ("lib.wesl", library)]).refusal(Translator::new(), "main.wesl");
        assert!(message.contains(&format!("\nFOLDER/{expected}")), "{message}");
    }
}

#[test]
fn a_mistake_in_the_options_says_what_there_is() {
    let folder = Folder::with(&[("a.wgsl", "override N: u32;\n@compute @workgroup_size(N) fn go() {}")]);
    let with_n = || Translator::new().spec("N", 1);
    for (translator, expected) in [
        (Translator::new(), "the override `N` has no default: set it by `spec(N = …)` or `--spec`"),
        (with_n().spec("M", 1), "there is no override `M`; the shader has N"),
        (with_n().spec("N", 2), "the override `N` is given twice"),
        (Translator::new().spec("N", "1); fn x() {"), "takes an integer from 0 to 4294967295"),
        (with_n().entry("main"), "no entry point has that `entry` and `stage`; the shader has go"),
    ] {
        let message = folder.refusal(translator, "a.wgsl");
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_file_as_an_editor_saves_it_is_the_same_as_a_clean_one() {
    let library = "// comment\nfn at(i: u32) -> u32 {\n  var a = array(1u, 2u);\n  return a[i];\n}\n";
    let code = |library: &[u8]| {
        let main = "my café.WESL";
        let folder = Folder::with(&[(main, "\u{feff}import super::lib::at;\r\n")]);
        folder.write("lib.wgsl", library);
        Translator::new().translate_file(folder.path(main)).unwrap().rust()
    };
    let clean = code(library.as_bytes());
    let latin_1: Vec<u8> =
        library.replace("comment", "caf#").bytes().map(|byte| if byte == b'#' { 0xe9 } else { byte }).collect();
    assert!(clean.contains("`at`, at `lib.wgsl:2`"), "{clean}");
    for odd in [
        format!("\u{feff}{library}").into_bytes(),
        library.replace('\n', "\r\n").into(),
        library.replace('\n', "\r").into(),
        latin_1,
    ] {
        assert_eq!(code(&odd), clean);
    }

    let folder = Folder::with(&[("directives.wgsl", "#import shared\n")]);
    folder.write("wide.wgsl", library.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("latin.wgsl", b"fn caf\xe9() {}");
    for (file, cause) in
        [("wide.wgsl", "UTF-16"), ("latin.wgsl", "must be ASCII or UTF-8"), ("directives.wgsl", "translate_wgsl")]
    {
        let message = folder.refusal(Translator::new(), file);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn nothing_of_nagas_own_is_public() {
    let source = "struct S { m: mat2x2f }\n@group(0) @binding(0) var<uniform> s: S;\n\
                  fn f(a: u32) -> f32 { let whole = s; return modf(whole.m[a / a % a].x).fract; }";
    let folder = Folder::with(&[("a.wgsl", source)]);
    let translation = Translator::new().translate_file(folder.path("a.wgsl")).unwrap();
    let (code, listing) = (translation.rust(), translation.list());
    assert!(code.contains("fn naga_div") && code.contains("struct ModfResult"), "{code}");
    assert!(!code.contains("pub struct ModfResult") && listing.matches("fn ").count() == 1, "{listing}");
}

#[test]
fn a_source_map_gives_linked_wgsl_its_files_back() {
    let mut map = SourceMap::new();
    map.insert(2, "shared/tile.wgsl", 40);
    map.insert(5, "fine.wgsl", 7);
    let linked = "const N = 2;\nfn tile(i: u32) -> u32 {\n  return i;\n}\nfn fine() {}\n";
    let code = Translator::new().translate_wgsl("fine", linked, &map).unwrap().rust();
    assert!(code.contains("`tile`, at `tile.wgsl:40`") && code.contains("`fine`, at `fine.wgsl:7`"), "{code}");
    let error = Translator::new().translate_wgsl("fine", &linked.replace("return i", "return j"), &map).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Compiler && error.to_string().contains("tile.wgsl:41: no definition"),
        "{error}"
    );
}

#[test]
fn the_depfile_lists_the_imports_and_no_other_file() {
    let main = "import package::used::f;\n@if(ON) fn g() { f(); lights::spot::h(); }";
    let files =
        [("a $b#.wesl", main), ("lib/used.wgsl", "fn f() {}"), ("lib/idle.wgsl", ""), ("far/spot.wesl", "fn h() {}")];
    let folder = Folder::with(&files);
    let arguments = ["a $b#.wesl", "-I", "lib", "--package", "lights=far", "-DON", "-o", "a b.rs", "--depfile", "a.d"];
    assert_eq!(tool(&folder.path(""), &arguments), (0, String::new(), String::new()));
    let rule = folder.anonymous(&std::fs::read_to_string(folder.path("a.d")).unwrap());
    assert_eq!(rule, "a\\ b.rs: FOLDER/a\\ $$b\\#.wesl FOLDER/lib/used.wgsl FOLDER/far/spot.wesl\n");
}

#[test]
fn no_damaged_source_makes_a_panic() {
    let shaders = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/source/shaders");
    let translator = Translator::new().include(shaders.join("lib")).package("noise", shaders.join("noise"));
    let (translator, folder) = (translator.package("primes", shaders.join("primes")).validate_ir(), Folder::with(&[]));
    for (name, translator) in [("lit.wesl", translator.clone()), ("plain.wgsl", translator.spec("gain", 1))] {
        let text = std::fs::read_to_string(shaders.join(name)).unwrap();
        let is_accepted = |start: usize| {
            folder.write(name, [&text[..start], &text[(start + start % 7).min(text.len())..]].concat());
            let outcome = translator.translate_file(folder.path(name));
            assert!(outcome.as_ref().err().is_none_or(|error| !error.to_string().contains("panicked")), "{start}");
            outcome.is_ok()
        };
        let verdicts: Vec<bool> = (0..text.len()).step_by(11).map(is_accepted).collect();
        assert!(verdicts.contains(&true) && verdicts.contains(&false));
    }
}
