use super::*;
use crate::{Check, Options, catch};

const ALBEDO: &ImageUse = &ImageUse::new("albedo", Some((2, 3)), ImageDim::D2, false, false, TexelKind::Float);

#[test]
fn an_image_that_does_not_fit_names_the_binding() {
    let message = |texture: SampledImage| {
        catch(|| texture.lookup(ALBEDO, SITE).compare(0.5).sample::<Vec4>()).unwrap_err().summary()
    };
    assert_eq!(
        message(Image::new(Shape::cube(4), Format::R8Unorm).into()),
        "test.frag:7: unbound resource `albedo`: set 2, binding 3 needs a 2D image with float texels, \
         but has a cube image of 4x4 in R8_UNORM"
    );
    assert!(message(Image::new([1, 1], Format::R8Uint).into()).ends_with("a 2D image of 1x1 in R8_UINT"));
    assert!(message(SampledImage::default()).ends_with("but has no image"));
    assert!(message(numbered([1, 1]).into()).ends_with("no sampler is bound"));
    assert!(message(numbered([1, 1]).sampled(Sampler::linear())).contains("compare operator"));
}

#[test]
fn a_texel_out_of_range_is_zero_unless_it_is_checked() {
    let image = Image::solid([2, 2], Format::R8G8B8A8Unorm, Vec4::splat(1.0));
    let fetch = || image.lookup(ALBEDO, SITE).texel(ivec2(-1, 0)).fetch::<Vec4>();
    assert_eq!(fetch(), Vec4::splat(0.0));
    let fault = Options::new().enable(Check::TexelRange).scope(|| catch(fetch)).unwrap_err();
    assert_eq!(fault.message(), "texel [-1, 0] is outside a 2D image of 2x2");
}

#[test]
fn bad_shapes_and_lengths_are_errors() {
    let error = |shape| Image::try_from_bytes(shape, Format::R8G8Unorm, &[0; 3]).unwrap_err().to_string();
    assert_eq!(error(Shape::d2(2, 2)), "a 2D image of 2x2 in R8G8_UNORM takes 8 bytes, but got 3");
    for (shape, reason) in [
        (Shape::d2(0, 2), "no texels"),
        (Shape::d3(u32::MAX, u32::MAX, u32::MAX), "more than"),
        (Shape::d2(4, 4).with_levels(4), "ends after level 2"),
        (Shape::cube(4).with_layers(7), "six layers"),
        (Shape::d3(1, 1, 1).with_layers(2), "have layers"),
        (Shape::d2(1, 1).with_samples(3), "power of two"),
    ] {
        assert!(error(shape).contains(reason), "{}", error(shape));
    }
}

#[test]
#[should_panic(expected = "R8_UINT has unsigned integer texels, not floats")]
fn a_texel_of_the_wrong_kind_is_refused() {
    Image::new([1], Format::R8Uint).get::<Vec4>([0]);
}
