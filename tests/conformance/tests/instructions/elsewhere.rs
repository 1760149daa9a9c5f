//! The instructions that no case can check. A case is a dispatch or a render without inputs, has
//! only images of one sample, and must not fault.

/// A test that asserts what some instructions do.
pub struct Test {
    pub instructions: &'static [&'static str],
    /// The module that has them, as `include_shader!` names it in `file`.
    pub module: &'static str,
    pub file: &'static str,
    pub name: &'static str,
}

const OWN_STAGES: &str = "tests/conformance/tests/instructions/stages.rs";
const STAGES: &str = "tests/end-to-end/tests/shaders/stages.rs";
const EXTENSIONS: &str = "tests/end-to-end/tests/shaders/extensions.rs";

pub const BY_TESTS: &[Test] = &[
    Test {
        instructions: &["OpEmitVertex", "OpEndPrimitive"],
        module: "shaders/stages/dashes.geom.spv",
        file: STAGES,
        name: "a_geometry_shader_gives_its_strips",
    },
    Test {
        instructions: &["OpEmitStreamVertex", "OpEndStreamPrimitive"],
        module: "shaders/streams.spv",
        file: OWN_STAGES,
        name: "each_stream_has_strips_of_its_own",
    },
    Test {
        instructions: &["OpEmitMeshTasksEXT"],
        module: "shaders/stages/fan.task.spv",
        file: STAGES,
        name: "a_task_hands_its_payload_to_meshes",
    },
    Test {
        instructions: &["OpSetMeshOutputsEXT"],
        module: "shaders/stages/fan.mesh.spv",
        file: STAGES,
        name: "a_task_hands_its_payload_to_meshes",
    },
    Test {
        instructions: &[
            "GLSL.std.450 InterpolateAtCentroid",
            "GLSL.std.450 InterpolateAtSample",
            "GLSL.std.450 InterpolateAtOffset",
        ],
        module: "shaders/interpolated.frag.spv",
        file: OWN_STAGES,
        name: "an_input_is_interpolated_within_its_pixel",
    },
    Test {
        instructions: &["OpColorAttachmentReadEXT", "OpDepthAttachmentReadEXT", "OpStencilAttachmentReadEXT"],
        module: "shaders/extensions/tile.frag.spv",
        file: EXTENSIONS,
        name: "tile_images_are_inputs",
    },
    Test {
        instructions: &["OpImageQuerySamples"],
        module: "shaders/images/instructions.frag.spv",
        file: "tests/end-to-end/tests/shaders/images.rs",
        name: "queries_describe_the_image",
    },
    Test {
        // OpAbortKHR and OpConstantDataKHR.
        instructions: &["opcode 5121", "opcode 5147"],
        module: "shaders/extensions/rare.spv",
        file: EXTENSIONS,
        name: "constant_data_is_an_array_and_an_abort_is_a_fault",
    },
    Test {
        instructions: &["OpUnreachable", "NonSemantic.DebugBreak DebugBreak"],
        module: "shaders/checks/instructions.spv",
        file: "tests/end-to-end/tests/shaders/checks/defaults.rs",
        name: "unreachable_code_debug_breaks_and_writes_to_read_only_buffers_fault",
    },
    Test {
        instructions: &["NonSemantic.DebugPrintf DebugPrintf"],
        module: "shaders/checks/printf.comp.spv",
        file: "tests/end-to-end/tests/shaders/checks/tools.rs",
        name: "a_test_collects_what_the_shader_prints",
    },
];

/// The translator doesn't call these unsupported, but no valid shader that it runs depends on them.
pub const WITHOUT_MEANING: [&str; 2] = [
    // The specification reserves it, so a module that has it is refused as invalid.
    "GLSL.std.450 IMix",
    // It only lays out descriptor heaps, and a function that uses a heap is left out.
    "OpMemberDecorateIdEXT",
];
