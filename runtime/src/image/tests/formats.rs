use super::*;

fn decode<T: Texel>(format: Format, bytes: &[u8]) -> T {
    Image::from_bytes([1], format, bytes).get([0])
}

fn encode(format: Format, texel: impl Texel) -> u32 {
    let bytes = Image::solid([1], format, texel).to_bytes();
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}

#[test]
fn names_and_numbers_find_their_formats() {
    assert_eq!(Format::from_name("VK_FORMAT_R8G8B8A8_SRGB"), Some(Format::R8G8B8A8Srgb));
    assert_eq!(Format::from_vk(126), Some(Format::D32Sfloat));
    assert_eq!(Format::from_name("ASTC_4x4_UNORM_BLOCK"), None);
}

#[test]
fn components_lie_where_the_name_says() {
    assert_eq!(decode::<Vec4>(Format::B8G8R8A8Unorm, &[255, 0, 51, 0]), vec4(0.2, 0.0, 1.0, 0.0));
    assert_eq!(decode::<Vec4>(Format::R5G6B5UnormPack16, &[0, 0xf8]), vec4(1.0, 0.0, 0.0, 1.0));
    assert_eq!(decode::<Vec4>(Format::A8Unorm, &[51]), vec4(0.0, 0.0, 0.0, 0.2));
    assert_eq!(decode::<IVec4>(Format::A2B10G10R10SintPack32, &[0xff, 0x0b, 0, 0x80]), ivec4(-1, 2, 0, -2));
    assert_eq!(decode::<f32>(Format::X8D24UnormPack32, &[0xff, 0xff, 0xff, 0x12]), 1.0);
    assert_eq!(decode::<Vec2>(Format::R8G8Snorm, &[0x80, 0x81]), vec2(-1.0, -1.0));
    assert_eq!(decode::<u64>(Format::R64Uint, &[1, 0, 0, 0, 0, 0, 0, 0x80]), 1 << 63 | 1);
}

#[test]
fn every_format_keeps_its_values_through_a_write() {
    let mut random = noise(1);
    for &format in Format::ALL.iter().filter(|&&format| blocks::layout(format).is_none()) {
        let codec = codec::Codec::of(format);
        for _ in 0..200 {
            let words = [(); 4].map(|()| random());
            let value = |words: &[u32; 4]| match codec.kind() {
                TexelKind::Float => codec::Value::Float(codec.decode_floats(words)),
                _ => codec::Value::Integer(codec.decode_integers(words)),
            };
            let mut written = [0; 4];
            codec.encode(&value(&words), &mut written);
            // As text, so that NaN equals NaN.
            assert_eq!(format!("{:?}", value(&written)), format!("{:?}", value(&words)), "{format}");
        }
    }
}

#[test]
fn writes_round_and_saturate() {
    assert_eq!(encode(Format::R8G8B8A8Unorm, vec4(-1.0, 0.5, 7.0, f32::NAN)), 0x00ff_8000);
    assert_eq!(encode(Format::R8G8Snorm, vec2(-9.0, 1.0)), 0x7f81);
    assert_eq!(encode(Format::R8G8B8A8Srgb, Vec4::splat(0.5)), 0x80bc_bcbc);
    assert_eq!(encode(Format::R8G8Sint, ivec2(-200, 200)), 0x7f80);
    assert_eq!(encode(Format::B10G11R11UfloatPack32, vec3(1e9, -1.0, 1.0)), 15 << 27 | 0x7bf);
    assert_eq!(encode(Format::E5B9G9R9UfloatPack32, vec3(1.0, 0.5, 0.0)), 16 << 27 | 128 << 9 | 256);
}

#[test]
fn depth_and_stencil_are_written_apart() {
    let depth = Image::solid([1, 1], Format::D24UnormS8Uint, 1.0);
    depth.stencil().set([0, 0], 7);
    assert_eq!(depth.to_bytes(), [255, 255, 255, 7]);
    assert_eq!((depth.get::<f32>([0, 0]), depth.stencil().get::<u32>([0, 0])), (1.0, 7));
}

#[cfg(feature = "block-compression")]
#[test]
fn blocks_are_decoded_and_cropped() {
    // Red and blue endpoints. The first block is all red, and the second all blue.
    let bytes = [[0, 0xf8, 0x1f, 0, 0, 0, 0, 0], [0, 0xf8, 0x1f, 0, 0x55, 0x55, 0x55, 0x55]].concat();
    let image = Image::from_bytes([5, 3], Format::Bc1RgbUnormBlock, &bytes);
    assert_eq!(image.get::<Vec4>([3, 2]), vec4(1.0, 0.0, 0.0, 1.0));
    assert_eq!(image.get::<Vec4>([4, 2]), vec4(0.0, 0.0, 1.0, 1.0));
    assert_eq!(image.to_bytes(), bytes);
}

#[cfg(feature = "block-compression")]
#[test]
fn any_bytes_are_a_block() {
    let mut random = noise(2);
    for &format in Format::ALL {
        let Some((size, _)) = blocks::layout(format) else { continue };
        let bytes: Vec<u8> = (0..size * 1024).map(|_| random() as u8).collect();
        assert_eq!(Image::from_bytes([128, 128], format, &bytes).to_bytes(), bytes);
    }
}

#[cfg(not(feature = "block-compression"))]
#[test]
#[should_panic(expected = "BC7_UNORM_BLOCK needs shader-runtime's feature `block-compression`")]
fn blocks_name_their_feature() {
    Image::new([4, 4], Format::Bc7UnormBlock);
}
