//! Drives real debuggers through this very binary, in which `scenes` runs the shaders.

mod editor;
mod gdb;
mod lldb;
mod scenes;
mod values;
