#!/usr/bin/env python3
"""Removes the current folder from a module's strings, where compilers record it in debug information."""

import pathlib
import struct
import sys

HEADER_BYTES = 20
OP_STRING = 7

path = pathlib.Path(sys.argv[1])
module, folder = path.read_bytes(), bytes(pathlib.Path.cwd())
stripped, at = bytearray(module[:HEADER_BYTES]), HEADER_BYTES
while at < len(module):
    opcode, words = struct.unpack_from("<HH", module, at)
    operands = module[at + 4 : at + 4 * words]
    if opcode == OP_STRING:
        text = operands[4:].rstrip(b"\0").replace(folder + b"/", b"").replace(folder, b".")
        operands = operands[:4] + text + bytes(4 - len(text) % 4)
    stripped += struct.pack("<HH", opcode, len(operands) // 4 + 1) + operands
    at += 4 * words
path.write_bytes(stripped)
