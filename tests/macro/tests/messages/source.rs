use shader_runtime::include_shader;

include_shader!(concat!(env!("SHADERS"), "/source/one.wgsl"));
include_shader!(concat!(env!("SHADERS"), "/source/one.wesl"));
include_shader!(concat!(env!("SHADERS"), "/one.comp.spv"), define(FOG));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), define(FOG =));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), define("-o"));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), define(FOG = "1\n#include \"secret\""));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), include("no/such/folder"));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), package("folder"));
include_shader!(concat!(env!("SHADERS"), "/one.comp"), stage = pixel);
include_shader!(concat!(env!("SHADERS"), "/one.comp"), language = metal);

fn main() {}
