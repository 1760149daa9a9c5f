//! The block-compressed formats. An image is decompressed once, when it is made.

use super::{Format, ImageError};

/// The side of a block, in texels.
pub(crate) const BLOCK: usize = 4;

/// The bytes in a block of `format`, and the uncompressed format that holds its texels exactly.
pub(crate) fn layout(format: Format) -> Option<(usize, Format)> {
    use Format::*;
    Some(match format {
        Bc1RgbUnormBlock => (8, R8G8B8Unorm),
        Bc1RgbSrgbBlock => (8, R8G8B8Srgb),
        Bc1RgbaUnormBlock => (8, R8G8B8A8Unorm),
        Bc1RgbaSrgbBlock => (8, R8G8B8A8Srgb),
        Bc2UnormBlock | Bc3UnormBlock | Bc7UnormBlock => (16, R8G8B8A8Unorm),
        Bc2SrgbBlock | Bc3SrgbBlock | Bc7SrgbBlock => (16, R8G8B8A8Srgb),
        Bc4UnormBlock | Bc4SnormBlock => (8, R32Sfloat),
        Bc5UnormBlock | Bc5SnormBlock => (16, R32G32Sfloat),
        Bc6hUfloatBlock | Bc6hSfloatBlock => (16, R16G16B16Sfloat),
        _ => return None,
    })
}

/// The format in which an image of `format` keeps its texels.
pub(crate) fn stored_format(format: Format) -> Format {
    layout(format).map_or(format, |(_, decoded)| decoded)
}

/// The texels of one block, row by row, each as the first two words of its stored format.
#[cfg(feature = "block-compression")]
pub(crate) fn decode(format: Format, block: &[u8]) -> Result<[[u32; 2]; 16], ImageError> {
    use std::array::from_fn;

    use Format::*;
    let signed = matches!(format, Bc4SnormBlock | Bc5SnormBlock | Bc6hSfloatBlock);
    let colours = |decoder: fn(&[u8], &mut [u8], usize)| {
        let mut bytes = [[0; 4]; 16];
        decoder(block, bytes.as_flattened_mut(), BLOCK * 4);
        bytes.map(|texel| [u32::from_le_bytes(texel), 0])
    };
    Ok(match format {
        Bc2UnormBlock | Bc2SrgbBlock => colours(bcdec_rs::bc2),
        Bc3UnormBlock | Bc3SrgbBlock => colours(bcdec_rs::bc3),
        Bc7UnormBlock | Bc7SrgbBlock => colours(bcdec_rs::bc7),
        Bc4UnormBlock | Bc4SnormBlock => {
            let mut reds = [0.0; 16];
            bcdec_rs::bc4_float(block, &mut reds, BLOCK, signed);
            reds.map(|red| [red.to_bits(), 0])
        }
        Bc5UnormBlock | Bc5SnormBlock => {
            let mut pairs = [[0.0; 2]; 16];
            bcdec_rs::bc5_float(block, pairs.as_flattened_mut(), BLOCK * 2, signed);
            pairs.map(|pair| pair.map(f32::to_bits))
        }
        Bc6hUfloatBlock | Bc6hSfloatBlock => {
            let mut halves = [[0; 3]; 16];
            bcdec_rs::bc6h_half(block, halves.as_flattened_mut(), BLOCK * 3, signed);
            from_fn(|i| {
                let [red, green, blue] = halves[i].map(u32::from);
                [red | green << 16, blue]
            })
        }
        _ => colours(bcdec_rs::bc1),
    })
}

#[cfg(not(feature = "block-compression"))]
pub(crate) fn decode(format: Format, _block: &[u8]) -> Result<[[u32; 2]; 16], ImageError> {
    Err(ImageError::new(format!("{format} needs shader-runtime's feature `block-compression`")))
}
