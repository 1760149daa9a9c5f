use shader_runtime::include_shader;

include_shader!("shaders/missing.spv");
include_shader!(concat!(env!("SHADERS"), "/truncated.spv"));
include_shader!(concat!(env!("SHADERS"), "/invalid.spv"));
include_shader!(concat!(env!("SHADERS"), "/invalid.spvasm"));
include_shader!(concat!(env!("NO_SUCH_VARIABLE"), "/one.comp.spv"));
include_shader!(PATH);

fn main() {}
