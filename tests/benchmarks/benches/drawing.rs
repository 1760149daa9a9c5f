//! `LP_NUM_THREADS=1 cargo bench -p benchmarks --bench drawing`: textured, lit meshes in lanes and on lavapipe,
//! both on that many threads. With `--profile dev` it compares a small draw with `render` in a debug build.

mod support;

use std::f32::consts::TAU;

use shader_runtime::draw::{Cull, Draw};
use shader_runtime::prelude::*;
use support::least_milliseconds;
use vulkan_driver::{Descriptor, Drawing, Driver, Job, SamplerInfo, Texture, vk};

mod vert {
    shader_runtime::include_shader!("shaders/mesh.vert.spv");
}

mod frag {
    shader_runtime::include_shader!("shaders/mesh.frag.spv", lanes);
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
    texture: Image,
    vert: vert::Shader,
    frag: frag::Shader,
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

        let texel = |x: u32, y: u32| vec4(((x ^ y) & 32) as f32 / 40.0 + 0.2, x as f32 / 255.0, y as f32 / 255.0, 1.0);
        let texture = Image::from_fn([256, 256], Format::R8G8B8A8Unorm, texel).with_mips();
        let mut vert = vert::Shader::default();
        vert.bind(0, 0, 0, Buffer::<[u8]>::from_bytes(&camera));
        let frag = frag::Shader { albedo: texture.sampled(Sampler::trilinear().address(AddressMode::Repeat)) };
        let vertices = (0..(columns + 1) * (rows + 1)).map(vertex).collect();
        Scene { vertices, indices: indices.collect(), camera, texture, vert, frag }
    }

    /// Clears the depth and draws, as the driver does. It gives the time, and the picture.
    fn draw(&self, size: [u32; 2], format: Format, options: &Options, runs: usize) -> (f64, Image) {
        let (color, depth) = (Image::new(size, format), Image::new(size, Format::D32Sfloat));
        let pass = Draw::new().color(0, &color).depth(&depth, CompareOp::Less).cull(Cull::Back).options(options);
        let time = least_milliseconds(runs, || {
            depth.fill(1.0_f32);
            pass.draw_indexed(&self.vert, &self.frag, &self.vertices, &self.indices);
        });
        (time, color)
    }

    fn on_driver<'a>(&self, driver: &'a Driver, size: [u32; 2], format: Format) -> Job<'a> {
        let to_vk = |format: Format| vk::Format::from_raw(format.to_vk() as i32);
        let mut drawing = Drawing::new(include_bytes!("../shaders/mesh.vert.spv"), size, to_vk(format), 4);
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

        let levels = (0..9).map(|level| self.texture.levels(level..=level).to_bytes()).collect();
        let (view, format) = (vk::ImageViewType::TYPE_2D, to_vk(self.texture.format()));
        let texture = Texture { view, format, extent: [256, 256, 1], layers: 1, levels, ..Texture::default() };
        let linear = vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let state = linear.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        let sampler = SamplerInfo { state, ..SamplerInfo::default() };
        let descriptors = [Descriptor::Uniform(self.camera.clone()), Descriptor::Sampled(texture, sampler)];
        Job::drawing(driver, drawing, include_bytes!("../shaders/mesh.frag.spv"), &descriptors).unwrap()
    }
}

fn percent_covered(picture: &Image) -> usize {
    let bytes = picture.to_bytes();
    bytes.iter().skip(3).step_by(4).filter(|&&alpha| alpha != 0).count() * 400 / bytes.len()
}

fn against_lavapipe() {
    const SIZE: [u32; 2] = [1024, 768];
    let threads =
        std::env::var("LP_NUM_THREADS").ok().and_then(|count| count.parse().ok()).expect("set LP_NUM_THREADS");
    let (driver, options) = (Driver::lavapipe().unwrap(), Options::new().threads(threads).lanes(true));
    println!("50,000 triangles at 1024×768, with threads = {threads}. The driver is {}.\n", driver.name());
    println!(
        "| Mesh | covers | target | lanes, ms | driver, ms | driver / ours |\n| --- | --: | --- | --: | --: | --: |"
    );
    for (name, surface) in SURFACES {
        let scene = Scene::new(surface, [200, 125]);
        for format in [Format::R8G8B8A8Unorm, Format::R8G8B8A8Srgb] {
            let (ours, picture) = scene.draw(SIZE, format, &options, 30);
            let job = scene.on_driver(&driver, SIZE, format);
            let theirs = least_milliseconds(30, || job.draw().unwrap());
            let bytes = picture.to_bytes().into_iter().zip(job.read_target(0).unwrap());
            let wrong = bytes.filter(|(ours, theirs)| ours.abs_diff(*theirs) > 16).count();
            assert!(wrong < 3000, "{wrong} bytes of the pictures are far apart");
            let covered = percent_covered(&picture);
            println!("| {name} | {covered}% | {format} | {ours:.1} | {theirs:.1} | {:.2} |", theirs / ours);
        }
    }
}

fn against_render() {
    const SIZE: [u32; 2] = [256, 192];
    println!("1,000 triangles at 256×192.\n");
    println!("| Mesh | covers | draw, ms | render, ms | draw / render |\n| --- | --: | --: | --: | --: |");
    for (name, surface) in SURFACES {
        let scene = Scene::new(surface, [25, 20]);
        let (draw, picture) = scene.draw(SIZE, Format::R8G8B8A8Srgb, &Options::new(), 5);
        let input_at = |x, y| {
            let uv = vec2(x as f32 / 256.0, y as f32 / 192.0);
            frag::Input { to_eye: uv.extend(2.0), normal: vec3(uv.x, 1.0, uv.y), uv: uv * vec2(6.0, 3.0) }
        };
        let render = least_milliseconds(5, || drop(scene.frag.render(SIZE, input_at)));
        println!("| {name} | {}% | {draw:.0} | {render:.0} | {:.2} |", percent_covered(&picture), draw / render);
    }
}

fn main() {
    if cfg!(debug_assertions) { against_render() } else { against_lavapipe() }
}
