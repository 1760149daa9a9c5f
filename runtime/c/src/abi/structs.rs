//! The headers' structs. Each field has its C name, and the headers say what it means.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use shader_runtime::foreign::SwapStack;
use shader_runtime::generated::{Image, ImageUse, Info, Operands, Sampler, Site, Source, Step, Workgroup};

use super::enums::*;
use super::fields::{Bytes, Cache, Text};

/// The fields of a `Lookup` that come before its operands.
pub type LookupHead = [*const (); 4];

/// `sr_options`.
#[repr(C)]
pub struct COptions {
    pub subgroup_size: u32,
    pub base_workgroup: [u32; 3],
    pub enable: u32,
    pub disable: u32,
    pub loop_limit: u64,
    /// C from version 0.1.0 lacks this field and those after it.
    pub shuffle: u64,
    pub allowed: *const CAllowed,
    pub allowed_count: usize,
    pub robust_buffers: bool,
}

/// `sr_allowed`.
#[repr(C)]
pub struct CAllowed {
    /// It comes from a user, so it may be any number.
    pub check: u32,
    pub place: Text,
}

/// `sr_fault`.
#[repr(C)]
pub struct CFault {
    pub site: *const CSite,
    pub variable: *const c_char,
    pub is_of_running_invocation: bool,
}

/// `sr_buffer`.
#[repr(C)]
pub struct CBuffer {
    pub data: *mut u8,
    pub size: usize,
}

/// `sr_sampled_image`.
#[repr(C)]
pub struct CSampledImage<'a> {
    pub image: Option<&'a Image>,
    pub sampler: Option<&'a Sampler>,
}

/// `sr_image_info`.
#[repr(C)]
pub struct CImageInfo {
    pub r#type: u32,
    pub format: u32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    pub layers: u32,
    pub levels: u32,
    pub samples: u32,
}

/// `sr_view_info`.
#[repr(C)]
pub struct CViewInfo {
    pub r#type: u32,
    pub format: u32,
    pub first_level: u32,
    pub levels: u32,
    pub first_layer: u32,
    pub layers: u32,
    pub swizzle: [u32; 4],
    pub stencil: bool,
}

/// `sr_sampler_info`.
#[repr(C)]
pub struct CSamplerInfo {
    pub mag_filter: u32,
    pub min_filter: u32,
    pub mip_filter: u32,
    pub address: [u32; 3],
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub max_anisotropy: f32,
    pub compare_op: u32,
    pub border_color: u32,
    pub reduction: u32,
    pub compare: bool,
    pub unnormalized: bool,
}

/// `sr_workgroup`.
#[repr(C)]
pub struct CWorkgroup {
    pub bytes: CBuffer,
    /// For each word, the last epoch in which its reads could skip the race check. C allocates it behind `bytes`.
    pub settled: *mut u32,
    pub epoch: *const u32,
    pub tracker: *const Workgroup,
}

/// `sr_outline`.
#[repr(C)]
pub struct COutline {
    /// Only C reads these two.
    pub names: *const c_void,
    pub lines: *const c_void,
    pub allowed: *const CAllowed,
    pub allowed_count: usize,
}

/// `sr_source`. It lacks the last field, `outline`, as does C from version 0.1.0.
#[repr(C)]
pub struct CSource {
    pub name: Text,
    pub checks: u32,
    pub cache: Cache<Source>,
}

/// `sr_site_details`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CSiteDetails {
    pub function: Text,
    pub depth: u32,
    pub discarded: u8,
    pub is_in_buffer: bool,
    pub needs_barrier: bool,
}

/// `sr_site`. It lacks the last field, `details`, as does C from version 0.1.0.
#[repr(C)]
pub struct CSite {
    pub source: &'static CSource,
    pub position: u32,
    pub function: Text,
    pub cache: Cache<Site>,
}

/// `sr_type`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CType {
    pub number: CNumber,
    pub bytes: u8,
    pub rows: u8,
    pub columns: u8,
}

/// `sr_image_use`. It lacks the last field, `unbound_hint`, as does C from version 0.1.0.
#[repr(C)]
pub struct CImageUse {
    pub name: Text,
    pub set: u32,
    pub binding: u32,
    pub dim: CDim,
    pub texel: CType,
    pub has_binding: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub cache: Cache<ImageUse>,
}

/// `sr_lookup`.
#[repr(C)]
pub struct CLookup<'a> {
    pub texture: CSampledImage<'a>,
    pub r#use: &'static CImageUse,
    pub site: &'static CSite,
    pub action: CImageAction,
    pub atomic: CAtomic,
    pub r#type: CType,
    /// The library fills it in, and then reads it and `operands` as one `Lookup`, which saves copying them.
    pub room: MaybeUninit<LookupHead>,
    pub operands: Operands,
    pub values: Bytes,
}

/// `sr_step`. It lacks the last field, `semantics`, as does C from version 0.1.0.
#[repr(C)]
pub struct CStep {
    pub depth: u32,
    pub order: u32,
    pub site: &'static CSite,
    pub cache: Cache<Step>,
}

/// `sr_matrix`.
#[repr(C)]
pub struct CMatrix {
    pub component: CType,
    pub rows: u32,
    pub columns: u32,
    pub r#use: u8,
    pub is_of_workgroup: bool,
    pub elements: *mut c_void,
}

/// `sr_exchange`.
#[repr(C)]
pub struct CExchange {
    pub action: CGroupAction,
    pub fold: CFold,
    pub r#type: CType,
    /// The operation's other operands, such as a lane or a cluster size.
    pub numbers: [u32; 2],
    pub value: Bytes,
}

/// `sr_program_info`.
#[repr(C)]
pub struct CProgramInfo {
    pub name: Text,
    pub source: &'static CSource,
    pub local_size: [u32; 3],
    pub workgroup_bytes: u32,
    pub workgroup_granule: u32,
    pub initialized: *const [u32; 2],
    pub initialized_count: usize,
    pub stack_bytes: usize,
    pub together: bool,
    pub subgroup_barriers: bool,
    pub derivative_quads: bool,
    pub cache: Cache<Info>,
}

/// `sr_launch`.
#[repr(C)]
pub struct CLaunch {
    pub info: &'static CProgramInfo,
    pub group: CGroup,
    pub size: [u32; 3],
    pub options: *const COptions,
    pub subgroup_size: u32,
    pub workgroup: *mut CWorkgroup,
    pub context: *mut c_void,
    pub begin_group: unsafe extern "C" fn(*mut c_void, u64),
    pub invoke: unsafe extern "C" fn(*mut c_void, u32, &[u32; 3]) -> Status,
    pub end_group: unsafe extern "C" fn(*mut c_void),
    pub swap_stack: Option<SwapStack>,
}

/// `sr_path`. It lacks the last field, `unbound_hint`, as does C from version 0.1.0.
#[repr(C)]
pub struct CPath {
    pub name: Text,
    pub offset: u32,
    pub scalar_bytes: u32,
    pub scalars: u32,
    pub dimension_count: u32,
    /// Only C reads them.
    pub dimensions: *const c_void,
}

/// `sr_access`.
#[repr(C)]
pub struct CAccess {
    pub kind: CAccessKind,
    pub path: &'static CPath,
    pub indices: *const u32,
    pub site: &'static CSite,
    pub stored: *const u8,
}

/// `sr_instance`.
#[repr(C)]
pub struct CInstance {
    pub geometries: *const *const c_void,
    pub geometry_count: usize,
    pub transform: *const [[f32; 4]; 3],
    pub custom_index: u32,
    pub mask: u32,
    pub hit_group: u32,
    pub flags: u32,
}

/// `sr_ray`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CRay {
    pub flags: u32,
    pub cull_mask: u32,
    pub origin: [f32; 3],
    pub tmin: f32,
    pub direction: [f32; 3],
    pub tmax: f32,
}

/// `sr_ray_query`.
#[repr(C)]
pub struct CRayQuery {
    pub is_set: bool,
    /// If it is set, the runtime's query.
    pub state: MaybeUninit<[u64; 31]>,
}
