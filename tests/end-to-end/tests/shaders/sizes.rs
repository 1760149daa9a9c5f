//! Functions and blocks that are large enough to overflow the stack of rustc or of a test.

use shader_runtime::prelude::*;

mod values {
    shader_runtime::include_shader!("shaders/sizes/values.comp.spv");
}
mod members {
    shader_runtime::include_shader!("shaders/sizes/members.comp.spv");
}
mod arrays {
    shader_runtime::include_shader!("shaders/sizes/arrays.comp.spv");
}

#[test]
fn three_thousand_variables_in_one_block() {
    let shader = values::Shader { data: Buffer::zeroed(4) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().word, 1 + 3000);
}

#[test]
fn a_block_of_two_thousand_members() {
    let mut shader = members::Shader { data: Buffer::zeroed(16), ..Default::default() };
    shader.bind(0, 0, 0, Buffer::new((0..2000).map(|index| Vec4::splat(index as f32 + 1.0)).collect::<Vec<_>>()));
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.data.read().sum, Vec4::splat(2001.0));
    assert!(shader.wide == shader.clone().wide && shader.wide != Default::default());
}

#[test]
fn a_block_that_is_twice_the_usual_stack() {
    let shader = arrays::Shader { fields: Buffer::new(arrays::Fields::default()) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.fields.read().cej[4094..], [0.0, 1.0]);
}
