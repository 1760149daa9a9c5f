//! Drives real debuggers through this very binary, in which `scenes` runs the shaders.

mod gdb;
mod gdb_session;
mod lldb;
mod scenes;
mod session;
