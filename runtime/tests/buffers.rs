//! Buffers and `bind`, as the host sees them.

use shader_runtime::generated::{Block, Layout, Slot, data, decode_push_constants};
use shader_runtime::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Scene {
    is_lit: bool,
    to_view: Mat2x3,
    points: Vec<Vec3>,
}

data!(Scene { is_lit, to_view, points });

impl Block for Scene {
    const LAYOUT: Layout = Layout::Struct(&[
        (0, Layout::Plain),
        (8, Layout::Matrix { stride: 8, row_major: true }),
        (32, Layout::Array { stride: 16, element: &Layout::Plain }),
    ]);
}

fn scene() -> Scene {
    Scene { is_lit: true, to_view: mat2x3(vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)), points: vec![vec3(7.0, 8.0, 9.0)] }
}

#[test]
fn a_block_is_laid_out_as_declared() {
    let buffer = Buffer::new(scene());
    assert_eq!(buffer.cast::<[u32]>().read()[0], 1);
    assert_eq!(buffer.cast::<[f32]>().read()[1..], [0.0, 1.0, 4.0, 2.0, 5.0, 3.0, 6.0, 7.0, 8.0, 9.0, 0.0]);
    assert_eq!(buffer.read(), scene());
}

#[test]
fn a_runtime_array_has_the_elements_that_fit() {
    let length = |bytes| Buffer::<Scene>::zeroed(bytes).read().points.len();
    assert_eq!([32, 47, 48, 65].map(length), [0, 0, 1, 2]);
}

#[test]
fn handles_share_their_bytes() {
    let buffer: Buffer<[u16]> = Buffer::new((1..4).collect());
    buffer.clone().write_bytes(1, &[1, 2, 3, 4, 5]);
    assert_eq!(buffer.to_bytes(), [1, 1, 2, 3, 4, 5]);
    buffer.write(&vec![0x0708]);
    assert_eq!(buffer, Buffer::from_bytes([8, 7, 2, 3, 4, 5]));
}

#[test]
#[should_panic(expected = "takes 32 bytes, but the buffer has 31")]
fn a_short_buffer_cannot_be_read() {
    Buffer::<Scene>::zeroed(31).read();
}

#[test]
#[should_panic(expected = "can't write 2 bytes at offset 2 of a buffer of 3 bytes")]
fn a_write_stays_inside() {
    Buffer::<[u8]>::zeroed(3).write_bytes(2, &[0, 0]);
}

#[test]
fn a_resource_fills_the_variables_of_its_kind() {
    let (mut image, mut buffers) = (Image::default(), Vec::<Buffer<[u8]>>::new());
    let slot = Slot::new(0, 1, 2, [7_u8].into());
    slot.fill(&mut image, "image");
    slot.fill(slot.element(&mut buffers, "buffers"), "buffers");
    assert_eq!(buffers, [Buffer::default(), Buffer::default(), Buffer::new(vec![7])]);
}

#[test]
#[should_panic(expected = "can't bind set 0, binding 1: `albedo` is an image, but the resource is a buffer")]
fn a_resource_that_nothing_takes_is_refused() {
    Slot::new(0, 1, 0, [7_u8].into()).fill(&mut Image::default(), "albedo");
}

#[test]
fn too_few_push_constants_change_nothing() {
    let mut block = scene();
    let call = std::panic::AssertUnwindSafe(|| decode_push_constants(&mut block, &Scene::LAYOUT, &[0; 12], "scene"));
    let message = std::panic::catch_unwind(call).unwrap_err().downcast::<String>().unwrap();
    assert_eq!(*message, "can't set the push constants: `scene` takes 32 bytes, but 12 were given");
    assert_eq!(block, scene());
}
