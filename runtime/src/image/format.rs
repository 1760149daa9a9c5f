//! The table of formats. A Vulkan format's name spells out its layout, which `codec` reads.

use std::fmt;

macro_rules! formats {
    ($($variant:ident = $number:literal, $name:literal;)*) => {
        /// How an image stores its texels: a `VkFormat`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = concat!("`VK_FORMAT_", $name, "`")] $variant = $number,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Format] = &[$(Format::$variant),*];

            /// Vulkan's name without its prefix, such as `R8G8B8A8_SRGB`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Format::$variant => $name,)*
                }
            }
        }
    };
}

impl Format {
    /// The format with this Vulkan name, with or without `VK_FORMAT_`.
    pub fn from_name(name: &str) -> Option<Format> {
        let name = name.strip_prefix("VK_FORMAT_").unwrap_or(name);
        Format::ALL.iter().copied().find(|format| format.name() == name)
    }

    /// The format with this `VkFormat` value.
    pub fn from_vk(value: u32) -> Option<Format> {
        Format::ALL.iter().copied().find(|format| format.to_vk() == value)
    }

    /// The `VkFormat` value.
    pub fn to_vk(self) -> u32 {
        self as u32
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

formats! {
    R4G4UnormPack8 = 1, "R4G4_UNORM_PACK8";
    R4G4B4A4UnormPack16 = 2, "R4G4B4A4_UNORM_PACK16";
    B4G4R4A4UnormPack16 = 3, "B4G4R4A4_UNORM_PACK16";
    R5G6B5UnormPack16 = 4, "R5G6B5_UNORM_PACK16";
    B5G6R5UnormPack16 = 5, "B5G6R5_UNORM_PACK16";
    R5G5B5A1UnormPack16 = 6, "R5G5B5A1_UNORM_PACK16";
    B5G5R5A1UnormPack16 = 7, "B5G5R5A1_UNORM_PACK16";
    A1R5G5B5UnormPack16 = 8, "A1R5G5B5_UNORM_PACK16";
    R8Unorm = 9, "R8_UNORM";
    R8Snorm = 10, "R8_SNORM";
    R8Uscaled = 11, "R8_USCALED";
    R8Sscaled = 12, "R8_SSCALED";
    R8Uint = 13, "R8_UINT";
    R8Sint = 14, "R8_SINT";
    R8Srgb = 15, "R8_SRGB";
    R8G8Unorm = 16, "R8G8_UNORM";
    R8G8Snorm = 17, "R8G8_SNORM";
    R8G8Uscaled = 18, "R8G8_USCALED";
    R8G8Sscaled = 19, "R8G8_SSCALED";
    R8G8Uint = 20, "R8G8_UINT";
    R8G8Sint = 21, "R8G8_SINT";
    R8G8Srgb = 22, "R8G8_SRGB";
    R8G8B8Unorm = 23, "R8G8B8_UNORM";
    R8G8B8Snorm = 24, "R8G8B8_SNORM";
    R8G8B8Uscaled = 25, "R8G8B8_USCALED";
    R8G8B8Sscaled = 26, "R8G8B8_SSCALED";
    R8G8B8Uint = 27, "R8G8B8_UINT";
    R8G8B8Sint = 28, "R8G8B8_SINT";
    R8G8B8Srgb = 29, "R8G8B8_SRGB";
    B8G8R8Unorm = 30, "B8G8R8_UNORM";
    B8G8R8Snorm = 31, "B8G8R8_SNORM";
    B8G8R8Uscaled = 32, "B8G8R8_USCALED";
    B8G8R8Sscaled = 33, "B8G8R8_SSCALED";
    B8G8R8Uint = 34, "B8G8R8_UINT";
    B8G8R8Sint = 35, "B8G8R8_SINT";
    B8G8R8Srgb = 36, "B8G8R8_SRGB";
    R8G8B8A8Unorm = 37, "R8G8B8A8_UNORM";
    R8G8B8A8Snorm = 38, "R8G8B8A8_SNORM";
    R8G8B8A8Uscaled = 39, "R8G8B8A8_USCALED";
    R8G8B8A8Sscaled = 40, "R8G8B8A8_SSCALED";
    R8G8B8A8Uint = 41, "R8G8B8A8_UINT";
    R8G8B8A8Sint = 42, "R8G8B8A8_SINT";
    R8G8B8A8Srgb = 43, "R8G8B8A8_SRGB";
    B8G8R8A8Unorm = 44, "B8G8R8A8_UNORM";
    B8G8R8A8Snorm = 45, "B8G8R8A8_SNORM";
    B8G8R8A8Uscaled = 46, "B8G8R8A8_USCALED";
    B8G8R8A8Sscaled = 47, "B8G8R8A8_SSCALED";
    B8G8R8A8Uint = 48, "B8G8R8A8_UINT";
    B8G8R8A8Sint = 49, "B8G8R8A8_SINT";
    B8G8R8A8Srgb = 50, "B8G8R8A8_SRGB";
    A8B8G8R8UnormPack32 = 51, "A8B8G8R8_UNORM_PACK32";
    A8B8G8R8SnormPack32 = 52, "A8B8G8R8_SNORM_PACK32";
    A8B8G8R8UscaledPack32 = 53, "A8B8G8R8_USCALED_PACK32";
    A8B8G8R8SscaledPack32 = 54, "A8B8G8R8_SSCALED_PACK32";
    A8B8G8R8UintPack32 = 55, "A8B8G8R8_UINT_PACK32";
    A8B8G8R8SintPack32 = 56, "A8B8G8R8_SINT_PACK32";
    A8B8G8R8SrgbPack32 = 57, "A8B8G8R8_SRGB_PACK32";
    A2R10G10B10UnormPack32 = 58, "A2R10G10B10_UNORM_PACK32";
    A2R10G10B10SnormPack32 = 59, "A2R10G10B10_SNORM_PACK32";
    A2R10G10B10UscaledPack32 = 60, "A2R10G10B10_USCALED_PACK32";
    A2R10G10B10SscaledPack32 = 61, "A2R10G10B10_SSCALED_PACK32";
    A2R10G10B10UintPack32 = 62, "A2R10G10B10_UINT_PACK32";
    A2R10G10B10SintPack32 = 63, "A2R10G10B10_SINT_PACK32";
    A2B10G10R10UnormPack32 = 64, "A2B10G10R10_UNORM_PACK32";
    A2B10G10R10SnormPack32 = 65, "A2B10G10R10_SNORM_PACK32";
    A2B10G10R10UscaledPack32 = 66, "A2B10G10R10_USCALED_PACK32";
    A2B10G10R10SscaledPack32 = 67, "A2B10G10R10_SSCALED_PACK32";
    A2B10G10R10UintPack32 = 68, "A2B10G10R10_UINT_PACK32";
    A2B10G10R10SintPack32 = 69, "A2B10G10R10_SINT_PACK32";
    R16Unorm = 70, "R16_UNORM";
    R16Snorm = 71, "R16_SNORM";
    R16Uscaled = 72, "R16_USCALED";
    R16Sscaled = 73, "R16_SSCALED";
    R16Uint = 74, "R16_UINT";
    R16Sint = 75, "R16_SINT";
    R16Sfloat = 76, "R16_SFLOAT";
    R16G16Unorm = 77, "R16G16_UNORM";
    R16G16Snorm = 78, "R16G16_SNORM";
    R16G16Uscaled = 79, "R16G16_USCALED";
    R16G16Sscaled = 80, "R16G16_SSCALED";
    R16G16Uint = 81, "R16G16_UINT";
    R16G16Sint = 82, "R16G16_SINT";
    R16G16Sfloat = 83, "R16G16_SFLOAT";
    R16G16B16Unorm = 84, "R16G16B16_UNORM";
    R16G16B16Snorm = 85, "R16G16B16_SNORM";
    R16G16B16Uscaled = 86, "R16G16B16_USCALED";
    R16G16B16Sscaled = 87, "R16G16B16_SSCALED";
    R16G16B16Uint = 88, "R16G16B16_UINT";
    R16G16B16Sint = 89, "R16G16B16_SINT";
    R16G16B16Sfloat = 90, "R16G16B16_SFLOAT";
    R16G16B16A16Unorm = 91, "R16G16B16A16_UNORM";
    R16G16B16A16Snorm = 92, "R16G16B16A16_SNORM";
    R16G16B16A16Uscaled = 93, "R16G16B16A16_USCALED";
    R16G16B16A16Sscaled = 94, "R16G16B16A16_SSCALED";
    R16G16B16A16Uint = 95, "R16G16B16A16_UINT";
    R16G16B16A16Sint = 96, "R16G16B16A16_SINT";
    R16G16B16A16Sfloat = 97, "R16G16B16A16_SFLOAT";
    R32Uint = 98, "R32_UINT";
    R32Sint = 99, "R32_SINT";
    R32Sfloat = 100, "R32_SFLOAT";
    R32G32Uint = 101, "R32G32_UINT";
    R32G32Sint = 102, "R32G32_SINT";
    R32G32Sfloat = 103, "R32G32_SFLOAT";
    R32G32B32Uint = 104, "R32G32B32_UINT";
    R32G32B32Sint = 105, "R32G32B32_SINT";
    R32G32B32Sfloat = 106, "R32G32B32_SFLOAT";
    R32G32B32A32Uint = 107, "R32G32B32A32_UINT";
    R32G32B32A32Sint = 108, "R32G32B32A32_SINT";
    R32G32B32A32Sfloat = 109, "R32G32B32A32_SFLOAT";
    R64Uint = 110, "R64_UINT";
    R64Sint = 111, "R64_SINT";
    B10G11R11UfloatPack32 = 122, "B10G11R11_UFLOAT_PACK32";
    E5B9G9R9UfloatPack32 = 123, "E5B9G9R9_UFLOAT_PACK32";
    D16Unorm = 124, "D16_UNORM";
    X8D24UnormPack32 = 125, "X8_D24_UNORM_PACK32";
    D32Sfloat = 126, "D32_SFLOAT";
    S8Uint = 127, "S8_UINT";
    D16UnormS8Uint = 128, "D16_UNORM_S8_UINT";
    D24UnormS8Uint = 129, "D24_UNORM_S8_UINT";
    D32SfloatS8Uint = 130, "D32_SFLOAT_S8_UINT";
    Bc1RgbUnormBlock = 131, "BC1_RGB_UNORM_BLOCK";
    Bc1RgbSrgbBlock = 132, "BC1_RGB_SRGB_BLOCK";
    Bc1RgbaUnormBlock = 133, "BC1_RGBA_UNORM_BLOCK";
    Bc1RgbaSrgbBlock = 134, "BC1_RGBA_SRGB_BLOCK";
    Bc2UnormBlock = 135, "BC2_UNORM_BLOCK";
    Bc2SrgbBlock = 136, "BC2_SRGB_BLOCK";
    Bc3UnormBlock = 137, "BC3_UNORM_BLOCK";
    Bc3SrgbBlock = 138, "BC3_SRGB_BLOCK";
    Bc4UnormBlock = 139, "BC4_UNORM_BLOCK";
    Bc4SnormBlock = 140, "BC4_SNORM_BLOCK";
    Bc5UnormBlock = 141, "BC5_UNORM_BLOCK";
    Bc5SnormBlock = 142, "BC5_SNORM_BLOCK";
    Bc6hUfloatBlock = 143, "BC6H_UFLOAT_BLOCK";
    Bc6hSfloatBlock = 144, "BC6H_SFLOAT_BLOCK";
    Bc7UnormBlock = 145, "BC7_UNORM_BLOCK";
    Bc7SrgbBlock = 146, "BC7_SRGB_BLOCK";
    A4R4G4B4UnormPack16 = 1000340000, "A4R4G4B4_UNORM_PACK16";
    A4B4G4R4UnormPack16 = 1000340001, "A4B4G4R4_UNORM_PACK16";
    A1B5G5R5UnormPack16 = 1000470000, "A1B5G5R5_UNORM_PACK16";
    A8Unorm = 1000470001, "A8_UNORM";
}
