//! The types of fields that C declares as plain pointers and arrays.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicPtr, Ordering};

/// A `void *` in C's static data, null at first, where the library keeps its own form of that data.
#[repr(transparent)]
pub struct Cache<T>(AtomicPtr<T>);

impl<T> Cache<T> {
    #[inline(always)]
    pub fn get(&self, make: impl FnOnce() -> T) -> &'static T {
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
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn get(self) -> &'static str {
        unsafe { CStr::from_ptr(self.0) }.to_str().unwrap_or_default()
    }
}

/// Room for any scalar or vector, in C's layout, with zeros after it.
#[repr(C)]
pub struct Bytes([u64; 4]);

impl Bytes {
    /// Reads from the 64-bit `word` on. `T` must be the type that C has written there.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(&self, word: usize) -> T {
        assert!(size_of::<T>() <= size_of_val(&self.0[word..]));
        unsafe { self.0[word..].as_ptr().cast::<T>().read() }
    }

    /// `T` must have no padding, since C reads these bytes.
    #[inline(always)]
    pub unsafe fn write<T: Copy>(&mut self, value: T) {
        const { assert!(size_of::<T>() <= size_of::<Bytes>()) };
        unsafe { self.0.as_mut_ptr().cast::<T>().write(value) }
    }
}
