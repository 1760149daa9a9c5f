//! The static data of generated C. The runtime's form of each item is made on first use, and kept
//! in the item for as long as the program runs.

use shader_runtime::generated::{ImageUse, Info, Site, Source, Step, TexelKind};

use crate::abi::CNumber::{SR_INT, SR_UINT};
use crate::abi::{CImageUse, CProgramInfo, CSite, CSource, CStep};
use crate::status::checks;

impl CSource {
    fn get(&self) -> &'static Source {
        self.cache.get(|| Source::new(self.name.get(), &checks(self.checks).collect::<Vec<_>>()))
    }
}

impl CSite {
    #[inline(always)]
    pub fn get(&self) -> &'static Site {
        self.cache.get(|| match self.function.is_null() {
            true => Site::line(self.source.get(), self.position),
            false => Site::word(self.source.get(), self.function.get(), self.position),
        })
    }
}

impl CStep {
    #[inline(always)]
    pub fn get(&self) -> &'static Step {
        self.cache.get(|| Step::new(self.depth, self.order, self.site.get()))
    }
}

impl CImageUse {
    #[inline(always)]
    pub fn get(&self) -> &'static ImageUse {
        self.cache.get(|| {
            let kind = match (self.texel.number, self.texel.bytes) {
                (SR_INT, 8) => TexelKind::Int64,
                (SR_UINT, 8) => TexelKind::Uint64,
                (SR_INT, _) => TexelKind::Int,
                (SR_UINT, _) => TexelKind::Uint,
                _ => TexelKind::Float,
            };
            let binding = self.has_binding.then_some((self.set, self.binding));
            ImageUse::new(self.name.get(), binding, self.dim.get(), self.arrayed, self.multisampled, kind)
        })
    }
}

impl CProgramInfo {
    /// The fields about outputs stay empty, since the C code handles outputs itself.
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
