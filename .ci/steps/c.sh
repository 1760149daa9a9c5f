#!/usr/bin/env bash
# The C target: its own tests, the CMake example, and the cases under both compilers and the sanitizers.
set -euo pipefail
source .ci/lib.sh

apt_install gcc g++ clang cmake make gdb glslang-tools
sanitized='-O0 -fsanitize=address,undefined -fno-sanitize-recover=all'
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

build_programs
cargo build --release -p shader-runtime-c

CC=gcc CFLAGS=$sanitized cargo test --workspace --test c -- --ignored
CC=clang CXX=clang++ CFLAGS=-O2 cargo test --workspace --test c -- --ignored

cmake -S examples/cmake -B "$target/cmake" -DSPIRV_TO_RUST="$target/debug/spirv-to-rust" -DCMAKE_PREFIX_PATH="$target/release"
cmake --build "$target/cmake"
ctest --test-dir "$target/cmake" --output-on-failure

CC=gcc CFLAGS=$sanitized "$target/debug/conformance" --target c tests/conformance/cases
# To save time, clang runs the other projects' cases in the place of ours where there are any.
if has_shared; then
    for_clang=(../shared/cases/public ../shared/reference)
else
    for_clang=(tests/conformance/cases)
fi
CC=clang CFLAGS=-O0 "$target/debug/conformance" --target c "${for_clang[@]}"
