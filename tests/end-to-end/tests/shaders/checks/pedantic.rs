//! The checks that `pedantic` adds to `strict`.

use super::*;

/// In whichever order the invocations run, `bug` has faults only of this check, first at one of these lines.
/// `fine` has none, and to `strict` neither has.
macro_rules! finds {
    ($($test:ident: $name:ident, $check:ident, $lines:expr;)+) => {$(
        #[test]
        fn $test() {
            twins!($name, pedantic);
            twins!(@one strict, true, $name, checks(nan, undefined, buffer_race));
            for options in (0..4).map(|seed| Options::new().shuffle(seed)).chain([Options::new()]) {
                fine::shader().dispatch_with(ONE_GROUP, &options);
                strict::shader().dispatch_with(ONE_GROUP, &options);
                let options = options.disable(Check::Uninitialized);
                let found = faults(|| bug::shader().dispatch_with(ONE_GROUP, &options));
                assert!(found.iter().all(|(check, _)| *check == Check::$check), "{found:?}");
                assert!(found.first().is_some_and(|(_, line)| $lines.contains(line)), "{found:?}");
                bug::shader().dispatch_with(ONE_GROUP, &options.disable(Check::$check));
            }
        }
    )+};
}

finds! {
    an_atomic_against_a_plain_access: atomic_and_plain, AtomicRace, [9, 11];
    a_reset_that_no_barrier_parts_from_the_loads: atomic_reset, AtomicOrder, [11, 15];
    a_barrier_that_leaves_out_buffers: other_memory, MemorySemantics, [11];
    a_barrier_that_leaves_out_workgroup_memory: storage_barrier, MemorySemantics, [13];
    a_return_before_a_barrier: early_return, NonUniformBarrier, [11];
    a_barrier_in_different_rounds: barrier_rounds, NonUniformBarrier, [9];
    a_value_from_an_inactive_lane: inactive_lane, InactiveLane, [10, 11];
    an_unset_part_of_a_private_global: unset_global, UninitializedGlobal, [14];
    a_variable_that_an_earlier_round_set: unset_in_loop, UninitializedInLoop, [10];
    a_nan_from_infinities: infinities, NanFromInfinity, [9];
    a_remainder_of_a_negative_number: negative_remainder, NegativeRemainder, [8];
}

#[test]
fn a_race_on_an_image() {
    twins!(image_race, pedantic);
    let picture = || Image::new([8, 1], Format::R32Uint);
    let shader = fine::Shader { picture: picture(), ..fine::shader() };
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [8, 7, 6, 5, 4, 3, 2, 1]);
    let report = report(Check::ImageRace, || bug::Shader { picture: picture(), ..bug::shader() }.dispatch(ONE_GROUP));
    assert!(report.contains("`picture`") && report.contains("image_race.comp:14"), "{report}");
}

#[test]
fn two_buffers_on_one_binding() {
    mod shader {
        shader_runtime::include_shader!("shaders/checks/one_binding.comp.spv", pedantic);
    }
    let data = Buffer::zeroed(8);
    shader::Shader { floats: data.cast(), data: data.clone() }.dispatch(ONE_GROUP);
    assert_eq!(data.read().values, [1.0f32.to_bits(), 2]);
    report(Check::BindingConflict, || shader::Shader { floats: Buffer::zeroed(8), data }.dispatch(ONE_GROUP));
}

fn texture() -> SampledImage {
    Image::solid([4, 4], Format::R8G8B8A8Unorm, Vec4::splat(1.0)).with_mips().sampled(Sampler::linear())
}

#[test]
fn a_derivative_that_lacks_a_neighbour() {
    mod shader {
        shader_runtime::include_shader!("shaders/checks/derivatives.frag.spv", pedantic);
    }
    let shader = shader::Shader { relief: texture() };
    let first = |mistake| {
        let input = |_, _| shader::Input { mistake, ..Default::default() };
        faults(|| shader.render([7, 3], input)).first().copied()
    };
    assert_eq!([0, 1, 2, 3].map(first), [None, Some(11), Some(13), Some(13)].map(|line| line.map(derivative)));

    fn derivative(line: u32) -> (Check, u32) {
        (Check::DivergentDerivative, line)
    }
}

#[test]
fn a_descriptor_index_that_differs_and_is_not_marked() {
    mod shader {
        shader_runtime::include_shader!("shaders/checks/materials.frag.spv", pedantic);
    }
    let shader = shader::Shader { materials: [texture(), texture()] };
    let with = |mistake, material: fn(u32) -> i32| {
        faults(|| shader.render([8, 2], |x, _| shader::Input { mistake, material: material(x), ..Default::default() }))
    };
    assert_eq!(with(0, |x| x as i32 % 2), []);
    assert_eq!(with(1, |_| 1), []);
    assert_eq!(with(1, |x| x as i32 % 2), [(Check::NonUniformIndex, 11)]);
    // The index must be the same for the whole draw, and not only within each quad.
    assert_eq!(with(1, |x| x as i32 / 4), [(Check::NonUniformIndex, 11)]);
}

#[test]
fn an_output_that_is_read_or_left_unwritten() {
    mod shader {
        shader_runtime::include_shader!("shaders/checks/unwritten.frag.spv", pedantic);
    }
    let check = |mistake| catch(|| shader::Shader::default().run(shader::Input { mistake })).err().map(|it| it.check());
    let unset = Some(Check::UninitializedGlobal);
    assert_eq!([0, 1, 2, 3, 4].map(check), [None, unset, unset, None, unset]);
}
