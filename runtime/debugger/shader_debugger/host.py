"""What the scripts need of a debugger.

They only read memory, and never ask a debugger to print or evaluate Rust, which differs between debuggers and can
crash them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

Kind = Literal["signed", "unsigned", "float", "bool", "enum", "struct", "array", "pointer", "other"]
# Called when the program gets somewhere. It says whether to stop.
Action = Callable[[], bool]


class Refusal(Exception):
    """Why a command can't do what it was asked, for the user to read."""


class NativeType(Protocol):
    """A type of the program, from its debug information."""

    name: str
    size: int
    kind: Kind

    def fields(self) -> list[tuple[str, int, NativeType]]:
        """Each field's name, offset and type, in the order of their declaration."""

    def target(self) -> NativeType:
        """An array's element, or what a pointer points at."""

    def argument(self) -> NativeType:
        """A generic type's first argument."""

    def enumerators(self) -> dict[int, str]: ...


@dataclass
class Variable:
    name: str
    type: NativeType
    # None if it lies in no memory, as in an optimised build.
    address: int | None
    is_in_scope_at: Callable[[int], bool]


class Frame(Protocol):
    function: str
    # The full path of its source file, which may be empty.
    file: str
    line: int
    pc: int
    sp: int
    is_selected: bool

    def variables(self) -> Iterator[Variable]:
        """Those in scope, innermost first."""

    def bytes_of(self, variable: str) -> bytes:
        """Also of one that lies in registers. It is empty if the frame lacks the variable."""

    def has_code_at(self, address: int) -> bool:
        """Whether the address lies in this frame's function."""


class Breakpoint(Protocol):
    def set_enabled(self, is_enabled: bool) -> None: ...


class Debugger(Protocol):
    def frames(self) -> Iterator[Frame]:
        """Of the thread that has stopped or that is selected, newest first."""

    def thread(self) -> int: ...

    def read(self, address: int, size: int) -> bytes: ...

    def type_named(self, name: str) -> NativeType | None: ...

    def static_named(self, name: str) -> Variable | None: ...

    def user_breakpoints_in(self, files: set[str]) -> list[Breakpoint]:
        """Those that are enabled."""

    def break_in(self, function: str, action: Action) -> Breakpoint | None:
        """Gives None if the function is missing: the linker drops those that the program never reaches."""

    def break_at(self, address: int, action: Action) -> Breakpoint: ...

    def watch(self, address: int, size: int, action: Action) -> int:
        """Calls `action` after each write to 1, 2 or 4 aligned bytes. Gives the watchpoint's number."""

    def delete_watchpoint(self, number: int) -> None: ...

    def resume(self) -> None: ...
