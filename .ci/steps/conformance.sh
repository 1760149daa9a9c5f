#!/usr/bin/env bash
# The Rust target on every case and module in ../shared, and on damaged copies of them.
set -euo pipefail
source .ci/lib.sh
needs_shared

mapfile -t modules < <(supported_modules)
cargo run --release -p conformance -- ../shared/cases ../shared/reference "${modules[@]}"

rm -rf target/mutants
cargo run -p mutants -- 1 200 ../shared/cases target/mutants
cargo run --release -p conformance -- target/mutants
