#!/usr/bin/env bash
# Steps through shaders under real gdb and lldb.
set -euo pipefail
source .ci/lib.sh

apt_install gdb lldb python3-lldb
# Debian's lldb looks for its Python package in the wrong place.
PYTHONPATH=$(dirname "$(find /usr/lib/llvm-*/lib -path '*/lldb/embedded_interpreter.py' -printf '%h\n' | tail -n 1)")
export PYTHONPATH
cargo test --workspace --test debuggers -- --ignored

needs_shared
cargo test --workspace --test sprites
