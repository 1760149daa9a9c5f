"""The names that a shader's frame can see, and their values."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass

from . import description, layout, sources
from .description import Description, Global, Local
from .host import Debugger, Frame, Refusal, Variable
from .layout import Ids, Native
from .values import Composite, Struct, Value, constant, group, load, vector_of


@dataclass
class Named:
    kind: str
    value: Callable[[], Value]


class Globals:
    """Of one `Invocation`, or without one just the module's constants."""

    def __init__(self, module: Description, invocation: Native | None) -> None:
        self.module, self.invocation = module, invocation
        entry = invocation and layout.INVOCATION.match(invocation.type.name)
        self.variables = module.entries[entry[2] or ""] if entry else []

    @staticmethod
    def of(invocation: Native) -> Globals:
        return Globals(description.of_item(invocation.debugger, invocation.type.name), invocation)

    def value(self, variable: Global) -> Value:
        assert self.invocation is not None
        if not variable.owner and variable.type is not None:
            memory = layout.workgroup_memory(self.invocation["workgroup"])
            return load(self.module.types[variable.type], memory, variable.offset)
        owner = self.invocation["shader.*" if variable.owner == "shader" else variable.owner]
        return self.module.value(owner[variable.field], variable.type)

    def members(self, variable: Global) -> dict[str, Named]:
        block = self.value(variable)
        if isinstance(block, Composite):
            parts = range(block.count if isinstance(block.type, Struct) else 0)
            return {block.label(at): Named(variable.kind, functools.partial(block.part, at)) for at in parts}
        # A buffer that is unbound still has its members' names.
        content = None if variable.type is None else self.module.types[variable.type]
        fields = content.fields if isinstance(content, Struct) else []
        return {field.name: Named(variable.kind, lambda: block) for field in fields}

    @functools.cached_property
    def listed(self) -> dict[str, Named]:
        """By the names that the source uses."""
        names: dict[str, Named] = {}
        for variable in self.variables:
            whole = {variable.name: Named(variable.kind, functools.partial(self.value, variable))}
            for name, named in (variable.is_anonymous and self.members(variable) or whole).items():
                # An input and an output may have one name.
                names[f"{variable.owner}_{name}" if name in names else name] = named
        for name in self.module.constants:
            names.setdefault(name, Named("constant", functools.partial(self.module.constants.__getitem__, name)))
        return names

    def find(self, name: str) -> Value | None:
        if name in self.listed:
            return self.listed[name].value()
        for variable in self.variables:
            if variable.name == name:
                return self.value(variable)
        # HLSL names the members of a `cbuffer` alone, and Slang has its loose uniforms in one.
        blocks = (self.members(it) for it in self.variables if it.kind in ("uniform", "push constants"))
        return next((members[name].value() for members in blocks if name in members), None)

    def together(self) -> Composite:
        return group("globals", {name: named.value for name, named in self.listed.items()})

    def as_in_rust(self, owner: str) -> Composite:
        """One struct of the `Invocation`, such as `self.input`."""
        variables = (it for it in self.variables if (it.owner or "workgroup") == owner)
        return group(owner, {it.field or it.name: functools.partial(self.value, it) for it in variables})


def built_ins(ids: Ids) -> dict[str, list[int]]:
    """A shader has only the built-ins that it uses. These stand in for the others."""
    (x, y, z), (width, height, _) = ids.local, ids.size
    lane = {"gl_SubgroupSize": [ids.subgroup_size], "gl_SubgroupInvocationID": [ids.index % ids.subgroup_size]}
    if ids.quad:
        return lane
    return {
        "gl_GlobalInvocationID": [start * size + own for start, size, own in zip(ids.workgroup, ids.size, ids.local)],
        "gl_LocalInvocationID": ids.local,
        "gl_LocalInvocationIndex": [(z * height + y) * width + x],
        "gl_WorkGroupID": ids.workgroup,
        "gl_NumWorkGroups": ids.workgroups,
        "gl_WorkGroupSize": ids.size,
        "gl_SubgroupID": [ids.index // ids.subgroup_size],
        **lane,
    }


def by_source_name(frame: Frame, described: list[Local]) -> dict[str, Variable]:
    """Rust may keep a variable past the end of its block in the source, where another of that name counts again."""
    variables = {it.name: it for it in reversed(list(frame.variables())) if it.name != "self"}
    unclear = {it.rust_name for it in described}
    in_scope = (it for it in described if it.first_line <= frame.line <= it.last_line)
    innermost_last = sorted((it for it in in_scope if it.rust_name in variables), key=lambda it: it.first_line)
    plain = {name: variable for name, variable in variables.items() if name not in unclear}
    return {**plain, **{it.name: variables[it.rust_name] for it in innermost_last if it.name}}


class Scope:
    """That of the selected frame, or else of the nearest frame that is a shader's."""

    def __init__(self, debugger: Debugger, follows_selection: bool = True) -> None:
        frames = list(debugger.frames())
        selected = next((at for at, frame in enumerate(frames) if follows_selection and frame.is_selected), 0)
        order = itertools.chain(range(selected, len(frames)), range(selected))
        level = next((at for at in order if sources.is_shader_frame(frames[at])), None)
        if level is None:
            raise Refusal("no shader is running on this thread")
        self.debugger, self.frame, self.frames = debugger, frames[level], frames[level:]
        self.module = description.of_item(debugger, self.frame.function)
        self.locals = by_source_name(self.frame, self.module.locals_of(self.frame.function))
        self.self_variable = layout.find(reversed(self.shader_frames()), layout.INVOCATION)
        self.ids_variable = layout.find(self.frames, layout.exactly(layout.IDS))
        # For another invocation: how far its stack is from this one's, and where it is in this frame's function.
        self.shift = 0
        self.pc: int | None = None

    def shader_frames(self) -> list[Frame]:
        """This frame, and the calls that have led to it within its own shader."""
        frames = list(filter(sources.is_shader_frame, self.frames))
        entry = next((at for at, frame in enumerate(frames) if self.module.is_entry_point(frame.function)), len(frames))
        return frames[: entry + 1]

    def globals(self) -> Globals:
        return Globals(self.module, layout.referent(self.self_variable, self.debugger, self.shift))

    def ids(self) -> Ids | None:
        ids = layout.referent(self.ids_variable, self.debugger, self.shift)
        return Ids.read(ids) if ids else None

    def is_plain_local(self, name: str) -> bool:
        """Whether the debugger itself knows it by this name, and as a value."""
        return name in self.locals and self.locals[name].name == name and self.locals[name].type.kind != "pointer"

    def find(self, name: str) -> Value | None:
        if name in self.locals:
            variable = self.locals[name]
            if self.shift and (self.pc is None or not variable.is_in_scope_at(self.pc)):
                raise OutOfScope
            return self.module.value(Native.of(variable, self.debugger, self.shift))
        if name == "self":
            return self.globals().together()
        found = self.globals().find(name)
        ids = self.ids() if found is None else None
        components = built_ins(ids).get(name) if ids else None
        return vector_of([constant("u32", it) for it in components]) if components else found


class OutOfScope(Exception):
    """Another invocation doesn't have the variable where it waits."""
