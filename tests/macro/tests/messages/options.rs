use shader_runtime::include_shader;

include_shader!("one.comp.spv", fast);
include_shader!("one.comp.spv", checks(nan, overflow));
include_shader!("one.comp.spv", enable(rays));
include_shader!("one.comp.spv", loop_limit = many);
include_shader!("one.comp.spv", spec(SCALE = 1 + 1));
include_shader!("one.comp.spv" strict);
include_shader!(concat!(env!("SHADERS"), "/one.comp.spv"), spec(SCALE = 2, SIZE = 4));
include_shader!(concat!(env!("SHADERS"), "/one.comp.spv"), spec(SCALE = 1.5));
include_shader!(concat!(env!("SHADERS"), "/stripped.comp.spv"), coverage);
include_shader!("one.comp.spv", allow(overflow = "main"));
include_shader!(concat!(env!("SHADERS"), "/one.comp.spv"), allow(bounds = "tile"));

fn main() {}
