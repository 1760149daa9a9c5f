//! Conversions to and from the types of glam and mint.

use super::*;

/// `From` in both directions, by way of arrays.
macro_rules! both_ways {
    ($generics:tt $($ours:ty, $theirs:ty, $array:ty;)+) => {
        $(both_ways!(@from $generics $ours, $theirs, $array);
        both_ways!(@from $generics $theirs, $ours, $array);)+
    };
    (@from [$($generic:ident)?] $from:ty, $to:ty, $array:ty) => {
        impl$(<$generic: Copy>)? From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                <$array>::from(value).into()
            }
        }
    };
}

/// The conversions for one version of glam.
#[cfg(any(feature = "glam033", feature = "glam034"))]
macro_rules! with_glam {
    ($glam:ident) => {
        with_glam! { @vectors $glam
            bool: BVec2 BVec3 BVec4;
            f32: Vec2 Vec3 Vec4;
            f64: DVec2 DVec3 DVec4;
            i8: I8Vec2 I8Vec3 I8Vec4;
            i16: I16Vec2 I16Vec3 I16Vec4;
            i32: IVec2 IVec3 IVec4;
            i64: I64Vec2 I64Vec3 I64Vec4;
            u8: U8Vec2 U8Vec3 U8Vec4;
            u16: U16Vec2 U16Vec3 U16Vec4;
            u32: UVec2 UVec3 UVec4;
            u64: U64Vec2 U64Vec3 U64Vec4;
        }
        both_ways!([] Vec3, $glam::Vec3A, [f32; 3];);
        with_glam!(@matrices $glam Mat2 Mat2, Mat3 Mat3, Mat3 Mat3A, Mat4 Mat4, DMat2 DMat2, DMat3 DMat3, DMat4 DMat4);
    };
    (@vectors $glam:ident $($scalar:ty: $two:ident $three:ident $four:ident;)+) => {$(
        both_ways!([] $two, $glam::$two, [$scalar; 2]; $three, $glam::$three, [$scalar; 3]; $four, $glam::$four, [$scalar; 4];);
    )+};
    (@matrices $glam:ident $($ours:ident $theirs:ident),+) => {$(
        impl From<$glam::$theirs> for $ours {
            #[inline]
            fn from(matrix: $glam::$theirs) -> Self {
                matrix.to_cols_array_2d().into()
            }
        }

        impl From<$ours> for $glam::$theirs {
            #[inline]
            fn from(matrix: $ours) -> Self {
                Self::from_cols_array_2d(&matrix.into())
            }
        }
    )+};
}

#[cfg(feature = "glam033")]
with_glam!(glam033);
#[cfg(feature = "glam034")]
with_glam!(glam);

#[cfg(feature = "mint")]
mod with_mint {
    use super::*;

    // mint names a matrix's rows first.
    both_ways!([T]
        Vector2<T>, mint::Vector2<T>, [T; 2];
        Vector3<T>, mint::Vector3<T>, [T; 3];
        Vector4<T>, mint::Vector4<T>, [T; 4];
        Vector2<T>, mint::Point2<T>, [T; 2];
        Vector3<T>, mint::Point3<T>, [T; 3];
        Matrix2<Vector2<T>>, mint::ColumnMatrix2<T>, [[T; 2]; 2];
        Matrix2<Vector3<T>>, mint::ColumnMatrix3x2<T>, [[T; 3]; 2];
        Matrix2<Vector4<T>>, mint::ColumnMatrix4x2<T>, [[T; 4]; 2];
        Matrix3<Vector2<T>>, mint::ColumnMatrix2x3<T>, [[T; 2]; 3];
        Matrix3<Vector3<T>>, mint::ColumnMatrix3<T>, [[T; 3]; 3];
        Matrix3<Vector4<T>>, mint::ColumnMatrix4x3<T>, [[T; 4]; 3];
        Matrix4<Vector2<T>>, mint::ColumnMatrix2x4<T>, [[T; 2]; 4];
        Matrix4<Vector3<T>>, mint::ColumnMatrix3x4<T>, [[T; 3]; 4];
        Matrix4<Vector4<T>>, mint::ColumnMatrix4<T>, [[T; 4]; 4];
    );
}
