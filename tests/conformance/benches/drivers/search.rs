//! Finding the CPU Vulkan drivers. Each is loaded in a process of its own, which sees no other.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use conformance::Result;
use conformance::case::find_files;
use conformance::process::Scratch;

use crate::vulkan;

/// The argument with which this program prints the name of its driver.
pub const IDENTIFY: &str = "--identify-driver";

/// The argument with which this program is a contestant.
pub const ON_DRIVER: &str = "--on-driver";

/// The loader's variables for a list of manifests, the newer first.
const VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

pub struct Installed {
    pub name: String,
    manifest: PathBuf,
}

/// The drivers that the loader's variables name, or else those of the system and the conda environment.
pub fn drivers() -> Vec<Installed> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let places: Vec<PathBuf> = match VARIABLES.into_iter().find_map(variable) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => {
            let shared = variable("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
            let conda = variable("CONDA_PREFIX").map(|prefix| Path::new(&prefix).join("share"));
            let folders = conda.into_iter().chain(std::env::split_paths(&shared)).chain(["/etc".into()]);
            let added = variable("VK_ADD_DRIVER_FILES").unwrap_or_default();
            std::env::split_paths(&added).chain(folders.map(|folder| folder.join("vulkan/icd.d"))).collect()
        }
    };
    let mut found: Vec<Installed> = Vec::new();
    for manifest in places.iter().flat_map(|place| find_files(place, "json")).flatten().flat_map(std::path::absolute) {
        let answer = this_program(&manifest).arg(IDENTIFY).output().ok().filter(|answer| answer.status.success());
        let name = answer.map(|answer| String::from_utf8_lossy(&answer.stdout).trim().to_owned());
        if let Some(name) = name.filter(|name| found.iter().all(|other| other.name != *name)) {
            found.push(Installed { name, manifest });
        }
    }
    found
}

fn this_program(manifest: &Path) -> Command {
    let mut command = Command::new(std::env::current_exe().expect("a program has a path"));
    command.envs(VARIABLES.map(|name| (name, manifest)));
    command
}

pub fn identify() -> ExitCode {
    let Ok(driver) = vulkan::cpu_driver() else { return ExitCode::FAILURE };
    println!("{}", vulkan::short_name(&driver));
    ExitCode::SUCCESS
}

impl Installed {
    pub fn contestant(&self, threads: usize, scratch: &Scratch) -> Result<Command> {
        // SwiftShader reads its settings from the working directory.
        let folder = format!("threads-{threads}");
        std::fs::create_dir_all(scratch.0.join(&folder)).map_err(|error| format!("can't create {folder}: {error}"))?;
        scratch.write(&format!("{folder}/SwiftShader.ini"), &format!("[Processor]\nThreadCount={threads}\n"))?;
        let mut command = this_program(&self.manifest);
        command.arg(ON_DRIVER).env("LP_NUM_THREADS", threads.to_string()).current_dir(scratch.0.join(folder));
        Ok(command)
    }
}
