"""All that the scripts know of the runtime's private types and functions, and of the standard library's.

Offsets come from the debug information. The names are listed here, and a test looks each one up with `missing`.
"""

from __future__ import annotations

import itertools
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass

from .host import Debugger, Frame, NativeType, Refusal, Variable
from .values import ProgramMemory

RUNTIME = "shader_runtime::"
# The scripts are for 64-bit programs.
POINTER_BYTES = 8

# The functions that exist for the scripts to break in. The first two have the variable `report`.
FAULT = RUNTIME + "check::fault::announce"
FAULT_IN_C = "sr_announce"
MUTE = RUNTIME + "exec::focus::mute"
UNMUTE = RUNTIME + "exec::focus::unmute"
GROUP_HAS_ENDED = RUNTIME + "exec::focus::group_has_ended"
FUNCTIONS = [FAULT, MUTE, UNMUTE, GROUP_HAS_ENDED]

# Generated code. The opt-in checks of an operation stand beside the shader's functions, but belong to the runtime.
TRANSLATED = "::translated::"
DESCRIPTION = "::SHADER_DESCRIPTION"
CHECKED_OPERATION = "^.*::translated::checked_|^fn_checked_"
# What a step skips besides the crates' functions. A large value is copied by the C library, which may have
# debug information.
PLAIN_RUNTIME_FUNCTIONS = "^sr_|^__mem(cpy|move|set)_|" + CHECKED_OPERATION
FUNCTION_IN_C = re.compile("fn_(?!checked_)")
INVOCATION = re.compile(r"(.*)::translated::(?:(\w+)::)?Invocation$")
# lldb shows the hash at the end of a symbol.
HASH = re.compile(r"::h[0-9a-f]{16}$")
# Each access to a buffer or to workgroup memory passes through such a function.
MEMORY_ACCESS = re.compile(r"shader_runtime(::|\.\.)memory")

# These patterns are in the syntax that lldb knows too.
NARROW_FLOAT = re.compile("^(half::[a-z0-9]+|shader_runtime::math::small_floats)::(f16|bf16|f8e4m3|f8e5m2)$")
MATH = re.compile(NARROW_FLOAT.pattern + "|^shader_runtime::math::[a-z]+::(Vector|Matrix)[234]<")
COOPERATIVE_MATRIX = re.compile("^shader_runtime::cooperative::CooperativeMatrix<")
BUFFER = RUNTIME + "memory::buffer::Buffer<"
IMAGE = RUNTIME + "image::handle::Image"
SAMPLED_IMAGE = RUNTIME + "image::sampler::SampledImage"
SAMPLER = RUNTIME + "image::sampler::Sampler"
STRUCTURE = RUNTIME + "acceleration::structure::AccelerationStructure"
RAY_QUERY = RUNTIME + "acceleration::query::RayQuery"
VEC = "alloc::vec::Vec<"
# Rust's own printers abort gdb 13 on these, or show a mass of the runtime's data.
PRIVATE_TYPES = re.compile(
    r"(alloc::(rc|sync)::\w+<)?shader_runtime::((memory|race|rays|image::(view|store))::|acceleration::\w+::Scene)"
)

DESCRIPTION_TYPE = RUNTIME + "debugger::Description"
PANE_ENTRY = RUNTIME + "debugger::PaneEntry"
WORKGROUP = RUNTIME + "memory::workgroup::Workgroup"
STORAGE = RUNTIME + "memory::storage::Storage"
VIEW = RUNTIME + "image::view::View"
IDS = RUNTIME + "exec::ids::Ids"
SCHEDULER = RUNTIME + "exec::scheduler::Scheduler"
FIBERS = RUNTIME + "threads::fiber::Fibers"
SITE = RUNTIME + "check::site::Site"

# The fields that are read, by the type that they start from. `*` follows a pointer, a `Box` or an `Rc`.
FIELDS = {
    DESCRIPTION_TYPE: ["json.data_ptr", "json.length", "pane_entry.number"],
    WORKGROUP: ["__0.*.cells.data_ptr.*.value", "__0.*.cells.length"],
    STORAGE: ["words.data_ptr", "length"],
    VIEW: ["shape.extent", "format"],
    IDS: ["index", "local", "size", "workgroup", "workgroups", "subgroup_size", "quad"],
    SCHEDULER: ["statuses.data_ptr.*.value.value", "statuses.length", "invocations.data_ptr.*.stopped_at"],
    FIBERS: ["tops.buf.inner.ptr", "tops.len"],
    SITE: ["source.*.name", "position", "is_word"],
}
RC_CONTENT = "ptr.pointer.*.value"
# What each of the scheduler's statuses means.
STATUSES = {
    "Ready": "is ready to go on from",
    "WaitsForSubgroup": "waits for its subgroup at",
    "WaitsForWorkgroup": "waits at the barrier at",
    "Done": "has ended",
}


def step(type: NativeType, name: str) -> tuple[int, NativeType]:
    for field, offset, field_type in type.fields():
        if field == name:
            return offset, field_type
    raise Refusal(f"`{type.name}` has no `{name}`: these scripts are of another version than the runtime")


def runtime_type(debugger: Debugger, name: str) -> NativeType:
    type = debugger.type_named(name)
    if type is None:
        raise Refusal("the runtime was built without debug information")
    return type


def enumerators(type: NativeType) -> dict[int, str]:
    """gdb gives each name with its path."""
    return {number: name.rsplit("::", 1)[-1] for number, name in type.enumerators().items()}


@dataclass
class Native:
    """A value of the program."""

    debugger: Debugger
    type: NativeType
    address: int

    @staticmethod
    def of(variable: Variable, debugger: Debugger, shift: int = 0) -> Native:
        if variable.address is None:
            raise Refusal(f"`{variable.name}` is optimised out")
        return Native(debugger, variable.type, variable.address + shift)

    def __getitem__(self, path: str) -> Native:
        value = self
        for name in path.split("."):
            if name == "*":
                value = value.pointee()
            else:
                offset, type = step(value.type, name)
                value = Native(self.debugger, type, value.address + offset)
        return value

    def integer(self, size: int | None = None) -> int:
        return int.from_bytes(self.debugger.read(self.address, size or self.type.size), "little")

    def pointee(self, index: int = 0) -> Native:
        if self.type.kind != "pointer":
            return self[RC_CONTENT]
        target = self.type.target()
        return Native(self.debugger, target, self.integer() + index * target.size)

    def optional(self, type: NativeType, words_before: int = 0) -> Native | None:
        """What an `Option<&T>` points at. lldb 14 takes all options for one empty type, so `type` says what `T` is."""
        address = self.integer(POINTER_BYTES)
        return Native(self.debugger, type, address + words_before * POINTER_BYTES) if address else None

    def optional_arc(self, name: str) -> Native | None:
        """The same for an `Option<Arc<T>>`, which points at two counts and then the `T`."""
        return self.optional(runtime_type(self.debugger, name), words_before=2)

    def triple(self) -> list[int]:
        """Of a `[u32; 3]`."""
        return list(struct.unpack("<3I", self.debugger.read(self.address, 12)))

    def text(self) -> str:
        """Of a `&str`."""
        return self.debugger.read(self["data_ptr"].integer(), self["length"].integer()).decode(errors="replace")

    def enumerator(self) -> str:
        return enumerators(self.type).get(self.integer(), "?")

    def vec(self) -> tuple[int, int]:
        """The address of a `Vec`'s elements, and their number."""
        return self["buf.inner.ptr"].integer(), self["len"].integer()


def find(frames: Iterable[Frame], type_name: re.Pattern[str]) -> Variable | None:
    """The first variable of these frames that is a reference to such a type."""
    for frame in frames:
        for variable in frame.variables():
            if variable.type.kind == "pointer" and type_name.match(variable.type.target().name):
                return variable
    return None


def referent(variable: Variable | None, debugger: Debugger, shift: int = 0) -> Native | None:
    return Native.of(variable, debugger, shift).pointee() if variable else None


def exactly(type_name: str) -> re.Pattern[str]:
    return re.compile(re.escape(type_name) + "$")


def fault_report(debugger: Debugger, hook: Frame) -> str:
    """Rust's has an address and a length, and C's ends in a zero."""
    words = [word for (word,) in struct.iter_unpack("<Q", hook.bytes_of("report"))]
    if len(words) != 1:
        return debugger.read(*words).decode(errors="replace") if words else "its message is optimised out"
    characters = (debugger.read(address, 1) for address in itertools.count(words[0]))
    return b"".join(iter(characters.__next__, b"\0")).decode(errors="replace")


def buffer_memory(buffer: Native) -> ProgramMemory | None:
    storage = buffer["storage"].optional_arc(STORAGE)
    if storage is None:
        return None
    return ProgramMemory(buffer.debugger, storage["words.data_ptr"].integer(), storage["length"].integer())


def workgroup_memory(workgroup: Native) -> ProgramMemory:
    cells = workgroup["__0.*.cells"]
    first = cells["data_ptr.*"]
    return ProgramMemory(cells.debugger, first["value"].address, 4 * cells["length"].integer(), first.type.size)


def matrix_shape(type: NativeType) -> tuple[int, int]:
    """A cooperative matrix's rows and columns."""
    return type_at(type, "rows").target().size, type_at(type, "columns").target().size


def matrix_elements(matrix: Native) -> tuple[int, int, bytes]:
    """Of a cooperative matrix: the address of its first element, the distance to each next one, and for each whether
    it is known. That is empty if all are."""
    # Its elements start with two `Vec`s. lldb finds no generic type by its name, so another `Vec` stands for them.
    debugger, fill = matrix.debugger, matrix["value.fill"]
    vec = type_at(runtime_type(debugger, FIBERS), "tops")
    numbers = matrix["value.elements"].optional(vec, words_before=2)
    if numbers is None:
        return fill.address, 0, b""
    known, count = Native(debugger, vec, numbers.address + vec.size).vec()
    return numbers.vec()[0], fill.type.size, debugger.read(known, count) if count else b""


def describe_image(image: Native) -> str:
    view = (image["image"] if image.type.name == SAMPLED_IMAGE else image)["__0"].optional_arc(VIEW)
    if view is None:
        return "unbound"
    extent = view["shape.extent"].triple()
    return "x".join(map(str, extent if extent[2] > 1 else extent[:2])) + " in " + view["format"].enumerator()


@dataclass
class Ids:
    """Which invocation is running, as the runtime's type of this name says."""

    index: int
    local: list[int]
    size: list[int]
    workgroup: list[int]
    workgroups: list[int]
    subgroup_size: int
    # The top left pixel, in a render or a draw.
    quad: list[int] | None

    @staticmethod
    def read(ids: Native) -> Ids:
        # An `Option<[u32; 2]>` starts with its tag.
        is_quad, *quad = ids["quad"].triple()
        vectors = (ids[name].triple() for name in ("local", "size", "workgroup", "workgroups"))
        local, size, workgroup, workgroups = vectors
        index, subgroup_size = ids["index"].integer(), ids["subgroup_size"].integer()
        return Ids(index, local, size, workgroup, workgroups, subgroup_size, quad if is_quad else None)


def local_ids(debugger: Debugger, frames: Iterable[Frame]) -> list[list[int]]:
    """The local id at each index of the group, from the frame of `Worker::run_jobs`."""
    variables = (variable for frame in frames for variable in frame.variables())
    found = next((it for it in variables if it.name == "local_ids" and it.type.name.startswith(VEC)), None)
    if found is None:
        raise Refusal("no group of invocations is running")
    start, count = Native.of(found, debugger).vec()
    return [list(it) for it in struct.iter_unpack("<3I", debugger.read(start, 12 * count))]


@dataclass
class Member:
    """An invocation of a group whose invocations take turns."""

    state: str
    # Whether it is suspended inside the shader, so that its stack holds its variables.
    is_suspended: bool
    stack_top: int


def members(scheduler: Native, fibers: Native) -> list[Member]:
    tops, _ = fibers["tops"].vec()
    word, site_type, found = fibers["tops.len"].type, runtime_type(scheduler.debugger, SITE), []
    for index in range(scheduler["statuses.length"].integer()):
        status = scheduler["statuses.data_ptr"].pointee(index)["value.value"].enumerator()
        site = scheduler["invocations.data_ptr"].pointee(index)["stopped_at"].optional(site_type)
        state = STATUSES["Done"] if status == "Done" else "hasn't started"
        if site is not None and status != "Done":
            where = (", word {}" if site["is_word"].integer() else ":{}").format(site["position"].integer())
            state = f"{STATUSES[status]} {site['source.*.name'].text()}{where}"
        top = Native(fibers.debugger, word, tops + index * word.size).integer()
        found.append(Member(state, site is not None and status != "Done", top))
    return found


def type_at(type: NativeType, path: str) -> NativeType:
    """That of `Native[path]`, without a value to read."""
    for name in path.split("."):
        if name != "*":
            _, type = step(type, name)
        else:
            type = type.target() if type.kind == "pointer" else type_at(type, RC_CONTENT)
    return type


def has_field(debugger: Debugger, owner: str, path: str) -> bool:
    try:
        type = type_at(runtime_type(debugger, owner), path)
    except Refusal:
        return False
    is_status = type.kind == "enum" and owner == SCHEDULER
    return not is_status or set(enumerators(type).values()) == set(STATUSES)


def missing(debugger: Debugger) -> list[str]:
    """Those of the names above that the program lacks. It must have a shader with a barrier and an image."""
    found = [name for name in FUNCTIONS if debugger.break_in(name, lambda: False) is None]
    found += [name for name in (IMAGE, SAMPLED_IMAGE, SAMPLER, PANE_ENTRY) if debugger.type_named(name) is None]
    fields = ((owner, path) for owner, paths in FIELDS.items() for path in paths)
    return found + [f"{owner}.{path}" for owner, path in fields if not has_field(debugger, owner, path)]
