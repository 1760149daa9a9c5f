//! Vectors of two, three and four components.

use std::fmt;
use std::ops::{Index, IndexMut};

use half::f16;

/// Calls `$each!(Vector2 2 { x y })` and so on. Components are spelled out wherever speed matters,
/// because loops and closures over them are ten times slower in a debug build.
macro_rules! for_each_vector {
    ($each:ident) => {
        $each!(Vector2 2 { x y });
        $each!(Vector3 3 { x y z });
        $each!(Vector4 4 { x y z w });
    };
}
pub(crate) use for_each_vector;

#[cold]
#[track_caller]
pub(super) fn out_of_range(index: usize, length: usize) -> ! {
    panic!("index out of bounds: the length is {length} but the index is {index}")
}

/// Implements what vectors and matrices share: indexing and printing of the fields in order.
macro_rules! sequence {
    ($name:ident $length:literal { $($field:ident $index:literal)+ }) => {
        impl<T> Index<usize> for $name<T> {
            type Output = T;

            #[inline]
            #[track_caller]
            fn index(&self, index: usize) -> &T {
                match index {
                    $($index => &self.$field,)+
                    _ => out_of_range(index, $length),
                }
            }
        }

        impl<T> IndexMut<usize> for $name<T> {
            #[inline]
            #[track_caller]
            fn index_mut(&mut self, index: usize) -> &mut T {
                match index {
                    $($index => &mut self.$field,)+
                    _ => out_of_range(index, $length),
                }
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple("")$(.field(&self.$field))+.finish()
            }
        }
    };
}
pub(super) use sequence;

macro_rules! vector {
    ($name:ident $length:literal { $($field:ident $index:literal)+ }) => {
        #[doc = concat!("A vector of ", $length, " components. [`Vec", $length, "`] and the like are its aliases.")]
        ///
        /// Operators work component by component, and take a scalar on either side. Integers wrap.
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[repr(C)]
        pub struct $name<T> {
            $(#[doc = concat!("Component ", $index, ".")] pub $field: T,)+
        }

        impl<T: Copy> $name<T> {
            /// The vector with these components.
            #[inline(always)]
            pub const fn new($($field: T),+) -> Self {
                Self { $($field),+ }
            }

            /// The vector with `value` in every component.
            #[inline(always)]
            pub const fn splat(value: T) -> Self {
                Self { $($field: value),+ }
            }

            /// The components, in order.
            #[inline(always)]
            pub const fn to_array(self) -> [T; $length] {
                [$(self.$field),+]
            }

            /// `*place = self`, with no load that is wider than a component. Generated code calls it.
            #[doc(hidden)]
            #[inline(always)]
            pub fn assign_to(self, place: &mut Self) {
                $(place.$field = self.$field;)+
            }

            /// The vector of `f` applied to each component.
            #[inline(always)]
            pub fn map<U>(self, mut f: impl FnMut(T) -> U) -> $name<U> {
                $name { $($field: f(self.$field)),+ }
            }
        }

        impl<T> From<[T; $length]> for $name<T> {
            #[inline(always)]
            fn from([$($field),+]: [T; $length]) -> Self {
                Self { $($field),+ }
            }
        }

        impl<T> From<$name<T>> for [T; $length] {
            #[inline(always)]
            fn from(vector: $name<T>) -> Self {
                [$(vector.$field),+]
            }
        }

        sequence!($name $length { $($field $index)+ });
    };
}

vector!(Vector2 2 { x 0 y 1 });
vector!(Vector3 3 { x 0 y 1 z 2 });
vector!(Vector4 4 { x 0 y 1 z 2 w 3 });

impl<T: Copy> Vector2<T> {
    /// This vector followed by `z`.
    #[inline(always)]
    pub const fn extend(self, z: T) -> Vector3<T> {
        Vector3::new(self.x, self.y, z)
    }
}

impl<T: Copy> Vector3<T> {
    /// This vector followed by `w`.
    #[inline(always)]
    pub const fn extend(self, w: T) -> Vector4<T> {
        Vector4::new(self.x, self.y, self.z, w)
    }
}

macro_rules! aliases {
    ($($scalar:ident: $two:ident $new2:ident, $three:ident $new3:ident, $four:ident $new4:ident;)+) => {$(
        aliases!($two $new2 = Vector2<$scalar> { x y });
        aliases!($three $new3 = Vector3<$scalar> { x y z });
        aliases!($four $new4 = Vector4<$scalar> { x y z w });
    )+};
    ($alias:ident $new:ident = $vector:ident<$scalar:ident> { $($field:ident)+ }) => {
        #[doc = concat!("A vector of `", stringify!($scalar), "`s, which [`", stringify!($new), "`] makes.")]
        pub type $alias = $vector<$scalar>;

        #[doc = concat!("The [`", stringify!($alias), "`] with these components.")]
        #[inline(always)]
        pub const fn $new($($field: $scalar),+) -> $alias {
            $vector { $($field),+ }
        }
    };
}
pub(super) use aliases;

aliases! {
    bool: BVec2 bvec2, BVec3 bvec3, BVec4 bvec4;
    f16: F16Vec2 f16vec2, F16Vec3 f16vec3, F16Vec4 f16vec4;
    f32: Vec2 vec2, Vec3 vec3, Vec4 vec4;
    f64: DVec2 dvec2, DVec3 dvec3, DVec4 dvec4;
    i8: I8Vec2 i8vec2, I8Vec3 i8vec3, I8Vec4 i8vec4;
    i16: I16Vec2 i16vec2, I16Vec3 i16vec3, I16Vec4 i16vec4;
    i32: IVec2 ivec2, IVec3 ivec3, IVec4 ivec4;
    i64: I64Vec2 i64vec2, I64Vec3 i64vec3, I64Vec4 i64vec4;
    u8: U8Vec2 u8vec2, U8Vec3 u8vec3, U8Vec4 u8vec4;
    u16: U16Vec2 u16vec2, U16Vec3 u16vec3, U16Vec4 u16vec4;
    u32: UVec2 uvec2, UVec3 uvec3, UVec4 uvec4;
    u64: U64Vec2 u64vec2, U64Vec3 u64vec3, U64Vec4 u64vec4;
}

macro_rules! words {
    ($($vector:ty),+) => {$(
        // SAFETY: a vector is `repr(C)`, and has only its components.
        #[allow(unsafe_code)]
        unsafe impl crate::direct::Words for $vector {}
    )+};
}

words!(Vector3<f32>, Vector3<i32>, Vector3<u32>, Vector4<f32>, Vector4<i32>, Vector4<u32>);
