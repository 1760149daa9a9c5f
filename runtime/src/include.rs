//! The macro that users call.

/// Translates a shader to Rust items, where it stands.
///
/// ```ignore
/// mod blur { shader_runtime::include_shader!("shaders/blur.wgsl"); }
/// mod water { shader_runtime::include_shader!("shaders/water.frag", define(WAVES = 4)); }
/// mod reduce { shader_runtime::include_shader!("shaders/reduce.comp.spv", spec(BLOCK = 64), strict); }
/// ```
///
/// It takes a SPIR-V module, or source: WGSL and WESL with the features `wgsl` and `wesl`, and GLSL, HLSL and
/// Slang through the compiler that you have installed.
///
/// The path is relative to the package's `Cargo.toml`, and may use `concat!` and `env!`. A helper
/// that uses no globals becomes a free function. An entry point gets `Shader`, `Input`, `Output`
/// and `Invocation`.
///
/// | option | effect |
/// | --- | --- |
/// | `spec(NAME = 64, 3 = -2.5)` | sets specialization constants and WGSL's overrides, by name or SpecId |
/// | `spec_bits(3 = 0x3fc00000)` | the same, by bit pattern |
/// | `enable(ray_tracing)`, `enable(all)` | gives fields to kinds of variable that otherwise get none; rays need the cargo feature `ray-tracing` |
/// | `checks(nan, undefined, uninitialized, buffer_race, texel_range)` | switches opt-in [checks](crate::Check) on |
/// | `strict` | all of those |
/// | `pedantic` | `strict`, and what else Vulkan leaves undefined; `checks(…)` takes each of those too |
/// | `allow(bounds = "tile", nan = "sky.frag:12")` | passes a check at a line, a variable or a function |
/// | `loop_limit = 1_000_000` | a loop that runs longer is a fault |
/// | `relaxed_precision` | evaluates `mediump` at 16 bits |
/// | `coverage` | counts how often each source line runs: see [`coverage_lcov`](crate::coverage_lcov) |
/// | `lanes` | runs many invocations at once, with the cargo feature `lanes` |
/// | `step = rust` | a debugger steps through the generated Rust, not the shader's source |
///
/// | option for source | effect |
/// | --- | --- |
/// | `define(WAVES = 4, FOG)` | defines macros, or WESL's features and `constants::` |
/// | `include("shaders/lib")` | folders of includes and imports; in WESL, `package::` |
/// | `package(noise = "../noise/src")` | the folders of WESL's other packages |
/// | `entry = "PSMain"`, `stage = fragment` | the entry point to compile |
/// | `language = glsl` | for a file whose extension doesn't say it |
#[macro_export]
// Otherwise a debugger would put all the code on the line of the call.
#[collapse_debuginfo(no)]
macro_rules! include_shader {
    ($($arguments:tt)*) => {
        $crate::generated::translate! { $crate hygiene $($arguments)* }
    };
}
