//! Running a debugger on one of the `scenes`, and reading what it says.

use std::process::{Command, Stdio};

/// The folder of the debugger scripts.
pub const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/debugger");

/// This program, so that it runs one of the `scenes`.
pub fn scene(name: &str, focus: &str) -> Command {
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args(["--exact", &format!("scenes::{name}")]).env("SHADER_FOCUS", focus);
    program
}

/// What a debugger printed for each of its commands.
pub struct Transcript(Vec<(String, String)>);

impl Transcript {
    /// Runs `debugger`, whose arguments end where the program's start, and which echoes each
    /// command after `prompt`.
    pub fn of(mut debugger: Command, program: Command, prompt: &str) -> Transcript {
        let (mut reader, writer) = std::io::pipe().unwrap();
        debugger.arg(program.get_program()).args(program.get_args());
        debugger.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        debugger.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = debugger.spawn().expect("the debugger is installed");
        drop(debugger);
        let text = std::io::read_to_string(&mut reader).unwrap();
        // A failing test shows it.
        println!("{text}");
        assert!(child.wait().unwrap().code().is_some_and(|code| code < 128), "the debugger has crashed");
        assert!(!text.contains("Traceback") && !text.contains("Python Exception"), "a script has failed");
        let exchanges = text.split(prompt).skip(1).filter_map(|exchange| exchange.split_once('\n'));
        Transcript(exchanges.map(|(command, answer)| (command.into(), answer.into())).collect())
    }

    /// The answer to the first use of a command.
    #[track_caller]
    pub fn answer(&self, command: &str) -> &str {
        &self.0.iter().find(|exchange| exchange.0 == command).expect("the command was given").1
    }

    /// The answers to the commands that make the program run.
    pub fn stops(&self) -> impl Iterator<Item = &str> {
        let moves = self.0.iter().filter(|exchange| matches!(&*exchange.0, "run" | "next" | "step" | "continue"));
        moves.map(|exchange| exchange.1.as_str())
    }

    /// The lines of the first answer to a command, with one space for each gap.
    #[track_caller]
    pub fn rows(&self, command: &str) -> Vec<String> {
        let rows = self.answer(command).lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        rows.filter(|row| !row.is_empty()).collect()
    }

    /// The answer to the command must have these rows, one after another.
    #[track_caller]
    pub fn assert_rows(&self, command: &str, expected: &[impl AsRef<str>]) {
        let (rows, expected) = (self.rows(command), Vec::from_iter(expected.iter().map(AsRef::as_ref)));
        assert!(rows.windows(expected.len()).any(|it| it == expected), "expected {expected:#?} in {rows:#?}");
    }

    /// The answer to the command must have each of `parts`.
    #[track_caller]
    pub fn assert_says(&self, command: &str, parts: &[&str]) {
        let answer = self.answer(command);
        for part in parts {
            assert!(answer.contains(part), "expected `{part}` in the answer to `{command}`:\n{answer}");
        }
    }
}
