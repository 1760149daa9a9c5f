//! The headers' enums. Each variant has its C name and value, and after `=>` what it means to the runtime.

use shader_runtime::generated::{Atomic, Fold, ImageDim};
use shader_runtime::{AddressMode, BorderColor, Check, CompareOp, Filter, Reduction, Swizzle};

pub trait CEnum: Copy + 'static {
    const ALL: &[Self];
    fn value(self) -> u32;

    /// For a number from a user, which may be anything. Generated C gives only valid ones.
    fn from_value(value: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|variant| variant.value() == value)
    }
}

macro_rules! enums {
    (@get $name:ident [] $($rest:tt)*) => {};
    (@get $name:ident [$target:ty] $($variant:ident $meaning:expr;)+) => {
        impl $name {
            #[inline(always)]
            pub fn get(self) -> $target {
                match self { $(Self::$variant => $meaning),+ }
            }
        }
    };
    ($($(#[$doc:meta])+ $name:ident: $repr:ident $(=> $target:ty)? {
        $($variant:ident = $value:literal $(=> $meaning:expr)?,)+
    })+) => {
        $(
            $(#[$doc])+
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[repr($repr)]
            #[allow(non_camel_case_types)]
            pub enum $name { $($variant = $value),+ }

            impl CEnum for $name {
                const ALL: &[Self] = &[$(Self::$variant),+];

                fn value(self) -> u32 {
                    self as u32
                }
            }

            enums!(@get $name [$($target)?] $($variant $($meaning)?;)+);
        )+

        /// The names and values of each enum.
        #[cfg(test)]
        pub const ENUMS: &[&[(&str, u32)]] = &[$(&[$((stringify!($variant), $name::$variant as u32)),+]),+];
    };
}

enums! {
    /// `sr_status`, and the check of each that is a fault.
    Status: u32 => Option<Check> {
        SR_OK = 0 => None,
        SR_BOUNDS = 1 => Some(Check::Bounds),
        SR_UNBOUND = 2 => Some(Check::Unbound),
        SR_DEVICE_ADDRESS = 3 => Some(Check::DeviceAddress),
        SR_READ_ONLY = 4 => Some(Check::ReadOnly),
        SR_UNREACHABLE = 5 => Some(Check::Unreachable),
        SR_WORKGROUP_RACE = 6 => Some(Check::WorkgroupRace),
        SR_BARRIER_DIVERGENCE = 7 => Some(Check::BarrierDivergence),
        SR_ASSERTION = 8 => Some(Check::Assertion),
        SR_UNINITIALIZED = 9 => Some(Check::Uninitialized),
        SR_TEXEL_RANGE = 10 => Some(Check::TexelRange),
        SR_UNDEFINED = 11 => Some(Check::Undefined),
        SR_NAN = 12 => Some(Check::Nan),
        SR_LOOP_LIMIT = 13 => Some(Check::LoopLimit),
        SR_BUFFER_RACE = 14 => Some(Check::BufferRace),
        SR_ATOMIC_RACE = 15 => Some(Check::AtomicRace),
        SR_ATOMIC_ORDER = 16 => Some(Check::AtomicOrder),
        SR_IMAGE_RACE = 17 => Some(Check::ImageRace),
        SR_MEMORY_SEMANTICS = 18 => Some(Check::MemorySemantics),
        SR_NON_UNIFORM_BARRIER = 19 => Some(Check::NonUniformBarrier),
        SR_INACTIVE_LANE = 20 => Some(Check::InactiveLane),
        SR_DIVERGENT_DERIVATIVE = 21 => Some(Check::DivergentDerivative),
        SR_NON_UNIFORM_INDEX = 22 => Some(Check::NonUniformIndex),
        SR_UNINITIALIZED_GLOBAL = 23 => Some(Check::UninitializedGlobal),
        SR_UNINITIALIZED_IN_LOOP = 24 => Some(Check::UninitializedInLoop),
        SR_NAN_FROM_INFINITY = 25 => Some(Check::NanFromInfinity),
        SR_NEGATIVE_REMAINDER = 26 => Some(Check::NegativeRemainder),
        SR_BINDING_CONFLICT = 27 => Some(Check::BindingConflict),
        SR_NON_UNIFORM_MATRIX = 28 => Some(Check::NonUniformMatrix),
        SR_INVALID_RAY = 29 => Some(Check::InvalidRay),
        SR_RAY_QUERY_STATE = 30 => Some(Check::RayQueryState),
        SR_INVALID = 32 => None,
        SR_NO_SUCH_BINDING = 33 => None,
        SR_CANCELLED = 34 => None,
    }

    /// `sr_number`, as the byte that `sr_type` stores it in.
    CNumber: u8 {
        SR_BOOL = 0,
        SR_INT = 1,
        SR_UINT = 2,
        SR_FLOAT = 3,
        SR_BFLOAT = 4,
        SR_E4M3 = 5,
        SR_E5M2 = 6,
    }

    /// `sr_atomic`.
    CAtomic: u32 => Atomic {
        SR_ATOMIC_LOAD = 0 => Atomic::Load,
        SR_ATOMIC_EXCHANGE = 1 => Atomic::Exchange,
        SR_ATOMIC_ADD = 2 => Atomic::Add,
        SR_ATOMIC_SUB = 3 => Atomic::Sub,
        SR_ATOMIC_MIN = 4 => Atomic::Min,
        SR_ATOMIC_MAX = 5 => Atomic::Max,
        SR_ATOMIC_AND = 6 => Atomic::And,
        SR_ATOMIC_OR = 7 => Atomic::Or,
        SR_ATOMIC_XOR = 8 => Atomic::Xor,
    }

    /// `sr_dim`.
    CDim: u32 => ImageDim {
        SR_DIM_D1 = 0 => ImageDim::D1,
        SR_DIM_D2 = 1 => ImageDim::D2,
        SR_DIM_D3 = 2 => ImageDim::D3,
        SR_DIM_CUBE = 3 => ImageDim::Cube,
        SR_DIM_RECT = 4 => ImageDim::Rect,
        SR_DIM_BUFFER = 5 => ImageDim::Buffer,
        SR_DIM_SUBPASS = 6 => ImageDim::Subpass,
    }

    /// `sr_image_action`.
    CImageAction: u32 {
        SR_IMAGE_SAMPLE = 0,
        SR_IMAGE_GATHER = 1,
        SR_IMAGE_FETCH = 2,
        SR_IMAGE_READ = 3,
        SR_IMAGE_WRITE = 4,
        SR_IMAGE_SAMPLE_RESIDENCY = 5,
        SR_IMAGE_GATHER_RESIDENCY = 6,
        SR_IMAGE_FETCH_RESIDENCY = 7,
        SR_IMAGE_SIZE = 8,
        SR_IMAGE_LEVELS = 9,
        SR_IMAGE_SAMPLES = 10,
        SR_IMAGE_QUERY_LOD = 11,
        SR_IMAGE_ATOMIC = 12,
        SR_IMAGE_COMPARE_EXCHANGE = 13,
    }

    /// `sr_fold`.
    CFold: u32 => Fold {
        SR_FOLD_ADD = 0 => Fold::Add,
        SR_FOLD_MUL = 1 => Fold::Mul,
        SR_FOLD_MIN = 2 => Fold::Min,
        SR_FOLD_MAX = 3 => Fold::Max,
        SR_FOLD_AND = 4 => Fold::And,
        SR_FOLD_OR = 5 => Fold::Or,
        SR_FOLD_XOR = 6 => Fold::Xor,
    }

    /// `sr_group_action`.
    CGroupAction: u32 {
        SR_SUBGROUP_BARRIER = 0,
        SR_SUBGROUP_ELECT = 1,
        SR_SUBGROUP_ALL = 2,
        SR_SUBGROUP_ANY = 3,
        SR_SUBGROUP_BALLOT = 4,
        SR_QUAD_ALL = 5,
        SR_QUAD_ANY = 6,
        SR_SUBGROUP_ALL_EQUAL = 7,
        SR_SUBGROUP_BROADCAST_FIRST = 8,
        SR_SUBGROUP_SHUFFLE = 9,
        SR_SUBGROUP_SHUFFLE_XOR = 10,
        SR_SUBGROUP_SHUFFLE_UP = 11,
        SR_SUBGROUP_SHUFFLE_DOWN = 12,
        SR_SUBGROUP_ROTATE = 13,
        SR_QUAD_BROADCAST = 14,
        SR_QUAD_SWAP = 15,
        SR_SUBGROUP_REDUCE = 16,
        SR_SUBGROUP_INCLUSIVE = 17,
        SR_SUBGROUP_EXCLUSIVE = 18,
        SR_SUBGROUP_CLUSTERED = 19,
        SR_WORKGROUP_REDUCE = 20,
        SR_WORKGROUP_INCLUSIVE = 21,
        SR_WORKGROUP_EXCLUSIVE = 22,
        SR_WORKGROUP_BROADCAST = 23,
        SR_DPDX = 24,
        SR_DPDY = 25,
        SR_FWIDTH = 26,
        SR_DPDX_COARSE = 27,
        SR_DPDY_COARSE = 28,
        SR_FWIDTH_COARSE = 29,
        SR_DRAW_ALL_EQUAL = 30,
    }

    /// `sr_semantics`, whose enumerators are bits.
    CSemantics: u32 {
        SR_ACQUIRE = 1,
        SR_RELEASE = 2,
        SR_ACQUIRE_RELEASE = 3,
        SR_WORKGROUP_MEMORY = 4,
        SR_BUFFERS = 8,
        SR_IMAGES = 16,
        SR_SUBGROUP_SCOPE = 0,
        SR_WORKGROUP_SCOPE = 32,
        SR_DEVICE_SCOPE = 64,
    }

    /// `sr_group`.
    CGroup: u32 {
        SR_ALONE = 0,
        SR_WORKGROUP = 1,
        SR_PIXELS = 2,
        SR_INDEXED = 3,
    }

    /// `sr_access_kind`. The last three are atomics: with a read and a write, with a write, and with a read.
    CAccessKind: u32 {
        SR_LOAD = 0,
        SR_STORE = 1,
        SR_UPDATE = 2,
        SR_REPLACE = 3,
        SR_OBSERVE = 4,
    }

    /// `sr_query_action`.
    CQueryAction: u32 {
        SR_QUERY_PROCEED = 0,
        SR_QUERY_TERMINATE = 1,
        SR_QUERY_CONFIRM_INTERSECTION = 2,
        SR_QUERY_GENERATE_INTERSECTION = 3,
        SR_QUERY_TMIN = 4,
        SR_QUERY_FLAGS = 5,
        SR_QUERY_WORLD_RAY_ORIGIN = 6,
        SR_QUERY_WORLD_RAY_DIRECTION = 7,
        SR_QUERY_CANDIDATE_AABB_OPAQUE = 8,
        SR_QUERY_INTERSECTION_TYPE = 9,
        SR_QUERY_T = 10,
        SR_QUERY_INSTANCE_CUSTOM_INDEX = 11,
        SR_QUERY_INSTANCE_ID = 12,
        SR_QUERY_INSTANCE_HIT_GROUP = 13,
        SR_QUERY_GEOMETRY_INDEX = 14,
        SR_QUERY_PRIMITIVE_INDEX = 15,
        SR_QUERY_OBJECT_RAY_ORIGIN = 16,
        SR_QUERY_OBJECT_RAY_DIRECTION = 17,
        SR_QUERY_OBJECT_TO_WORLD = 18,
        SR_QUERY_WORLD_TO_OBJECT = 19,
        SR_QUERY_BARYCENTRICS = 20,
        SR_QUERY_FRONT_FACE = 21,
        SR_QUERY_TRIANGLE_VERTEX_POSITIONS = 22,
    }

    /// `VkGeometryFlagBitsKHR`.
    CGeometryFlag: u32 {
        SR_GEOMETRY_OPAQUE = 1,
        SR_GEOMETRY_NO_DUPLICATE_ANY_HIT = 2,
    }

    /// `VkGeometryInstanceFlagBitsKHR`.
    CInstanceFlag: u32 {
        SR_FACING_CULL_DISABLE = 1,
        SR_FLIP_FACING = 2,
        SR_FORCE_OPAQUE = 4,
        SR_FORCE_NO_OPAQUE = 8,
    }

    /// `VkImageViewType`, and one more for a texel buffer.
    CImageType: u32 {
        SR_1D = 0,
        SR_2D = 1,
        SR_3D = 2,
        SR_CUBE = 3,
        SR_1D_ARRAY = 4,
        SR_2D_ARRAY = 5,
        SR_CUBE_ARRAY = 6,
        SR_TEXEL_BUFFER = 7,
    }

    /// `VkComponentSwizzle`.
    CSwizzle: u32 => Option<Swizzle> {
        SR_SWIZZLE_IDENTITY = 0 => None,
        SR_SWIZZLE_ZERO = 1 => Some(Swizzle::Zero),
        SR_SWIZZLE_ONE = 2 => Some(Swizzle::One),
        SR_SWIZZLE_R = 3 => Some(Swizzle::R),
        SR_SWIZZLE_G = 4 => Some(Swizzle::G),
        SR_SWIZZLE_B = 5 => Some(Swizzle::B),
        SR_SWIZZLE_A = 6 => Some(Swizzle::A),
    }

    /// `VkFilter` and `VkSamplerMipmapMode`.
    CFilter: u32 => Filter {
        SR_NEAREST = 0 => Filter::Nearest,
        SR_LINEAR = 1 => Filter::Linear,
    }

    /// `VkSamplerAddressMode`.
    CAddressMode: u32 => AddressMode {
        SR_REPEAT = 0 => AddressMode::Repeat,
        SR_MIRRORED_REPEAT = 1 => AddressMode::MirroredRepeat,
        SR_CLAMP_TO_EDGE = 2 => AddressMode::ClampToEdge,
        SR_CLAMP_TO_BORDER = 3 => AddressMode::ClampToBorder,
        SR_MIRROR_CLAMP_TO_EDGE = 4 => AddressMode::MirrorClampToEdge,
    }

    /// `VkCompareOp`.
    CCompareOp: u32 => CompareOp {
        SR_NEVER = 0 => CompareOp::Never,
        SR_LESS = 1 => CompareOp::Less,
        SR_EQUAL = 2 => CompareOp::Equal,
        SR_LESS_OR_EQUAL = 3 => CompareOp::LessOrEqual,
        SR_GREATER = 4 => CompareOp::Greater,
        SR_NOT_EQUAL = 5 => CompareOp::NotEqual,
        SR_GREATER_OR_EQUAL = 6 => CompareOp::GreaterOrEqual,
        SR_ALWAYS = 7 => CompareOp::Always,
    }

    /// The float colours of `VkBorderColor`.
    CBorderColor: u32 => BorderColor {
        SR_TRANSPARENT_BLACK = 0 => BorderColor::TransparentBlack,
        SR_OPAQUE_BLACK = 2 => BorderColor::OpaqueBlack,
        SR_OPAQUE_WHITE = 4 => BorderColor::OpaqueWhite,
    }

    /// `VkSamplerReductionMode`.
    CReduction: u32 => Reduction {
        SR_WEIGHTED_AVERAGE = 0 => Reduction::WeightedAverage,
        SR_MIN = 1 => Reduction::Min,
        SR_MAX = 2 => Reduction::Max,
    }
}
