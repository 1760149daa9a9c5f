//! Image instructions.

use std::mem::offset_of;
use std::sync::LazyLock;

use shader_runtime::generated::{I64Vec4, IVec4, Image, Lookup, U64Vec4, UVec4, Vec4};

use crate::abi::CImageAction::*;
use crate::abi::CNumber::{SR_INT, SR_UINT};
use crate::abi::{Bytes, CAtomic, CImageAction, CLookup, CType, LookupHead, Status};
use crate::status::guard_quietly;

/// Where the runtime's `Lookup` lies in a `CLookup`: it is exactly `room` and `operands`.
const LOOKUP_OFFSET: usize = offset_of!(CLookup, room);
const _: () = {
    assert!(offset_of!(Lookup, operands) == size_of::<LookupHead>());
    assert!(offset_of!(CLookup, operands) == LOOKUP_OFFSET + size_of::<LookupHead>());
    assert!(offset_of!(CLookup, values) >= LOOKUP_OFFSET + size_of::<Lookup>());
};

static UNBOUND: LazyLock<Image> = LazyLock::new(Image::default);

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_lookup(lookup: &mut CLookup) -> Status {
    guard_quietly(|| {
        let mut head = lookup.texture.image.unwrap_or_else(|| &UNBOUND).lookup(lookup.r#use.get(), lookup.site.get());
        if let Some(sampler) = lookup.texture.sampler {
            head.with(sampler);
        }
        unsafe {
            let whole = (&raw mut *lookup).byte_add(LOOKUP_OFFSET).cast::<Lookup>();
            whole.cast::<LookupHead>().copy_from((&raw const head).cast(), 1);
            perform(&*whole, lookup.action, lookup.atomic, lookup.r#type, &mut lookup.values)
        }
    })
}

#[inline(always)]
unsafe fn perform(lookup: &Lookup, action: CImageAction, atomic: CAtomic, ty: CType, values: &mut Bytes) {
    macro_rules! with_texels_of {
        ($scalar:ty, $vector:ty) => {
            unsafe {
                match action {
                    SR_IMAGE_SAMPLE => values.write(lookup.sample::<$vector>()),
                    SR_IMAGE_GATHER => values.write(lookup.gather::<$vector>()),
                    SR_IMAGE_FETCH | SR_IMAGE_READ => values.write(lookup.fetch::<$vector>()),
                    SR_IMAGE_WRITE => lookup.write(values.read::<$vector>(0)),
                    SR_IMAGE_SAMPLE_RESIDENCY => values.write(lookup.sample_residency()),
                    SR_IMAGE_GATHER_RESIDENCY => values.write(lookup.gather_residency()),
                    SR_IMAGE_FETCH_RESIDENCY => values.write(lookup.fetch_residency()),
                    SR_IMAGE_SIZE => values.write(lookup.size()),
                    SR_IMAGE_LEVELS => values.write(lookup.levels()),
                    SR_IMAGE_SAMPLES => values.write(lookup.samples()),
                    SR_IMAGE_QUERY_LOD => values.write(lookup.query_lod()),
                    SR_IMAGE_ATOMIC => values.write(lookup.atomic::<$scalar>(atomic.get(), values.read(0))),
                    SR_IMAGE_COMPARE_EXCHANGE => {
                        values.write(lookup.compare_exchange::<$scalar>(values.read(0), values.read(1)))
                    }
                }
            }
        };
    }
    match (ty.number, ty.bytes) {
        (SR_INT, 8) => with_texels_of!(i64, I64Vec4),
        (SR_UINT, 8) => with_texels_of!(u64, U64Vec4),
        (SR_INT, _) => with_texels_of!(i32, IVec4),
        (SR_UINT, _) => with_texels_of!(u32, UVec4),
        _ => with_texels_of!(f32, Vec4),
    }
}
