"""A module's names, types and constants. The translator writes them in emit/rust/debugger.rs."""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass

from . import layout
from .host import Debugger, NativeType, Refusal
from .layout import Native
from .values import (
    COOPERATIVE,
    UNKNOWN,
    Composite,
    ConstantMemory,
    Field,
    Indirect,
    Opaque,
    ProgramMemory,
    Scalar,
    Sequence,
    Struct,
    Type,
    Value,
    load,
    scalar,
)


@dataclass
class Global:
    name: str
    kind: str
    # A block without a name of its own, whose members the source names alone.
    is_anonymous: bool = False
    # The struct of the `Invocation` that has it, and its field there. Workgroup memory has an `offset` instead.
    owner: str = ""
    field: str = ""
    offset: int = 0
    # Of what lies in bytes, as an index into the types.
    type: int | None = None


@dataclass
class Local:
    """One that Rust calls otherwise than the source does, or whose name the source has for something else too."""

    rust_name: str
    # It is empty for a parameter that a check has added.
    name: str
    # Its scope in the source. It has all lines if that is unknown.
    first_line: int
    last_line: int


class Description:
    def __init__(self, text: str) -> None:
        described = json.loads(text)
        self.structs: dict[str, dict[str, str]] = {name: it["fields"] for name, it in described["structs"].items()}
        self.struct_names: dict[str, str] = {name: it["name"] or name for name, it in described["structs"].items()}
        self.locals = {name: [Local(*it) for it in locals] for name, locals in described["locals"].items()}
        self.entries = {name: [Global(**it) for it in globals] for name, globals in described["entries"].items()}
        self.mains: list[str] = described["mains"]
        self.types: list[Type] = []
        for it in described["types"]:
            if isinstance(it, str):
                self.types.append(scalar(it))
            elif "struct" in it:
                self.types.append(self.struct(it["struct"], [(n, at, self.types[of]) for n, at, of in it["fields"]]))
            else:
                self.types.append(Sequence(it["kind"], self.types[it["of"]], it["count"], it["stride"]))
        self.constants: dict[str, Value] = {
            it["name"]: load(self.types[it["type"]], ConstantMemory(bytes.fromhex(it["bytes"])), 0)
            for it in described["constants"]
        }

    def struct(self, name: str, fields: list[tuple[str, int, Type]]) -> Struct:
        """With the source's names in the place of Rust's."""
        names = self.structs.get(name, {})
        renamed = [Field(names.get(field, field), field, offset, type) for field, offset, type in fields]
        return Struct(self.struct_names.get(name, name), renamed)

    def is_entry_point(self, function: str) -> bool:
        return own_name(function) in self.mains

    def locals_of(self, function: str) -> list[Local]:
        return self.locals.get(own_name(function), [])

    def value(self, native: Native, content: int | None = None) -> Value:
        """A Rust value as the shader's. `content` is the type in the buffers that it has, if any."""
        return load(self.type_of(native.type, native.debugger, content), ProgramMemory(native.debugger), native.address)

    def type_of(self, type: NativeType, debugger: Debugger, content: int | None = None) -> Type:
        if narrow := layout.NARROW_FLOAT.match(type.name):
            return scalar(narrow[2])
        if layout.COOPERATIVE_MATRIX.match(type.name):
            rows, columns = layout.matrix_shape(type)
            row = Sequence("row", self.type_of(layout.type_at(type, "value.fill"), debugger), columns, 0)
            matrix = Sequence(COOPERATIVE, row, rows, 0)
            return Indirect(matrix, lambda at: cooperative_matrix(Native(debugger, type, at), matrix, row))
        if type.kind in ("signed", "unsigned", "float"):
            return Scalar({"signed": "i", "unsigned": "u"}.get(type.kind, "f") + str(8 * type.size), type.size)
        if type.kind == "bool":
            return Scalar("bool", type.size)
        if type.kind == "array":
            stride = type.target().size
            return Sequence(
                "array", self.type_of(type.target(), debugger, content), type.size // max(stride, 1), stride
            )
        if layout.MATH.match(type.name):
            parts = type.fields()
            kind = "matrix" if "::Matrix" in type.name.split("<")[0] else "vector"
            return Sequence(kind, self.type_of(parts[0][2], debugger), len(parts), parts[1][1] - parts[0][1])
        if type.kind == "struct" and layout.TRANSLATED in type.name.split("<")[0]:
            fields = [(name, offset, self.type_of(field, debugger)) for name, offset, field in type.fields()]
            return self.struct(type.name.rsplit("::", 1)[-1], fields)
        if type.kind == "pointer":
            return Indirect(
                self.type_of(type.target(), debugger, content),
                lambda at: self.value(Native(debugger, type, at).pointee(), content),
            )
        shown_as = Struct(handle_name(type.name), []) if content is None else self.types[content]
        return Indirect(shown_as, lambda address: self.follow(Native(debugger, type, address), content))

    def follow(self, handle: Native, content: int | None) -> Value:
        name = handle.type.name
        if name.startswith(layout.BUFFER) and content is not None:
            memory = layout.buffer_memory(handle)
            return Opaque("buffer", "unbound") if memory is None else load(self.types[content], memory, 0)
        if name in (layout.IMAGE, layout.SAMPLED_IMAGE):
            return Opaque(handle_name(name), layout.describe_image(handle))
        if name.startswith(layout.VEC):
            (start, count), element = handle.vec(), handle.type.argument()
            array = Sequence("array", self.type_of(element, handle.debugger, content), count, element.size)
            return load(array, ProgramMemory(handle.debugger), start)
        return Opaque(handle_name(name), handle_name(name))


def cooperative_matrix(native: Native, matrix: Sequence, row: Sequence) -> Value:
    start, stride, known = layout.matrix_elements(native)
    columns, memory = row.count or 0, ProgramMemory(native.debugger)

    def element(at: int) -> Value:
        return UNKNOWN if known and not known[at] else load(row.element, memory, start + at * stride)

    return Composite(matrix, matrix.count or 0, lambda y: Composite(row, columns, lambda x: element(y * columns + x)))


def own_name(function: str) -> str:
    return layout.HASH.sub("", function).rsplit("::", 1)[-1]


def handle_name(rust_type: str) -> str:
    images = {layout.IMAGE: "image", layout.SAMPLED_IMAGE: "image", layout.SAMPLER: "sampler"}
    return {**images, layout.STRUCTURE: "acceleration structure", layout.RAY_QUERY: "ray query"}.get(
        rust_type, "handle"
    )


parsed = functools.lru_cache(maxsize=16)(Description)


def of_no_module() -> Description:
    return parsed('{"structs": {}, "locals": {}, "entries": {}, "mains": [], "types": [], "constants": []}')


def math_value(type: NativeType, data: bytes, debugger: Debugger) -> Value:
    """A vector, a matrix or a narrow float from its bytes."""
    return load(of_no_module().type_of(type, debugger), ConstantMemory(data), 0)


def of_item(debugger: Debugger, path: str) -> Description:
    """Of the module that has the function or the type with this path."""
    static = debugger.static_named(path.rpartition(layout.TRANSLATED)[0] + layout.DESCRIPTION)
    if static is None:
        raise Refusal("only a shader from include_shader!, in a build with debug assertions, can be looked into")
    return parsed(Native.of(static, debugger)["json"].text())
