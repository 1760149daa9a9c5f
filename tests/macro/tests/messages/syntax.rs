use shader_runtime::include_shader;

include_shader!();
include_shader!(b"one.comp.spv");
include_shader!(format!("one.comp.spv"));
include_shader!(concat!("one" ".comp.spv"));
include_shader!(stringify!(one.comp.spv));
include_shader!("one.comp.spv", (strict));
include_shader!("one.comp.spv", spec);
include_shader!("one.comp.spv", spec(SCALE));
include_shader!("one.comp.spv", spec(SCALE =));
include_shader!("one.comp.spv", spec(SCALE = (1)));
include_shader!("one.comp.spv", spec_bits(0 = -1));
include_shader!("one.comp.spv", checks(nan undefined));
include_shader!("one.comp.spv", checks("nan"));
include_shader!("one.comp.spv", loop_limit = 10k);
include_shader!("one.comp.spv", step = glsl);

macro_rules! wrapped {
    ($path:expr, $option:meta) => {
        include_shader!($path, $option);
    };
}

wrapped!("missing.spv", strict);
wrapped!("one.comp.spv", fast);

fn main() {}
