#!/usr/bin/env bash
# Lanes on the cases of ../shared that were written to be hard. `cargo test` has the random programs.
set -euo pipefail
source .ci/lib.sh
needs_shared

cargo run --release -p conformance -- --target lanes ../shared/cases/hard
