//! Running a debugger on one of the `scenes`, and reading what it says.

use std::process::{Command, Stdio};

/// What a debugger printed for each of its commands.
pub struct Transcript(Vec<(String, String)>);

impl Transcript {
    /// Runs `debugger`, whose arguments end where the program's start, and which echoes each
    /// command after `prompt`.
    pub fn of(mut debugger: Command, scene: &str, prompt: &str) -> Transcript {
        let (mut reader, writer) = std::io::pipe().unwrap();
        debugger.arg(std::env::current_exe().unwrap()).args(["--exact", &format!("scenes::{scene}")]);
        debugger.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = debugger.spawn().expect("the debugger is installed");
        drop(debugger);
        let text = std::io::read_to_string(&mut reader).unwrap();
        child.wait().unwrap();
        // A failing test shows it.
        println!("{text}");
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

    #[track_caller]
    pub fn assert_says(&self, command: &str, parts: &[&str]) {
        let answer = self.answer(command);
        for part in parts {
            assert!(answer.contains(part), "expected `{part}` in the answer to `{command}`:\n{answer}");
        }
    }
}
