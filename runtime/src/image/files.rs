//! Image files, through the `image` crate.

use std::fmt::Display;
use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::{ColorType, ImageFormat, ImageReader, RgbaImage};

use super::codec::{Numeric, Value};
use super::srgb::{linear_to_srgb, srgb_to_linear};
use super::{Format, Image, ImageDim, ImageError, Position, Shape};

pub(super) fn file_error(action: &str, path: &Path, reason: impl Display) -> ImageError {
    ImageError::new(format!("can't {action} {}: {reason}", path.display()))
}

impl Image {
    /// Reads a PNG, JPEG, Radiance HDR, BMP or TGA file, or any other kind that the `image` crate
    /// is built with, as a 2D image.
    ///
    /// Values are kept as an engine's upload keeps them: with an sRGB `format`, a PNG's bytes are
    /// taken as sRGB, and with any other as they are. Files of floats are linear.
    pub fn load(path: impl AsRef<Path>, format: Format) -> Result<Image, ImageError> {
        let path = path.as_ref();
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
        let reader = reader.map_err(|error| file_error("read", path, error))?;
        let file = reader.decode().map_err(|error| file_error("read", path, error))?;
        let is_linear = matches!(file.color(), ColorType::Rgb32F | ColorType::Rgba32F);
        let is_encoded = format.name().contains("SRGB") && !is_linear;
        let pixels = file.into_rgba32f();
        let shape = Shape::d2(pixels.width(), pixels.height());
        let mut texel = |at: Position| {
            let mut color = pixels.get_pixel(at.x, at.y).0;
            if is_encoded {
                color[..3].iter_mut().for_each(|c| *c = srgb_to_linear((*c).into()));
            }
            Value::Float(color)
        };
        Image::from_values(shape, format, &mut texel).map_err(|error| file_error("read", path, error))
    }

    /// Writes the first level and layer of a 1D, 2D or cube image as an 8-bit PNG, and makes its
    /// folder if need be.
    ///
    /// An sRGB format's bytes are written as they are. Other floats are clamped to 0 to 1 and
    /// integers to 0 to 255, without a transfer function.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        let path = path.as_ref();
        write_png(&self.to_rgba8().map_err(|error| file_error("write", path, error))?, path)
    }

    pub(super) fn to_rgba8(&self) -> Result<RgbaImage, ImageError> {
        let view = self.0.as_deref().ok_or_else(|| ImageError::new("the image is unbound".into()))?;
        if view.shape.dim == ImageDim::D3 {
            return Err(ImageError::new(format!("a {} is not one picture", view.shape)));
        }
        let is_srgb = view.codec.numeric == Numeric::Srgb;
        let [width, height, _] = view.shape.extent;
        Ok(RgbaImage::from_fn(width, height, |x, y| {
            let value = view.read(view.texel_at(&[x, y].into()));
            image::Rgba([0, 1, 2, 3].map(|i| match value {
                Value::Float(color) if is_srgb && i < 3 => (linear_to_srgb(color[i]) * 255.0).round() as u8,
                Value::Float(color) => (color[i] * 255.0).round() as u8,
                Value::Integer(_) if i == 3 && !view.codec.has(3) => 255,
                Value::Integer(color) => color[i].clamp(0, 255) as u8,
            }))
        }))
    }
}

/// Replaces the file in one step, so that a failure never leaves half of one.
pub(super) fn write_png(pixels: &RgbaImage, path: &Path) -> Result<(), ImageError> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(file_error("write", path, "its name must end in .png"));
    }
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, ImageFormat::Png).map_err(|error| file_error("write", path, error))?;
    let partial = path.with_extension(format!("{}.partial", std::process::id()));
    let written = fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .and_then(|()| fs::write(&partial, bytes.get_ref()))
        .and_then(|()| fs::rename(&partial, path));
    written.map_err(|error| {
        let _ = fs::remove_file(&partial);
        file_error("write", path, error)
    })
}
