mod rays {
    shader_runtime::include_shader!(concat!(env!("SHADERS"), "/rays.comp.spv"), enable(ray_tracing));
}

fn main() {}
