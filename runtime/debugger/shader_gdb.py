"""Makes gdb show a shader's own source files, values, frames and faults.

shader-runtime embeds this script in every debug build. See docs/debugging.md.
"""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Callable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

# A stand-in is the file that include_shader! writes for each source of a shader, and that the debug information
# names in its place. This matches its folder and its name.
STAND_IN = re.compile(r"([^\s,][^,\n]*?/shaders/[0-9a-f]{16}/stand-in)/([^,\n]+)")
# The opt-in checks of an operation are generated beside the shader's functions, but belong to the runtime.
RUNTIME_FUNCTIONS = r"^<?(shader_runtime|corosensei|half|num_traits|core|alloc|std|test)::|^.*::translated::checked_"

# The full names of stand-ins and of the files that they stand for.
shader_files: set[str] = set()

Action = Callable[[], object]


def is_shader_frame(frame: gdb.Frame) -> bool:
    symtab = frame.find_sal().symtab
    return symtab is not None and symtab.fullname() in shader_files


def newest_shader_frame() -> gdb.Frame | None:
    frame = gdb.newest_frame()
    while frame is not None and not is_shader_frame(frame):
        frame = frame.older()
    return frame


def show_real_sources() -> None:
    """Maps each stand-in to its real source, whose folder is named in the file `origin` beside it."""
    listing = gdb.execute("info sources -dirname /stand-in$", to_string=True)
    for folder, name in set(STAND_IN.findall(listing)):
        shader_files.add(os.path.join(folder, name))
        try:
            with open(os.path.join(os.path.dirname(folder), "origin"), encoding="utf-8") as file:
                origin = file.read()
        except OSError:
            continue
        shader_files.add(os.path.join(origin, name))
        # gdb compares the name as rustc wrote it, which may be relative to any folder above `target`.
        parts = folder.split("/")
        for recorded in ("/".join(parts[start:]) for start in range(len(parts) - 3)):
            quoted = ('"{}"'.format(re.sub(r'(["\\])', r"\\\1", path)) for path in (recorded, origin))
            gdb.execute("set substitute-path {} {}".format(*quoted))
    # An editor sets breakpoints by the real path, which gdb knows only for files that it has read in.
    for name in set(map(os.path.basename, shader_files)):
        gdb.execute("maintenance expand-symtabs " + re.sub(r"[^A-Za-z0-9]", ".", name) + "$")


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


def describe(value: gdb.Value) -> str:
    kind = value.type.strip_typedefs()
    if kind.name == "half::binary16::f16":
        return shortest(struct.unpack("e", struct.pack("H", int(value[kind.fields()[0]])))[0], "e")
    if kind.code == gdb.TYPE_CODE_STRUCT:
        brackets = "[{}]" if "::Matrix" in kind.name.split("<")[0] else "({})"
        return brackets.format(", ".join(describe(value[field]) for field in kind.fields()))
    if kind.code == gdb.TYPE_CODE_FLT:
        return shortest(float(value), "f" if kind.sizeof == 4 else "d")
    return str(value) if kind.code == gdb.TYPE_CODE_BOOL else str(int(value))


class Printer:
    NAMES = re.compile(r"half::binary16::f16$|shader_runtime::math::\w+::(Vector|Matrix)[234]<")

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return describe(self.value)

    @classmethod
    def find(cls, value: gdb.Value) -> Printer | None:
        return cls(value) if cls.NAMES.match(value.type.strip_typedefs().name or "") else None


class ShortName(FrameDecorator):
    """Shows a shader's function under its own name, without the path of Rust modules."""

    def function(self) -> object:
        name = super().function()
        return name.rsplit("::", 1)[-1] if isinstance(name, str) and is_shader_frame(self.inferior_frame()) else name


class HideRuntimeFrames:
    """Leaves the runtime's frames out of a backtrace through a shader. `bt -no-filters` has all."""

    name = "shader-runtime"
    priority = 100
    enabled = True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        if newest_shader_frame() is None:
            return frames
        return (ShortName(frame) for frame in frames if not self.is_runtime_frame(frame.inferior_frame()))

    @staticmethod
    def is_runtime_frame(frame: gdb.Frame) -> bool:
        is_named = re.match(RUNTIME_FUNCTIONS, frame.name() or "") is not None
        return not is_shader_frame(frame) and (is_named or frame.find_sal().symtab is None)


class StopOnFault(gdb.Parameter):
    """Whether a shader's fault stops the program, even one that the test catches."""

    set_doc = show_doc = "Whether a shader's fault stops the program."

    def __init__(self) -> None:
        super().__init__("shader-stop-on-fault", gdb.COMMAND_BREAKPOINTS, gdb.PARAM_BOOLEAN)
        self.value = True


class Hook(gdb.Breakpoint):
    """Calls `action` when a function of the runtime is reached, and stops if it says so."""

    def __init__(self, function: str, action: Action) -> None:
        super().__init__(function, internal=True)
        self.silent = True
        self.action = action

    def stop(self) -> bool:
        return bool(self.action())

    @classmethod
    def install(cls, function: str, action: Action) -> Hook | None:
        """Returns None if the function is missing: the linker drops those that the program never reaches."""
        try:
            gdb.decode_line(function)
        except gdb.error:
            return None
        return cls(function, action)


class Session:
    def __init__(self) -> None:
        self.muted: list[gdb.Breakpoint] = []
        self.stop_on_fault = StopOnFault()
        self.hooks: dict[str, Hook | None] = {}
        gdb.execute("skip -rfunction " + RUNTIME_FUNCTIONS, to_string=True)
        gdb.execute("set filename-display basename")
        gdb.pretty_printers.append(Printer.find)
        gdb.frame_filters[HideRuntimeFrames.name] = HideRuntimeFrames()
        gdb.events.stop.connect(self.on_stop)
        gdb.events.exited.connect(lambda _: self.unmute())

    def attach(self) -> None:
        show_real_sources()
        for function, action in [
            ("shader_runtime::check::fault::announce", lambda: self.stop_on_fault.value),
            ("shader_runtime::exec::focus::mute", self.mute),
            ("shader_runtime::exec::focus::unmute", self.unmute),
        ]:
            if self.hooks.get(function) is None:
                self.hooks[function] = Hook.install(function, action)

    def mute(self) -> None:
        for breakpoint in gdb.breakpoints():
            files = {location.fullname for location in breakpoint.locations}
            if breakpoint.visible and breakpoint.enabled and files & shader_files:
                breakpoint.enabled = False
                self.muted.append(breakpoint)

    def unmute(self) -> None:
        for breakpoint in self.muted:
            if breakpoint.is_valid():
                breakpoint.enabled = True
        self.muted = []

    def on_stop(self, event: gdb.StopEvent) -> None:
        if self.hooks.get("shader_runtime::check::fault::announce") not in getattr(event, "breakpoints", ()):
            return
        report = gdb.newest_frame().read_var("report")
        text = gdb.selected_inferior().read_memory(report["data_ptr"], int(report["length"]))
        gdb.write(f"\nShader fault: {bytes(text).decode()}\n")
        (newest_shader_frame() or gdb.newest_frame()).select()
        gdb.execute("frame")


# The script runs again whenever the program is rebuilt and reloaded.
if not hasattr(gdb, "shader_session"):
    gdb.shader_session = Session()
gdb.shader_session.attach()
