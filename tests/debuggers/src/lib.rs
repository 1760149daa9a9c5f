//! Running gdb and lldb for the tests, and reading what they say.

pub mod gdb_session;
pub mod lldb_session;
pub mod session;
