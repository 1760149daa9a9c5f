"""The globals as the children of `self`, which is how an editor's variables pane gets them."""

from __future__ import annotations

from . import formatting
from .host import Refusal
from .values import COOPERATIVE, Composite, Opaque, Struct, Value

# An array shows so many elements at most.
MOST_CHILDREN = 1024

# What each number in a `PaneEntry` of the runtime's stands for. They are read anew whenever they are shown.
entries: list[Value] = []


def count(value: Value) -> int:
    return min(value.count, MOST_CHILDREN) if isinstance(value, Composite) else 0


def child(value: Value, index: int) -> tuple[str, bytes]:
    """Its name, and the bytes of a `PaneEntry` for it."""
    assert isinstance(value, Composite)
    try:
        entries.append(value.part(index))
    except Refusal as refusal:
        entries.append(Opaque("", str(refusal)))
    return value.label(index), len(entries).to_bytes(8, "little")


def is_worth_unfolding(value: Value) -> bool:
    return isinstance(value, Composite) and (
        isinstance(value.type, Struct) or value.type.kind in ("array", COOPERATIVE)
    )


def entry(data: bytes) -> Value:
    """Number 0 is that of each module's own `PaneEntry`."""
    number = int.from_bytes(data, "little")
    return entries[number - 1] if 0 < number <= len(entries) else Opaque("", "nothing")


def summary(value: Value) -> str:
    return formatting.brief(lambda: value)


def index_of(value: Value, name: str) -> int:
    labels = [value.label(index) for index in range(count(value))] if isinstance(value, Composite) else []
    return labels.index(name) if name in labels else -1
