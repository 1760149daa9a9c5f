//! The families of operations. Each is an enum with one table of properties.
//!
//! A pass asks for a property, or matches on every variant. It never looks at a name, so rustc
//! lists each place that a new operation must touch.

/// Defines an enum, its list `ALL` and its method `properties`, from one row for each variant.
macro_rules! operations {
    ($(#[$about:meta])* pub enum $family:ident: $properties:ty { $($(#[$doc:meta])* $variant:ident => $row:expr,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $family {
            $($(#[$doc])* $variant,)+
        }

        impl $family {
            pub const fn properties(self) -> &'static $properties {
                match self {
                    $($family::$variant => &const { $row },)+
                }
            }

            /// The runtime's name for it.
            pub const fn name(self) -> &'static str {
                self.properties().name
            }

            #[allow(dead_code, reason = "only tests and the C target look operations up by name")]
            pub const ALL: &[$family] = &[$($family::$variant),+];
        }
    };
}

mod binary;
mod builtin;
mod checked;
mod group;
mod image;
mod memory;
mod ray;
mod stage;
mod trace;

pub use binary::Binary;
pub use builtin::{Builtin, Domain, LaneSupport, Range, Signature};
pub use checked::{Approximation, CheckedOp, Operation};
pub use group::{Fold, GroupKind, GroupOp, GroupScope, GroupSignature, Step};
pub use image::{ImageAction, ImageDim, ImageOp, ImageOperand, ImageShape, ImageUse, OperandInLanes, TexelsInLanes};
pub use memory::{Access, Atomic, MemoryOp, MemoryScope, Semantics};
pub use ray::{RayAction, RayKind, RayOp};
pub use stage::{StageEffect, StageOp};
pub use trace::TraceEvent;
