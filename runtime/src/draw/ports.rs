//! A *port* is a scalar or a vector among a shader's inputs and outputs.
//!
//! The fixed stages know no shader's types. They keep the ports of an invocation one after another as *words*,
//! one for each component and two for a 64-bit one. A word is an `f32`: a float's value, or an integer's bits.

use std::fmt;

use half::f16;

use crate::exec::program::Program;
use crate::math::vector::for_each_vector;
use crate::math::{Vector2, Vector3, Vector4};

/// The `Invocation` of a vertex or a fragment shader.
pub trait Connected: Program {
    const PORTS: &'static Ports;
    fn read_inputs(input: &mut Self::Input, ports: &mut PortReader);
    fn write_outputs(output: &Self::Output, ports: &mut PortWriter);
}

pub struct Ports {
    pub inputs: &'static [Port],
    pub outputs: &'static [Port],
    /// Whether the shader writes memory or prints.
    pub has_side_effects: bool,
    pub may_discard: bool,
    pub early_tests: bool,
    pub is_interlocked: bool,
}

impl Ports {
    pub const NONE: Ports = Ports {
        inputs: &[],
        outputs: &[],
        has_side_effects: false,
        may_discard: false,
        early_tests: false,
        is_interlocked: false,
    };
}

/// The built-ins that a draw sets or takes, by their names in SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    VertexIndex,
    InstanceIndex,
    VertexId,
    InstanceId,
    BaseVertex,
    BaseInstance,
    Position,
    PointSize,
    ClipDistance,
    CullDistance,
    Layer,
    ViewportIndex,
    FragCoord,
    FrontFacing,
    PointCoord,
    PrimitiveId,
    BaryCoordKHR,
    BaryCoordNoPerspKHR,
    FragDepth,
    SampleMask,
    FragStencilRefEXT,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Located { location: u32, component: u32, is_second_source: bool },
    BuiltIn(BuiltIn),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interpolation {
    Smooth,
    NoPerspective,
    /// The value at one vertex of the primitive. For a flat input it is the first.
    OfVertex(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Float,
    Int,
    Uint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortType {
    pub(super) kind: Kind,
    pub(super) bits: u32,
    pub(super) components: usize,
}

impl PortType {
    /// Whether each component has the very bits of its word.
    #[cfg(feature = "lanes")]
    pub(crate) const fn is_as_in_words(self) -> bool {
        self.bits == 32 && !matches!(self.kind, Kind::Bool)
    }
}

/// As GLSL spells it.
impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PortType { kind, bits, components } = *self;
        let (scalar, letter) = [("bool", "b"), ("float", "f"), ("int", "i"), ("uint", "u")][kind as usize];
        match (components, bits, kind) {
            (1, 32, _) => f.write_str(scalar),
            (1, ..) => write!(f, "{scalar}{bits}_t"),
            (_, 32, Kind::Float) => write!(f, "vec{components}"),
            (_, 32, _) => write!(f, "{letter}vec{components}"),
            _ => write!(f, "{letter}{bits}vec{components}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub(super) name: &'static str,
    pub(super) ty: PortType,
    pub(super) role: Role,
    pub(super) interpolation: Interpolation,
}

impl Port {
    pub const fn at<T: PortValue>(name: &'static str, location: u32, component: u32) -> Self {
        let role = Role::Located { location, component, is_second_source: false };
        Self { name, ty: T::TYPE, role, interpolation: Interpolation::Smooth }
    }

    pub const fn built_in<T: PortValue>(name: &'static str, built_in: BuiltIn) -> Self {
        Self { role: Role::BuiltIn(built_in), ..Self::at::<T>(name, 0, 0) }
    }

    pub const fn no_perspective(self) -> Self {
        Self { interpolation: Interpolation::NoPerspective, ..self }
    }

    pub const fn flat(self) -> Self {
        self.of_vertex(0)
    }

    pub const fn of_vertex(self, vertex: usize) -> Self {
        Self { interpolation: Interpolation::OfVertex(vertex), ..self }
    }

    pub const fn second_source(mut self) -> Self {
        if let Role::Located { is_second_source, .. } = &mut self.role {
            *is_second_source = true;
        }
        self
    }

    pub(super) fn words(&self) -> usize {
        self.ty.components * self.ty.bits.div_ceil(32) as usize
    }

    pub(super) fn location(&self) -> Option<u32> {
        if let Role::Located { location, .. } = self.role { Some(location) } else { None }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Port { name, ty, .. } = self;
        match self.role {
            Role::BuiltIn(_) => write!(f, "`{name}`"),
            Role::Located { location, component: 0, .. } => write!(f, "`{name}` ({ty} at location {location})"),
            Role::Located { location, component, .. } => {
                write!(f, "`{name}` ({ty} at location {location}, component {component})")
            }
        }
    }
}

/// Each port, after the number of its first word.
pub(super) fn numbered(ports: &'static [Port]) -> impl Iterator<Item = (usize, &'static Port)> {
    ports.iter().scan(0, |next, port| Some((std::mem::replace(next, *next + port.words()), port)))
}

pub(super) fn word_count(ports: &[Port]) -> usize {
    ports.iter().map(Port::words).sum()
}

/// The first word of each port that is this built-in. An array has several.
pub(super) fn words_of(ports: &'static [Port], built_in: BuiltIn) -> Vec<usize> {
    numbered(ports).filter(|(_, port)| port.role == Role::BuiltIn(built_in)).map(|(word, _)| word).collect()
}

pub(super) fn word_of(ports: &'static [Port], built_in: BuiltIn) -> Option<usize> {
    words_of(ports, built_in).first().copied()
}

/// The end of a sentence about a shader, with those of its outputs that have a location.
pub(super) fn listed(outputs: &[Port]) -> String {
    let names: Vec<_> = outputs.iter().filter(|port| port.location().is_some()).map(Port::to_string).collect();
    if names.is_empty() { "which writes to no location".into() } else { format!("which writes {}", names.join(", ")) }
}

/// Takes an invocation's inputs from every `step`th word.
pub struct PortReader<'a> {
    pub(super) words: &'a [f32],
    pub(super) at: usize,
    pub(super) step: usize,
    /// Says of each word whether its port stays as the test has set it. Past its end, none does.
    pub(super) kept: &'a [bool],
}

impl PortReader<'_> {
    #[inline(always)]
    pub fn read<T: PortValue>(&mut self, place: &mut T) {
        if self.at < self.kept.len() && self.kept[self.at] {
            self.at += T::TYPE.components * T::TYPE.bits.div_ceil(32) as usize;
        } else {
            *place = T::read(self);
        }
    }

    #[inline(always)]
    fn next(&mut self) -> f32 {
        self.at += self.step;
        self.words[self.at - self.step]
    }
}

/// Puts an invocation's outputs in every `step`th word.
pub struct PortWriter<'a> {
    pub(super) words: &'a mut [f32],
    pub(super) at: usize,
    pub(super) step: usize,
}

impl PortWriter<'_> {
    #[inline(always)]
    pub fn write(&mut self, value: impl PortValue) {
        value.write(self);
    }

    #[inline(always)]
    fn push(&mut self, word: f32) {
        self.words[self.at] = word;
        self.at += self.step;
    }
}

pub trait PortValue: Copy {
    const TYPE: PortType;
    fn read(ports: &mut PortReader) -> Self;
    fn write(self, ports: &mut PortWriter);
}

macro_rules! scalars {
    ($ports:ident, $value:ident; $($($scalar:ty: $kind:ident $bits:literal),+ => $read:expr, $write:expr;)+) => {$($(
        impl PortValue for $scalar {
            const TYPE: PortType = PortType { kind: Kind::$kind, bits: $bits, components: 1 };

            #[inline(always)]
            fn read($ports: &mut PortReader) -> Self {
                $read
            }

            #[inline(always)]
            fn write(self, $ports: &mut PortWriter) {
                let $value = self;
                $write
            }
        }
    )+)+};
}

scalars! { ports, value;
    f32: Float 32 => ports.next(), ports.push(value);
    f16: Float 16 => f16::from_f32(ports.next()), ports.push(value.to_f32());
    f64: Float 64 => f64::from_bits(u64::read(ports)), ports.write(value.to_bits());
    bool: Bool 32 => u32::read(ports) != 0, ports.write(u32::from(value));
    i8: Int 8, i16: Int 16, i32: Int 32, u8: Uint 8, u16: Uint 16, u32: Uint 32 =>
        ports.next().to_bits() as _, ports.push(f32::from_bits(value as _));
    i64: Int 64, u64: Uint 64 =>
        (u64::from(u32::read(ports)) | u64::from(u32::read(ports)) << 32) as _,
        [value as u32, (value >> 32) as u32].into_iter().for_each(|half| ports.write(half));
}

macro_rules! vector {
    ($vector:ident $length:literal { $($field:ident)+ }) => {
        impl<T: PortValue> PortValue for $vector<T> {
            const TYPE: PortType = PortType { components: $length, ..T::TYPE };

            #[inline(always)]
            fn read(ports: &mut PortReader) -> Self {
                Self { $($field: T::read(ports)),+ }
            }

            #[inline(always)]
            fn write(self, ports: &mut PortWriter) {
                $(self.$field.write(ports);)+
            }
        }
    };
}

for_each_vector!(vector);
