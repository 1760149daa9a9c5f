//! `ZERO`, `ONE`, the axes and `IDENTITY`.

use half::f16;

use super::{Matrix2, Matrix3, Matrix4, Vector2, Vector3, Vector4};

/// A scalar whose zero and one are known at compile time.
pub trait ZeroAndOne: Copy {
    const ZERO: Self;
    const ONE: Self;
}

macro_rules! scalars {
    ($($zero:expr, $one:expr => $($scalar:ty),+;)+) => {$($(
        impl ZeroAndOne for $scalar {
            const ZERO: Self = $zero;
            const ONE: Self = $one;
        }
    )+)+};
}

scalars! {
    0, 1 => i8, i16, i32, i64, u8, u16, u32, u64;
    0.0, 1.0 => f32, f64;
    f16::ZERO, f16::ONE => f16;
}

macro_rules! constants {
    ($vector:ident $matrix:ident { $($axis:ident $field:ident $column:ident)+ }) => {
        impl<T: ZeroAndOne> $vector<T> {
            /// Zero in every component.
            pub const ZERO: Self = Self::splat(T::ZERO);
            /// One in every component.
            pub const ONE: Self = Self::splat(T::ONE);
            $(
                #[doc = concat!("The unit vector along ", stringify!($field), ".")]
                pub const $axis: Self = Self { $field: T::ONE, ..Self::ZERO };
            )+
        }

        impl<T: ZeroAndOne> $matrix<$vector<T>> {
            /// The identity matrix.
            pub const IDENTITY: Self = Self { $($column: $vector::$axis),+ };
        }

        constants!(@zero $vector: Matrix2 { x_axis y_axis } Matrix3 { x_axis y_axis z_axis } Matrix4 { x_axis y_axis z_axis w_axis });
    };
    (@zero $vector:ident: $($matrix:ident { $($column:ident)+ })+) => {$(
        impl<T: ZeroAndOne> $matrix<$vector<T>> {
            /// Zero in every component.
            pub const ZERO: Self = Self { $($column: $vector::ZERO),+ };
        }
    )+};
}

constants!(Vector2 Matrix2 { X x x_axis Y y y_axis });
constants!(Vector3 Matrix3 { X x x_axis Y y y_axis Z z z_axis });
constants!(Vector4 Matrix4 { X x x_axis Y y y_axis Z z z_axis W w w_axis });
