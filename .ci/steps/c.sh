#!/usr/bin/env bash
# The C target: its own tests, the CMake example, and the cases under both compilers and the sanitizers.
set -euo pipefail
source .ci/lib.sh

apt_install gcc g++ clang cmake make gdb
sanitized='-O0 -fsanitize=address,undefined -fno-sanitize-recover=all'
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

cargo build --workspace
cargo build --release -p shader-runtime-c

CC=gcc CFLAGS=$sanitized cargo test --workspace --test c -- --ignored
CC=clang CXX=clang++ CFLAGS=-O2 cargo test --workspace --test c -- --ignored

cmake -S examples/cmake -B "$target/cmake" -DSPIRV_TO_RUST="$target/debug/spirv-to-rust" -DCMAKE_PREFIX_PATH="$target/release"
cmake --build "$target/cmake"
ctest --test-dir "$target/cmake" --output-on-failure

needs_shared
CC=gcc CFLAGS=$sanitized "$target/debug/conformance" --target c ../shared/cases/hard
CC=clang CFLAGS=-O0 "$target/debug/conformance" --target c ../shared/cases/public ../shared/reference
