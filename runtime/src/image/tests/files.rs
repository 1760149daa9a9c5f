use std::fs;

use super::*;

fn folder(name: &str) -> std::path::PathBuf {
    std::env::temp_dir().join(format!("shader-runtime-{name}-{}", std::process::id()))
}

#[test]
fn a_png_keeps_its_bytes() {
    let (folder, bytes) = (folder("png"), (0..=255).collect::<Vec<u8>>());
    for format in [Format::R8G8B8A8Srgb, Format::R8G8B8A8Unorm] {
        Image::from_bytes([8, 8], format, &bytes).save(folder.join("ramp.png")).unwrap();
        assert_eq!(Image::load(folder.join("ramp.png"), format).unwrap().to_bytes(), bytes);
    }
    fs::write(folder.join("sun.hdr"), b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x00\x84").unwrap();
    let sun = Image::load(folder.join("sun.hdr"), Format::R16G16B16A16Sfloat).unwrap();
    assert_eq!(sun.get::<Vec4>([0, 0]), vec4(8.0, 4.0, 0.0, 1.0));
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_golden_mismatch_is_located_and_written_out() {
    let folder = folder("golden");
    let path = folder.join("grey.png");
    let image = Image::solid([4, 2], Format::R8Uint, 100);
    assert!(golden::compare(&image, &path, 0, false).unwrap_err().to_string().contains("UPDATE_GOLDEN=1"));
    golden::compare(&image, &path, 0, true).unwrap();
    for (at, value) in [([0, 0], 102), ([1, 0], 103), ([3, 1], 90)] {
        image.set(at, value);
    }
    let message = golden::compare(&image, &path, 2, false).unwrap_err().to_string();
    assert!(message.contains("2 of 8 pixels differ by more than 2\n  the worst is at (3, 1)"), "{message}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    golden::compare(&image, &path, 10, false).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::remove_dir_all(folder).unwrap();
}
