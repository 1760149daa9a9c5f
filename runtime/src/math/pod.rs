//! bytemuck's traits for vectors, matrices and 8-bit floats, so that a host's `#[derive(Pod)]` structs can hold them.

#![expect(unsafe_code, reason = "bytemuck can't derive `Pod` for a generic struct that isn't packed")]

use bytemuck::{Pod, Zeroable};

use super::small_floats::{f8e4m3, f8e5m2};
use super::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

macro_rules! plain_old_data {
    ($($name:ident)+) => {$(
        // SAFETY: every field is a `T`, for which zeros are valid.
        unsafe impl<T: Zeroable> Zeroable for $name<T> {}
        // SAFETY: the struct is `repr(C)` and every field is a `T`, so it has no padding, and any bits are valid.
        unsafe impl<T: Pod> Pod for $name<T> {}
    )+};
}

plain_old_data!(Vector2 Vector3 Vector4 Matrix2 Matrix3 Matrix4);

macro_rules! bytes {
    ($($name:ident)+) => {$(
        // SAFETY: the struct is a transparent `u8`.
        unsafe impl Zeroable for $name {}
        // SAFETY: as above, and each of its 256 values is valid.
        unsafe impl Pod for $name {}
    )+};
}

bytes!(f8e4m3 f8e5m2);
