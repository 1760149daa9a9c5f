//! Lanes against scalar code. The workspace builds this package without debug assertions, since
//! there are no lanes with them.

#![cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]

mod drawing;
mod faults;
mod kinds;
mod random;

use std::fmt::Debug;

use shader_runtime::Options;

/// Runs something in scalar code and in lanes, and gives the result that they agree on.
#[track_caller]
fn agree<T: PartialEq + Debug>(options: Options, run: impl Fn(&Options) -> T) -> T {
    let scalar = run(&options.clone().lanes(false));
    assert_eq!(run(&options.clone().lanes(true)), scalar, "lanes, on the left, differ with {options:?}");
    scalar
}
