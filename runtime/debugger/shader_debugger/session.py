"""The `shader` commands, and what happens when the program gets to one of the runtime's hooks."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from . import formatting, invocations, layout, sources
from .expressions import Expression, Unknown
from .host import Breakpoint, Debugger, Frame, Refusal
from .scope import Scope
from .values import Composite, Number, Value

# As many as x86-64 has registers for.
MOST_WATCHPOINTS = 4


class Session:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.stops_on_fault = True
        self.hooks: dict[str, Breakpoint | None] = {}
        # The user's breakpoints in shaders are off for as long as there is a reason.
        self.reasons_to_mute: set[str] = set()
        self.muted: list[Breakpoint] = []
        # What to say at the stop that a hook has asked for.
        self.reports: list[str] = []
        self.gathering: tuple[invocations.Gathering, list[Breakpoint]] | None = None
        self.commands: dict[str, Callable[[str], str]] = {
            "print": self.print,
            "globals": self.globals,
            "invocations": self.invocations,
            "gather": self.gather,
            "watch": self.watch,
        }

    def attach(self) -> None:
        """Called again whenever the program has been rebuilt."""
        for function, action in [
            (layout.FAULT, self.on_fault),
            (layout.FAULT_IN_C, self.on_fault),
            (layout.MUTE, lambda: self.set_muted("focus", True)),
            (layout.UNMUTE, lambda: self.set_muted("focus", False)),
        ]:
            if self.hooks.get(function) is None:
                self.hooks[function] = self.debugger.break_in(function, action)

    def set_muted(self, reason: str, is_muted: bool) -> bool:
        self.reasons_to_mute = self.reasons_to_mute | {reason} if is_muted else self.reasons_to_mute - {reason}
        if self.reasons_to_mute:
            self.muted += self.debugger.user_breakpoints_in(sources.shader_files)
        for breakpoint in self.muted:
            breakpoint.set_enabled(not self.reasons_to_mute)
        self.muted = self.muted if self.reasons_to_mute else []
        return False

    def newest_shader_frame(self) -> Frame | None:
        return next(filter(sources.is_shader_frame, self.debugger.frames()), None)

    def on_fault(self) -> bool:
        hook, shader = next(self.debugger.frames()), self.newest_shader_frame()
        # A fault that the library finds for C is announced again, with its calls.
        is_repeated = shader is not None and sources.is_in_c(shader) and not hook.function.startswith(layout.FAULT_IN_C)
        if not self.stops_on_fault or is_repeated:
            return False
        self.reports.append("Shader fault: " + layout.fault_report(self.debugger, hook))
        return True

    def on_stop(self) -> str:
        """What to say, if anything. The debugger should then select the shader's frame."""
        if self.gathering is not None:
            gathering, breakpoints = self.gathering
            self.reports.insert(0, gathering.table())
            for breakpoint in breakpoints:
                breakpoint.set_enabled(False)
            self.gathering = None
            self.set_muted("gather", False)
        reports, self.reports = self.reports, []
        return "\n".join(reports)

    def on_exit(self) -> None:
        self.on_stop()
        self.set_muted("focus", False)

    def print(self, text: str) -> str:
        """shader print [/x] EXPRESSION: any variable or constant of the shader, or a part of one."""
        return printed(Scope(self.debugger), *format_and_expression(text))

    def plain_print(self, text: str, knows_rust: bool) -> str | None:
        """The answer to the debugger's own `print`, unless the debugger should give it."""
        try:
            scope, (in_hexadecimal, expression) = Scope(self.debugger), format_and_expression(text)
        except Refusal:
            return None
        is_ours = expression.needs_more_than_locals(scope) or expression.is_name() and not knows_rust
        try:
            return printed(scope, in_hexadecimal, expression) if is_ours and scope.frame.is_selected else None
        except Unknown:
            return None

    def globals(self, _text: str) -> str:
        """shader globals: the shader's resources, workgroup memory, inputs, outputs and constants."""
        scope, rows = Scope(self.debugger), []
        for name, named in scope.globals().listed.items():
            try:
                value = named.value()
                type, shown = formatting.type_name(value, scope.frame.file), formatting.text(value, formatting.BRIEF)
            except Refusal as refusal:
                type, shown = "", f"<{refusal}>"
            rows.append([named.kind, type, f"{name} = {shown}"])
        return formatting.table(sorted(rows, key=lambda row: row[0])) or "No globals."

    def invocations(self, text: str) -> str:
        """shader invocations [EXPRESSION, ...]: where each invocation of the workgroup or quad is, and its values."""
        return invocations.snapshot(self.debugger, Expression.each_of(text))

    def gather(self, text: str) -> str:
        """shader gather EXPRESSION, ...: runs on until the whole workgroup or quad has been here, for their values."""
        gathering = invocations.Gathering(self.debugger, Expression.each_of(text))
        if gathering.arrive():
            return gathering.table()
        self.set_muted("gather", True)
        at_end = self.debugger.break_in(layout.GROUP_HAS_ENDED, lambda: self.debugger.thread() == gathering.thread)
        self.gathering = (
            gathering,
            [self.debugger.break_at(gathering.address, gathering.arrive), *filter(None, [at_end])],
        )
        self.debugger.resume()
        return ""

    def watch(self, text: str) -> str:
        """shader watch EXPRESSION: stops at each line that writes this part of a buffer or of workgroup memory."""
        expression = Expression(text)
        value = expression.value(Scope(self.debugger))
        spans = watched_spans(value)
        old = formatting.text(value)

        def on_write() -> bool:
            nonlocal old
            before, old = old, formatting.text(value)
            # To write a smaller number, the runtime writes its whole word, and so its neighbours too.
            if before == old and any(size < 4 for _, size in spans):
                return False
            # The host writes memory too, and once it is freed, so may anything.
            frames = list(self.debugger.frames())
            level = next((at for at, frame in enumerate(frames) if sources.is_shader_frame(frame)), 0)
            if not any(layout.MEMORY_ACCESS.search(frame.function) for frame in frames[:level]):
                return False
            ids = Scope(self.debugger, follows_selection=False).ids()
            writer = f", by {invocations.name_of(ids)}" if ids else ""
            self.reports.append(f"Shader watchpoint: {expression.text} = {old} (was {before}){writer}")
            return True

        numbers: list[int] = []
        try:
            numbers.extend(self.debugger.watch(address, size, on_write) for address, size in spans)
        except Refusal:
            for number in numbers:
                self.debugger.delete_watchpoint(number)
            raise
        return f"Watchpoint {', '.join(map(str, numbers))}: {expression.text} = {old}"


def format_and_expression(text: str) -> tuple[bool, Expression]:
    """Whether `print` is to give hexadecimal, and of what."""
    return text.strip().startswith("/x"), Expression(text.strip().removeprefix("/x"))


def printed(scope: Scope, in_hexadecimal: bool, expression: Expression) -> str:
    value = expression.value(scope)
    shown = formatting.text(value, in_hexadecimal=in_hexadecimal)
    return f"({formatting.type_name(value, scope.frame.file)}) {expression.text} = {shown}"


def numbers_in(value: Value) -> Iterator[Number]:
    if isinstance(value, Composite):
        for index in range(value.count):
            yield from numbers_in(value.part(index))
    elif isinstance(value, Number):
        yield value


def watched_spans(value: Value) -> list[tuple[int, int]]:
    numbers = list(itertools.islice(numbers_in(value), MOST_WATCHPOINTS + 1))
    # Only buffers and workgroup memory have a length.
    if not numbers or any(number.memory.length is None for number in numbers):
        raise Refusal("only a part of a buffer or of workgroup memory can be watched this way")
    if len(numbers) > MOST_WATCHPOINTS:
        raise Refusal(f"a processor watches {MOST_WATCHPOINTS} numbers at most: pick an element or a field")
    # The runtime writes a number of 64 bits as two words, the upper one last.
    sizes = [min(number.type.size, 4) for number in numbers]
    spans = [it.memory.spans(it.offset + it.type.size - size, size)[-1] for it, size in zip(numbers, sizes)]
    if any(number.offset % size for number, size in zip(numbers, sizes)):
        raise Refusal("a processor can't watch a number that isn't aligned")
    return spans
