use shader_runtime::include_shader;

include_shader!(concat!(env!("SHADERS"), "/source/sky.slang"));

fn main() {}
