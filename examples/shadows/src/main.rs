//! `cargo run --release -p shadows -- OUT.png`

fn main() -> Result<(), shader_runtime::ImageError> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "shadows.png".into());
    // A draw has one sample for each pixel, so the picture is drawn at twice its size and halved.
    shadows::draw([1600, 800]).with_mips().levels(1..2).save(path)
}
