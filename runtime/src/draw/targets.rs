//! What all the targets of a draw have in common, and the pixels that it may touch.

use super::clip::{LARGEST, snap};
use super::coverage::Rect;
use super::state::Draw;
use crate::image::view::View;
use crate::image::{Image, blocks};

/// The targets' extent.
pub(super) struct Framebuffer {
    pub(super) size: [u32; 2],
    pub(super) layers: u32,
    /// Its corner and its size.
    pub(super) viewport: [[f32; 2]; 2],
    /// The pixels within the targets, the viewport and the scissor.
    pub(super) bounds: Rect,
}

impl Framebuffer {
    pub(super) fn of(draw: &Draw) -> Result<Self, String> {
        let mut targets = Vec::new();
        let mut add = |name: String, image| view_of(&name, image).map(|view| targets.push((view, name)));
        for color in &draw.colors {
            if let Some(image) = &color.target {
                add(format!("the target at location {}", color.location), image)?;
            }
        }
        if let Some((image, _)) = &draw.depth {
            add("the depth target".into(), image)?;
        }
        if let Some((image, _)) = &draw.stencil {
            add("the stencil target".into(), image)?;
        }

        let size_of = |view: &View| [view.shape.extent[0], view.shape.extent[1]];
        let size = match (targets.first(), draw.viewport) {
            (Some((view, _)), _) => size_of(view),
            (None, Some([[x, y], [width, height]])) => [x + width, y.max(y + height)].map(|end| end.ceil() as u32),
            (None, None) => return Err("a draw needs a target, or else a viewport".into()),
        };
        if let Some((other, name)) = targets.iter().find(|(view, _)| size_of(view) != size) {
            let (first, first_name) = &targets[0];
            return Err(format!(
                "{first_name} is a {}, but {name} is a {}: they need one size",
                first.shape, other.shape
            ));
        }
        let viewport @ [[x, y], [width, height]] = draw.viewport.unwrap_or([[0.0; 2], size.map(|side| side as f32)]);
        let ends = [[x, y], [x + width, y + height]];
        if !(width > 0.0 && height != 0.0 && ends.as_flattened().iter().all(|end| end.abs() <= LARGEST)) {
            return Err(format!(
                "a viewport needs an area, and must lie within ±{LARGEST}, but is {width}×{height} at ({x}, {y})"
            ));
        }
        let rect = |[[x, y], [width, height]]: [[u32; 2]; 2]| {
            let [left, top, width, height] = [x, y, width, height].map(i64::from);
            Rect { left, top, right: left + width, bottom: top + height }
        };
        let whole = [[0; 2], size];
        let [start, end] = ends.map(|end| end.map(|coordinate| snap(coordinate.into())));
        let bounds = Rect::around(&[start, start, end, end]);
        let bounds = bounds.within(&rect(whole)).within(&rect(draw.scissor.unwrap_or(whole)));
        let layers = targets.iter().map(|(view, _)| view.shape.layers * view.shape.extent[2]).min().unwrap_or(1);
        Ok(Self { size, layers, viewport, bounds })
    }
}

fn view_of<'a>(name: &str, image: &'a Image) -> Result<&'a View, String> {
    let view = image.0.as_deref().ok_or_else(|| format!("{name} is unbound"))?;
    let problem = if view.shape.samples > 1 {
        "is multisampled, but a draw has only one sample for each pixel"
    } else if blocks::layout(view.format).is_some() {
        "is compressed, so nothing can draw to it"
    } else if view.shape.extent[0].max(view.shape.extent[1]) > LARGEST as u32 {
        "is larger than any device can draw to"
    } else if view.store.is_sparse() {
        "is sparse, which a draw doesn't support"
    } else if view.swizzle.is_some() {
        "has a swizzle, which Vulkan forbids there"
    } else {
        return Ok(view);
    };
    Err(format!("{name}, a {} in {}, {problem}", view.shape, view.format))
}

/// Whether the format is for depth or stencil, and so not for colour.
pub(super) fn is_depth_or_stencil(view: &View) -> bool {
    view.format.name().starts_with(['D', 'X', 'S'])
}
