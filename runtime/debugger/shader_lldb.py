"""Loads the package `shader_debugger` into lldb. See docs/debugging.md.

Give `command script import shader_lldb.py` once the target exists. The package is taken from the source of the runtime
that the program was built with, so a copy of this file serves anywhere. For a program in C, import it where it lies.
"""

from __future__ import annotations

import importlib
import os
import sys

import lldb

# Every translated function calls one from this file of the runtime's.
KNOWN_FILE = os.path.join("src", "check", "options.rs")


def __lldb_init_module(debugger: lldb.SBDebugger, _internal: object) -> None:
    target = debugger.GetSelectedTarget()
    if not target.IsValid():
        print("shader_lldb: create the target first, then import this script")
        return
    units = target.GetModuleAtIndex(0).compile_unit_iter()
    files = {unit.GetSupportFileAtIndex(i).fullpath or "" for unit in units for i in range(unit.GetNumSupportFiles())}
    folders = [file.removesuffix(KNOWN_FILE) + "debugger" for file in files if file.endswith(KNOWN_FILE)]
    for folder in [*folders, os.path.dirname(__file__)]:
        if os.path.isdir(os.path.join(folder, "shader_debugger")):
            sys.path.append(os.path.abspath(folder))
            # Cargo's copy of the runtime must stay as it is.
            sys.dont_write_bytecode = True
            importlib.import_module("shader_debugger.lldb_setup").attach(debugger, files)
            return
    print("shader_lldb: the program's debug information doesn't lead to the source of shader-runtime")
