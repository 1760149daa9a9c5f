//! The file that the compiler has loaded this code from.
//!
//! Cargo links it again after any change to the macro, the translator, their dependencies or their features, so it
//! tells one build from another. A build script can't, since cargo doesn't run it again for a dependency.
//!
//! This module needs only `std`, so that `tests/files.rs` can build it for another system.

// Only the system's loader knows the file, and `std` has no way to ask it.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::path::PathBuf;

/// `None` where the system doesn't say.
pub fn path() -> Option<PathBuf> {
    file_of(path as *const c_void)
}

#[cfg(unix)]
fn file_of(address: *const c_void) -> Option<PathBuf> {
    use std::ffi::{CStr, OsStr, c_char, c_int};
    use std::os::unix::ffi::OsStrExt;

    unsafe extern "C" {
        fn dladdr(address: *const c_void, info: *mut [*const c_char; 4]) -> c_int;
    }
    // A `Dl_info` is four pointers, and the first is the file's name.
    let mut info = [std::ptr::null(); 4];
    // SAFETY: `dladdr` only compares the address, and fills in `info`.
    if unsafe { dladdr(address, &mut info) } == 0 || info[0].is_null() {
        return None;
    }
    // SAFETY: the name is a C string that lives as long as this library is loaded.
    Some(OsStr::from_bytes(unsafe { CStr::from_ptr(info[0]) }.to_bytes()).into())
}

#[cfg(windows)]
fn file_of(address: *const c_void) -> Option<PathBuf> {
    use std::os::windows::ffi::OsStringExt;

    /// `GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS` and `GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT`.
    const BY_ADDRESS: u32 = 4 | 2;
    const LONGEST_PATH: u32 = 1 << 15;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, name: *mut u16, room: u32) -> u32;
    }
    let (mut module, mut name) = (std::ptr::null_mut(), vec![0; LONGEST_PATH as usize]);
    // SAFETY: with these flags it only compares the address, and sets `module`.
    if unsafe { GetModuleHandleExW(BY_ADDRESS, address, &mut module) } == 0 {
        return None;
    }
    // SAFETY: the module is this library, and `name` has the room that is stated.
    let length = unsafe { GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH) };
    (1..LONGEST_PATH).contains(&length).then(|| std::ffi::OsString::from_wide(&name[..length as usize]).into())
}

#[cfg(not(any(unix, windows)))]
fn file_of(_: *const c_void) -> Option<PathBuf> {
    None
}
