//! `assert_layout!`: whether a struct of the host's has its fields where a shader expects them.

use std::any::type_name;

/// Asserts that a struct of the host's has the layout that a shader gives to one of its own.
///
/// ```ignore
/// shader_runtime::assert_layout!(HostConfig, blur::Config, [size, tint, weights]);
/// ```
///
/// Each listed field must have the same offset and size in both. A field of the host's may also cover the
/// padding after it. The host's struct must be as large as the shader's, and exactly as large as the stride
/// where that is the element of an array. If the shader lays the struct out in several ways, one must match.
///
/// # Panics
///
/// With the name of the first field that differs.
#[macro_export]
macro_rules! assert_layout {
    ($host:ty, $shader:ty, [$($field:ident),* $(,)?] $(,)?) => {{
        // A field that the shader's struct lacks is a compile error.
        $(_ = ::core::mem::offset_of!($shader, $field);)*
        $crate::generated::assert_layout::<$host, $shader>(&[$((
            ::core::stringify!($field),
            ::core::mem::offset_of!($host, $field),
            $crate::generated::size_of_field(|host: &$host| &raw const host.$field),
        )),*])
    }};
}

/// A field's name, offset and size.
type Field = (&'static str, usize, usize);

/// One way in which a shader lays out a struct.
pub struct StructLayout {
    /// The size of a runtime array is 0.
    pub fields: &'static [Field],
    /// The distance between elements, where the struct is the element of an array.
    pub stride: Option<usize>,
    /// The size with the padding that may follow the last field.
    pub padded_size: usize,
}

/// A generated struct that the shader lays out in bytes.
#[diagnostic::on_unimplemented(
    message = "the shader gives `{Self}` no layout",
    label = "`assert_layout!` takes the host's struct first, and then one that lies in a block or a buffer of the shader"
)]
pub trait LaidOut {
    const LAYOUTS: &'static [StructLayout];
}

/// It takes a pointer, since there can be no reference to the field of a packed struct.
pub fn size_of_field<Host, T>(_: impl Fn(&Host) -> *const T) -> usize {
    size_of::<T>()
}

#[track_caller]
pub fn assert_layout<Host, Shader: LaidOut>(fields: &[Field]) {
    let differences = Shader::LAYOUTS.iter().map(|layout| layout.first_difference(fields, size_of::<Host>()));
    let Some(differences) = differences.collect::<Option<Vec<_>>>() else { return };
    let (_, nearest) = differences.iter().max_by_key(|(matching, _)| matching).expect("a struct has a layout");
    let which = match differences.len() {
        1 => String::new(),
        count => format!(" (in the nearest of its {count} layouts)"),
    };
    panic!("`{}` doesn't have the layout of `{}`: {nearest}{which}", type_name::<Host>(), type_name::<Shader>());
}

impl StructLayout {
    /// How many of the host's fields match before the difference, and what it is.
    fn first_difference(&self, host: &[Field], host_size: usize) -> Option<(usize, String)> {
        let of_fields = host.iter().enumerate().find_map(|(index, field)| Some((index, self.difference(field)?)));
        let least = self.fields.iter().map(|&(_, offset, size)| offset + size).max().unwrap_or(0);
        let of_whole = match self.stride {
            Some(stride) if host_size != stride => {
                Some(format!("it has {host_size} bytes, but the shader's array has an element every {stride}"))
            }
            None if host_size < least => Some(format!("it has {host_size} bytes, but the shader's has {least}")),
            _ => None,
        };
        of_fields.or(of_whole.map(|difference| (host.len(), difference)))
    }

    fn difference(&self, &(name, host_offset, host_size): &Field) -> Option<String> {
        let field = self.fields.iter().find(|field| field.0 == name.trim_start_matches("r#"));
        let &(_, offset, size) = field.expect("the macro has checked that the field exists");
        if host_offset != offset {
            return Some(format!("`{name}` is at offset {host_offset}, but the shader has it at {offset}"));
        }
        let next = self.fields.iter().map(|field| field.1).filter(|&other| other > offset).min();
        let room = next.unwrap_or(self.padded_size).saturating_sub(offset).max(size);
        if size == 0 || (size..=room).contains(&host_size) {
            return None;
        }
        let padded = if room > size { format!(", or up to {room} with the padding after it") } else { String::new() };
        Some(format!("`{name}` has {host_size} bytes, but in the shader it has {size}{padded}"))
    }
}
