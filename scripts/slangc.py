#!/usr/bin/env python3
"""Runs the Slang compiler in the slangpy wheel (`pip install slangpy`) with slangc's arguments."""

import ctypes
import importlib.util
import pathlib
import sys

package = importlib.util.find_spec("slangpy")
if package is None or package.origin is None:
    sys.exit("slangpy is not installed")
slang = ctypes.CDLL(str(next(pathlib.Path(package.origin).parent.glob("*slang-compiler*"))))
slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = ctypes.c_void_p
slang.spGetDiagnosticOutput.restype = ctypes.c_char_p

request = ctypes.c_void_p(slang.spCreateCompileRequest(ctypes.c_void_p(slang.spCreateSession(None))))
# Makes it write the output file. The library exports this one function under its C++ name only.
slang["_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE"](request)
arguments = (ctypes.c_char_p * (len(sys.argv) - 1))(*(argument.encode() for argument in sys.argv[1:]))
failed = slang.spProcessCommandLineArguments(request, arguments, len(arguments)) < 0 or slang.spCompile(request) < 0
sys.stderr.write(slang.spGetDiagnosticOutput(request).decode())
sys.exit(1 if failed else 0)
