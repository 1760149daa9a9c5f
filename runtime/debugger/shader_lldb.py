"""Makes lldb show a shader's own source files, values and faults.

Load it with `command script import shader_lldb.py`, once the target exists. See docs/debugging.md.
"""

from __future__ import annotations

import os
import re
import struct

import lldb

# A stand-in is the file that include_shader! writes for each source of a shader, and that the debug information
# names in its place. This matches its folder.
STAND_IN = re.compile(r"[/\\]shaders[/\\][0-9a-f]{16}[/\\]stand-in$")
# `step` skips these crates' functions, and their trait methods on other types.
# Older versions of lldb show `<` as `_$LT$`.
CRATES = "(shader_runtime|corosensei|half|num_traits|core|alloc|std)(::|[.][.])"
RUNTIME_FUNCTIONS = f"^(<|_[$]LT[$])?{CRATES}|^(<.* as |_[$]LT[$].*[$]u20[$]as[$]u20[$]){CRATES}|^<[a-z0-9]+>::"
# The opt-in checks of an operation are generated beside the shader's functions, but belong to the runtime.
RUNTIME_FUNCTIONS += "|^.*::translated::checked_"

# The full names of stand-ins and of the files that they stand for, since lldb gives either.
shader_files: set[str] = set()
muted: list[lldb.SBBreakpoint] = []


def is_in_shader(line_entry: lldb.SBLineEntry) -> bool:
    return line_entry.GetFileSpec().fullpath in shader_files


def show_real_sources(debugger: lldb.SBDebugger) -> None:
    """Maps each stand-in to its real source, whose folder is named in the file `origin` beside it."""
    units = debugger.GetSelectedTarget().GetModuleAtIndex(0).compile_unit_iter()
    paths = {unit.GetSupportFileAtIndex(i).fullpath for unit in units for i in range(unit.GetNumSupportFiles())}
    for folder, name in (os.path.split(path) for path in paths if STAND_IN.search(os.path.dirname(path or ""))):
        shader_files.add(os.path.join(folder, name))
        try:
            with open(os.path.join(os.path.dirname(folder), "origin"), encoding="utf-8") as file:
                origin = file.read()
        except OSError:
            continue
        shader_files.add(os.path.join(origin, name))
        quoted = ('"{}"'.format(re.sub(r'(["\\`])', r"\\\1", path)) for path in (folder, origin))
        debugger.HandleCommand("settings append target.source-map {} {}".format(*quoted))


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


def describe(value: lldb.SBValue, _internal: object = None) -> str:
    value = value.GetNonSyntheticValue()
    if value.GetType().IsPointerType() or value.GetType().IsReferenceType():
        value = value.Dereference()
    kind = value.GetType().GetCanonicalType()
    flags = kind.GetTypeFlags()
    code = "e" if kind.GetName() == "half::binary16::f16" else None
    if flags & lldb.eTypeIsFloat:
        code = "f" if kind.GetByteSize() == 4 else "d"
    if code:
        return shortest(struct.unpack(code, bytes(value.GetData().uint8s))[0], code)
    if kind.GetNumberOfFields():
        brackets = "[{}]" if "::Matrix" in kind.GetName().split("<")[0] else "({})"
        return brackets.format(", ".join(describe(child) for child in value))
    if kind.GetBasicType() == lldb.eBasicTypeBool:
        return str(value.GetValue())
    return str(value.GetValueAsSigned() if flags & lldb.eTypeIsSigned else value.GetValueAsUnsigned())


def on_fault(frame: lldb.SBFrame, _location: object, _internal: object) -> bool:
    thread = frame.GetThread()
    report = frame.FindVariable("report").GetNonSyntheticValue()
    address, length = (report.GetChildMemberWithName(name).GetValueAsUnsigned() for name in ("data_ptr", "length"))
    text = thread.GetProcess().ReadMemory(address, length, lldb.SBError()) or b""
    print("Shader fault: " + text.decode())
    shader_frame = next((frame for frame in thread if is_in_shader(frame.GetLineEntry())), frame)
    print(f"The shader is in frame {shader_frame.GetFrameID()}: {shader_frame.GetLineEntry()}")
    return True


def mute(frame: lldb.SBFrame, _location: object, _internal: object) -> bool:
    for breakpoint in frame.GetThread().GetProcess().GetTarget().breakpoint_iter():
        if breakpoint.IsEnabled() and any(
            is_in_shader(location.GetAddress().GetLineEntry()) for location in breakpoint
        ):
            breakpoint.SetEnabled(False)
            muted.append(breakpoint)
    return False


def unmute(_frame: lldb.SBFrame, _location: object, _internal: object) -> bool:
    while muted:
        muted.pop().SetEnabled(True)
    return False


def __lldb_init_module(debugger: lldb.SBDebugger, _internal: object) -> None:
    target = debugger.GetSelectedTarget()
    if not target.IsValid():
        print("shader_lldb: create the target first, then import this script")
        return
    show_real_sources(debugger)
    debugger.HandleCommand("settings set target.process.thread.step-avoid-regexp " + RUNTIME_FUNCTIONS)
    # A shader's lines lie in other files than the crate that includes it.
    debugger.HandleCommand("settings set target.inline-breakpoint-strategy always")
    for names in ("^half::binary16::f16$", "^shader_runtime::math::[a-z]+::(Vector|Matrix)[234]<"):
        debugger.HandleCommand(f'type summary add -w shader -F {__name__}.describe -x "{names}"')
    debugger.HandleCommand("type category enable shader")
    for function, callback in [
        ("check::fault::announce", "on_fault"),
        ("exec::focus::mute", "mute"),
        ("exec::focus::unmute", "unmute"),
    ]:
        hook = target.BreakpointCreateByRegex(f"^shader_runtime::{function}(::h[0-9a-f]+)?$")
        hook.SetScriptCallbackFunction(f"{__name__}.{callback}")
