"""Shows a shader's own source, values, invocations and faults in gdb and lldb. See docs/debugging.md.

Each module uses only those before it here.

- `host`: what the rest needs of a debugger.
- `values`, `formatting`: the shader's types and values, and their text.
- `layout`: all that the scripts know of the runtime's private types and functions.
- `sources`, `description`: what `include_shader!` has left for the scripts.
- `scope`, `expressions`: from a name or an expression to its value.
- `invocations`, `panes`: the table of a group, and the rows of an editor's variables pane.
- `session`: the commands, and what happens at a stop.
- `gdb_host`, `gdb_setup`, `lldb_host`, `lldb_setup`: each debugger's side.
"""
