//! Vectors, matrices and the built-in functions of shaders.
//!
//! The functions are GLSL's, in Rust's case, and take scalars or vectors of any fitting width. They
//! give the same bits in every profile and on every machine, so a test can compute what it expects
//! with the very functions that the shader runs.
//!
//! ```
//! use shader_runtime::math::*;
//!
//! let v = vec4(3.0, 0.0, 4.0, 1.0);
//! assert_eq!(normalize(v.zyx()), vec3(0.8, 0.0, 0.6));
//! assert_eq!(Mat4::identity() * v, v);
//! ```

#[doc(hidden)]
pub(crate) mod close;
mod constants;
pub(crate) mod convert;
pub(crate) mod elementary;
#[doc(hidden)]
pub(crate) mod float_modes;
pub(crate) mod functions;
mod geometry;
#[cfg(any(feature = "glam033", feature = "glam034", feature = "mint"))]
mod interop;
mod matrix;
mod operators;
mod pack;
#[cfg(feature = "bytemuck")]
mod pod;
pub(crate) mod scalar;
pub(crate) mod small_floats;
mod swizzle;
pub(crate) mod traits;
pub(crate) mod vector;

pub use convert::{bitcast, convert};
pub use elementary::functions::*;
pub use functions::*;
pub use geometry::*;
pub use half::f16;
pub use matrix::*;
pub use pack::*;
pub use vector::*;
