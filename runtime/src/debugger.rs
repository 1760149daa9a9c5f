//! What `include_shader!` leaves in a debug build for the scripts in `debugger/`.

/// The macro makes one for each module, as a static that only the scripts read.
#[expect(dead_code, reason = "only the debugger scripts read it")]
#[doc(hidden)]
pub struct Description {
    /// The module's variables, constants and types, as JSON.
    json: &'static str,
    pane_entry: PaneEntry,
}

/// A debugger shows only values whose type the program has. The scripts make values of this type for the rows
/// of an editor's variables pane, and keep what each number stands for.
#[expect(dead_code, reason = "only the debugger scripts read it")]
struct PaneEntry {
    number: u64,
}

impl Description {
    pub const fn new(json: &'static str) -> Self {
        Self { json, pane_entry: PaneEntry { number: 0 } }
    }
}
