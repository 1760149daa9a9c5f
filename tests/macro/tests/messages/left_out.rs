mod rays {
    shader_runtime::include_shader!(concat!(env!("SHADERS"), "/rays.comp.spv"));
}

fn main() {
    rays::falloff(1.0);
    rays::is_lit(Default::default());
    rays::Shader::default().dispatch([1, 1, 1]);
}
