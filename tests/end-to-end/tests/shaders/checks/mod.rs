//! Each check has a shader that trips it and a near twin that doesn't.

mod allow;
mod defaults;
mod discarded_reads;
mod ending;
mod numbers;
mod opt_in;
mod pedantic;
mod races;
mod tools;

use shader_runtime::prelude::*;

/// Includes a shader twice, as `bug` and `fine`, which differ in the constant `BUG`. Each gets a
/// function `shader`, with eight words bound at binding 0.
macro_rules! twins {
    ($name:ident $(, $($options:tt)+)?) => {
        twins!(@one bug, true, $name $(, $($options)+)?);
        twins!(@one fine, false, $name $(, $($options)+)?);
    };
    (@one $twin:ident, $has_bug:tt, $name:ident $(, $($options:tt)+)?) => {
        mod $twin {
            shader_runtime::include_shader!(
                concat!("shaders/checks/", stringify!($name), ".comp.spv"),
                spec(BUG = $has_bug) $(, $($options)+)?
            );

            #[allow(clippy::needless_update, reason = "some of the shaders bind more")]
            pub fn shader() -> Shader {
                Shader { data: shader_runtime::Buffer::zeroed(32), ..Default::default() }
            }
        }
    };
}
use twins;

/// The summary of the fault that ends `run`, which must come from `check`.
#[track_caller]
fn report<T>(check: Check, run: impl FnOnce() -> T) -> String {
    let fault = catch(run).map(drop).expect_err("a fault");
    assert_eq!(fault.check(), check, "{fault}");
    fault.summary()
}

/// The check and the line of each fault in `run`.
fn faults<T>(run: impl FnOnce() -> T) -> Vec<(Check, u32)> {
    shader_runtime::collect_faults(run).iter().map(|fault| (fault.check(), fault.line().unwrap())).collect()
}

const ONE_GROUP: [u32; 3] = [1, 1, 1];
