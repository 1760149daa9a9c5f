//! `cargo run --release -p scene -- OUT.png`

fn main() -> Result<(), shader_runtime::ImageError> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "scene.png".into());
    scene::render([800, 400]).save(path)
}
