//! The instructions that no case can check. A case is a dispatch or a render without inputs, has
//! only images of one sample and no acceleration structure, and must not fault.

/// A test that asserts what some instructions do.
pub struct Test {
    pub instructions: &'static [&'static str],
    /// The module that has them, as `include_shader!` names it in `file` or in the mod.rs beside that.
    pub module: &'static str,
    pub file: &'static str,
    pub name: &'static str,
}

const OWN_STAGES: &str = "tests/conformance/tests/instructions/stages.rs";
const STAGES: &str = "tests/end-to-end/tests/shaders/stages.rs";
const EXTENSIONS: &str = "tests/end-to-end/tests/shaders/extensions.rs";
const QUERIES: &str = "tests/end-to-end/tests/shaders/rays/queries.rs";
const PIPELINES: &str = "tests/end-to-end/tests/shaders/rays/pipelines.rs";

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
    Test {
        instructions: &[
            "OpTypeAccelerationStructureKHR",
            "OpTypeRayQueryKHR",
            "OpRayQueryInitializeKHR",
            "OpRayQueryProceedKHR",
            "OpRayQueryConfirmIntersectionKHR",
            "OpRayQueryGenerateIntersectionKHR",
            "OpRayQueryGetIntersectionTypeKHR",
        ],
        module: "shaders/rays/queries.comp.spv",
        file: QUERIES,
        name: "the_closest_of_opaque_confirmed_and_generated_hits_is_committed",
    },
    Test {
        instructions: &[
            "OpRayQueryGetRayTMinKHR",
            "OpRayQueryGetRayFlagsKHR",
            "OpRayQueryGetWorldRayOriginKHR",
            "OpRayQueryGetWorldRayDirectionKHR",
            "OpRayQueryGetIntersectionTKHR",
            "OpRayQueryGetIntersectionInstanceCustomIndexKHR",
            "OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR",
            "OpRayQueryGetIntersectionGeometryIndexKHR",
            "OpRayQueryGetIntersectionPrimitiveIndexKHR",
            "OpRayQueryGetIntersectionObjectRayOriginKHR",
            "OpRayQueryGetIntersectionObjectRayDirectionKHR",
            "OpRayQueryGetIntersectionObjectToWorldKHR",
            "OpRayQueryGetIntersectionWorldToObjectKHR",
            "OpRayQueryGetIntersectionBarycentricsKHR",
            "OpRayQueryGetIntersectionFrontFaceKHR",
            "OpRayQueryGetIntersectionCandidateAABBOpaqueKHR",
        ],
        module: "shaders/rays/queries.comp.spv",
        file: QUERIES,
        name: "a_query_tells_all_about_its_ray_and_its_hit",
    },
    Test {
        instructions: &["OpRayQueryGetIntersectionInstanceIdKHR"],
        module: "shaders/rays/queries.comp.spv",
        file: QUERIES,
        name: "facing_is_decided_in_the_objects_space",
    },
    Test {
        instructions: &["OpRayQueryGetIntersectionTriangleVertexPositionsKHR", "OpRayQueryTerminateKHR"],
        module: "shaders/rays/queries.comp.spv",
        file: QUERIES,
        name: "a_candidate_has_its_vertices_and_the_query_can_end_there",
    },
    Test {
        instructions: &["OpConvertUToAccelerationStructureKHR"],
        module: "shaders/rays/queries.comp.spv",
        file: "tests/end-to-end/tests/shaders/rays/scenes.rs",
        name: "an_address_is_good_while_its_structure_lives",
    },
    Test {
        instructions: &["OpTraceRayKHR"],
        module: "shaders/rays/camera.rgen.spv",
        file: PIPELINES,
        name: "the_instance_the_geometry_and_the_ray_pick_the_shaders",
    },
    Test {
        instructions: &["OpIgnoreIntersectionKHR", "OpTerminateRayKHR"],
        module: "shaders/rays/cutout.rahit.spv",
        file: PIPELINES,
        name: "an_any_hit_shader_ignores_accepts_or_terminates",
    },
    Test {
        instructions: &["OpReportIntersectionKHR"],
        module: "shaders/rays/slabs.rint.spv",
        file: PIPELINES,
        name: "a_hit_has_the_attributes_of_its_own_report",
    },
    Test {
        instructions: &["OpExecuteCallableKHR"],
        module: "shaders/rays/factorial.rcall.spv",
        file: PIPELINES,
        name: "callables_call_callables",
    },
];

/// The translator doesn't call these unsupported, but no valid shader that it runs depends on them.
pub const WITHOUT_MEANING: [&str; 2] = [
    // The specification reserves it, so a module that has it is refused as invalid.
    "GLSL.std.450 IMix",
    // It only lays out descriptor heaps, and a function that uses a heap is left out.
    "OpMemberDecorateIdEXT",
];
