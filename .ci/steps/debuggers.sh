#!/usr/bin/env bash
# Steps through shaders under real gdb and lldb.
set -euo pipefail
source .ci/lib.sh

apt_install gcc gdb lldb python3-lldb
# Debian's lldb looks for its Python package in the wrong place.
PYTHONPATH=$(dirname "$(find /usr/lib/llvm-*/lib -path '*/lldb/embedded_interpreter.py' -printf '%h\n' | tail -n 1)")
# It would also take its libraries from the first `python3` on the PATH, such as a virtual environment's.
export PYTHONPATH PYTHONHOME=/usr
cargo test --workspace --test debuggers --test faults_in_c -- --ignored
