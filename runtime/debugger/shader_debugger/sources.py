"""Which files are a shader's source, and which frames are a shader's.

A stand-in is the file that include_shader! writes for each source of a shader, and that the debug information names
in its place. The file `origin` beside its folder names the folder of the real one.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from . import layout
from .host import Frame

STAND_IN = re.compile(r".*[/\\]shaders[/\\][0-9a-f]{16}[/\\]stand-in[/\\][^/\\]+$")

# The full names of stand-ins and of the files that they stand for, since a debugger may give either.
shader_files: set[str] = set()


def add(paths: Iterable[str]) -> dict[str, str]:
    """Notes the stand-ins among a program's source files, and gives the real file for each."""
    real = {}
    for path in set(filter(STAND_IN.match, paths)):
        folder, name = os.path.split(path)
        shader_files.add(path)
        try:
            with open(os.path.join(os.path.dirname(folder), "origin"), encoding="utf-8") as file:
                real[path] = os.path.join(file.read(), name)
        except OSError:
            continue
    shader_files.update(real.values())
    return real


def is_in_c(frame: Frame) -> bool:
    return layout.FUNCTION_IN_C.match(frame.function) is not None


def is_shader_frame(frame: Frame) -> bool:
    return is_in_c(frame) or frame.file in shader_files and not re.match(layout.CHECKED_OPERATION, frame.function)
