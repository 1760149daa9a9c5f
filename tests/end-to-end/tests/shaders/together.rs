//! Invocations that run together: barriers, atomics, subgroups and quads.

use shader_runtime::prelude::*;

mod aliased {
    shader_runtime::include_shader!("shaders/together/aliased.comp.spv", strict);
}
mod atomics {
    shader_runtime::include_shader!("shaders/together/atomics.comp.spv");
}
mod large_frames {
    shader_runtime::include_shader!("shaders/together/large_frames.comp.spv");
}
mod large_frames_alone {
    shader_runtime::include_shader!("shaders/together/large_frames_alone.comp.spv");
}
mod quad_swap {
    shader_runtime::include_shader!("shaders/together/quad_swap.comp.spv");
}
mod quads {
    shader_runtime::include_shader!("shaders/together/quads.comp.spv");
}
mod reverse {
    shader_runtime::include_shader!("shaders/together/reverse.comp.spv");
}
mod slopes {
    shader_runtime::include_shader!("shaders/together/slopes.frag.spv");
}
mod subgroups {
    shader_runtime::include_shader!("shaders/together/subgroups.comp.spv");
}
mod tickets {
    shader_runtime::include_shader!("shaders/together/tickets.comp.spv");
}
mod variety {
    shader_runtime::include_shader!("shaders/together/variety.comp.spv", spec(0 = 16), strict);
}
mod workgroup_ops {
    shader_runtime::include_shader!("shaders/together/workgroup_ops.spv");
}

/// Reverses each 1024 of `length` values, in `groups` workgroups.
fn reversed(length: u32, groups: u32, options: &Options) -> Vec<u32> {
    let shader = reverse::Shader { data: Buffer::new(reverse::Data { values: (0..length).collect() }) };
    shader.dispatch_with([groups, 1, 1], options);
    shader.data.read().values
}

fn assert_reverses(options: &Options) {
    assert!(reversed(2048, 2, options).into_iter().eq((0..1024).rev().chain((1024..2048).rev())));
}

#[test]
fn barriers_work_in_callees_and_loop_conditions() {
    assert_reverses(&Options::new());
    assert_reverses(&Options::new().shuffle(5).subgroup_size(4));
    assert_reverses(&Options::new().threads(2));
}

#[test]
fn thirty_two_of_the_widest_dispatches_run_at_once() {
    let start = std::sync::Barrier::new(32);
    std::thread::scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| {
                start.wait();
                assert_reverses(&Options::new());
            });
        }
    });
}

#[test]
fn a_fault_ends_the_dispatch_and_the_next_one_works() {
    for options in [Options::new(), Options::new().threads(3)] {
        let fault = catch(|| reversed(1500, 3, &options)).unwrap_err();
        assert!(fault.message().starts_with("the index is 1500"), "{fault}");
        assert_reverses(&options);
    }
}

#[test]
fn private_arrays_may_be_larger_than_the_stack_of_a_test() {
    let shader = large_frames::Shader { data: Buffer::zeroed(16) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().values, [0, 40, 80, 120]);

    let shader = large_frames_alone::Shader { data: Buffer::zeroed(16) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().values, [0, 40, 80, 120]);
}

#[test]
fn atomics_hold_across_threads() {
    let totals = atomics::Totals { wide: 0, sum: 0.0, least: 0.0, most: i32::MIN, bytes: vec![0; 1024] };
    let shader = atomics::Shader { totals: Buffer::new(totals) };
    shader.dispatch_with([16, 1, 1], &Options::new().threads(4));
    let totals = shader.totals.read();
    assert_eq!((totals.wide, totals.sum, totals.least), (1024 * 0xffff_ffff, 512.0, -1023.0));
    assert_eq!(totals.most, 1023 - 100_000);
    assert_eq!(totals.bytes[..1024], [7; 1024]);
}

#[test]
fn subgroups_reconverge_at_every_size() {
    for size in (0..8).map(|power| 1 << power) {
        let shader = subgroups::Shader { data: Buffer::zeroed(150 * 8 * 4) };
        shader.dispatch_with([1, 1, 1], &Options::new().subgroup_size(size).shuffle(size.into()));
        for (id, values) in (0..).zip(shader.data.read().values.chunks(8)) {
            let first = id - id % size;
            let peers = || first..150.min(first + size);
            let in_same_branch = peers().filter(|peer| (peer % 3 == 0) == (id % 3 == 0)).count() as u32;
            let expected = [
                (first..id).sum(),
                in_same_branch + if id % 3 == 0 { 0 } else { 1000 },
                peers().rfind(|peer| peer % 4 == id % 4).unwrap(),
                peers().len() as u32,
                first + if id == first { 1000 } else { 0 },
                peers().end - 1,
                (size - id % size) * 1000 + 150_u32.div_ceil(size),
                u32::from(peers().all(|peer| peer / 8 == id / 8)) + 2 * u32::from(peers().contains(&70)),
            ];
            assert_eq!(values, expected, "invocation {id} in subgroups of {size}");
        }
    }
}

#[test]
fn rotations_clusters_quads_and_the_older_ballots() {
    let shader = variety::Shader { data: Buffer::zeroed(16 * 8 * 4) };
    shader.dispatch_with([1, 1, 1], &Options::new().subgroup_size(8));
    let values = shader.data.read().values;
    assert_eq!(values[6 * 8..][..8], [16, 701, 22, 605, 5, 0x55, 1, 1]);
    assert_eq!(values[9 * 8..][..8], [16, 812, 38, 1010, 8, 0x55, 809, 2]);
}

#[test]
fn group_operations_span_the_whole_workgroup() {
    let shader = workgroup_ops::Shader { data: Buffer::zeroed(5 * 16) };
    shader.dispatch_with([1, 1, 1], &Options::new().subgroup_size(2));
    assert_eq!(shader.data.read().field0, [0, 1, 3, 6, 10].map(|before| uvec3(before, 120, 4)));
}

#[test]
fn blocks_of_workgroup_memory_alias() {
    let shader = aliased::Shader { data: Buffer::zeroed(8) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().values, [2.0_f32, 1.0].map(f32::to_bits));
}

fn order_of_invocations(options: &Options) -> Vec<u32> {
    let shader = tickets::Shader { data: Buffer::zeroed(4 + 32 * 4) };
    shader.dispatch_with([4, 1, 1], options);
    shader.data.read().ids
}

#[test]
fn the_order_is_fixed_and_a_seed_shuffles_it() {
    let in_order: Vec<u32> = (0..32).collect();
    assert_eq!(order_of_invocations(&Options::new()), in_order);

    let [mut first, again, other] = [1, 1, 2].map(|seed| order_of_invocations(&Options::new().shuffle(seed)));
    assert_eq!(first, again);
    assert_ne!(first, other);
    assert!(!first[..8].is_sorted() && !first.iter().map(|id| id / 8).is_sorted(), "{first:?}");
    first.sort();
    assert_eq!(first, in_order);
}

#[test]
fn a_base_workgroup_runs_a_slice_of_a_dispatch() {
    assert!(order_of_invocations(&Options::new().base_workgroup([1000, 0, 0])).into_iter().eq(8000..8032));
}

#[test]
fn a_compute_shader_has_derivative_groups() {
    let shader = quads::Shader { data: Buffer::zeroed(8 * 8) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().slopes, [1.0, 1.0, 5.0, 5.0, 1.0, 1.0, 5.0, 5.0].map(|x| vec2(x, 10.0)));
}

fn slopes_shader() -> slopes::Shader {
    slopes::Shader { counter: Buffer::new(slopes::Counter { shaded: 0, weights: vec![1.0; 3] }) }
}

fn at_height(height: f32) -> slopes::Input {
    slopes::Input { height, ..Default::default() }
}

#[test]
fn a_quad_has_fine_and_coarse_derivatives() {
    let quad = slopes_shader().run_quad([0.0, 1.0, 10.0, 14.0].map(at_height)).map(Option::unwrap);
    assert_eq!(quad[0].slopes, vec4(1.0, 10.0, 1.0, 10.0));
    assert_eq!((quad[3].slopes, quad[3].width), (vec4(4.0, 13.0, 1.0, 10.0), 17.0));
    assert_eq!(slopes_shader().run(at_height(5.0)).unwrap().slopes, Vec4::splat(0.0));
}

#[test]
fn a_demoted_pixel_helps_its_neighbours_and_writes_nothing() {
    let shader = slopes_shader();
    let [demoted, kept, _, discarded] = shader.run_quad([-1.0, 1.0, 0.0, 2000.0].map(at_height));
    assert_eq!((demoted, kept.unwrap().slopes.x, discarded), (None, 2.0, None));
    assert_eq!(shader.counter.read().shaded, 3);
}

#[test]
fn helpers_pad_an_odd_target_without_effects_or_faults() {
    let shader = slopes_shader();
    let frame = shader.render([3, 3], |x, y| at_height((x * x + 10 * y) as f32));
    let corner = frame.pixel(2, 2).unwrap();
    assert_eq!((corner.slopes.xy(), corner.gl_frag_depth), (vec2(5.0, 10.0), 2.5));
    assert_eq!(shader.counter.read().shaded, 9);

    let fault = catch(|| shader.render([4, 1], |_, _| at_height(0.0))).unwrap_err();
    assert_eq!(fault.invocation(), Some(InvocationId::Pixel([3, 0])));
}

#[test]
fn a_subgroup_holds_a_whole_quad_if_the_shader_needs_one() {
    for size in [1, 2, 4] {
        let shader = quad_swap::Shader { data: Buffer::zeroed(32) };
        shader.dispatch_with([1, 1, 1], &Options::new().subgroup_size(size));
        assert_eq!(shader.data.read().results, [13, 12, 11, 10].map(|value| uvec2(value, 4)));
    }
}
