"""`host` for lldb."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

import lldb

from . import layout
from .host import Action, Breakpoint, Kind, NativeType, Refusal, Variable

# By the id of each breakpoint and watchpoint of the scripts' own, since lldb calls only functions that it can name.
on_break: dict[int, Action] = {}
on_watch: dict[int, Action] = {}


def kind_of(type: lldb.SBType) -> Kind:
    flags, category = type.GetTypeFlags(), type.GetTypeClass()
    if type.IsPointerType() or type.IsReferenceType():
        return "pointer"
    if category == lldb.eTypeClassBuiltin and type.GetBasicType() == lldb.eBasicTypeBool:
        return "bool"
    if category == lldb.eTypeClassBuiltin and flags & lldb.eTypeIsInteger:
        return "signed" if flags & lldb.eTypeIsSigned else "unsigned"
    if category == lldb.eTypeClassBuiltin and flags & lldb.eTypeIsFloat:
        return "float"
    kinds: dict[int, Kind] = {lldb.eTypeClassStruct: "struct", lldb.eTypeClassArray: "array"}
    return "enum" if category == lldb.eTypeClassEnumeration else kinds.get(category, "other")


class Type:
    def __init__(self, type: lldb.SBType) -> None:
        self.type = type.GetCanonicalType().GetUnqualifiedType()
        self.name: str = self.type.GetName() or ""
        self.size: int = self.type.GetByteSize()
        self.kind = kind_of(self.type)

    def fields(self) -> list[tuple[str, int, NativeType]]:
        return [(field.GetName(), field.GetOffsetInBytes(), Type(field.GetType())) for field in self.type.fields]

    def target(self) -> NativeType:
        return Type(self.type.GetArrayElementType() if self.kind == "array" else self.type.GetPointeeType())

    def argument(self) -> NativeType:
        return Type(self.type.GetTemplateArgumentType(0))

    def enumerators(self) -> dict[int, str]:
        return {member.GetValueAsUnsigned(): member.GetName() for member in self.type.GetEnumMembers()}


def address_of(value: lldb.SBValue) -> int | None:
    address: int = value.GetLoadAddress()
    return None if address == lldb.LLDB_INVALID_ADDRESS else address


class Frame:
    def __init__(self, frame: lldb.SBFrame) -> None:
        self.frame, thread = frame, frame.GetThread()
        self.target = thread.GetProcess().GetTarget()
        self.function: str = frame.GetFunctionName() or ""
        self.file: str = frame.GetLineEntry().GetFileSpec().fullpath or ""
        self.line: int = frame.GetLineEntry().GetLine()
        self.pc: int = frame.GetPC()
        self.sp: int = frame.GetSP()
        self.is_selected: bool = frame.GetFrameID() == thread.GetSelectedFrame().GetFrameID()

    def lies_in(self, block: lldb.SBBlock, address: int) -> bool:
        index: int = block.GetRangeIndexForBlockAddress(self.target.ResolveLoadAddress(address))
        return index < int(block.GetNumRanges())

    def variables(self) -> Iterator[Variable]:
        block = self.frame.GetBlock()
        while block.IsValid():
            for value in block.GetVariables(self.frame, True, True, False, lldb.eNoDynamicValues):
                raw, scope = value.GetNonSyntheticValue(), functools.partial(self.lies_in, block)
                yield Variable(raw.GetName() or "", Type(raw.GetType()), address_of(raw), scope)
            block = lldb.SBBlock() if block.IsInlined() else block.GetParent()

    def bytes_of(self, variable: str) -> bytes:
        return bytes(self.frame.FindVariable(variable).GetNonSyntheticValue().GetData().uint8s)

    def has_code_at(self, address: int) -> bool:
        return self.lies_in(self.frame.GetFunction().GetBlock(), address)


class Switch:
    def __init__(self, breakpoint: lldb.SBBreakpoint) -> None:
        self.breakpoint = breakpoint

    def set_enabled(self, is_enabled: bool) -> None:
        self.breakpoint.SetEnabled(is_enabled)


class Lldb:
    # The thread of the breakpoint or the watchpoint that is being handled, which lldb hasn't selected yet.
    stopped: lldb.SBThread | None = None
    # Called when one of them stops the program.
    on_stop: Callable[[lldb.SBThread], None]

    def __init__(self, target: lldb.SBTarget) -> None:
        self.target = target

    def current_thread(self) -> lldb.SBThread:
        return Lldb.stopped or self.target.GetProcess().GetSelectedThread()

    def frames(self) -> Iterator[Frame]:
        return map(Frame, self.current_thread())

    def thread(self) -> int:
        return int(self.current_thread().GetThreadID())

    def read(self, address: int, size: int) -> bytes:
        data = self.target.GetProcess().ReadMemory(address % 2**64, size, lldb.SBError()) if size else b""
        if data is None or len(data) != size:
            raise Refusal(f"can't read memory at {address:#x}")
        return bytes(data)

    def type_named(self, name: str) -> NativeType | None:
        return next((Type(it) for it in self.target.FindTypes(name) if it.GetName() == name), None)

    def static_named(self, name: str) -> Variable | None:
        for value in self.target.FindGlobalVariables(name.rsplit("::", 1)[-1], 1 << 20):
            if layout.HASH.sub("", value.GetName()) == name:
                return Variable(name, Type(value.GetType()), address_of(value), lambda _: True)
        return None

    def user_breakpoints_in(self, files: set[str]) -> list[Breakpoint]:
        def is_in_files(location: lldb.SBBreakpointLocation) -> bool:
            return location.GetAddress().GetLineEntry().GetFileSpec().fullpath in files

        enabled = (it for it in self.target.breakpoint_iter() if it.IsEnabled() and it.GetID() not in on_break)
        return [Switch(it) for it in enabled if any(map(is_in_files, it))]

    def hook(self, breakpoint: lldb.SBBreakpoint, action: Action) -> Breakpoint:
        on_break[breakpoint.GetID()] = action
        # A command for all breakpoints then passes it over.
        name = lldb.SBBreakpointName(self.target, "shader")
        for allow in (name.SetAllowDelete, name.SetAllowDisable, name.SetAllowList):
            allow(False)
        breakpoint.AddName("shader")
        breakpoint.SetScriptCallbackFunction(f"{__name__}.at_breakpoint")
        return Switch(breakpoint)

    def break_in(self, function: str, action: Action) -> Breakpoint | None:
        breakpoint = self.target.BreakpointCreateByRegex(f"^{function}(::h[0-9a-f]+)?$")
        if breakpoint.GetNumLocations() == 0:
            self.target.BreakpointDelete(breakpoint.GetID())
            return None
        return self.hook(breakpoint, action)

    def break_at(self, address: int, action: Action) -> Breakpoint:
        return self.hook(self.target.BreakpointCreateByAddress(address), action)

    def watch(self, address: int, size: int, action: Action) -> int:
        error = lldb.SBError()
        number: int = self.target.WatchAddress(address, size, False, True, error).GetID()
        if error.Fail():
            raise Refusal(error.GetCString())
        on_watch[number] = action
        # With `-F`, lldb drops the function's result and always stops.
        call = f"return {__name__}.at_watchpoint(frame, wp)"
        self.target.GetDebugger().HandleCommand(f"watchpoint command add -s python -o '{call}' {number}")
        return number

    def delete_watchpoint(self, number: int) -> None:
        self.target.DeleteWatchpoint(number)

    def resume(self) -> None:
        self.target.GetDebugger().HandleCommand("process continue")


def act(frame: lldb.SBFrame, action: Action) -> bool:
    Lldb.stopped = frame.GetThread()
    try:
        stops = action()
        if stops:
            Lldb.on_stop(frame.GetThread())
        return stops
    finally:
        Lldb.stopped = None


def at_breakpoint(frame: lldb.SBFrame, location: lldb.SBBreakpointLocation, _internal: object) -> bool:
    return act(frame, on_break[location.GetBreakpoint().GetID()])


def at_watchpoint(frame: lldb.SBFrame, watchpoint: lldb.SBWatchpoint) -> bool:
    return act(frame, on_watch[watchpoint.GetID()])
