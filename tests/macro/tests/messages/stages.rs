mod geometry {
    shader_runtime::include_shader!(concat!(env!("SHADERS"), "/../../end-to-end/shaders/stages/dashes.geom.spv"));
}

fn main() {
    shader_runtime::draw::Draw::new().draw_buffers(&geometry::Shader::default(), &shader_runtime::draw::DepthOnly, 0..3);
}
