//! What is kept between builds, and each kind of change that ends it.

use crate::{Folder, fixture};
use spirv_to_rust::{Cache, Translator};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder with a module, its cache, and a file that stands for the translator's build.
fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("build", "first");
    folder.write("out/a.spv", fs::read(fixture("../../macro/shaders/one.comp.spv")).unwrap());
    folder
}

fn cache(folder: &Folder) -> Cache {
    Cache::new(folder.path("cache"), Some(folder.path("build")))
}

fn entries(folder: &Folder) -> Vec<PathBuf> {
    folder.path("cache").read_dir().unwrap().map(|file| file.unwrap().path()).collect()
}

/// Whether it had to be translated. Either way, the result must be that of a translation without a cache.
#[track_caller]
fn is_translated(folder: &Folder, translator: &Translator, name: &str) -> bool {
    let translate = |translator: &Translator| {
        let translation = translator.translate_file(folder.path(name)).map_err(|error| error.to_string())?;
        Ok::<_, String>(vec![vec![translation.rust()], translation.warnings(), vec![]])
    };
    let mut has_run = false;
    let result = cache(folder).translation(&format!("{name} {translator:?}"), || {
        has_run = true;
        translate(&translator.clone().cache(cache(folder)))
    });
    assert_eq!(result, translate(translator));
    has_run
}

#[track_caller]
fn assert_translated_once(folder: &Folder, translator: &Translator, name: &str) {
    assert_eq!([(); 2].map(|()| is_translated(folder, translator, name)), [true, false]);
}

#[test]
fn a_module_is_translated_once_after_each_change_that_can_matter() {
    let (folder, translator) = (project(&[]), Translator::new());
    let source = fs::read(fixture("../../macro/shaders/one.comp")).unwrap();
    assert_translated_once(&folder, &translator, "out/a.spv");
    for (file, bytes) in [
        // The source that the module embeds appears, is edited, and appears in a likelier place.
        ("one.comp", source.clone()),
        ("one.comp", b"edited".into()),
        ("out/one.comp", source),
        ("out/a.spv", fs::read(fixture("../../macro/shaders/two.comp.spv")).unwrap()),
        ("build", b"another".into()),
    ] {
        folder.write(file, &bytes);
        assert_translated_once(&folder, &translator, "out/a.spv");
    }
    folder.write("out/other.comp", "");
    assert!(!is_translated(&folder, &translator, "out/a.spv"));
    assert_eq!(entries(&folder).len(), 1);

    assert_translated_once(&folder, &Translator::new().strict(), "out/a.spv");
    assert!(!is_translated(&folder, &translator, "out/a.spv"));
    folder.write("out/a.spv", "no module");
    assert_eq!([(); 2].map(|()| is_translated(&folder, &translator, "out/a.spv")), [true, true]);
}

#[test]
#[cfg(feature = "wesl")]
fn an_import_that_is_edited_or_hidden_by_a_new_file_is_noticed() {
    let value = |number: u32| format!("fn value() -> u32 {{ return {number}u; }}");
    let root = "import package::lib::value; fn answer() -> u32 { return value(); }";
    let folder = project(&[("a.wesl", root), ("first/other.wesl", "")]);
    let translator = Translator::new().include(folder.path("first"));
    for (number, file) in (1..).zip(["lib.wgsl", "lib.wgsl", "lib.wesl", "first/lib.wesl"]) {
        folder.write(file, value(number));
        assert_translated_once(&folder, &translator, "a.wesl");
    }
    fs::remove_file(folder.path("first/lib.wesl")).unwrap();
    assert_translated_once(&folder, &translator, "a.wesl");
}

/// The test runs itself with the variable set, since other tests share this process's environment.
#[test]
#[cfg(unix)]
fn another_compiler_or_include_is_noticed() {
    use std::os::unix::fs::PermissionsExt;

    if let Some(expected) = std::env::var_os("IS_TRANSLATED") {
        let root = PathBuf::from(std::env::var_os("PROJECT").unwrap());
        let (cache, mut has_run) = (Cache::new(root.join("cache"), Some(root.join("build"))), false);
        let translator = Translator::new().include(root.join("lib")).cache(cache.clone());
        let result = cache.translation("a.comp", || {
            has_run = true;
            translator.translate_file(root.join("a.comp")).map(|_| vec![])
        });
        return assert_eq!((result.unwrap().len(), has_run), (0, expected == "true"));
    }
    let folder = project(&[("a.comp", "#include \"b.h\"\nvoid main() {}"), ("lib/b.h", "")]);
    let script = "#!/bin/sh\n/bin/cat \"$PROJECT/out/a.spv\" >module.spv\n";
    for compiler in ["old", "new", "first/found", "second/found"] {
        folder.write(compiler, script);
        fs::set_permissions(folder.path(compiler), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let upgraded = format!("{script}# upgraded\n");
    for (compiler, file, text, expected) in [
        ("old", "other.h", "", true),
        ("old", "other.h", "// unused", false),
        ("new", "other.h", "", true),
        ("new", "new", &upgraded, true),
        ("new", "lib/b.h", "// edited", true),
        ("new", "b.h", "// nearer", true),
        ("new", "b.h", "// nearer", false),
        ("first:second", "other.h", "", true),
        ("none:first", "other.h", "", false),
        ("second:first", "other.h", "", true),
    ] {
        folder.write(file, text);
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "cache::another_compiler_or_include_is_noticed"]).env("PROJECT", folder.path(""));
        // A list of folders stands for the `PATH` on which the compiler is looked for.
        match compiler.split_once(':') {
            Some((a, b)) => again
                .env("GLSLANG", "found")
                .env("PATH", std::env::join_paths([a, b].map(|it| folder.path(it))).unwrap()),
            None => again.env("GLSLANG", folder.path(compiler)),
        };
        let output = again.env("IS_TRANSLATED", expected.to_string()).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(printed.contains("1 passed"), "{compiler}, {file}: {printed}");
    }
}

#[test]
fn a_file_that_is_saved_during_a_translation_is_noticed() {
    let folder = project(&[]);
    let translate = || Translator::new().translate_file(folder.path("out/a.spv")).map(|it| vec![vec![it.rust()]]);
    let other = fs::read(fixture("../../macro/shaders/two.comp.spv")).unwrap();
    let first = cache(&folder).translation("a", || translate().inspect(|_| folder.write("out/a.spv", &other)));
    assert_ne!(cache(&folder).translation("a", translate).unwrap(), first.unwrap());
}

#[test]
#[cfg(feature = "wgsl")]
fn damaged_entries_and_a_folder_that_cannot_be_written_only_cost_time() {
    let (folder, translator) = (project(&[("a.wgsl", "fn answer() -> u32 { return 7u; }")]), Translator::new());
    assert_translated_once(&folder, &translator, "a.wgsl");
    assert_eq!(entries(&folder).len(), 2, "naga's output and the translation");
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0),
        |bytes| *bytes.iter_mut().nth_back(100).unwrap() ^= 1,
    ];
    for damage in damages {
        for path in entries(&folder) {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert_translated_once(&folder, &translator, "a.wgsl");
    }
    fs::remove_dir_all(folder.path("cache")).unwrap();
    folder.write("cache", "a file in the folder's place");
    assert_eq!([(); 2].map(|()| is_translated(&folder, &translator, "a.wgsl")), [true, true]);
}

#[test]
fn builds_that_replace_one_entry_at_once_each_read_a_whole_one() {
    let folder = project(&[]);
    let lists = vec![vec!["code ".repeat(10_000)]];
    let build = |thread: usize| {
        for round in 0..20 {
            folder.write("build", "x".repeat(thread * 20 + round));
            assert!(cache(&folder).translation("a", || Ok::<_, ()>(lists.clone())).unwrap() == lists);
        }
    };
    std::thread::scope(|scope| (0..4).for_each(|thread| drop(scope.spawn(move || build(thread)))));
    assert_eq!(entries(&folder).len(), 1);
}

#[test]
fn the_oldest_entries_make_room_and_other_files_stay() {
    let folder = project(&[("cache/notes.txt", "mine")]);
    for (name, seconds) in [("1.spirv-to-rust", 2), ("2.spirv-to-rust", 1), ("notes.txt", 0)] {
        let file = fs::File::create(folder.path("cache").join(name)).unwrap();
        file.set_len(130 << 20).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000 + seconds)).unwrap();
    }
    assert_translated_once(&folder, &Translator::new(), "out/a.spv");
    let is_kept = ["1.spirv-to-rust", "2.spirv-to-rust", "notes.txt"].map(|it| folder.path("cache").join(it).exists());
    assert_eq!(is_kept, [true, false, true]);
}

/// A question that isn't recorded would let a stale translation through.
#[test]
fn only_one_module_of_the_translator_looks_at_the_machine() {
    const LOOKS: [&str; 9] = [
        "fs::read",
        "File::open",
        "env::var",
        ".is_file()",
        ".is_dir()",
        "exists()",
        "metadata(",
        "canonicalize(",
        "read_dir(",
    ];
    /// The module itself, the tool, and those that only look at what they write.
    const MAY_LOOK: [&str; 5] = ["host.rs", "main.rs", "files.rs", "cache", "compile/external/process.rs"];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut checked) = (vec![root.clone()], 0);
    while let Some(path) = paths.pop() {
        if MAY_LOOK.iter().any(|allowed| path == root.join(allowed)) {
            continue;
        }
        if let Ok(files) = path.read_dir() {
            paths.extend(files.map(|file| file.unwrap().path()));
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("mod tests {").next().unwrap();
        let code: String = code.lines().filter(|line| !line.starts_with("//!")).collect();
        assert_eq!(LOOKS.iter().find(|look| code.contains(*look)), None, "{}", path.display());
        checked += 1;
    }
    assert!(checked > 100);
}
