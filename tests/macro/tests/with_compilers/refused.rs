use shader_runtime::include_shader;

include_shader!(concat!(env!("SHADERS"), "/source/broken.frag"));
include_shader!(concat!(env!("SHADERS"), "/source/broken.slang"));
include_shader!(concat!(env!("SHADERS"), "/source/tone.hlsl"), entry = "PSMain");

fn main() {}
