use super::*;

#[test]
fn views_share_texels_and_count_from_zero() {
    let image = numbered(Shape::d2(4, 4).with_layers(7).with_levels(3));
    let view = image.levels(1..).layers(1..).cube();
    assert_eq!(view.shape(), Shape::cube(2).with_levels(2));
    assert_eq!(view.get::<f32>(Position { x: 1, layer: 2, ..Position::default() }), 13001.0);
    view.layer(5).levels(1..=1).set([0, 0], -1.0);
    assert_eq!(image.get::<f32>(Position { layer: 6, level: 2, ..Position::default() }), -1.0);
    assert_eq!(view.layer(0).levels(1..).to_bytes(), 21000f32.to_le_bytes());
}

#[test]
fn swizzles_compose() {
    use Swizzle::*;
    let image = Image::solid([1], Format::R8G8B8A8Uint, uvec4(5, 6, 7, 8));
    assert_eq!(image.swizzled([A, B, One, R]).swizzled([G, B, Zero, R]).get::<UVec4>([0]), uvec4(7, 1, 0, 8));
    assert_eq!(image.cast(Format::R32Uint).get::<u32>([0]), 0x0807_0605);
}

#[test]
fn mips_average_areas_in_linear_light() {
    let odd = Image::from_fn([5], Format::R32Sfloat, |x, _| [5.0, 0.0, 10.0, 0.0, 0.0][x as usize]).with_mips();
    assert_eq!([[0], [1]].map(|at| odd.levels(1..).get::<f32>(at)), [4.0, 2.0]);
    assert_eq!(odd.levels(2..).get::<f32>([0]), 3.0);
    assert_eq!(Image::from_bytes([2], Format::R8Srgb, &[0, 255]).with_mips().to_bytes(), [0, 255, 188]);
}

#[test]
fn explicit_levels_are_kept() {
    let levels = [([2, 1], 7), ([1, 1], 9)].map(|(size, value)| Image::solid(size, Format::R8Uint, value));
    assert_eq!(Image::from_levels(&levels).to_bytes(), [7, 7, 9]);
}
