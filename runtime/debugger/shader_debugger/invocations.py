"""The invocations of a workgroup or a quad as a table.

Each invocation that can wait has a stack of its own. They all run the same code, and a frame has a fixed size. So
where two have made the same calls, each variable lies at the same distance from the top of both stacks.
"""

from __future__ import annotations

import copy
import itertools

from . import formatting, layout
from .expressions import Expression, Unknown
from .host import Debugger, Frame, Refusal
from .layout import POINTER_BYTES, Ids, Native
from .scope import OutOfScope, Scope

# A call's return address is among the registers that the callee saves, so within this many bytes of the caller's frame.
SAVED_BYTES = 256


def point(components: list[int]) -> str:
    return "({})".format(", ".join(map(str, components)))


def pixel(quad: list[int], index: int) -> list[int]:
    return [quad[0] + index % 2, quad[1] + index // 2]


def name_of(ids: Ids) -> str:
    if ids.quad:
        return "pixel " + point(pixel(ids.quad, ids.index))
    return f"invocation {point(ids.local)} of workgroup {point(ids.workgroup)}"


class Group:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger, self.frames = debugger, list(debugger.frames())
        self.local_ids = layout.local_ids(debugger, self.frames)
        # No invocation is running at a fault that the scheduler finds.
        ids = self.find(layout.IDS)
        self.ids = Ids.read(ids) if ids else None

    def find(self, type_name: str) -> Native | None:
        return layout.referent(layout.find(self.frames, layout.exactly(type_name)), self.debugger)

    def label(self, index: int) -> str:
        quad = self.ids.quad if self.ids else None
        return point(pixel(quad, index) if quad else self.local_ids[index])

    def table(self, expressions: list[Expression], rows: list[list[str]], running: int | None) -> str:
        """`rows` has for each invocation its state, and then its values if it has any."""
        is_quad = self.ids is not None and self.ids.quad is not None
        lines = [["", "pixel" if is_quad else "local id", "", *(expression.text for expression in expressions)]]
        # Neighbours that have one state and no values share a line.
        runs = itertools.groupby(enumerate(rows), lambda it: it if it[1][1:] or it[0] == running else it[1])
        for _, run in runs:
            (first, row), *rest = run
            label = self.label(first) + (f" to {self.label(rest[-1][0])}" if rest else "")
            lines.append(["*" if first == running else "", label, *row])
        title = f"workgroup {point(self.ids.workgroup)}\n" if self.ids and not is_quad and rows[1:] else ""
        return title + formatting.table(lines)


def checked(expressions: list[Expression], scope: Scope) -> Scope:
    """Refuses a misspelt name once, and not in every row."""
    for expression in expressions:
        try:
            expression.value(scope)
        except Unknown:
            raise
        except Refusal:
            continue
    return scope


def cells(expressions: list[Expression], scope: Scope) -> list[str]:
    def cell(expression: Expression) -> str:
        try:
            return formatting.brief(lambda: expression.value(scope))
        except OutOfScope:
            return "-"

    return list(map(cell, expressions))


def saved_words(debugger: Debugger, frame: Frame, shift: int) -> list[int]:
    """What lies just below a frame, nearest first."""
    data = debugger.read(frame.sp + shift - SAVED_BYTES, SAVED_BYTES)
    return [int.from_bytes(data[at - POINTER_BYTES : at], "little") for at in range(SAVED_BYTES, 0, -POINTER_BYTES)]


def in_other_invocation(scope: Scope, shift: int) -> Scope:
    """The same scope on a suspended stack. Its locals count only if the same calls have led there."""
    other = copy.copy(scope)
    other.shift = shift
    for caller in scope.shader_frames()[1:]:
        own, theirs = (saved_words(scope.debugger, caller, it) for it in (0, shift))
        if caller.pc not in own or theirs[own.index(caller.pc)] != caller.pc:
            return other
    returns = (word - 1 for word in saved_words(scope.debugger, scope.frame, shift) if word)
    other.pc = next(filter(scope.frame.has_code_at, returns), None)
    return other


def snapshot(debugger: Debugger, expressions: list[Expression]) -> str:
    """Where each invocation is now, and its values there."""
    group = Group(debugger)
    scope = checked(expressions, Scope(debugger)) if expressions else None
    scheduler, fibers = group.find(layout.SCHEDULER), group.find(layout.FIBERS)
    running = group.ids.index if group.ids else None
    members = layout.members(scheduler, fibers) if scheduler and fibers else []
    rows = [[member.state] for member in members] or [["isn't running"] for _ in group.local_ids]
    if scope and running is not None:
        for row, member in zip(rows, members):
            if member.is_suspended:
                row += cells(expressions, in_other_invocation(scope, member.stack_top - members[running].stack_top))
    if running is not None:
        rows[running] = ["runs", *(cells(expressions, scope) if scope else [])]
    advice = "\nNothing here makes invocations wait, so they run one after another. Try `shader gather`."
    return group.table(expressions, rows, running) + (advice if len(rows) > 1 and not members else "")


class Gathering:
    """The values that each invocation of a group has when it next gets to where one of them is now."""

    def __init__(self, debugger: Debugger, expressions: list[Expression]) -> None:
        self.debugger, self.expressions, self.thread = debugger, expressions, debugger.thread()
        self.group = Group(debugger)
        self.address = checked(expressions, Scope(debugger, follows_selection=False)).frame.pc
        if self.address != self.group.frames[0].pc:
            raise Refusal("stop at a line of the shader first")
        self.rows: dict[int, list[str]] = {}
        # The invocation that came last of all, and so is still here.
        self.last: int | None = None

    def arrive(self) -> bool:
        """Says whether all have arrived."""
        if self.debugger.thread() != self.thread:
            return False
        scope = Scope(self.debugger, follows_selection=False)
        ids = scope.ids()
        if ids and ids.index not in self.rows:
            self.rows[ids.index] = ["", *cells(self.expressions, scope)]
            self.last = ids.index if len(self.rows) == len(self.group.local_ids) else None
        return self.last is not None

    def table(self) -> str:
        rows = [self.rows.get(index, ["hasn't come by since"]) for index in range(len(self.group.local_ids))]
        return self.group.table(self.expressions, rows, self.last)
