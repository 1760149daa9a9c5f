//! Checks, printf, coverage, traces and `assert_portable` inside a draw.

use shader_runtime::draw::{DepthOnly, Draw};
use shader_runtime::prelude::*;
use shader_runtime::{assert_portable, collect_faults, coverage_lcov, trace};

use super::{VERT, cover};

mod table_vert {
    shader_runtime::include_shader!("shaders/drawing/table.vert.spv");
}
mod table_frag {
    shader_runtime::include_shader!("shaders/drawing/table.frag.spv");
}
mod traced_vert {
    shader_runtime::include_shader!("shaders/drawing/table.vert.spv", trace);
}
mod traced_frag {
    shader_runtime::include_shader!("shaders/drawing/table.frag.spv", trace);
}
mod covered {
    shader_runtime::include_shader!("shaders/drawing/level.frag.spv", coverage);
}
mod tally {
    shader_runtime::include_shader!("shaders/drawing/tally.frag.spv", checks(buffer_race));
}
mod cells {
    shader_runtime::include_shader!("shaders/drawing/cells.frag.spv", pedantic);
}
mod bindless {
    shader_runtime::include_shader!("shaders/drawing/bindless.vert.spv", pedantic);
}

/// In a target of 4×1, the first triangle covers pixel 0, and the second pixels 1 and 2.
const XS: [f32; 6] = [-1.0, -1.0, 0.0, -0.5, -0.5, 1.5];

fn corners() -> Buffer<table_vert::Corners> {
    let positions = XS.into_iter().zip([-1.0, 1.0, -1.0].repeat(2)).map(|(x, y)| vec4(x, y, 0.0, 1.0)).collect();
    Buffer::new(table_vert::Corners { positions })
}

fn row() -> Draw {
    Draw::new().color(0, &Image::new([4, 1], Format::R32Sfloat))
}

fn draw_table(pass: Draw, entries: usize, vertices: u32) {
    let frag = table_frag::Shader { table: Buffer::zeroed(4 * entries) };
    pass.draw_buffers(&table_vert::Shader { corners: corners() }, &frag, 0..vertices);
}

#[test]
fn a_fault_names_its_primitive_and_pixel_or_its_vertex() {
    // The helper invocation at pixel 3 reads past the table too, which is no fault.
    draw_table(row(), 3, 6);
    for threads in [1, 2] {
        let fault =
            catch(|| draw_table(row().first_instance(4).options(&Options::new().threads(threads)), 2, 6)).unwrap_err();
        assert!(fault.summary().starts_with("table.frag:8: index out of bounds"), "{fault}");
        assert!(fault.summary().ends_with("in pixel (2, 0) of primitive 1, instance 4"), "{fault}");
        assert_eq!(fault.invocation(), Some(InvocationId::Pixel([2, 0])));
        assert_eq!(fault.primitive().map(|it| (it.index, it.instance)), Some((1, 4)));
    }
    let faults = collect_faults(|| draw_table(row(), 2, 9));
    assert_eq!(faults.iter().map(Fault::file).collect::<Vec<_>>(), ["table.vert", "table.frag"]);
    assert!(faults[0].summary().ends_with("in vertex 6 of instance 0"), "{}", faults[0]);
}

#[test]
fn an_allowed_place_need_be_in_only_one_shader() {
    let allowing = |place| row().options(&Options::new().allow(Check::Bounds, place));
    draw_table(allowing("entries"), 1, 6);
    let message = crate::panic_of(|| draw_table(allowing("entry"), 4, 6));
    assert!(message.contains("names nothing in the shaders that ran"));
}

#[test]
fn each_vertex_prints_once_and_no_helper_does() {
    let (vert, frag) = (table_vert::Shader { corners: corners() }, table_frag::Shader { table: Buffer::zeroed(16) });
    let printed = capture_printf(|| row().draw_buffers_indexed(&vert, &frag, &[1, 2, 3, 3, 2, 1, 0], 2));
    let texts: Vec<_> = printed.iter().map(|it| (it.text.as_str(), it.primitive.map(|it| it.index))).collect();
    assert_eq!(texts[..3], [("vertex 3", None), ("vertex 4", None), ("vertex 5", None)]);
    assert_eq!(
        texts[3..],
        [("column 1", Some(0)), ("column 2", Some(0)), ("column 1", Some(1)), ("column 2", Some(1))]
    );
}

#[test]
fn a_trace_follows_one_pixel_or_one_vertex() {
    let (plain_vert, plain_frag) =
        (table_vert::Shader { corners: corners() }, table_frag::Shader { table: Buffer::zeroed(16) });
    let (vert, frag) =
        (traced_vert::Shader { corners: corners().cast() }, traced_frag::Shader { table: Buffer::zeroed(16) });
    // Pixel 1 is also a helper invocation of the first triangle.
    let pixel = trace([1, 0, 0], || row().draw_buffers(&plain_vert, &frag, 0..6)).to_string();
    assert_eq!(pixel.matches("column = ").count(), 2, "once in the source and once as a value:\n{pixel}");
    assert!(pixel.contains("column = 1") && !pixel.contains("table.vert"), "{pixel}");
    let vertex = trace([5, 1, 1], || row().instances(2).draw_buffers(&vert, &plain_frag, 0..6)).to_string();
    assert!(vertex.contains("(1.5, -1.0, 0.0, 1.0)") && vertex.lines().count() <= 4, "{vertex}");
}

#[test]
fn coverage_counts_the_fragments() {
    let levels = Image::new([1, 1], Format::R8Unorm).sampled(Sampler::linear());
    row().draw(VERT, &covered::Shader { levels }, &cover(0.0, Vec4::ZERO));
    let lcov = coverage_lcov();
    let record = lcov.split("end_of_record").find(|record| record.contains("level.frag")).unwrap();
    assert!(record.contains("DA:7,4\n"), "{record}");
}

#[test]
fn a_critical_section_orders_the_fragments_of_one_pixel_only() {
    let draw = |row_length| {
        let shader = tally::Shader { tally: Buffer::zeroed(16), push: tally::Push { row_length } };
        Draw::new().viewport([0.0; 2], [2.0; 2]).draw(VERT, &shader, &cover(0.0, Vec4::ZERO).repeat(3));
        shader.tally.read().digits
    };
    assert_eq!(draw(2), [123; 4]);
    let fault = catch(|| draw(1)).unwrap_err();
    assert_eq!(fault.check(), Check::BufferRace);
    assert!(fault.message().contains("pixel (1, 0) of primitive 0, instance 0 wrote it"), "{fault}");
}

#[test]
fn an_index_of_descriptors_must_be_the_same_in_all_vertices() {
    let heights = [(); 2].map(|()| Image::new([1, 1], Format::R8Unorm).sampled(Sampler::linear()));
    let (shader, pass) = (bindless::Shader { heights }, Draw::new().viewport([0.0; 2], [1.0; 2]));
    pass.draw_buffers_indexed(&shader, &DepthOnly, &[0, 2, 4], 0);
    assert_eq!(catch(|| pass.draw_buffers(&shader, &DepthOnly, 0..3)).unwrap_err().check(), Check::NonUniformIndex);
}

#[test]
fn assert_portable_varies_a_draw() {
    let cell_of = |value: f32| {
        let target = Image::new([2, 2], Format::R32Sfloat);
        let shader = cells::Shader { push: cells::Push { steps: 7.0 } };
        Draw::new().color(0, &target).draw(VERT, &shader, &cover(0.0, Vec4::splat(value)));
        target.get::<f32>([1, 1])
    };
    assert_portable(|| assert_eq!(cell_of(24.0), 3.0));
    let message = crate::panic_of(|| assert_portable(|| assert_eq!(cell_of(21.0), 3.0)));
    assert!(message.contains("at cells.frag:7"));
}
