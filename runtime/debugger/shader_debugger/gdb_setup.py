"""Adds the commands, the printers and the backtrace filter to gdb."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

from . import description, formatting, layout, panes, sources
from .gdb_host import Frame, Gdb, Type, Watchpoint, bytes_of
from .host import Refusal
from .layout import Native
from .scope import Globals
from .session import Session
from .values import Value

RUNTIME_FUNCTIONS = (
    r"^<?(shader_runtime|corosensei|half|num_traits|core|alloc|std|test)::|" + layout.PLAIN_RUNTIME_FUNCTIONS
)
DEBUGGER = Gdb()
SESSION = Session(DEBUGGER)


def show_real_sources() -> None:
    listing = gdb.execute("info sources -dirname /stand-in$", to_string=True)
    for stand_in, real in sources.add(re.findall(r"[^\s,][^,\n]*?/stand-in/[^,\n]+", listing)).items():
        # gdb compares the name as rustc wrote it, which may be relative to any folder above `target`.
        parts = os.path.dirname(stand_in).split("/")
        for recorded in ("/".join(parts[start:]) for start in range(len(parts) - 3)):
            quoted = ('"{}"'.format(re.sub(r'(["\\])', r"\\\1", path)) for path in (recorded, os.path.dirname(real)))
            gdb.execute("set substitute-path {} {}".format(*quoted))
    # An editor sets breakpoints by the real path, which gdb knows only for files that it has read in.
    for name in set(map(os.path.basename, sources.shader_files)):
        gdb.execute("maintenance expand-symtabs " + re.sub(r"[^A-Za-z0-9]", ".", name) + "$")


class TextPrinter:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


class TreePrinter:
    """A value whose parts an editor can unfold."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        entry = DEBUGGER.type_named(layout.PANE_ENTRY)
        if isinstance(entry, Type):
            for index in range(panes.count(self.value)):
                name, data = panes.child(self.value, index)
                yield name, gdb.Value(data, entry.type)


def find_printer(value: gdb.Value) -> TextPrinter | TreePrinter | None:
    type = Type(value.type)
    try:
        if layout.MATH.match(type.name):
            return TextPrinter(formatting.text(description.math_value(type, bytes_of(value), DEBUGGER)))
        if layout.COOPERATIVE_MATRIX.match(type.name) and value.address is not None:
            return TreePrinter(description.of_no_module().value(Native(DEBUGGER, type, int(value.address))))
        if type.name == layout.PANE_ENTRY:
            shown = panes.entry(bytes_of(value))
            return TreePrinter(shown) if panes.is_worth_unfolding(shown) else TextPrinter(panes.summary(shown))
        if type.kind == "pointer" and layout.INVOCATION.match(type.target().name):
            return TreePrinter(Globals.of(Native(DEBUGGER, type.target(), int(value))).together())
        if layout.INVOCATION.match(type.name):
            return TreePrinter(Globals.of(Native(DEBUGGER, type, int(value.address or 0))).together())
        if type.name.startswith(layout.BUFFER) and value.address is not None:
            memory = layout.buffer_memory(Native(DEBUGGER, type, int(value.address)))
            return TextPrinter(f"Buffer({memory.length} bytes)" if memory else "Buffer(unbound)")
    except (Refusal, gdb.error) as refusal:
        return TextPrinter(f"<{refusal}>")
    return TextPrinter("<private to the runtime>") if layout.PRIVATE_TYPES.match(type.name) else None


class ShaderFrame(FrameDecorator):
    """Shows a shader's function as its source has it."""

    def function(self) -> object:
        name = super().function()
        return name.rsplit("::", 1)[-1] if isinstance(name, str) else name

    def frame_args(self) -> object:
        function = self.inferior_frame().name() or ""
        try:
            added = {it.rust_name for it in description.of_item(DEBUGGER, function).locals_of(function) if not it.name}
        except Refusal:
            added = set()
        return [it for it in super().frame_args() or [] if it.symbol().name not in added]


class HideRuntimeFrames:
    """Leaves the runtime's frames out of a backtrace through a shader. `bt -no-filters` has all."""

    name = "shader-runtime"
    priority = 100
    enabled = True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        return frames if SESSION.newest_shader_frame() is None else self.without_runtime(frames)

    @staticmethod
    def without_runtime(frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        for decorator in frames:
            frame = Frame(decorator.inferior_frame())
            if sources.is_shader_frame(frame):
                yield ShaderFrame(decorator)
            elif frame.file and not re.match(RUNTIME_FUNCTIONS, frame.function):
                yield decorator


class StopOnFault(gdb.Parameter):
    """Whether a shader's fault stops the program, even one that the test catches."""

    set_doc = show_doc = "Whether a shader's fault stops the program."

    def __init__(self) -> None:
        super().__init__("shader-stop-on-fault", gdb.COMMAND_BREAKPOINTS, gdb.PARAM_BOOLEAN)
        self.value = True

    def get_set_string(self) -> str:
        SESSION.stops_on_fault = self.value
        return ""


class Command(gdb.Command):
    def __init__(self, name: str, answer: Callable[[str], str]) -> None:
        self.answer, self.__doc__ = answer, answer.__doc__
        super().__init__(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, text: str, _is_from_terminal: bool) -> None:
        try:
            answer = self.answer(text)
        except (Refusal, gdb.error) as refusal:
            raise gdb.GdbError(str(refusal)) from None
        gdb.write(answer and answer + "\n")


class Prefix(gdb.Command):
    """Look into the shader that is running."""

    def __init__(self) -> None:
        super().__init__("shader", gdb.COMMAND_DATA, gdb.COMPLETE_COMMAND, prefix=True)


def plain_print(text: str) -> str:
    """Print a value. In a shader's frame it may be any that `shader print` shows; see `help call` for the rest."""
    answer = SESSION.plain_print(text, knows_rust=True)
    if answer is None:
        # `call` is gdb's other name for the command that this one replaces.
        gdb.execute("call " + text)
    return answer or ""


@functools.cache
def replace_print() -> None:
    """It is done only once a shader has been stopped in, so that other sessions keep gdb's own."""
    Command("print", plain_print)


def on_stop(_event: gdb.StopEvent) -> None:
    report, frame = SESSION.on_stop(), SESSION.newest_shader_frame()
    if frame is not None and not sources.is_in_c(frame):
        replace_print()
    if report:
        gdb.write(f"\n{report}\n")
        if isinstance(frame, Frame):
            frame.frame.select()
        gdb.execute("frame")


def on_exit(_event: gdb.ExitedEvent) -> None:
    SESSION.on_exit()
    # The next run has its memory elsewhere.
    for breakpoint in gdb.breakpoints():
        if isinstance(breakpoint, Watchpoint):
            breakpoint.delete()


@functools.cache
def install() -> None:
    gdb.execute("skip -rfunction " + RUNTIME_FUNCTIONS, to_string=True)
    gdb.execute("set filename-display basename")
    gdb.frame_filters[HideRuntimeFrames.name] = HideRuntimeFrames()
    gdb.events.stop.connect(on_stop)
    gdb.events.exited.connect(on_exit)
    StopOnFault()
    Prefix()
    for name, answer in SESSION.commands.items():
        Command("shader " + name, answer)


def attach() -> None:
    """Called again whenever the program is rebuilt and reloaded."""
    install()
    show_real_sources()
    SESSION.attach()
    # Rust's own printers are the program's too, and the first that knows a type prints it.
    for objfile in gdb.objfiles():
        if objfile.filename == gdb.current_progspace().filename and find_printer not in objfile.pretty_printers:
            objfile.pretty_printers.insert(0, find_printer)
