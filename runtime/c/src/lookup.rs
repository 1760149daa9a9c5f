//! Image instructions.

use std::mem::{MaybeUninit, offset_of};
use std::sync::LazyLock;

use shader_runtime::generated::{I64Vec4, IVec4, Image, Lookup, Sampler, U64Vec4, UVec4, Vec4};

use crate::statics::{ATOMICS, Bytes, CImageUse, CSite, INT, Type, UINT};
use crate::status::{Status, guard_quietly};

/// `sr_image_action`.
#[derive(Clone, Copy)]
#[repr(u32)]
#[expect(dead_code, reason = "C makes the values")]
enum Action {
    Sample,
    Gather,
    Fetch,
    Read,
    Write,
    SampleResidency,
    GatherResidency,
    FetchResidency,
    Size,
    Levels,
    Samples,
    QueryLod,
    Atomic,
    CompareExchange,
}

#[repr(C)]
struct CLookup<'a> {
    image: Option<&'a Image>,
    sampler: Option<&'a Sampler>,
    usage: &'static CImageUse,
    site: &'static CSite,
    action: Action,
    atomic: u32,
    ty: Type,
    /// C fills in only the operands, at its end.
    lookup: MaybeUninit<Lookup<'a>>,
    values: Bytes,
}

/// What comes before a lookup's operands.
type Room = [*const (); 4];
const _: () = assert!(offset_of!(Lookup, operands) == size_of::<Room>());

static UNBOUND: LazyLock<Image> = LazyLock::new(Image::default);

#[unsafe(no_mangle)]
unsafe extern "C" fn sr_library_lookup(call: &mut CLookup) -> Status {
    guard_quietly(|| {
        let mut start = call.image.unwrap_or_else(|| &UNBOUND).lookup(call.usage.get(), call.site.get());
        if let Some(sampler) = call.sampler {
            start.with(sampler);
        }
        unsafe {
            call.lookup.as_mut_ptr().cast::<Room>().copy_from((&raw const start).cast(), 1);
            perform(call.lookup.assume_init_ref(), call.action, call.atomic, call.ty, &mut call.values)
        }
    })
}

#[inline(always)]
unsafe fn perform(lookup: &Lookup, action: Action, atomic: u32, ty: Type, values: &mut Bytes) {
    macro_rules! with_texels_of {
        ($scalar:ty, $vector:ty) => {
            unsafe {
                match action {
                    Action::Sample => values.write(lookup.sample::<$vector>()),
                    Action::Gather => values.write(lookup.gather::<$vector>()),
                    Action::Fetch | Action::Read => values.write(lookup.fetch::<$vector>()),
                    Action::Write => lookup.write(values.read::<$vector>(0)),
                    Action::SampleResidency => values.write(lookup.sample_residency()),
                    Action::GatherResidency => values.write(lookup.gather_residency()),
                    Action::FetchResidency => values.write(lookup.fetch_residency()),
                    Action::Size => values.write(lookup.size()),
                    Action::Levels => values.write(lookup.levels()),
                    Action::Samples => values.write(lookup.samples()),
                    Action::QueryLod => values.write(lookup.query_lod()),
                    Action::Atomic => values.write(lookup.atomic::<$scalar>(ATOMICS[atomic as usize], values.read(0))),
                    Action::CompareExchange => {
                        values.write(lookup.compare_exchange::<$scalar>(values.read(0), values.read(1)))
                    }
                }
            }
        };
    }
    match (ty.number, ty.bytes) {
        (INT, 8) => with_texels_of!(i64, I64Vec4),
        (UINT, 8) => with_texels_of!(u64, U64Vec4),
        (INT, _) => with_texels_of!(i32, IVec4),
        (UINT, _) => with_texels_of!(u32, UVec4),
        _ => with_texels_of!(f32, Vec4),
    }
}
