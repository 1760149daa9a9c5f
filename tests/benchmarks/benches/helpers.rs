//! Times three generated PBR helpers beside a port to glam. Add `--profile dev` for a debug build.
//!
//! `HELPERS_SPV` is the absolute path of another module with the same three functions.

use shader_runtime::{assert_close, math};
use std::hint::black_box;
use std::time::Instant;

mod generated {
    shader_runtime::include_shader!(env!("HELPERS_SPV"));
}

mod ported {
    use glam::Vec3;

    pub fn distribution_ggx(normal: Vec3, halfway: Vec3, roughness: f32) -> f32 {
        let alpha = roughness * roughness;
        let alpha_squared = alpha * alpha;
        let cosine = normal.dot(halfway).max(0.0);
        let spread = cosine * cosine * (alpha_squared - 1.0) + 1.0;
        alpha_squared / (std::f32::consts::PI * spread * spread)
    }

    pub fn geometry_schlick(cosine: f32, roughness: f32) -> f32 {
        let k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
        cosine / (cosine * (1.0 - k) + k)
    }

    pub fn fresnel(cosine: f32, head_on: Vec3) -> Vec3 {
        head_on + (1.0 - head_on) * (1.0 - cosine).clamp(0.0, 1.0).powf(5.0)
    }
}

const SAMPLES: usize = 4096;
const ROUNDS: usize = 400;

/// It writes a colour for each sample.
type Workload = dyn Fn(&mut [[f32; 3]]);

/// A closure that evaluates the three helpers of `$module` on each sample.
macro_rules! workload {
    ($module:ident, $vec3:path) => {{
        let sample = |index: usize| {
            let unit = |step: f32| (index as f32 * step).fract();
            let direction = |a: f32, b: f32| $vec3(a.sin() * b.cos(), a.sin() * b.sin(), a.cos());
            (direction(unit(0.31), unit(0.47)), direction(unit(0.59), unit(0.73)), unit(0.83), 0.3 + unit(0.13) / 2.0)
        };
        let samples: Vec<_> = (0..SAMPLES).map(sample).collect();
        move |results: &mut [[f32; 3]]| {
            let (samples, mut index) = (black_box(&samples[..]), 0);
            // In a debug build, iterators would cost as much as what is measured.
            while index < SAMPLES {
                let (normal, halfway, cosine, roughness) = black_box(samples[index]);
                let scale = $module::distribution_ggx(normal, halfway, roughness)
                    * $module::geometry_schlick(cosine, roughness);
                let color = $module::fresnel(cosine, halfway);
                results[index] = [color.x * scale, color.y * scale, color.z * scale];
                index += 1;
            }
        }
    }};
}

fn main() {
    let contestants: [&Workload; 2] = [&workload!(generated, math::vec3), &workload!(ported, glam::vec3)];
    let (mut results, mut best) = ([vec![[0.0; 3]; SAMPLES], vec![[0.0; 3]; SAMPLES]], [f64::INFINITY; 2]);
    for _ in 0..ROUNDS {
        for (index, run) in contestants.iter().enumerate() {
            let start = Instant::now();
            run(&mut results[index]);
            best[index] = best[index].min(start.elapsed().as_secs_f64() * 1e9 / SAMPLES as f64);
        }
    }
    assert_close!(results[0], results[1], rel = 1e-4);
    let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
    println!("{profile}: generated {:.1} ns, glam {:.1} ns, ratio {:.2}", best[0], best[1], best[0] / best[1]);
}
