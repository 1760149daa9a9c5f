"""Adds the commands, the formatters and the stop hook to lldb."""

from __future__ import annotations

import functools
import re

import lldb

from . import description, formatting, layout, panes, sources
from .host import NativeType, Refusal
from .layout import Native
from .lldb_host import Frame, Lldb, Type
from .scope import Globals
from .session import Session
from .values import Opaque, Value

# `step` skips these crates' functions, and their trait methods on other types.
# Older versions of lldb show `<` as `_$LT$`.
CRATES = "(shader_runtime|corosensei|half|num_traits|core|alloc|std)(::|[.][.])"
RUNTIME_FUNCTIONS = f"^(<|_[$]LT[$])?{CRATES}|^(<.* as |_[$]LT[$].*[$]u20[$]as[$]u20[$]){CRATES}|^<[a-z0-9]+>::"
RUNTIME_FUNCTIONS += "|" + layout.PLAIN_RUNTIME_FUNCTIONS

# The last is that of the target for which the script was imported last.
sessions: list[Session] = []


def show_real_sources(debugger: lldb.SBDebugger, source_files: set[str]) -> None:
    # To find a breakpoint's file, lldb takes the first entry that the real path starts with. So each file has an
    # entry of its own, and `a.wgsl2` comes before `a.wgsl`.
    for pair in sorted(sources.add(source_files).items(), key=lambda pair: -len(pair[1])):
        quoted = ('"{}"'.format(re.sub(r'(["\\`])', r"\\\1", path)) for path in pair)
        debugger.HandleCommand("settings append target.source-map {} {}".format(*quoted))


def shown_by(value: lldb.SBValue) -> Value:
    """A `PaneEntry`, an `Invocation`, a vector or a matrix, or a reference to one."""
    value, debugger = value.GetNonSyntheticValue(), Lldb(value.GetTarget())
    value = value.Dereference().GetNonSyntheticValue() if Type(value.GetType()).kind == "pointer" else value
    type = Type(value.GetType())
    try:
        if layout.INVOCATION.match(type.name):
            return Globals.of(Native(debugger, type, value.GetLoadAddress())).together()
        if layout.COOPERATIVE_MATRIX.match(type.name):
            return description.of_no_module().value(Native(debugger, type, value.GetLoadAddress()))
        data = bytes(value.GetData().uint8s)
        if len(data) != type.size:
            raise Refusal("unreadable")
        return panes.entry(data) if type.name == layout.PANE_ENTRY else description.math_value(type, data, debugger)
    except Refusal as refusal:
        return Opaque("", str(refusal))


def summary(value: lldb.SBValue, _internal: object) -> str:
    return panes.summary(shown_by(value))


class Children:
    def __init__(self, value: lldb.SBValue, _internal: object) -> None:
        self.value = value
        self.update()

    def update(self) -> bool:
        self.shown = shown_by(self.value)
        return False

    def has_children(self) -> bool:
        return self.num_children() > 0

    def num_children(self) -> int:
        return panes.count(self.shown)

    def get_child_index(self, name: str) -> int:
        return panes.index_of(self.shown, name)

    @functools.cached_property
    def entry_type(self) -> NativeType | None:
        return Lldb(self.value.GetTarget()).type_named(layout.PANE_ENTRY)

    def get_child_at_index(self, index: int) -> lldb.SBValue | None:
        target, entry = self.value.GetTarget(), self.entry_type
        if not isinstance(entry, Type) or not 0 <= index < self.num_children():
            return None
        (name, content), data = panes.child(self.shown, index), lldb.SBData()
        data.SetData(lldb.SBError(), content, target.GetByteOrder(), target.GetAddressByteSize())
        return self.value.CreateValueFromData(name, data, entry.type)

    def get_type_name(self) -> str:
        return formatting.type_name(self.shown, self.value.GetFrame().GetLineEntry().GetFileSpec().fullpath or "")


def on_stop(thread: lldb.SBThread) -> None:
    report = sessions[-1].on_stop()
    if report:
        print(report)
        frame = sessions[-1].newest_shader_frame()
        if isinstance(frame, Frame):
            thread.SetSelectedFrame(frame.frame.GetFrameID())


class StopHook:
    """For the stops that aren't the scripts' own. lldb 14 calls no hook at the first stop of a run in batch mode."""

    def __init__(self, _target: lldb.SBTarget, _arguments: lldb.SBStructuredData, _internal: object) -> None:
        pass

    def handle_stop(self, context: lldb.SBExecutionContext, _stream: lldb.SBStream) -> bool:
        on_stop(context.GetThread())
        return True


def shader(_debugger: lldb.SBDebugger, text: str, result: lldb.SBCommandReturnObject, _internal: object) -> None:
    """Look into the shader that is running. `shader` alone lists what it can do."""
    commands, (name, rest) = sessions[-1].commands, re.split(r"\b(?=\W|$)|$", text.strip(), maxsplit=1)
    try:
        if name not in commands:
            raise Refusal("\n".join(["the commands are:", *(str(it.__doc__) for it in commands.values())]))
        result.AppendMessage(commands[name](rest))
    except Refusal as refusal:
        result.SetError(str(refusal))


def plain_print(debugger: lldb.SBDebugger, text: str, result: lldb.SBCommandReturnObject, _internal: object) -> None:
    """Print a value. In a shader's frame it may be any that `shader print` shows; see `help expression` for the rest."""
    try:
        answer = sessions[-1].plain_print(text, knows_rust=False)
    except Refusal as refusal:
        result.SetError(str(refusal))
        return
    if answer is None:
        debugger.GetCommandInterpreter().HandleCommand("expression -- " + text, result)
    else:
        result.AppendMessage(answer)


def attach(debugger: lldb.SBDebugger, source_files: set[str]) -> None:
    target = debugger.GetSelectedTarget()
    sessions.append(Session(Lldb(target)))
    show_real_sources(debugger, source_files)
    matrices = f'"{layout.COOPERATIVE_MATRIX.pattern}"'
    trees = f'-x "^{layout.PANE_ENTRY}$" "::translated::([A-Za-z0-9_]+::)?Invocation$" {matrices}'
    once = [
        f'type summary add -w shader -F {__name__}.summary -x "^{layout.PANE_ENTRY}$" "{layout.MATH.pattern}" {matrices}',
        f"type synthetic add -w shader -l {__name__}.Children {trees}",
        "type category enable shader",
        f"command script add -f {__name__}.shader shader",
        *(f"command unalias {name}" for name in ("p", "print")),
        *(f"command script add -f {__name__}.plain_print {name}" for name in ("p", "print")),
    ]
    for command in [
        # lldb calls the functions above by their full names, from its own interpreter.
        f"script import {__name__}",
        "settings set target.process.thread.step-avoid-regexp " + RUNTIME_FUNCTIONS,
        # A shader's lines lie in other files than the crate that includes it.
        "settings set target.inline-breakpoint-strategy always",
        f"target stop-hook add -P {__name__}.StopHook",
        *(once if len(sessions) == 1 else []),
    ]:
        result = lldb.SBCommandReturnObject()
        debugger.GetCommandInterpreter().HandleCommand(command, result)
        print(result.GetError() or "", end="")
    Lldb.on_stop = on_stop
    sessions[-1].attach()
