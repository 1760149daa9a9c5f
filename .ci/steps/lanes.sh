#!/usr/bin/env bash
# Lanes on every case, and with each instruction set. `cargo test` has the random programs.
set -euo pipefail

cargo run --release -p conformance -- --target lanes tests/conformance/cases

# Where there is AVX-512, everything above and `cargo test` have used it, except for the runtime's own tests.
if grep -qw avx512vl /proc/cpuinfo; then
    SHADER_AVX512=0 cargo test --workspace --test lanes
    cargo test --workspace --lib -- --ignored avx512
fi
