//! The macro's paths and files. A macro's unit tests run on the host, but this test is built for the
//! target, so that Wine can run it with Windows' rules for paths.

#[path = "../src/files.rs"]
mod files;
#[path = "../src/library.rs"]
mod library;

use std::fs;
use std::path::{Path, PathBuf};

use files::{resolve, safe_file_name, write_once};

/// An empty folder with an absolute path, which on Windows has a drive letter.
fn folder(name: &str) -> PathBuf {
    let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap().join("macro files é").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_path_with_slashes_finds_the_module_on_every_system() {
    let package = folder("package");
    write_once(&package.join("shaders").join("sea.spv"), "sea").unwrap();
    // On Windows, the canonical form starts with `\\?\`.
    for package in [package.canonicalize().unwrap(), package] {
        let concatenated = format!("{}/shaders/sea.spv", package.display());
        for written in ["shaders/sea.spv", "./shaders/../shaders/sea.spv", &concatenated] {
            let path = resolve(&package, written);
            assert_eq!(fs::read_to_string(&path).ok().as_deref(), Some("sea"), "{}", path.display());
            assert_eq!(path.file_name().unwrap(), "sea.spv");
        }
    }
}

#[test]
#[cfg(windows)]
fn drive_letters_backslashes_and_shares_keep_their_meaning() {
    for (package, written, expected) in [
        (r"C:\game", r"shaders\sea.spv", r"C:\game\shaders\sea.spv"),
        (r"C:\game", r"..\assets/sea.spv", r"C:\assets\sea.spv"),
        (r"C:\game", r"D:\out/sea.spv", r"D:\out\sea.spv"),
        (r"D:\game", "/sea.spv", r"D:\sea.spv"),
        (r"\\server\share\game", "../sea.spv", r"\\server\share\sea.spv"),
        (r"\\?\C:\game", "../assets/sea.spv", r"\\?\C:\assets\sea.spv"),
        (r"C:\game", r"\\?\D:\out/../assets/sea.spv", r"\\?\D:\assets\sea.spv"),
    ] {
        assert_eq!(resolve(Path::new(package), written).as_os_str(), expected);
    }
}

#[test]
fn a_recorded_path_of_any_system_gives_its_file_name() {
    for path in ["/home/me/sea.frag", r"C:\My Shaders\sea.frag", r"\\server\share\sea.frag", r"\\?\C:\a/sea.frag"] {
        assert_eq!(safe_file_name(path), "sea.frag");
    }
    assert_eq!(["C:", r"a\..", "<stdin>"].map(safe_file_name), ["C_", "shader", "_stdin_"]);
}

#[test]
fn a_source_with_the_name_of_a_windows_device_is_written_as_a_file() {
    let folder = folder("devices");
    let names = ["aux.glsl", "CON.frag.glsl", "nul", "com1 .comp", "console.glsl"].map(safe_file_name);
    for name in &names {
        write_once(&folder.join(name), name).unwrap();
        assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), *name);
    }
    assert_eq!(folder.read_dir().unwrap().count(), names.len());
    // A breakpoint names the file, so only a name that can't be created is changed.
    assert_eq!((&*names[0], &*names[4]), (if cfg!(windows) { "_aux.glsl" } else { "aux.glsl" }, "console.glsl"));
}

#[test]
fn a_written_file_is_old_and_replaces_other_text() {
    let folder = folder("written");
    let path = folder.join("sea.frag");
    for text in ["old", "new"] {
        write_once(&path, text).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    assert!(modified(&folder).duration_since(modified(&path)).unwrap().as_secs() > 3600);
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[test]
fn the_loader_names_the_file_that_holds_this_code() {
    let [named, running] = [library::path(), std::env::current_exe().ok()].map(|path| path.unwrap().canonicalize());
    assert_eq!(named.unwrap(), running.unwrap());
}
