//! The static data of generated C. The runtime's form of each item is made on first use, and kept
//! in the item for as long as the program runs.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicPtr, Ordering};

use shader_runtime::generated::{Atomic, ImageDim, ImageUse, Info, Site, Source, Step, TexelKind};

use crate::status::checks;

#[repr(transparent)]
struct Cache<T>(AtomicPtr<T>);

impl<T> Cache<T> {
    #[inline(always)]
    fn get(&self, make: impl FnOnce() -> T) -> &'static T {
        unsafe { self.0.load(Ordering::Acquire).as_ref() }.unwrap_or_else(|| self.fill(make))
    }

    #[cold]
    fn fill(&self, make: impl FnOnce() -> T) -> &'static T {
        let made = Box::into_raw(Box::new(make()));
        match self.0.compare_exchange(std::ptr::null_mut(), made, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => unsafe { &*made },
            Err(earlier) => unsafe {
                drop(Box::from_raw(made));
                &*earlier
            },
        }
    }
}

/// A string literal, which the translator wrote as UTF-8.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(self) -> &'static str {
        unsafe { CStr::from_ptr(self.0) }.to_str().unwrap_or_default()
    }
}

/// `sr_type`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Type {
    pub number: u8,
    pub bytes: u8,
    pub rows: u8,
    columns: u8,
}

pub const BOOL: u8 = 0;
pub const INT: u8 = 1;
pub const UINT: u8 = 2;
pub const FLOAT: u8 = 3;

/// In the order of `sr_atomic`.
pub const ATOMICS: [Atomic; 9] = {
    use Atomic::*;
    [Load, Exchange, Add, Sub, Min, Max, And, Or, Xor]
};

#[repr(C)]
pub struct CSource {
    name: Text,
    checks: u32,
    cache: Cache<Source>,
}

impl CSource {
    fn get(&self) -> &'static Source {
        self.cache.get(|| Source::new(self.name.get(), &checks(self.checks).collect::<Vec<_>>()))
    }
}

#[repr(C)]
pub struct CSite {
    source: &'static CSource,
    position: u32,
    function: Text,
    cache: Cache<Site>,
}

impl CSite {
    #[inline(always)]
    pub fn get(&self) -> &'static Site {
        self.cache.get(|| match self.function.0.is_null() {
            true => Site::line(self.source.get(), self.position),
            false => Site::word(self.source.get(), self.function.get(), self.position),
        })
    }
}

#[repr(C)]
pub struct CStep {
    depth: u32,
    order: u32,
    site: &'static CSite,
    cache: Cache<Step>,
}

impl CStep {
    #[inline(always)]
    pub fn get(&self) -> &'static Step {
        self.cache.get(|| Step::new(self.depth, self.order, self.site.get()))
    }
}

#[repr(C)]
pub struct CImageUse {
    name: Text,
    set: u32,
    binding: u32,
    dim: ImageDim,
    texel: Type,
    has_binding: bool,
    arrayed: bool,
    multisampled: bool,
    cache: Cache<ImageUse>,
}

impl CImageUse {
    #[inline(always)]
    pub fn get(&self) -> &'static ImageUse {
        self.cache.get(|| {
            let kind = match (self.texel.number, self.texel.bytes) {
                (INT, 8) => TexelKind::Int64,
                (UINT, 8) => TexelKind::Uint64,
                (INT, _) => TexelKind::Int,
                (UINT, _) => TexelKind::Uint,
                _ => TexelKind::Float,
            };
            let binding = self.has_binding.then_some((self.set, self.binding));
            ImageUse::new(self.name.get(), binding, self.dim, self.arrayed, self.multisampled, kind)
        })
    }
}

#[repr(C)]
pub struct CInfo {
    name: Text,
    source: &'static CSource,
    local_size: [u32; 3],
    workgroup_bytes: u32,
    workgroup_granule: u32,
    initialized: *const [u32; 2],
    initialized_count: usize,
    stack_bytes: usize,
    together: bool,
    subgroup_barriers: bool,
    derivative_quads: bool,
    cache: Cache<Info>,
}

impl CInfo {
    /// C looks after the outputs, so the runtime is told nothing of them.
    pub fn get(&self) -> &'static Info {
        let range = |index| <(u32, u32)>::from(unsafe { *self.initialized.add(index) });
        self.cache.get(|| Info {
            name: self.name.get(),
            source: self.source.get(),
            local_size: self.local_size,
            together: self.together,
            subgroup_barriers: self.subgroup_barriers,
            derivative_quads: self.derivative_quads,
            stack_bytes: self.stack_bytes,
            workgroup_bytes: self.workgroup_bytes,
            workgroup_granule: self.workgroup_granule,
            workgroup_initialized: Vec::leak((0..self.initialized_count).map(range).collect()),
            shared_output: None,
            max_vertices: 0,
            max_primitives: 0,
            point_output: false,
        })
    }
}

/// Room for any scalar or vector, in C's layout, with zeros after it.
#[repr(C)]
pub struct Bytes([u64; 4]);

impl Bytes {
    /// `T` is the type that C has written.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(&self, word: usize) -> T {
        assert!(size_of::<T>() <= size_of_val(&self.0[word..]));
        unsafe { self.0[word..].as_ptr().cast::<T>().read() }
    }

    /// `T` has no padding.
    #[inline(always)]
    pub unsafe fn write<T: Copy>(&mut self, value: T) {
        const { assert!(size_of::<T>() <= size_of::<Bytes>()) };
        unsafe { self.0.as_mut_ptr().cast::<T>().write(value) }
    }
}
