"""Values and types as text."""

from __future__ import annotations

import os
import struct
from collections.abc import Callable

from .host import Refusal
from .values import (
    CODES,
    COOPERATIVE,
    UNKNOWN,
    Composite,
    Indirect,
    Number,
    Opaque,
    Scalar,
    Sequence,
    Struct,
    Type,
    Value,
)

# How many numbers of one value are shown: alone, and in a row of a list.
WHOLE = 256
BRIEF = 16

GLSL_SCALARS = {"f32": "float", "f64": "double", "f16": "float16_t", "i32": "int", "u32": "uint", "bool": "bool"}
GLSL_SCALARS.update({"bf16": "bfloat16_t", "f8e4m3": "floate4m3_t", "f8e5m2": "floate5m2_t"})


def shortest(number: float, code: str) -> str:
    """The fewest digits that read back as `number`, a float of the `struct` format `code`."""
    for digits in range(1, 18):
        rounded = float("{:.{}g}".format(number, digits))
        try:
            if struct.pack(code, rounded) == struct.pack(code, number):
                return repr(rounded)
        except OverflowError:
            pass
    return repr(number)


def number_text(value: Number, in_hexadecimal: bool) -> str:
    number = value.get()
    if isinstance(number, bool):
        return str(number).lower()
    if isinstance(number, float):
        return shortest(number, CODES.get(value.type.name, "f"))
    return hex(number % 256**value.type.size) if in_hexadecimal else str(number)


def text(value: Value, most: int = WHOLE, in_hexadecimal: bool = False) -> str:
    """All but vectors and plain matrices are cut short after `most` numbers. A cooperative matrix alone is whole."""
    if most == WHOLE and isinstance(value, Composite) and getattr(value.type, "kind", "") == COOPERATIVE:
        return "[" + ",\n ".join(text(value.part(row), 1 << 20, in_hexadecimal) for row in range(value.count)) + "]"
    left = most

    def of(value: Value) -> str:
        nonlocal left
        if not isinstance(value, Composite) or value.count == 0:
            left -= 1
        if isinstance(value, Opaque):
            return "?" if value is UNKNOWN else f"<{value.text}>"
        if isinstance(value, Number):
            return number_text(value, in_hexadecimal)
        kind = "struct" if isinstance(value.type, Struct) else value.type.kind
        parts = []
        for index in range(value.count):
            if left <= 0 and kind not in ("vector", "matrix"):
                parts.append("..." if kind == "struct" else f"... {value.count - index} more")
                break
            parts.append((value.label(index) + ": " if kind == "struct" else "") + of_part(value, index))
        return {"struct": "{{{}}}", "vector": "({})"}.get(kind, "[{}]").format(", ".join(parts))

    def of_part(whole: Composite, index: int) -> str:
        try:
            return of(whole.part(index))
        except Refusal as refusal:
            return f"<{refusal}>"

    return of(value)


def brief(value: Callable[[], Value]) -> str:
    """For a row of a list, in which the reason stands for a value that can't be had."""
    try:
        return text(value(), BRIEF)
    except Refusal as refusal:
        return f"<{refusal}>"


def type_name(value: Value, source_file: str) -> str:
    """As the language of `source_file` spells it."""
    if isinstance(value, Opaque):
        return value.type_name
    language = {".wgsl": "wgsl", ".wesl": "wgsl", ".hlsl": "hlsl", ".slang": "hlsl"}
    return spell(value.type, language.get(os.path.splitext(source_file)[1], "glsl"))


def spell(type: Type, language: str) -> str:
    if isinstance(type, Scalar):
        sized = ("int" if type.name[0] == "i" else "uint") + type.name[1:] + "_t"
        return type.name if language == "wgsl" else GLSL_SCALARS.get(type.name, sized)
    if isinstance(type, Struct):
        return type.name
    if isinstance(type, Indirect):
        return spell(type.shown_as, language)
    if type.kind == COOPERATIVE and isinstance(type.element, Sequence):
        return f"coopmat<{spell(type.element.element, language)}, {type.count}, {type.element.count}>"
    if type.kind in ("array", "row"):
        element, count = spell(type.element, language), "" if type.count is None else type.count
        if language == "wgsl":
            return f"array<{element}{count and f', {count}'}>"
        name, bracket, inner = element.partition("[")
        return f"{name}[{count}]{bracket}{inner}"
    size, component = str(type.count), type.element
    if isinstance(component, Sequence):
        size, component = f"{size}x{component.count}", component.element
    name, word = spell(component, "wgsl"), type.kind[:3]
    if language == "glsl":
        return {"f32": "", "f64": "d", "i32": "i", "u32": "u", "bool": "b"}.get(name, name) + word + size
    return f"{word}{size}<{name}>" if language == "wgsl" else spell(component, language) + size


def table(rows: list[list[str]]) -> str:
    """In columns. A row's last cell may run on into the columns that it lacks."""
    columns = range(max(map(len, rows), default=0))
    widths = [max((len(row[at]) for row in rows if at < len(row) - 1), default=0) for at in columns]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
