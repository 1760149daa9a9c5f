//! Forms of the smallest functions of std and `half` that are no calls in a debug build.
//!
//! `cargo test` doesn't optimise, and inlines only what is `#[inline(always)]`. There `Cell::set` is two calls deep, a
//! relaxed load three, and a thread-local five. On the paths that every invocation takes, that was most of the time.

#![allow(unsafe_code)]
#![allow(unnecessary_transmutes, reason = "std's methods for these are calls")]

use std::cell::Cell;
use std::mem::transmute;
use std::sync::atomic::AtomicU32;
use std::thread::LocalKey;

use half::f16;

/// `Cell::get` and `Cell::set`. A raw pointer's `*` would bring checks for null and for alignment with it.
pub(crate) trait DirectCell<T> {
    fn read(&self) -> T;
    fn write(&self, value: T);
}

#[allow(clippy::transmute_ptr_to_ref)]
impl<T: Copy> DirectCell<T> for Cell<T> {
    #[inline(always)]
    fn read(&self) -> T {
        // SAFETY: a cell has the layout of its value and is on one thread, and nothing else runs while the reference
        // lives. It isn't a shared one, since rustc takes two of those to one address as having the same value.
        unsafe { *transmute::<*mut T, &mut T>(self as *const Cell<T> as *mut T) }
    }

    #[inline(always)]
    fn write(&self, value: T) {
        // SAFETY: likewise.
        unsafe { *transmute::<*mut T, &mut T>(self as *const Cell<T> as *mut T) = value }
    }
}

/// A thread's value of a `thread_local!`, for code that uses it too often to look it up each time. It can't leave its
/// thread.
pub(crate) struct Local<T>(*const T);

impl<T> Local<T> {
    #[inline(always)]
    pub(crate) fn of(key: &'static LocalKey<T>) -> Self {
        const { assert!(!std::mem::needs_drop::<T>()) };
        Self(key.with(|value| value as *const T))
    }
}

impl<T> std::ops::Deref for Local<T> {
    type Target = T;

    #[inline(always)]
    #[allow(clippy::transmute_ptr_to_ref)]
    fn deref(&self) -> &T {
        // SAFETY: a value without a destructor lives as long as its thread.
        unsafe { transmute::<*const T, &T>(self.0) }
    }
}

#[inline(always)]
pub(crate) fn bits_of(value: f32) -> u32 {
    // SAFETY: every pattern of bits is a value of both types.
    unsafe { transmute(value) }
}

#[inline(always)]
pub(crate) fn float_of(bits: u32) -> f32 {
    // SAFETY: likewise.
    unsafe { transmute(bits) }
}

cfg_select! {
    target_arch = "x86_64" => {
        /// Sets the lowest `size` bytes, 1 or 2, from byte `at` of the word on. That is a multiple of the size.
        #[inline(always)]
        pub(crate) fn store_part(word: &AtomicU32, at: usize, size: usize, value: u32) {
            // SAFETY: it writes only within the word, and does to it what a relaxed read-modify-write would.
            unsafe {
                if size == 2 {
                    std::arch::asm!("mov [{} + {}], {:x}", in(reg) word, in(reg) at & 2, in(reg) value, options(nostack, preserves_flags));
                } else {
                    std::arch::asm!("mov [{} + {}], {:l}", in(reg) word, in(reg) at & 3, in(reg) value, options(nostack, preserves_flags));
                }
            }
        }
    }
    _ => {
        #[inline(always)]
        pub(crate) fn store_part(word: &AtomicU32, at: usize, size: usize, value: u32) {
            let changed = (load(word) >> (8 * at) ^ value) & !0 >> (32 - 8 * size);
            word.fetch_xor(changed << (8 * at), std::sync::atomic::Ordering::Relaxed);
        }
    }
}

// A relaxed load and a relaxed store.
cfg_select! {
    all(target_arch = "x86_64", debug_assertions) => {
        #[inline(always)]
        pub(crate) fn load(word: &AtomicU32) -> u32 {
            let value;
            // SAFETY: it is the instruction that the compiler makes of a relaxed load.
            unsafe { std::arch::asm!("mov {:e}, [{}]", out(reg) value, in(reg) word, options(readonly, nostack, preserves_flags)) };
            value
        }

        #[inline(always)]
        pub(crate) fn store(word: &AtomicU32, value: u32) {
            // SAFETY: likewise, of a relaxed store.
            unsafe { std::arch::asm!("mov [{}], {:e}", in(reg) word, in(reg) value, options(nostack, preserves_flags)) };
        }
    }
    _ => {
        #[inline(always)]
        pub(crate) fn load(word: &AtomicU32) -> u32 {
            word.load(std::sync::atomic::Ordering::Relaxed)
        }

        #[inline(always)]
        pub(crate) fn store(word: &AtomicU32, value: u32) {
            word.store(value, std::sync::atomic::Ordering::Relaxed);
        }
    }
}

/// # Safety
///
/// It is up to four 32-bit numbers, in order and without padding.
pub(crate) unsafe trait Words: Copy {}

// SAFETY: an array has no padding.
unsafe impl Words for [f32; 4] {}

/// A vector or an array of three or four 32-bit numbers, from the bits of each.
///
/// A debug build moves such a value eight bytes at a time, and a processor stalls when it reads eight bytes that were just
/// written as four and four. So they are written as it will read them.
#[inline(always)]
pub(crate) fn from_words<T: Words>(x: u32, y: u32, z: u32, w: u32) -> T {
    #[repr(C)]
    union Pairs<T: Copy> {
        pairs: [u64; 2],
        value: T,
    }
    let pairs = cfg_select! {
        target_endian = "little" => { [x as u64 | (y as u64) << 32, z as u64 | (w as u64) << 32] }
        _ => { [y as u64 | (x as u64) << 32, w as u64 | (z as u64) << 32] }
    };
    // SAFETY: `Words` promises it.
    unsafe { Pairs { pairs }.value }
}

#[inline(always)]
pub(crate) fn sqrt(x: f32) -> f32 {
    cfg_select! {
        all(target_arch = "x86_64", debug_assertions) => {
            let root;
            // SAFETY: every x86-64 processor has the instruction.
            unsafe { std::arch::asm!("sqrtss {0}, {0}", inout(xmm_reg) x => root, options(pure, nomem, nostack)) };
            root
        }
        _ => { x.sqrt() }
    }
}

// `f16::to_f32` and `f16::from_f32`.
cfg_select! {
    all(target_arch = "x86_64", debug_assertions) => {
        /// 1 once the processor has been found to have the instructions.
        static HAS_F16C: AtomicU32 = AtomicU32::new(0);

        #[cold]
        fn detect_f16c() {
            store(&HAS_F16C, is_x86_feature_detected!("f16c").into());
        }

        #[inline(always)]
        pub(crate) fn f16_to_f32(value: f16) -> f32 {
            if load(&HAS_F16C) == 0 {
                detect_f16c();
                return value.to_f32();
            }
            let wide;
            // SAFETY: the instructions exist, and a half is its 16 bits.
            unsafe {
                let bits = transmute::<f16, u16>(value) as u32;
                std::arch::asm!("vmovd {0}, {1:e}", "vcvtph2ps {0}, {0}", out(xmm_reg) wide, in(reg) bits, options(pure, nomem, nostack));
            }
            wide
        }

        #[inline(always)]
        pub(crate) fn f16_from_f32(value: f32) -> f16 {
            if load(&HAS_F16C) == 0 {
                detect_f16c();
                return f16::from_f32(value);
            }
            let narrow: u32;
            // SAFETY: likewise. The 0 rounds to the nearest.
            unsafe {
                std::arch::asm!("vcvtps2ph {0}, {0}, 0", "vmovd {1:e}, {0}", inout(xmm_reg) value => _, out(reg) narrow, options(pure, nomem, nostack));
                transmute::<u16, f16>(narrow as u16)
            }
        }
    }
    _ => {
        #[inline(always)]
        pub(crate) fn f16_to_f32(value: f16) -> f32 {
            value.to_f32()
        }

        #[inline(always)]
        pub(crate) fn f16_from_f32(value: f32) -> f16 {
            f16::from_f32(value)
        }
    }
}
