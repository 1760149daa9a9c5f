"""Names with fields, swizzles, indices and ranges, and enough arithmetic for an index.

That much of a shading language is Python's syntax too, so Python's parser reads it. Nothing is executed.
"""

from __future__ import annotations

import ast
import math
import operator
import re
from collections.abc import Callable

from .host import Refusal
from .scope import Scope
from .values import Composite, Number, Sequence, Struct, Value, constant, vector_of

ARITHMETIC: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: math.fmod,
}
# Shaders round a quotient towards zero.
ON_INTEGERS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    ast.Mod: lambda a, b: abs(a) % abs(b) * (1 if a >= 0 else -1),
    ast.LShift: lambda a, b: a << min(b, 64),
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
SYNTAX = "an expression has names, fields, swizzles, indices, ranges such as [4:8], and arithmetic on numbers"


class Unknown(Refusal):
    """The text is no expression of the shader's, though it may be one of the debugger's."""


class Expression:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        # Each name gets an underscore, since it may be a keyword of Python's. Integers lose their suffix.
        python = re.sub(r"\b(0[xX][0-9a-fA-F]+|\d+)[uUi]\b", r"\1", self.text)
        try:
            self.tree = ast.parse(re.sub(r"\b(?=[^\W\d])", "_", python), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise Unknown(f"can't read `{self.text}`: {SYNTAX}") from None

    @staticmethod
    def each_of(text: str) -> list[Expression]:
        return [Expression(part) for part in text.split(",")] if text.strip() else []

    def is_name(self) -> bool:
        return isinstance(self.tree, ast.Name)

    def needs_more_than_locals(self, scope: Scope) -> bool:
        """Whether the debugger's own `print` would fail, or know less of the shader."""
        names = (node.id[1:] for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return isinstance(self.tree, (ast.Attribute, ast.Subscript)) or not all(map(scope.is_plain_local, names))

    def value(self, scope: Scope) -> Value:
        return evaluate(self.tree, scope)


def evaluate(node: ast.expr, scope: Scope) -> Value:
    if isinstance(node, ast.Name):
        found = scope.find(node.id[1:])
        if found is None:
            raise Unknown(f"no `{node.id[1:]}` is in scope. `shader globals` lists what the module has")
        return found
    if isinstance(node, ast.Attribute):
        name, is_of_self = node.attr[1:], isinstance(node.value, ast.Name) and node.value.id == "_self"
        if is_of_self and name in ("input", "output", "private", "shader", "workgroup"):
            return scope.globals().as_in_rust(name)
        return member(composite(node.value, scope), name)
    if isinstance(node, ast.Subscript):
        return element(composite(node.value, scope), node.slice, scope)
    result = arithmetic(node, scope)
    if isinstance(result, int) and not -(2**63) <= result < 2**63:
        raise Refusal("the result has more than 64 bits")
    return constant("i64" if isinstance(result, int) else "f64", result)


def composite(node: ast.expr, scope: Scope) -> Composite:
    value = evaluate(node, scope)
    if not isinstance(value, Composite):
        raise Refusal("a number has no parts" if isinstance(value, Number) else f"it has no parts: <{value.text}>")
    return value


def member(whole: Composite, name: str) -> Value:
    if isinstance(whole.type, Struct):
        for names in ([it.name for it in whole.type.fields], [it.rust_name for it in whole.type.fields]):
            if name in names:
                return whole.part(names.index(name))
        raise Unknown(f"there is no field `{name}`, only " + ", ".join(it.name for it in whole.type.fields))
    for letters in ("xyzw", "rgba", "stpq"):
        if whole.type.kind == "vector" and len(name) <= 4 and set(name) <= set(letters[: whole.count]):
            return vector_of([whole.part(letters.index(letter)) for letter in name])
    raise Unknown(f"this {whole.type.kind} of {whole.count} has no `{name}`")


def element(whole: Composite, index: ast.expr, scope: Scope) -> Value:
    if isinstance(whole.type, Struct):
        raise Refusal("a struct takes no index")

    def position(node: ast.expr, limit: int) -> int:
        at = number(node, scope)
        if not isinstance(at, int) or not 0 <= at < limit:
            raise Refusal(f"the index is {at} but the length is {whole.count}")
        return at

    if not isinstance(index, ast.Slice):
        return whole.part(position(index, whole.count))
    if index.step is not None:
        raise Unknown(SYNTAX)
    start = position(index.lower, whole.count + 1) if index.lower else 0
    count = max(0, (position(index.upper, whole.count + 1) if index.upper else whole.count) - start)
    return Composite(Sequence("array", whole.type.element, count, 0), count, lambda at: whole.part(start + at))


def number(node: ast.expr, scope: Scope) -> int | float:
    value = evaluate(node, scope)
    if not isinstance(value, Number):
        raise Refusal("only a single number can be an index or an operand")
    return value.get()


def arithmetic(node: ast.expr, scope: Scope) -> int | float:
    if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
        return node.value
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -number(node.operand, scope)
    if isinstance(node, ast.BinOp):
        left, right, kind = number(node.left, scope), number(node.right, scope), type(node.op)
        try:
            if isinstance(left, int) and isinstance(right, int) and kind in ON_INTEGERS:
                return ON_INTEGERS[kind](left, right)
            if kind in ARITHMETIC:
                return ARITHMETIC[kind](left, right)
        except (ArithmeticError, ValueError) as error:
            raise Refusal(str(error)) from None
    raise Unknown(SYNTAX)
