//! Specialization constants that share a SpecId, or whose defaults don't make a whole shader.

use shader_runtime::prelude::*;

mod by_name {
    shader_runtime::include_shader!("shaders/specialization/width.comp.spv", spec(WIDTH = 8));
}
mod by_listed_name {
    shader_runtime::include_shader!("shaders/specialization/width.comp.spv", spec(SPEC0 = 8));
}
mod no_length {
    shader_runtime::include_shader!("shaders/specialization/tile.comp.spv");
}
mod with_length {
    shader_runtime::include_shader!("shaders/specialization/tile.comp.spv", spec(DEPTH = 32));
}

#[test]
fn a_name_sets_every_constant_of_its_spec_id() {
    let shader = by_name::Shader { dst: Buffer::zeroed(32) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.dst.read().dst, [808; 8]);
    assert_eq!((by_listed_name::WIDTH, by_listed_name::SPEC0), (8, 8));
}

#[test]
fn an_array_without_a_length_costs_only_its_users() {
    assert_eq!(no_length::twice(2.0), 4.0);
    let shader = with_length::Shader { out: Buffer::new(with_length::Out { cells: vec![3.0] }) };
    shader.dispatch([1, 1, 1]);
    assert_eq!(shader.out.read().cells, [6.0]);
}
