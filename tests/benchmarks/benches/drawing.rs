//! `LP_NUM_THREADS=1 cargo bench -p benchmarks --bench drawing`: textured, lit meshes in lanes and on lavapipe,
//! both on that many threads. With `--profile dev` it compares a small draw with `render` in a debug build.

mod support;

use std::f32::consts::TAU;

use shader_runtime::draw::{Cull, Draw, FragmentShader};
use shader_runtime::prelude::*;
use support::least_milliseconds;
use vulkan_driver::{Descriptor, Drawing, Driver, Job, SamplerInfo, Texture, vk};

mod vert {
    shader_runtime::include_shader!("shaders/mesh.vert.spv");
}

mod glossy {
    shader_runtime::include_shader!("shaders/glossy.frag.spv", lanes);
}

mod matte {
    shader_runtime::include_shader!("shaders/matte.frag.spv", lanes);
}

/// The point of a surface, for two parameters from 0 to 1.
type Surface = fn(f32, f32) -> Vec3;

/// The first has hidden faces and leaves a background. The second fills the picture.
const SURFACES: [(&str, Surface); 2] = [
    ("torus", |u, v| {
        let radius = 1.0 + 0.5 * cos(v * TAU);
        vec3(radius * cos(u * TAU), 0.5 * sin(v * TAU), radius * sin(u * TAU))
    }),
    ("hills", |u, v| {
        let z = 1.7 - 5.0 * v;
        vec3((1.0 - 2.0 * u) * (2.5 - 0.5 * z), 0.05 * sin(40.0 * u) * cos(30.0 * v), z)
    }),
];

struct Scene {
    vertices: Vec<vert::Input>,
    indices: Vec<u32>,
    camera: Vec<u8>,
    vert: vert::Shader,
}

/// A fragment shader, with its texture and the format of its target.
struct Material<F> {
    name: &'static str,
    shader: F,
    spirv: &'static [u8],
    texture: Image,
    format: Format,
}

fn texture() -> Image {
    let texel = |x: u32, y: u32| vec4(((x ^ y) & 32) as f32 / 40.0 + 0.2, x as f32 / 255.0, y as f32 / 255.0, 1.0);
    Image::from_fn([256, 256], Format::R8G8B8A8Unorm, texel)
}

fn repeating(texture: &Image) -> SampledImage {
    texture.sampled(Sampler::trilinear().address(AddressMode::Repeat))
}

/// With a highlight, mipmaps and an sRGB target.
fn glossy() -> Material<glossy::Shader> {
    let (texture, spirv) = (texture().with_mips(), include_bytes!("../shaders/glossy.frag.spv"));
    Material {
        name: "glossy",
        shader: glossy::Shader { albedo: repeating(&texture) },
        spirv,
        texture,
        format: Format::R8G8B8A8Srgb,
    }
}

/// With none of those, so that the fixed stages take most of the time.
fn matte() -> Material<matte::Shader> {
    let (texture, spirv) = (texture(), include_bytes!("../shaders/matte.frag.spv"));
    Material {
        name: "matte",
        shader: matte::Shader { albedo: repeating(&texture) },
        spirv,
        texture,
        format: Format::R8G8B8A8Unorm,
    }
}

fn bytes<'a>(floats: impl IntoIterator<Item = &'a f32>) -> Vec<u8> {
    floats.into_iter().flat_map(|float| float.to_le_bytes()).collect()
}

impl Scene {
    fn new(surface: Surface, [columns, rows]: [u32; 2]) -> Self {
        let vertex = |index: u32| {
            let (u, v) =
                ((index % (columns + 1)) as f32 / columns as f32, (index / (columns + 1)) as f32 / rows as f32);
            let position = surface(u, v);
            let normal = normalize(cross(surface(u, v + 1e-3) - position, surface(u + 1e-3, v) - position));
            vert::Input { position, normal, uv: vec2(6.0 * u, 3.0 * v) }
        };
        let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
        let indices = corners.flat_map(|at| [at, at + columns + 1, at + 1, at + 1, at + columns + 1, at + columns + 2]);

        // It looks at the origin, with y down in clip space.
        let eye = vec3(0.0, 2.2, 1.9);
        let (forward, up) = (-normalize(eye), normalize(vec3(0.0, eye.z, -eye.y)));
        let depth = forward.extend(length(eye));
        let rows_of_matrix =
            [vec4(1.5, 0.0, 0.0, 0.0), (-2.0 * up).extend(0.0), depth - vec4(0.0, 0.0, 0.0, 0.5), depth];
        let columns_of_matrix = (0..16).map(|at| rows_of_matrix[at % 4][at / 4]);
        let camera = bytes(&columns_of_matrix.chain([eye.x, eye.y, eye.z, 0.0]).collect::<Vec<_>>());

        let mut vert = vert::Shader::default();
        vert.bind(0, 0, 0, Buffer::<[u8]>::from_bytes(&camera));
        let vertices = (0..(columns + 1) * (rows + 1)).map(vertex).collect();
        Scene { vertices, indices: indices.collect(), camera, vert }
    }

    /// Clears the depth and draws, as the driver does. It gives the time, and the picture.
    fn draw(
        &self,
        size: [u32; 2],
        material: &Material<impl FragmentShader>,
        options: &Options,
        runs: usize,
    ) -> (f64, Image) {
        let (color, depth) = (Image::new(size, material.format), Image::new(size, Format::D32Sfloat));
        let pass = Draw::new().color(0, &color).depth(&depth, CompareOp::Less).cull(Cull::Back).options(options);
        let time = least_milliseconds(runs, || {
            depth.fill(1.0_f32);
            pass.draw_indexed(&self.vert, &material.shader, &self.vertices, &self.indices);
        });
        (time, color)
    }

    fn on_driver<'a, F>(&self, driver: &'a Driver, size: [u32; 2], material: &Material<F>) -> Job<'a> {
        let to_vk = |format: Format| vk::Format::from_raw(format.to_vk() as i32);
        let mut drawing = Drawing::new(include_bytes!("../shaders/mesh.vert.spv"), size, to_vk(material.format), 4);
        drawing.depth_stencil = Some((vk::Format::D32_SFLOAT, vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 }));
        drawing.tests =
            drawing.tests.depth_test_enable(true).depth_write_enable(true).depth_compare_op(vk::CompareOp::LESS);
        drawing.rasterization.cull_mode = vk::CullModeFlags::BACK;
        let floats = |vert::Input { position: p, normal: n, uv }: &_| [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y];
        let vertices = self.vertices.iter().flat_map(|vertex| bytes(&floats(vertex))).collect();
        drawing.buffers = vec![(vk::VertexInputBindingDescription::default().stride(32), vertices)];
        let formats = [vk::Format::R32G32B32_SFLOAT, vk::Format::R32G32B32_SFLOAT, vk::Format::R32G32_SFLOAT];
        let attribute = |(location, format)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset: 12 * location,
        };
        drawing.attributes = (0..).zip(formats).map(attribute).collect();
        (drawing.call.index_count, drawing.indices) = (self.indices.len() as u32, Some(self.indices.clone()));

        let levels = (0..material.texture.shape().levels())
            .map(|level| material.texture.levels(level..=level).to_bytes())
            .collect();
        let (view, format) = (vk::ImageViewType::TYPE_2D, to_vk(material.texture.format()));
        let texture = Texture { view, format, extent: [256, 256, 1], layers: 1, levels, ..Texture::default() };
        let linear = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let state = linear.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        let sampler = SamplerInfo { state, ..SamplerInfo::default() };
        let descriptors = [Descriptor::Uniform(self.camera.clone()), Descriptor::Sampled(texture, sampler)];
        Job::drawing(driver, drawing, material.spirv, &descriptors).unwrap()
    }
}

fn percent_covered(picture: &Image) -> usize {
    let bytes = picture.to_bytes();
    bytes.iter().skip(3).step_by(4).filter(|&&alpha| alpha != 0).count() * 400 / bytes.len()
}

fn against_lavapipe(material: &Material<impl FragmentShader>, driver: &Driver, threads: usize) {
    const SIZE: [u32; 2] = [1024, 768];
    for (name, surface) in SURFACES {
        let scene = Scene::new(surface, [200, 125]);
        let (ours, picture) = scene.draw(SIZE, material, &Options::new().threads(threads).lanes(true), 30);
        let job = scene.on_driver(driver, SIZE, material);
        let theirs = least_milliseconds(30, || job.draw().unwrap());
        let bytes = picture.to_bytes().into_iter().zip(job.read_target(0).unwrap());
        let wrong = bytes.filter(|(ours, theirs)| ours.abs_diff(*theirs) > 16).count();
        assert!(wrong < 3000, "{wrong} bytes of the pictures are far apart");
        let (material, covered) = (material.name, percent_covered(&picture));
        println!("| {material} {name} | {covered}% | {ours:.1} | {theirs:.1} | {:.2} |", theirs / ours);
    }
}

/// `render` is given the size, and the texture coordinates of each pixel.
fn against_render<F: FragmentShader>(material: &Material<F>, render: impl Fn(&F, [u32; 2], fn(u32, u32) -> Vec2)) {
    const SIZE: [u32; 2] = [256, 192];
    for (name, surface) in SURFACES {
        let (draw, picture) = Scene::new(surface, [25, 20]).draw(SIZE, material, &Options::new(), 5);
        let render =
            least_milliseconds(5, || render(&material.shader, SIZE, |x, y| vec2(x as f32 / 43.0, y as f32 / 64.0)));
        let (material, covered) = (material.name, percent_covered(&picture));
        println!("| {material} {name} | {covered}% | {draw:.0} | {render:.0} | {:.2} |", draw / render);
    }
}

fn main() {
    if cfg!(debug_assertions) {
        println!("1,000 triangles at 256×192.\n");
        println!("| Mesh | covers | draw, ms | render, ms | draw / render |\n| --- | --: | --: | --: | --: |");
        against_render(&glossy(), |shader, size, uv| {
            shader.render(size, |x, y| glossy::Input { to_eye: Vec3::Z, normal: Vec3::Y, uv: uv(x, y) });
        });
        return against_render(&matte(), |shader, size, uv| {
            shader.render(size, |x, y| matte::Input { normal: Vec3::Y, uv: uv(x, y) });
        });
    }
    let threads =
        std::env::var("LP_NUM_THREADS").ok().and_then(|count| count.parse().ok()).expect("set LP_NUM_THREADS");
    let driver = Driver::lavapipe().unwrap();
    println!("50,000 triangles at 1024×768, with threads = {threads}. The driver is {}.\n", driver.name());
    println!("| Mesh | covers | lanes, ms | driver, ms | driver / ours |\n| --- | --: | --: | --: | --: |");
    against_lavapipe(&glossy(), &driver, threads);
    against_lavapipe(&matte(), &driver, threads);
}
