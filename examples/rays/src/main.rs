//! `cargo run --release -p rays -- OUT.png`

fn main() -> Result<(), shader_runtime::ImageError> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "rays.png".into());
    // Halving the picture averages four rays for each pixel.
    rays::render([1600, 800]).with_mips().levels(1..2).save(path)
}
