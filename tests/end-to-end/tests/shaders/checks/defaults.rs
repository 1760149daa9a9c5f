//! The checks that are on by default, but for races.

use super::*;

#[test]
fn a_fault_has_a_file_a_line_a_variable_values_and_an_invocation() {
    twins!(buffer_bounds);
    fine::shader().dispatch(ONE_GROUP);

    let fault = catch(|| bug::shader().dispatch(ONE_GROUP)).unwrap_err();
    assert_eq!((fault.check(), fault.file(), fault.line()), (Check::Bounds, "buffer_bounds.comp", Some(8)));
    assert_eq!(fault.variable(), Some("data.values"));
    assert!(matches!(fault.invocation(), Some(InvocationId::Compute { local: [7, 0, 0], .. })));
    assert_eq!(
        fault.summary(),
        "buffer_bounds.comp:8: index out of bounds in `data.values`: the index is 8 but the length is 8, at \
         `data.values[8]`\n  in invocation (7, 0, 0) of workgroup (0, 0, 0), global (7, 0, 0)"
    );

    let robust = bug::shader();
    robust.dispatch_with(ONE_GROUP, &Options::new().robust_buffer_access(true));
    assert_eq!(robust.data.read().values, [1; 8]);
}

#[test]
#[should_panic(expected = "local_bounds.comp:9: index out of bounds in `weights`: the index is 4 but the length is 4")]
fn an_uncaught_fault_is_a_panic_with_the_report() {
    twins!(local_bounds);
    fine::shader().dispatch(ONE_GROUP);
    bug::shader().dispatch(ONE_GROUP);
}

#[test]
fn only_what_is_used_must_be_bound() {
    twins!(unbound);
    fine::shader().dispatch(ONE_GROUP);
    let report = report(Check::Unbound, || bug::shader().dispatch(ONE_GROUP));
    assert!(report.starts_with("unbound.comp:8: unbound resource `extra.bonus`"), "{report}");
}

#[test]
fn a_device_address_must_be_inside_a_live_buffer() {
    mod addresses {
        shader_runtime::include_shader!("shaders/checks/addresses.comp.spv");
    }
    let write_at = |list| addresses::Shader { params: addresses::Params { list } }.dispatch(ONE_GROUP);
    let words = Buffer::new(vec![0_u32; 2]);
    let address = words.device_address();
    write_at(address);
    assert_eq!(words.read(), [0, 7]);

    assert!(report(Check::DeviceAddress, || write_at(address + 4)).contains("bytes 8..12 of a buffer of 8"));
    assert!(report(Check::DeviceAddress, || write_at(0)).contains("null address"));
    drop(words);
    assert!(report(Check::DeviceAddress, || write_at(address)).contains("has been dropped"));
}

#[test]
fn a_divergent_barrier_names_both_lines_and_invocations() {
    twins!(divergent_barrier);
    fine::shader().dispatch(ONE_GROUP);
    let report = report(Check::BarrierDivergence, || bug::shader().dispatch(ONE_GROUP));
    assert!(report.contains("divergent_barrier.comp:9: invocation (0, 0, 0)"), "{report}");
    assert!(report.contains("divergent_barrier.comp:11: invocation (4, 0, 0)"), "{report}");
    bug::shader().dispatch_with(ONE_GROUP, &Options::new().disable(Check::BarrierDivergence));
}

#[test]
fn an_assumption_is_an_assertion() {
    twins!(assumption);
    fine::shader().dispatch(ONE_GROUP);
    let report = report(Check::Assertion, || bug::shader().dispatch(ONE_GROUP));
    assert!(report.starts_with("assumption.comp:8:") && report.contains("invocation (7, 0, 0)"), "{report}");
}

#[test]
fn unreachable_code_debug_breaks_and_writes_to_read_only_buffers_fault() {
    macro_rules! run {
        ($mistake:tt) => {{
            mod shader {
                shader_runtime::include_shader!("shaders/checks/instructions.spv", spec(MISTAKE = $mistake));
            }
            || shader::Shader { table: Buffer::zeroed(4) }.dispatch(ONE_GROUP)
        }};
    }
    run!(0)();
    assert!(report(Check::Unreachable, run!(1)).starts_with("instructions.spv (`main`, word "));
    assert!(report(Check::Assertion, run!(2)).contains("DebugBreak"));
    assert!(report(Check::ReadOnly, run!(3)).contains("`table.first`"));
}

mod aligned {
    shader_runtime::include_shader!("shaders/checks/aligned.comp.spv");
}

#[test]
fn an_address_must_be_as_aligned_as_the_shader_promises() {
    let memory = Buffer::<[f32]>::zeroed(64);
    let run = |source, target| {
        let push = aligned::Push { source: memory.device_address() + source, target: memory.device_address() + target };
        aligned::Shader { push }.dispatch(ONE_GROUP);
    };
    run(16, 32);
    let load = report(Check::DeviceAddress, || run(4, 0));
    assert!(load.starts_with("aligned.comp:7") && load.contains("byte 20 of its buffer, which is no multiple of 16"));
    assert!(report(Check::DeviceAddress, || run(0, 8)).starts_with("aligned.comp:8"));
}

mod views {
    shader_runtime::include_shader!("shaders/checks/views.comp.spv");
}

#[test]
fn an_unbound_variable_names_the_others_at_its_binding() {
    let mut shader = views::Shader { narrow: Buffer::zeroed(16), ..Default::default() };
    let fault = catch(|| shader.dispatch(ONE_GROUP)).unwrap_err().to_string();
    assert!(fault.contains("`wide` shares set 0, binding 0 with `narrow`") && fault.contains("`bind`"), "{fault}");
    shader.bind(0, 0, 0, shader.narrow.clone());
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.narrow.read().narrow, [1.0; 4]);
}
