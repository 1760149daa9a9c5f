//! The command-line tool.

use crate::{Folder, fixture, tool};

const MODULE: &str = "my shaders é.spv";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(fixture("language/trace.comp.spv"), folder.path().join(MODULE)).unwrap();
    folder
}

#[test]
fn it_prints_what_it_would_write() {
    let folder = folder();
    let (status, printed, errors) = tool(folder.path(), &[MODULE, "--spec", "MAX_STEPS=7"]);
    assert_eq!((status, &*errors), (0, ""));
    assert!(printed.contains("pub const MAX_STEPS: i32 = 7;"));
    assert_eq!(tool(folder.path(), &[MODULE, "--spec", "0=7", "-o", "out.rs"]), (0, String::new(), String::new()));
    assert_eq!(std::fs::read_to_string(folder.path().join("out.rs")).unwrap(), printed);
    assert!(tool(folder.path(), &[MODULE, "--allow", "nan=distanceTo"]).1.contains("Check::Nan, \"distanceTo\")"));
    assert!(tool(folder.path(), &["--list", MODULE]).1.contains("fn distance_to(sphere: Vec4, p: Vec3) -> f32"));
}

#[test]
fn a_refused_input_is_status_1_and_leaves_the_output_alone() {
    let folder = folder();
    std::fs::write(folder.path().join("out.rs"), "kept").unwrap();
    std::fs::write(folder.path().join("empty.spv"), "").unwrap();
    for (input, cause) in [("empty.spv", "the file is empty"), ("missing.spv", "can't read missing.spv")] {
        let (status, _, errors) = tool(folder.path(), &[input, "-o", "out.rs"]);
        assert!(status == 1 && errors.contains(cause), "{status}: {errors}");
    }
    assert_eq!(tool(folder.path(), &[MODULE, "-o", "nowhere/out.rs"]).0, 1);
    assert_eq!(std::fs::read_to_string(folder.path().join("out.rs")).unwrap(), "kept");
    assert_eq!(folder.path().read_dir().unwrap().count(), 3);
}

#[test]
fn the_output_never_replaces_the_input() {
    let folder = folder();
    let (status, _, errors) = tool(folder.path(), &[MODULE, "-o", &format!("./{MODULE}")]);
    assert!(status == 2 && errors.contains("the output is the input"), "{status}: {errors}");
    assert_eq!(tool(folder.path(), &["--list", MODULE]).0, 0);
}

#[test]
fn a_wrong_call_is_status_2() {
    let folder = folder();
    let calls: [(&[&str], &str); 8] = [
        (&[], "<IN>"),
        (&[MODULE, "--fast"], "--fast"),
        (&[MODULE, "--enable", "rays"], "ray_tracing"),
        (&[MODULE, "--allow", "bounds"], "CHECK=PLACE"),
        (&[MODULE, "--allow", "overflow=main"], "workgroup_race"),
        (&[MODULE, "--allow", "bounds=nowhere"], "names nothing"),
        (&[MODULE, "--spec", "STEPS=1"], "the module has MAX_STEPS (0)"),
        (&[MODULE, "--spec", "MAX_STEPS=1.5"], "takes an integer"),
    ];
    for (arguments, cause) in calls {
        let (status, _, errors) = tool(folder.path(), arguments);
        assert!(status == 2 && errors.contains(cause), "{status}: {errors}");
    }
}

#[test]
fn it_warns_of_what_is_left_out() {
    let (status, _, errors) = tool(&fixture("extensions"), &["shadow.rgen.spv"]);
    assert!(status == 0 && errors.contains("warning: left out shoot: shadow.rgen:12"), "{status}: {errors}");
}

#[test]
fn c_goes_into_a_folder_whole_or_not_at_all() {
    let folder = folder();
    let names = || {
        let entries = folder.path().join("out/c").read_dir().unwrap();
        entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(tool(folder.path(), &[MODULE, "--emit", "c", "-o", "out/c"]), (0, String::new(), String::new()));
    assert_eq!(names(), ["my_shaders.c", "my_shaders.h", "shader_runtime.h"].map(String::from).into());
    let header = std::fs::read_to_string(folder.path().join("out/c/my_shaders.h")).unwrap();
    assert!(header.contains("float my_shaders_distance_to(sr_vec4 sphere, sr_vec3 p);"), "{header}");

    std::fs::create_dir(folder.path().join("out/c/trace.c")).unwrap();
    let before = names();
    let (status, _, errors) = tool(folder.path(), &[MODULE, "--emit", "c", "--prefix", "trace", "-o", "out/c"]);
    let expected = format!("can't write out/c{}trace.c", std::path::MAIN_SEPARATOR);
    assert!(status == 1 && errors.contains(&expected), "{status}: {errors}");
    assert_eq!(names(), before);
}

#[test]
fn options_that_c_lacks_are_status_2() {
    let folder = folder();
    let calls: [(&[&str], &str); 5] = [
        (&[], "--output"),
        (&["-o", "out", "--prefix", "math"], "would hide the C library's header"),
        (&["-o", "out", "--lanes"], "--lanes needs --emit rust"),
        (&["-o", "out", "--prefix", "../up"], "must be a C identifier"),
        (&["-o", "out", "--prefix", "sr"], "`sr` can't be the prefix"),
    ];
    for (more, cause) in calls {
        let (status, _, errors) = tool(folder.path(), &[&[MODULE, "--emit", "c"], more].concat());
        assert!(status == 2 && errors.contains(cause), "{status}: {errors}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_module_whose_source_has_been_edited_gets_a_warning() {
    let (folder, source) = (Folder::with(&[]), std::fs::read_to_string(fixture("language/trace.comp")).unwrap());
    folder.write("trace.spv", std::fs::read(fixture("language/trace.comp.spv")).unwrap());
    let warnings = |text: String| {
        folder.write("trace.comp", text);
        folder.anonymous(&tool(&folder.path(""), &["trace.spv"]).2)
    };
    assert_eq!(warnings(format!("\u{feff}{}", source.replace("\r\n", "\n").replace('\n', "\r\n"))), "");
    let edited = warnings(source.replacen('1', "2", 1));
    assert!(edited.starts_with("warning: trace.spv is out of date: FOLDER/trace.comp differs"), "{edited}");
}
