//! Comparing an image with a file that a person has looked at.

use std::path::Path;
use std::{env, fs};

use image::{Rgba, RgbaImage};

use super::files::write_png;
use super::handle::or_panic;
use super::{Format, Image, ImageError};

const UPDATE: &str = "UPDATE_GOLDEN";

/// Asserts that `image`, as [`Image::save`] would write it, is the PNG at `path`.
///
/// Each component may differ by `tolerance`, in steps of 1/255. On a mismatch, the message says
/// how many pixels differ and where the worst is, and `NAME.actual.png` and `NAME.diff.png` appear
/// beside the file. With the environment variable `UPDATE_GOLDEN=1`, the file is written instead.
#[track_caller]
pub fn assert_golden(image: &Image, path: impl AsRef<Path>, tolerance: u8) {
    let update = env::var_os(UPDATE).is_some_and(|value| !value.is_empty() && value != "0");
    or_panic(compare(image, path.as_ref(), tolerance, update));
}

pub(super) fn compare(image: &Image, path: &Path, tolerance: u8, update: bool) -> Result<(), ImageError> {
    let actual = image.to_rgba8()?;
    let (actual_path, diff_path) = (path.with_extension("actual.png"), path.with_extension("diff.png"));
    for stale in [&actual_path, &diff_path] {
        // Usually there is none.
        let _ = fs::remove_file(stale);
    }
    if update {
        return write_png(&actual, path);
    }
    let mut problem = match Image::load(path, Format::R8G8B8A8Unorm).and_then(|file| file.to_rgba8()) {
        Err(error) => error.to_string(),
        Ok(golden) if golden.dimensions() != actual.dimensions() => {
            let sizes = [&actual, &golden].map(|pixels| format!("{}x{}", pixels.width(), pixels.height()));
            format!("the image is {}, but {} is {}", sizes[0], path.display(), sizes[1])
        }
        Ok(golden) => {
            let Some((report, difference)) = differences(&actual, &golden, tolerance) else {
                return Ok(());
            };
            write_png(&difference, &diff_path)?;
            format!("the image is not {}: {report}\n  difference: {}", path.display(), diff_path.display())
        }
    };
    write_png(&actual, &actual_path)?;
    problem += &format!("\n  actual: {}\n  to accept it, run with {UPDATE}=1", actual_path.display());
    Err(ImageError::new(problem))
}

/// A report, and a picture that is black where pixels match and red, by the error, where not.
fn differences(actual: &RgbaImage, golden: &RgbaImage, tolerance: u8) -> Option<(String, RgbaImage)> {
    let mut count = 0;
    let (mut worst, mut worst_at) = (0, (0, 0));
    let picture = RgbaImage::from_fn(actual.width(), actual.height(), |x, y| {
        let pairs = actual[(x, y)].0.into_iter().zip(golden[(x, y)].0);
        let error = pairs.fold(0, |error: u8, (a, b)| error.max(a.abs_diff(b)));
        if error <= tolerance {
            return Rgba([0, 0, 0, 255]);
        }
        count += 1;
        if error > worst {
            (worst, worst_at) = (error, (x, y));
        }
        Rgba([128 + error / 2, 0, 0, 255])
    });
    let report = format!(
        "{count} of {} pixels differ by more than {tolerance}\n  the worst is at {worst_at:?}: {:?} instead of {:?}",
        actual.pixels().len(),
        actual[worst_at].0,
        golden[worst_at].0
    );
    (count > 0).then_some((report, picture))
}
