//! Globals, and the entry points that they belong to.

use super::{Drawing, Expr, Function, Id, ImageShape, Layout, Module, Port, RayInterface, RayRole, Type};
pub use rspirv::spirv::BuiltIn;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Global {
    /// The name in the source, without the compiler's additions; may be empty.
    pub source_name: String,
    /// The name as the module has it, for the docs.
    pub module_name: String,
    pub space: Space,
    pub ty: Type,
    /// A constant expression. Without one, the variable starts as zero.
    pub initial: Option<Expr>,
    /// The descriptor set and the binding.
    pub binding: Option<(u32, u32)>,
    /// The location and the component.
    pub location: Option<(u32, u32)>,
    pub built_in: Option<BuiltIn>,
    pub ray_role: Option<RayRole>,
    /// The parts of an input or an output, or else why a draw can't connect it.
    pub ports: Result<Vec<Port>, &'static str>,
    /// The layout of a uniform block, of push constants, of workgroup memory, or of what ray shaders pass to each
    /// other. For an array of blocks it is one block's. A storage buffer has its layout in its type instead.
    pub layout: Option<Arc<Layout>>,
    pub image: Option<ImageShape>,
    pub readable: bool,
    pub writable: bool,
    /// Decorated with `RelaxedPrecision`.
    pub relaxed: bool,
    /// If other variables have its binding too, the sentence that says so when it is unbound.
    pub shared_binding: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Input,
    Output,
    Private,
    /// Says which parts of another global are undefined. Each invocation has its own, which is no part of the API.
    Shadow,
    /// A block that the host fills, or an array of them if `arrayed`.
    Uniform {
        arrayed: bool,
    },
    PushConstant,
    /// A buffer, an image, a sampler or an acceleration structure, or an array of them.
    Handle,
    /// Bytes of workgroup memory. Expressions reach them through paths, never by `Op::Global`.
    Workgroup {
        offset: u32,
    },
    /// An output that a whole workgroup writes. It lies in workgroup memory as `Workgroup` does,
    /// and is a field of `Output` once the workgroup has finished.
    SharedOutput {
        offset: u32,
    },
}

impl Space {
    /// Whether the host sets it, as a field of `Shader`.
    pub fn is_bound(self) -> bool {
        matches!(self, Space::Uniform { .. } | Space::PushConstant | Space::Handle)
    }

    /// Whether the outermost array of such a variable is one of descriptors.
    pub fn has_descriptor_arrays(self) -> bool {
        matches!(self, Space::Handle | Space::Uniform { arrayed: true })
    }

    /// Whether each invocation has its own.
    pub fn is_per_invocation(self) -> bool {
        matches!(self, Space::Input | Space::Output | Space::Private | Space::Shadow)
    }

    pub fn is_output(self) -> bool {
        matches!(self, Space::Output | Space::SharedOutput { .. })
    }

    pub fn workgroup_offset(self) -> Option<u32> {
        match self {
            Space::Workgroup { offset } | Space::SharedOutput { offset } => Some(offset),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    /// One that can't be run, such as a ray stage without `enable(ray_tracing)`.
    Other,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Vertex => "vertex",
            Stage::TessellationControl => "tessellation_control",
            Stage::TessellationEvaluation => "tessellation_evaluation",
            Stage::Geometry => "geometry",
            Stage::Fragment => "fragment",
            Stage::Compute => "compute",
            Stage::Task => "task",
            Stage::Mesh => "mesh",
            Stage::RayGeneration => "ray_generation",
            Stage::Intersection => "intersection",
            Stage::AnyHit => "any_hit",
            Stage::ClosestHit => "closest_hit",
            Stage::Miss => "miss",
            Stage::Callable => "callable",
            Stage::Other => "other",
        }
    }

    pub fn is_ray(self) -> bool {
        use Stage::*;
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub source_name: String,
    /// The name of its submodule, set by `names::assign`.
    pub name: String,
    pub stage: Stage,
    /// Takes and gives nothing. If it is left out, the entry point can't be run.
    pub function: Id<Function>,
    /// The size of a workgroup. In x, a tessellation control shader has its number of output vertices,
    /// and a geometry shader its number of instances.
    pub local_size: [u32; 3],
    /// The size of a workgroup as the module has it. If that is zero or past the limit, the entry point
    /// is left out and `local_size` is 1.
    pub declared_size: Option<[u32; 3]>,
    /// OpenGL's window coordinates: y counts up from the bottom row.
    pub origin_lower_left: bool,
    /// The centre of a pixel lies at whole coordinates, not at halves.
    pub pixel_center_integer: bool,
    /// The stencil and depth tests come before the shader.
    pub early_tests: bool,
    /// The fragments of one pixel take turns in a critical section.
    pub is_interlocked: bool,
    /// Derivative groups are 2×2 invocations, not four in a row.
    pub derivative_quads: bool,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub point_output: bool,
}

impl EntryPoint {
    /// An entry point without any execution mode.
    pub fn new(source_name: String, stage: Stage, function: Id<Function>) -> EntryPoint {
        EntryPoint {
            source_name,
            name: String::new(),
            stage,
            function,
            local_size: [1; 3],
            declared_size: None,
            origin_lower_left: false,
            pixel_center_integer: false,
            early_tests: false,
            is_interlocked: false,
            derivative_quads: false,
            max_vertices: 0,
            max_primitives: 0,
            point_output: false,
        }
    }
}

/// One set of `Shader`, `Input`, `Output` and `Invocation`. Each entry point has one, and so has a
/// module without any. Lowering sets `entry` and `declared`; passes set the rest.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub entry: Option<EntryPoint>,
    /// The globals that `OpEntryPoint` lists.
    pub declared: Vec<Id<Global>>,
    /// In the module's order, each with its name as a field.
    pub globals: Vec<(Id<Global>, String)>,
    /// The functions that are methods of this `Invocation`. One may serve several interfaces.
    pub methods: Vec<Id<Function>>,
    /// Whether the entry point reaches a barrier within a subgroup.
    pub subgroup_barriers: bool,
    /// Whether it reaches an operation on a quad, so that its subgroups need at least four invocations.
    pub has_quads: bool,
    /// An estimate of the stack that the entry point needs in a debug build.
    pub stack_bytes: u64,
    pub workgroup: WorkgroupMemory,
    pub resources: Resources,
    /// Set for a vertex or a fragment shader.
    pub drawing: Option<Drawing>,
    /// Set for a ray stage, and for a header that is compiled for one.
    pub rays: Option<RayInterface>,
}

impl Interface {
    /// The value that a global starts with, unless that is zero.
    pub fn initial<'a>(&'a self, id: Id<Global>, module: &'a Module) -> Option<&'a Expr> {
        self.rays.as_ref().and_then(|rays| rays.defaults.get(&id)).or(module.globals[id].initial.as_ref())
    }

    pub fn has_shadows(&self, module: &Module) -> bool {
        self.globals.iter().any(|(id, _)| module.globals[*id].space == Space::Shadow)
    }
}

/// What the checks are told of an entry point's buffers and images before a run.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// Those that it may write. The others can't race, unless they are the same memory.
    pub written: BTreeSet<Id<Global>>,
    pub writes_by_address: bool,
    /// Pairs of buffers that must be the same, if that is checked.
    pub sharing_a_binding: Vec<[Id<Global>; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct WorkgroupMemory {
    pub bytes: u32,
    /// The size of the smallest scalar in it.
    pub granule: u32,
    /// The offset and the length of each range that starts with a defined value.
    pub initialized: Vec<(u32, u32)>,
    /// Where the fields of `Output` lie, if the workgroup shares them.
    pub shared_output: Option<Layout>,
}

impl Global {
    /// A variable without a name or a decoration.
    pub fn new(space: Space, ty: Type) -> Global {
        Global {
            source_name: String::new(),
            module_name: String::new(),
            space,
            ty,
            initial: None,
            binding: None,
            location: None,
            built_in: None,
            ray_role: None,
            ports: Ok(Vec::new()),
            layout: None,
            image: None,
            readable: true,
            writable: true,
            relaxed: false,
            shared_binding: None,
        }
    }

    /// What messages call it: its name in the source, or else where it is bound.
    pub fn label(&self) -> String {
        match (self.binding, self.location, self.built_in, self.space) {
            _ if self.source_name.chars().any(char::is_alphanumeric) => self.source_name.clone(),
            _ if self.ray_role == Some(RayRole::Record) => "shader_record".into(),
            _ if self.ray_role == Some(RayRole::Attributes) => "attributes".into(),
            _ if self.ray_role.is_some() => "payload".into(),
            (Some((set, binding)), ..) => format!("set{set}_binding{binding}"),
            (_, Some((location, 0)), ..) => format!("location{location}"),
            (_, Some((location, component)), ..) => format!("location{location}_component{component}"),
            (_, _, Some(built_in), _) => built_in_label(built_in),
            (.., Space::PushConstant) => "push".into(),
            (.., Space::Workgroup { .. }) => "shared".into(),
            _ => "variable".into(),
        }
    }

    /// Whether it is a block that has no name of its own, so that the source names its members alone.
    pub fn is_anonymous_block(&self) -> bool {
        self.module_name.is_empty()
            && !self.source_name.is_empty()
            && !matches!(self.ray_role, Some(RayRole::Decision(_)))
    }

    /// Whether valid code may write it while an invocation runs.
    pub fn changes(&self) -> bool {
        matches!(self.space, Space::Private | Space::Output)
            || self.ray_role == Some(RayRole::Attributes)
            || self.built_in == Some(BuiltIn::RayTmaxKHR)
    }

    /// The method of the runtime's `Ids` that gives this input, if the scheduler sets it.
    pub fn scheduler_id(&self) -> Option<(&'static str, u8)> {
        Some(match self.built_in.filter(|_| self.space == Space::Input)? {
            BuiltIn::GlobalInvocationId => ("global_invocation_id", 3),
            BuiltIn::LocalInvocationId => ("local_invocation_id", 3),
            BuiltIn::WorkgroupId => ("workgroup_id", 3),
            BuiltIn::NumWorkgroups => ("num_workgroups", 3),
            BuiltIn::LocalInvocationIndex => ("local_invocation_index", 1),
            BuiltIn::SubgroupId => ("subgroup_id", 1),
            BuiltIn::NumSubgroups => ("num_subgroups", 1),
            BuiltIn::SubgroupSize => ("subgroup_size", 1),
            BuiltIn::SubgroupLocalInvocationId => ("subgroup_local_invocation_id", 1),
            BuiltIn::InvocationId => ("invocation_id", 1),
            BuiltIn::SubgroupEqMask => ("subgroup_eq_mask", 4),
            BuiltIn::SubgroupGeMask => ("subgroup_ge_mask", 4),
            BuiltIn::SubgroupGtMask => ("subgroup_gt_mask", 4),
            BuiltIn::SubgroupLeMask => ("subgroup_le_mask", 4),
            BuiltIn::SubgroupLtMask => ("subgroup_lt_mask", 4),
            _ => return None,
        })
    }
}

/// What a built-in without a name is called.
pub fn built_in_label(built_in: BuiltIn) -> String {
    format!("gl_{built_in:?}")
}
