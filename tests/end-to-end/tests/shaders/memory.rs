//! Layouts, bindings and pointers.

use shader_runtime::prelude::*;

mod layouts {
    shader_runtime::include_shader!("shaders/memory/layouts.comp.spv");
}
mod bindings {
    shader_runtime::include_shader!("shaders/memory/bindings.comp.spv", spec(0 = 2, scale = 10.0, NEGATE = true));
}
mod list {
    shader_runtime::include_shader!("shaders/memory/list.comp.spv");
}
mod pointers {
    shader_runtime::include_shader!("shaders/memory/pointers.spv");
}

fn bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

#[test]
fn one_struct_lies_in_three_layouts() {
    let (gap, truth) = (0.0, f32::from_bits(1));
    let std140 = [
        [1.0, 2.0, 3.0, gap],
        [4.0, gap, gap, gap],
        [5.0, gap, gap, gap],
        // The matrix, by rows.
        [6.0, 8.0, gap, gap],
        [7.0, 9.0, gap, gap],
        [truth, gap, gap, gap],
    ];
    let mut shader = layouts::Shader { padded: Buffer::zeroed(48), tight: Buffer::zeroed(84), ..Default::default() };
    shader.bind(0, 0, 0, bytes(std140.as_flattened()));
    shader.dispatch([1, 1, 1]);

    let turn = [[6.0, 7.0], [8.0, 9.0]].into();
    let item = layouts::Item { position: vec3(1.0, 2.0, 3.0), weights: [4.0, 5.0], turn, visible: true };
    assert_eq!(shader.source.item, item);
    assert_eq!(shader.padded.to_bytes(), bytes(&[1.0, 2.0, 3.0, 4.0, 5.0, gap, 6.0, 7.0, 8.0, 9.0, truth, gap]));
    assert_eq!(shader.tight.to_bytes()[44..], bytes(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, truth]));
    assert_eq!(shader.tight.read(), layouts::Tight { count: 2, last: -8, items: vec![Default::default(), item] });
}

#[test]
fn an_engine_binds_by_number() {
    let (mut shader, results) = (bindings::Shader::default(), Buffer::new(vec![0.0_f32; 2]));
    assert!(shader.bind(1, 0, 0, &results));
    assert!(shader.bind(0, 0, 1, bytes(&[2.0])));
    assert!(shader.bind(0, 0, 0, bytes(&[1.0])));
    assert!(!shader.bind(0, 7, 0, &results));
    shader.push_constants(bytes(&[9.0, 9.0, 0.5]));
    shader.table.entries[4095].w = 100.0;
    shader.dispatch([1, 1, 1]);
    assert_eq!(results.read(), [-110.5, -120.5]);
    assert_eq!(shader.floats.read().floats, [-110.5, -120.5]);
}

#[test]
fn a_linked_list_spans_buffers() {
    let node = |next: u64, value: u64| Buffer::new(vec![next, value]);
    let last = node(0, 100);
    let middle = node(last.device_address(), 10);
    let first = node(middle.device_address(), 1);
    list::Shader { list: list::List { head: first.device_address() } }.dispatch([1, 1, 1]);
    assert_eq!([first, middle, last].map(|node| node.read()[1]), [1, 11, 111]);
}

#[test]
fn a_variable_pointer_chooses_its_buffer_and_stays_inside_it() {
    let run = |left: &[i32], right: &[i32]| {
        let [left, right] = [left, right].map(|cells| Buffer::new(pointers::Row { cells: cells.into() }));
        let shader = pointers::Shader { left, right };
        catch(|| shader.dispatch([1, 1, 1])).map(|()| (shader.left.read().cells, shader.right.read().cells))
    };
    assert_eq!(run(&[9, 0, 0], &[1, 0, 0]), Ok((vec![9, 0, 2], vec![1, 0, 0])));
    assert_eq!(run(&[1], &[9, 0, 0]), Ok((vec![1], vec![9, 0, 2])));
    assert!(run(&[9, 0], &[1, 0, 0]).is_err());
}

#[test]
fn two_arguments_may_be_one_variable() {
    assert_eq!(pointers::aliased(), 2);
}
