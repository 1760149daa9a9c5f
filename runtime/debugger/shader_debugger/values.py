"""A shader's types and values. Nothing is read until it is shown, so a huge buffer costs nothing."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Union

from .host import Debugger, Refusal

# The `struct` module's code for each scalar, by its name in Rust.
CODES = {"i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I", "i64": "q", "u64": "Q"}
CODES.update({"f16": "e", "f32": "f", "f64": "d"})
# The small floats, by their size. Each is read through a wider float.
SMALL_FLOATS = {"bf16": 2, "f8e4m3": 1, "f8e5m2": 1}
COOPERATIVE = "cooperative matrix"


@dataclass
class Scalar:
    name: str
    size: int


@dataclass
class Sequence:
    # `vector`, `matrix` or `array`, or `COOPERATIVE` and its `row`.
    kind: str
    element: Type
    # None if it goes on to the end of its buffer.
    count: int | None
    stride: int


@dataclass
class Field:
    name: str
    rust_name: str
    offset: int
    type: Type


@dataclass
class Struct:
    name: str
    fields: list[Field]


@dataclass
class Indirect:
    """A reference or a handle. `follow` takes its address."""

    # What the source calls its type.
    shown_as: Type
    follow: Callable[[int], Value]


Type = Union[Scalar, Sequence, Struct, Indirect]


@dataclass
class ProgramMemory:
    debugger: Debugger
    start: int = 0
    length: int | None = None
    # The distance from each word to the next. Workgroup memory has the race check's data between them.
    word_stride: int = 4

    def spans(self, offset: int, size: int) -> list[tuple[int, int]]:
        """The address and the size of each piece of these bytes."""
        if self.length is not None and offset + size > self.length:
            raise Refusal(f"past the end of the buffer's {self.length} bytes")
        if self.word_stride == 4:
            return [(self.start + offset, size)]
        starts = [at for at in range(offset, offset + size) if at == offset or at % 4 == 0]
        ends = [*starts[1:], offset + size]
        return [(self.start + at // 4 * self.word_stride + at % 4, end - at) for at, end in zip(starts, ends)]

    def read(self, offset: int, size: int) -> bytes:
        return b"".join(self.debugger.read(*span) for span in self.spans(offset, size))


@dataclass
class ConstantMemory:
    data: bytes
    length: None = None

    def spans(self, _offset: int, _size: int) -> list[tuple[int, int]]:
        raise Refusal("that is a constant")

    def read(self, offset: int, size: int) -> bytes:
        return self.data[offset : offset + size]


Memory = Union[ProgramMemory, ConstantMemory]


@dataclass
class Number:
    type: Scalar
    memory: Memory
    offset: int

    def get(self) -> int | float | bool:
        data = self.memory.read(self.offset, self.type.size)
        if self.type.name == "bool":
            return any(data)
        if self.type.name in SMALL_FLOATS:
            return small_float(self.type.name, data)
        number: int | float = struct.unpack("<" + CODES[self.type.name], data)[0]
        return number


@dataclass
class Composite:
    type: Sequence | Struct
    count: int
    part: Callable[[int], Value]

    def label(self, index: int) -> str:
        if isinstance(self.type, Struct):
            return self.type.fields[index].name
        return "xyzw"[index] if self.type.kind == "vector" else f"[{index}]"


@dataclass
class Opaque:
    """An image, a sampler, or what isn't bound."""

    type_name: str
    text: str


Value = Union[Number, Composite, Opaque]

# An element of a cooperative matrix that another invocation may have changed.
UNKNOWN = Opaque("unknown", "another invocation holds it")


def scalar(name: str) -> Scalar:
    """As it lies in a buffer, where a `bool` has four bytes."""
    return Scalar(name, 4 if name == "bool" else SMALL_FLOATS.get(name) or struct.calcsize(CODES[name]))


def small_float(name: str, data: bytes) -> float:
    """A `bf16` is the upper half of an `f32`, and an `f8e5m2` that of an `f16`. An `f8e4m3` has no infinity."""
    if name != "f8e4m3":
        return float(struct.unpack("<f" if name == "bf16" else "<e", bytes(len(data)) + data)[0])
    sign, size = data[0] & 0x80, data[0] & 0x7F
    return math.nan if size == 0x7F else 256 * float(struct.unpack("<e", struct.pack("<H", sign << 8 | size << 7))[0])


def constant(name: str, number: float) -> Number:
    return Number(scalar(name), ConstantMemory(struct.pack("<" + CODES[name], number)), 0)


def vector_of(components: list[Value]) -> Value:
    first = components[0]
    if len(components) == 1 or not isinstance(first, Number):
        return first
    return Composite(Sequence("vector", first.type, len(components), 0), len(components), components.__getitem__)


def group(name: str, members: dict[str, Callable[[], Value]]) -> Composite:
    """A struct whose fields lie anywhere."""
    fields = [Field(member, member, 0, Struct("", [])) for member in members]
    return Composite(Struct(name, fields), len(fields), lambda index: members[fields[index].name]())


def extent(type: Type) -> int:
    """The end of the last byte that holds data."""
    if isinstance(type, Sequence):
        return (type.count - 1) * type.stride + extent(type.element) if type.count else 0
    if isinstance(type, Struct):
        return max((field.offset + extent(field.type) for field in type.fields), default=0)
    return type.size if isinstance(type, Scalar) else 0


def load(type: Type, memory: Memory, offset: int) -> Value:
    if isinstance(type, Scalar):
        return Number(type, memory, offset)
    if isinstance(type, Indirect):
        return type.follow(offset)
    if isinstance(type, Struct):
        fields = type.fields
        return Composite(type, len(fields), lambda at: load(fields[at].type, memory, offset + fields[at].offset))
    element, count, stride = type.element, type.count, type.stride
    if count is None:
        count = max(0, ((memory.length or 0) - offset - extent(element)) // max(stride, 1) + 1)
    return Composite(type, count, lambda index: load(element, memory, offset + index * stride))
