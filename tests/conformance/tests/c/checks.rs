//! `pedantic`, races on buffers, and the ways past a fault.

use spirv_to_rust::Check;

use super::*;

#[test]
#[ignore = "needs a C compiler"]
fn pedantic_has_the_same_messages_as_in_rust() {
    macro_rules! bugs {
        ($($path:literal)+) => { [$(in_rust!($path, pedantic, spec(BUG = true))),+] };
    }
    for (path, rust) in bugs!(
        "../end-to-end/shaders/checks/atomic_and_plain.comp.spv"
        "../end-to-end/shaders/checks/atomic_reset.comp.spv"
        "../end-to-end/shaders/checks/barrier_handover.comp.spv"
        "../end-to-end/shaders/checks/barrier_rounds.comp.spv"
        "../end-to-end/shaders/checks/early_return.comp.spv"
        "../end-to-end/shaders/checks/inactive_lane.comp.spv"
        "../end-to-end/shaders/checks/infinities.comp.spv"
        "../end-to-end/shaders/checks/negative_remainder.comp.spv"
        "../end-to-end/shaders/checks/other_memory.comp.spv"
        "../end-to-end/shaders/checks/swizzled_read.comp.spv"
        "../end-to-end/shaders/checks/unset_global.comp.spv"
        "../end-to-end/shaders/checks/unset_in_loop.comp.spv"
    ) {
        let groups = if path.contains("handover") { 2 } else { 1 };
        let run = |bug| {
            Program::dispatcher(path, Translator::new().pedantic().spec("BUG", bug), &[]).dispatch(groups, &[0; 32])
        };
        let expected = rust(groups, &[0; 32]);
        assert_ne!(expected.0, "", "{path}");
        assert_eq!(run(true), expected, "{path}");
        assert_eq!(run(false).0, "", "{path}");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn buffer_races_are_found_with_the_library_and_without() {
    for (path, rust) in [
        in_rust!("../end-to-end/shaders/checks/buffer_race.comp.spv", strict, spec(BUG = true)),
        in_rust!("../end-to-end/shaders/checks/last_workgroup.comp.spv", strict, spec(BUG = true)),
    ] {
        for flags in [&[][..], &["-DSR_USE_LIBRARY"]] {
            let run = |bug| {
                Program::dispatcher(path, Translator::new().strict().spec("BUG", bug), flags).dispatch(2, &[0; 32])
            };
            assert_eq!(run(true), rust(2, &[0; 32]), "{path} {flags:?}");
            assert_eq!(run(false).0, "", "{path} {flags:?}");
        }
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn calls_are_listed_and_the_translation_allows() {
    let (path, rust) = in_rust!("../end-to-end/shaders/checks/callers.comp.spv", strict);
    let message = |translator: Translator| Program::dispatcher(path, translator.strict(), &[]).dispatch(1, &[0; 12]).0;
    assert_eq!(message(Translator::new()), rust(1, &[0; 12]).0);
    let next = message(Translator::new().allow(Check::Nan, "reciprocal"));
    assert!(next.starts_with("callers.comp:14: index out of bounds"), "{next}");
}

#[test]
#[ignore = "needs a C compiler"]
fn options_allow_and_shuffle() {
    let shaders = [
        ("order", "../end-to-end/shaders/portable/order.comp.spv"),
        ("race", "../end-to-end/shaders/checks/workgroup_race.comp.spv"),
        ("robust", "../end-to-end/shaders/checks/robust.comp.spv"),
    ];
    let shaders = shaders.map(|(prefix, path)| (prefix, path, Translator::new().spec("BUG", true)));
    let program = Program::build("options.c", &shaders, &["-DSR_USE_LIBRARY"]);
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), "");
}

#[test]
#[ignore = "needs a C compiler"]
fn pedantic_watches_images_pixels_and_bindings() {
    let pedantic = || Translator::new().pedantic();
    let shaders = [
        ("bug", "../end-to-end/shaders/checks/image_race.comp.spv", pedantic().spec("BUG", true)),
        ("derivatives", "../end-to-end/shaders/checks/derivatives.frag.spv", pedantic()),
        ("fine", "../end-to-end/shaders/checks/image_race.comp.spv", pedantic()),
        ("materials", "../end-to-end/shaders/checks/materials.frag.spv", pedantic()),
        ("twice", "../end-to-end/shaders/checks/one_binding.comp.spv", pedantic()),
    ];
    let program = Program::build("resources.c", &shaders, &[]);
    assert_eq!(program.output(&mut conformance::c::launcher(&program.path)), "");
}

#[test]
#[ignore = "needs a C compiler"]
fn matrices_have_the_same_faults_as_in_rust() {
    let (path, rust) = in_rust!("../end-to-end/shaders/matrices/faults.comp.spv", pedantic);
    let program = Program::dispatcher(path, Translator::new().pedantic(), &[]);
    for bug in 0..14u32 {
        let input =
            Vec::from_iter([bug, 0, 0, 0].into_iter().chain([2f32.to_bits(); 3 * 64]).flat_map(u32::to_le_bytes));
        assert_eq!(program.dispatch(1, &input).0, rust(1, &input).0, "bug {bug}");
    }
}
