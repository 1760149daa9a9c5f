"""`host` for gdb."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

import gdb

from .host import Action, Breakpoint, Kind, NativeType, Refusal, Variable

KINDS: dict[int, Kind] = {
    gdb.TYPE_CODE_FLT: "float",
    gdb.TYPE_CODE_BOOL: "bool",
    gdb.TYPE_CODE_ENUM: "enum",
    gdb.TYPE_CODE_STRUCT: "struct",
    gdb.TYPE_CODE_ARRAY: "array",
    gdb.TYPE_CODE_PTR: "pointer",
}


class Type:
    def __init__(self, type: gdb.Type) -> None:
        self.type = type.strip_typedefs()
        self.name: str = self.type.name or ""
        self.size: int = self.type.sizeof
        self.kind: Kind = KINDS.get(self.type.code, "other")
        if self.type.code == gdb.TYPE_CODE_INT:
            self.kind = "signed" if self.type.is_signed else "unsigned"

    def fields(self) -> list[tuple[str, int, NativeType]]:
        fields = self.type.fields() if self.kind == "struct" else []
        return [(field.name, field.bitpos // 8, Type(field.type)) for field in fields]

    def target(self) -> NativeType:
        return Type(self.type.target())

    def argument(self) -> NativeType:
        return Type(self.type.template_argument(0))

    def enumerators(self) -> dict[int, str]:
        return {field.enumval: field.name for field in self.type.fields()}


def address_of(symbol: gdb.Symbol, frame: gdb.Frame | None) -> int | None:
    try:
        address = (symbol.value(frame) if frame else symbol.value()).address
    except gdb.error:
        return None
    return None if address is None else int(address)


def bytes_of(value: gdb.Value) -> bytes:
    """It may lie in a register, or in gdb's history."""
    size = value.type.sizeof
    array = value.cast(gdb.selected_inferior().architecture().integer_type(8, False).array(size - 1))
    return bytes(int(array[at]) for at in range(size))


def blocks_from(block: gdb.Block | None) -> Iterator[gdb.Block]:
    while block is not None and not block.is_static:
        yield block
        block = block.superblock


def lies_in(block: gdb.Block, address: int) -> bool:
    """A block may have gaps, so its start and its end don't say."""
    around = blocks_from(gdb.block_for_pc(address) if block.start <= address < block.end else None)
    return any((it.start, it.end) == (block.start, block.end) for it in around)


class Frame:
    def __init__(self, frame: gdb.Frame) -> None:
        self.frame = frame
        self.function: str = frame.name() or ""
        place = frame.find_sal()
        self.file: str = place.symtab.fullname() if place.symtab else ""
        self.line: int = place.line
        self.pc: int = frame.pc()
        self.sp = int(frame.read_register("sp"))
        self.is_selected: bool = frame == gdb.selected_frame()

    def blocks(self) -> Iterator[gdb.Block]:
        for block in blocks_from(self.frame.block() if self.file else None):
            yield block
            if block.function is not None:
                return

    def variables(self) -> Iterator[Variable]:
        for block in self.blocks():
            for symbol in block:
                if symbol.is_variable or symbol.is_argument:
                    address = address_of(symbol, self.frame)
                    yield Variable(symbol.name, Type(symbol.type), address, functools.partial(lies_in, block))

    def bytes_of(self, variable: str) -> bytes:
        try:
            return bytes_of(self.frame.read_var(variable))
        except (gdb.error, ValueError):
            return b""

    def has_code_at(self, address: int) -> bool:
        return any(block.function is not None and lies_in(block, address) for block in self.blocks())


class Hook(gdb.Breakpoint):
    def __init__(self, action: Action, place: str, **options: object) -> None:
        super().__init__(place, **options)
        self.silent = True
        self.action = action

    def stop(self) -> bool:
        return self.action()


class Watchpoint(Hook):
    """gdb passes over a write that leaves the value as it was. So a term that changes after each hit is added to it."""

    terms = itertools.count()

    def __init__(self, action: Action, address: int, size: int) -> None:
        self.term, self.hits = f"_shader_term{next(Watchpoint.terms)}", 0
        self.read = functools.partial(Gdb().read, address, size)
        self.data = self.read()
        self.change_term()
        integer = {1: "char", 2: "short", 4: "int"}[size]
        with gdb.with_parameter("language", "c"):
            expression = f"*({integer} *) {address:#x} + ${self.term}"
            super().__init__(action, expression, type=gdb.BP_WATCHPOINT, wp_class=gdb.WP_WRITE)
        self.change_term()

    def change_term(self) -> None:
        self.hits += 1
        gdb.set_convenience_variable(self.term, self.hits << 33)

    def stop(self) -> bool:
        before, self.data = self.data, self.read()
        # Without the processor's help, gdb compares the value after every instruction.
        if self.type != gdb.BP_HARDWARE_WATCHPOINT:
            return before != self.data and self.action()
        self.change_term()
        return self.action()


class Switch:
    def __init__(self, breakpoint: gdb.Breakpoint) -> None:
        self.breakpoint = breakpoint

    def set_enabled(self, is_enabled: bool) -> None:
        if self.breakpoint.is_valid():
            self.breakpoint.enabled = is_enabled


class Gdb:
    def frames(self) -> Iterator[Frame]:
        try:
            frame = gdb.newest_frame()
            while frame is not None:
                yield Frame(frame)
                frame = frame.older()
        except gdb.error:
            return

    def thread(self) -> int:
        thread = gdb.selected_thread()
        return int(thread.global_num) if thread else 0

    def read(self, address: int, size: int) -> bytes:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""
        except (gdb.error, OverflowError):
            raise Refusal(f"can't read memory at {address:#x}") from None

    def type_named(self, name: str) -> NativeType | None:
        # `lookup_type` may find the namespace that has the type's closures.
        symbol = gdb.lookup_static_symbol(name, gdb.SYMBOL_STRUCT_DOMAIN)
        return None if symbol is None else Type(symbol.type)

    def static_named(self, name: str) -> Variable | None:
        symbol = gdb.lookup_static_symbol(name) or gdb.lookup_global_symbol(name)
        return symbol and Variable(name, Type(symbol.type), address_of(symbol, None), lambda _: True)

    def user_breakpoints_in(self, files: set[str]) -> list[Breakpoint]:
        enabled = (it for it in gdb.breakpoints() if it.visible and it.enabled and it.location is not None)
        return [Switch(it) for it in enabled if any(location.fullname in files for location in it.locations)]

    def break_in(self, function: str, action: Action) -> Breakpoint | None:
        try:
            gdb.decode_line(function)
        except gdb.error:
            return None
        return Switch(Hook(action, function, internal=True))

    def break_at(self, address: int, action: Action) -> Breakpoint:
        return Switch(Hook(action, f"*{address:#x}", internal=True))

    def watch(self, address: int, size: int, action: Action) -> int:
        return int(Watchpoint(action, address, size).number)

    def delete_watchpoint(self, number: int) -> None:
        gdb.execute(f"delete {number}")

    def resume(self) -> None:
        gdb.execute("continue")
