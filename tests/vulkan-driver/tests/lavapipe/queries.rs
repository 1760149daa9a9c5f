//! Random operands. They keep away from the points where a result jumps, since a driver's rounding
//! may put those on either side.

use fastrand::Rng;
use vulkan_driver::vk::ImageViewType as View;

use crate::INVOCATIONS;
use crate::texture::RandomTexture;

/// The size of sample.glsl's `Query`.
pub const WORDS: usize = 20;

/// A prime above every extent. So a proper fraction of it is never a texel's edge or centre.
const STEPS: i32 = 37;

/// A coordinate from `low` to `high`.
fn coordinate(low: i32, high: i32, rng: &mut Rng) -> f32 {
    rng.i32(low..high) as f32 + rng.i32(1..STEPS) as f32 / STEPS as f32
}

/// The bytes of a `Query` for each invocation.
pub fn random(texture: &RandomTexture, rng: &mut Rng) -> Vec<u8> {
    (0..INVOCATIONS).flat_map(|_| query(texture, rng)).flat_map(u32::to_le_bytes).collect()
}

fn query(texture: &RandomTexture, rng: &mut Rng) -> Vec<u32> {
    let shape = texture.ours.shape();
    let axes = match texture.theirs.view {
        View::TYPE_1D | View::TYPE_1D_ARRAY => 1,
        View::TYPE_2D | View::TYPE_2D_ARRAY => 2,
        _ => 3,
    };
    let (low, high) = if rng.bool() || texture.is_cube() { (0, 1) } else { (-2, 3) };
    let mut at = [(); 4].map(|()| coordinate(low, high, rng));
    if texture.is_cube() {
        at = at.map(|along_face| 2.0 * along_face - 1.0);
        at[rng.usize(..3)] = if rng.bool() { 1.0 } else { -1.0 };
    }
    if shape.layers() > 1 {
        at[axes] = coordinate(-1, 4, rng);
    }

    // Drivers approximate lengths and logarithms, but are near exact along an axis at a power of two.
    let longer = 2f32.powi(rng.i32(-1..4)) * 1.01;
    let mut gradients = [longer, longer / 2.0].map(|texels| {
        let axis = rng.usize(..axes);
        std::array::from_fn::<f32, 4, _>(|i| if i == axis { texels / shape.extent(0)[axis] as f32 } else { 0.0 })
    });
    rng.shuffle(&mut gradients);

    let level = rng.u32(..shape.levels());
    let [x, y, z] = shape.extent(level).map(|size| rng.u32(..size));
    let mut texel = [x, y, z, level];
    if axes < 3 {
        texel[axes] = rng.u32(..shape.layers());
    }
    let (lod, reference) = (rng.i32(-4..16) as f32 / 4.0 + 0.125, rng.f32() * 1.25 - 0.125);
    let [at, dx, dy, last] =
        [at, gradients[0], gradients[1], [lod, reference, 0.0, 0.0]].map(|four| four.map(f32::to_bits));
    [at, dx, dy, texel, last].concat()
}
