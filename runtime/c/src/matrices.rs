//! Cooperative matrices. In C each invocation has a copy of all elements, and does the loads and stores itself.

use shader_runtime::foreign::{Component, Product, Scope, Shape, Sum, Use, Value};
use shader_runtime::generated::{bf16, f8e4m3, f8e5m2, f16};

use crate::abi::CNumber::*;
use crate::abi::{CMatrix, CStep, Status};
use crate::status::guard;

/// Evaluates `$body` with `$T` as the matrix's component type.
macro_rules! with_component {
    ($matrix:expr, $T:ident => $body:expr) => {
        with_component!(@match $matrix, $T, $body;
            (SR_INT, 1) i8, (SR_INT, 2) i16, (SR_INT, 4) i32, (SR_INT, _) i64,
            (SR_UINT | SR_BOOL, 1) u8, (SR_UINT | SR_BOOL, 2) u16, (SR_UINT | SR_BOOL, 4) u32, (SR_UINT | SR_BOOL, _) u64,
            (SR_FLOAT, 2) f16, (SR_FLOAT, 4) f32, (SR_FLOAT, _) f64,
            (SR_BFLOAT, _) bf16, (SR_E4M3, _) f8e4m3, (SR_E5M2, _) f8e5m2)
    };
    (@match $matrix:expr, $T:ident, $body:expr; $(($number:pat, $bytes:pat) $component:ty),+) => {
        match ($matrix.component.number, $matrix.component.bytes) {
            $(($number, $bytes) => {
                type $T = $component;
                $body
            })+
        }
    };
}

impl CMatrix {
    fn shape(&self) -> Shape {
        Shape {
            rows: self.rows as usize,
            columns: self.columns as usize,
            usage: [Use::A, Use::B, Use::Accumulator][usize::from(self.r#use)],
            scope: if self.is_of_workgroup { Scope::Workgroup } else { Scope::Subgroup },
        }
    }

    /// `T` must be its component type, as for the next.
    unsafe fn elements<T>(&self) -> &[T] {
        unsafe { std::slice::from_raw_parts(self.elements.cast(), self.shape().elements()) }
    }

    unsafe fn set_elements<T>(&self, values: &[T]) {
        unsafe { self.elements.cast::<T>().copy_from(values.as_ptr(), self.shape().elements()) }
    }

    fn widen<S: Sum>(&self, sums: &mut [S]) {
        with_component!(self, T => T::widen(unsafe { self.elements() }, sums))
    }
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_matrix_length(matrix: &CMatrix) -> u32 {
    matrix.shape().own_share().length() as u32
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_matrix_position(matrix: &CMatrix, index: usize) -> usize {
    matrix.shape().own_share().position(index)
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_matrix_meet(matrix: &CMatrix, step: &CStep) -> Status {
    guard(|| matrix.shape().meet(step.get()))
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_matrix_gather(matrix: &CMatrix, step: &CStep) -> Status {
    let shape = matrix.shape();
    guard(|| {
        with_component!(matrix, T => unsafe {
            let own = Value::new(matrix.elements::<T>().to_vec());
            matrix.set_elements(&own.gather(shape, step.get(), true).to_vec(shape));
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn sr_library_matrix_mul_add(
    result: &CMatrix,
    a: &CMatrix,
    b: &CMatrix,
    c: &CMatrix,
    saturates: bool,
    step: &CStep,
) -> Status {
    guard(|| {
        let product = Product { shape: || (result.shape(), a.shape().columns), saturates, step: step.get() };
        product.prepare();
        with_component!(result, T => {
            let mut elements = vec![T::default(); result.shape().elements()];
            product.compute(&mut elements, |sums| [a, b, c].into_iter().zip(sums).for_each(|(it, sums)| it.widen(sums)));
            unsafe { result.set_elements(&elements) }
        })
    })
}
