//! The manual's recipe for VS Code, through the Debug Adapter Protocol and lldb's adapter.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use debuggers::session::SCRIPTS;

const MANUAL: &str = include_str!("../../../../docs/debugging.md");

struct Adapter {
    process: Child,
    output: BufReader<ChildStdout>,
    requests: u64,
    /// Those that have come and haven't been waited for.
    events: Vec<Value>,
}

impl Adapter {
    /// It lies beside lldb, and was renamed in LLVM 18.
    fn start() -> Adapter {
        let paths = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
        let lldb = paths.iter().find_map(|folder| folder.join("lldb").canonicalize().ok()).expect("lldb is installed");
        let programs = ["lldb-dap", "lldb-vscode"].map(|name| lldb.with_file_name(name));
        let mut command = Command::new(programs.iter().find(|path| path.exists()).expect("lldb has its adapter"));
        command.env("PYTHONDONTWRITEBYTECODE", "1").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        Adapter { output: BufReader::new(process.stdout.take().unwrap()), process, requests: 0, events: Vec::new() }
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the adapter has ended");
        }
        let mut body = vec![0; header.trim().trim_start_matches("Content-Length: ").parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        // A failing test shows it.
        println!("{message}");
        message
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.requests += 1;
        let text = json!({"seq": self.requests, "type": "request", "command": command, "arguments": arguments});
        let text = text.to_string();
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
        loop {
            let message = self.receive();
            if message["request_seq"] == self.requests {
                assert_eq!(message["success"], true);
                return message["body"].clone();
            }
            self.events.push(message);
        }
    }

    fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(index) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(index)["body"].clone();
            }
            let message = self.receive();
            assert_ne!(message["event"], "terminated");
            self.events.push(message);
        }
    }

    /// Waits for a stop, and gives its thread and its top frame.
    fn stop(&mut self) -> (Value, Value) {
        let thread = self.event("stopped")["threadId"].clone();
        let frame = self.request("stackTrace", json!({"threadId": thread, "levels": 1}))["stackFrames"][0].clone();
        (thread, frame)
    }

    fn children(&mut self, parent: &Value) -> Vec<Value> {
        let answer = self.request("variables", json!({"variablesReference": parent["variablesReference"]}));
        answer["variables"].as_array().unwrap().clone()
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn named<'a>(variables: &'a [Value], name: &str) -> &'a Value {
    variables.iter().find(|variable| variable["name"] == name).expect(name)
}

fn shown<'a>(variables: &'a [Value], name: &str) -> &'a str {
    named(variables, name)["value"].as_str().unwrap().trim()
}

/// The recipe, in a project that has only its copy of the script.
fn configuration(project: &tempfile::TempDir, scene: &str) -> Value {
    std::fs::copy(format!("{SCRIPTS}/shader_lldb.py"), project.path().join("shader_lldb.py")).unwrap();
    let recipe = MANUAL.split("```json").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let recipe = recipe.replace("${workspaceFolder}", project.path().to_str().unwrap());
    let mut configuration: Value = serde_json::from_str(&recipe).unwrap();
    configuration["program"] = json!(std::env::current_exe().unwrap());
    configuration["args"] = json!(["--exact", format!("scenes::{scene}")]);
    // Containers may forbid a process to switch address randomisation off.
    configuration["disableASLR"] = json!(false);
    configuration
}

#[test]
#[ignore = "needs lldb and its adapter"]
fn an_editor_breaks_steps_and_shows_the_variables() {
    let (project, mut adapter) = (tempfile::tempdir().unwrap(), Adapter::start());
    let file = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("shaders/blend.comp").canonicalize().unwrap();
    adapter.request("initialize", json!({"adapterID": "lldb-dap", "linesStartAt1": true, "pathFormat": "path"}));
    adapter.request("launch", configuration(&project, "blend_glsl_checked"));
    adapter.event("initialized");
    let set = adapter.request("setBreakpoints", json!({"source": {"path": file}, "breakpoints": [{"line": 29}]}));
    assert_eq!(set["breakpoints"][0]["verified"], true);
    adapter.request("configurationDone", json!({}));

    let (thread, frame) = adapter.stop();
    assert_eq!((&frame["source"]["path"], &frame["line"]), (&json!(file), &json!(29)));
    adapter.request("setBreakpoints", json!({"source": {"path": file}, "breakpoints": []}));
    adapter.request("next", json!({"threadId": thread}));
    let (_, frame) = adapter.stop();
    assert_eq!((&frame["source"]["path"], &frame["line"]), (&json!(file), &json!(27)));

    let scopes = adapter.request("scopes", json!({"frameId": frame["id"]}));
    let locals = adapter.children(&scopes["scopes"][0]);
    assert_eq!(locals.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["self", "me", "i", "sum"]);
    assert_eq!(shown(&locals, "sum"), "16");
    let globals = adapter.children(named(&locals, "self"));
    assert_eq!(shown(&globals, "drift"), "(17.0, 2.0, 3.0)");
    assert_eq!(shown(&globals, "tile"), "[15, 16, 17, 18]");
    let arguments = adapter.children(named(&globals, "args"));
    assert_eq!(shown(&arguments, "bias"), "10");
    assert_eq!(adapter.children(named(&globals, "cells")).len(), 1024);

    let typed = json!({"expression": "`shader print tile[me]", "frameId": frame["id"], "context": "repl"});
    assert!(adapter.request("evaluate", typed)["result"].as_str().unwrap().contains("(uint) tile[me] = 15"));
    adapter.request("disconnect", json!({"terminateDebuggee": true}));
}
