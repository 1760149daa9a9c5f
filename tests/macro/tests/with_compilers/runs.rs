use shader_runtime::prelude::*;

macro_rules! shader {
    ($name:ident = $file:literal $($options:tt)*) => {
        mod $name {
            shader_runtime::include_shader!(concat!(env!("SHADERS"), "/source/", $file) $($options)*);
        }
    };
}
shader!(water = "water.frag", define(WAVES = 4, FOG, OFFSET = "max(1.0, -2.0)"), include(concat!(env!("SHADERS"), "/source/lib")));
shader!(brdf = "brdf.glsl");
shader!(tone = "tone.hlsl", entry = "PSMain", stage = fragment);
shader!(tone_functions = "tone.hlsl");
shader!(sky = "sky.slang");
shader!(air = "lib/air-mass.slang");

fn place<T: std::fmt::Debug>(test: impl FnOnce() -> T) -> String {
    catch(test).unwrap_err().to_string().split(": ").next().unwrap().into()
}

fn main() {
    let height = |which| water::Shader::default().run(water::Input { which }).unwrap().height;
    assert_eq!((height(3), place(|| height(4))), (4.5, "waves.glsl:8".into()));

    let (mut whole, mut parts) = (0.0, [0.0, 1.0]);
    brdf::split(2.25, &mut whole, &mut parts);
    assert_eq!((whole, parts, brdf::doubled(2.0, brdf::TextureInfo { scale: 3.0 })), (2.0, [0.0, 1.25], 12.0));
    assert_eq!(place(|| brdf::pick([0.0; 2], 2)), "brdf.glsl:17");

    let shader = tone::Shader { camera: tone::Camera { exposure: 3.0 } };
    assert_eq!(shader.run(tone::Input { light: Vec3::X }).unwrap().result, vec4(0.75, 0.0, 0.0, 1.0));
    assert_eq!(tone_functions::reinhard(Vec3::ONE), Vec3::splat(0.5));

    let shader = sky::Shader { depths: Buffer::zeroed(16) };
    shader.dispatch([1, 1, 1]);
    assert_eq!((shader.depths.read(), sky::LOCAL_SIZE), (vec![1.0, 0.25, 0.0, 0.0], [2, 1, 1]));
    assert_eq!(place(|| shader.dispatch([2, 1, 1])), "air-mass.slang:3");

    let mut density = air::density(1);
    air::thin(&mut density, 2.0);
    assert_eq!(density, 0.125);
}
