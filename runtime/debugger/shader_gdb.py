"""Loads the package `shader_debugger` into gdb. See docs/debugging.md.

shader-runtime embeds this file in every debug build. The package is taken from the source of the runtime that the
program was built with, so that the two agree. For a program in C, `source` this file where it lies.
"""

import importlib
import os
import re
import sys

import gdb


def load_shader_debugger(own_file: str) -> None:
    # Every translated function calls one from this file of the runtime's.
    listing = gdb.execute("info sources /src/check/options.rs$", to_string=True)
    folders = [runtime + "/debugger" for runtime in re.findall(r"([^\s,][^,\n]*)/src/check/options\.rs\b", listing)]
    for folder in folders + [os.path.dirname(own_file)] * (os.path.basename(own_file) == "shader_gdb.py"):
        if os.path.isdir(os.path.join(folder, "shader_debugger")):
            sys.path.append(os.path.abspath(folder))
            # Cargo's copy of the runtime must stay as it is.
            sys.dont_write_bytecode = True
            importlib.import_module("shader_debugger.gdb_setup").attach()
            return
    if folders:
        gdb.write(f"shader-runtime: its scripts for gdb are no longer in {folders[0]}\n")


load_shader_debugger(globals().get("__file__", ""))
