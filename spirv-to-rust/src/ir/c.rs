//! What `passes::c` decides for the C target, beside the module itself.

use super::{Expr, Id, Label, Layout, Local, Struct};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Debug)]
pub struct CPlan {
    /// Whether the code calls the runtime's static library.
    pub needs_library: bool,
    /// If buffers are watched for races, the size of their smallest scalar.
    pub buffer_granule: Option<u32>,
    pub watches_images: bool,
    /// The value of each constant, by index. None names another constant, which C doesn't allow.
    pub constants: Vec<Expr>,
    /// The structs that are elements in storage buffers, with their strides. Each has a [`Layout::size_in_c`].
    pub stored_structs: Vec<(Id<Struct>, Arc<Layout>, u32)>,
    /// For each function, by index.
    pub frames: Vec<CFrame>,
    /// For each interface, whether its `Invocation` is a thread's static, since it is too large for the stack.
    pub static_invocations: Vec<bool>,
}

#[derive(Debug, Default)]
pub struct CFrame {
    /// A generous estimate of the stack that a call needs without optimisation, its callees included.
    pub stack_bytes: u64,
    /// The locals that are a thread's statics, since they are too large for the stack.
    pub static_locals: HashSet<Id<Local>>,
    /// The loops that become a `for`.
    pub for_loops: HashMap<Label, ForLoop>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ForLoop {
    /// How many assignments move from the end of the body into the head.
    pub steps: usize,
    /// Whether the `let` just before the loop moves into the head too.
    pub declares_counter: bool,
}

impl Layout {
    /// The index, offset and layout of each field of a struct, in the order of their bytes.
    pub fn fields_by_offset(&self) -> Vec<(usize, u64, &Layout)> {
        let Layout::Struct(fields) = self else { return Vec::new() };
        let mut sorted: Vec<_> =
            (0..).zip(fields).map(|(at, (offset, field))| (at, u64::from(*offset), &**field)).collect();
        sorted.sort_by_key(|&(_, offset, _)| offset);
        sorted
    }

    /// The size of a C type with this layout. There is none if a part is empty, isn't aligned, or starts in the
    /// padding that C gives to the one before it, as the scalar layout and HLSL's allow.
    pub fn size_in_c(&self) -> Option<u64> {
        let size = match *self {
            Layout::Plain(..) => self.size(),
            Layout::Matrix { scalar, columns, rows, stride, row_major } => {
                let line = Layout::Plain(scalar, if row_major { columns } else { rows });
                line.fits_in_c(stride).then(|| self.padded_size())?
            }
            Layout::Array { ref element, stride, .. } => element.fits_in_c(stride).then(|| self.padded_size())?,
            Layout::Struct(_) => {
                let end = self.fields_by_offset().into_iter().try_fold(0, |end, (_, offset, field)| {
                    let is_placed = offset >= end && offset.is_multiple_of(field.alignment().into());
                    is_placed.then_some(offset + field.size_in_c()?)
                })?;
                end.next_multiple_of(self.alignment().into())
            }
        };
        (size > 0).then_some(size)
    }

    /// Whether C can have an array of these with this stride.
    pub fn fits_in_c(&self, stride: u32) -> bool {
        stride.is_multiple_of(self.alignment()) && self.size_in_c().is_some_and(|size| size <= stride.into())
    }
}
