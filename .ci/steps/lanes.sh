#!/usr/bin/env bash
# Lanes on every case. `cargo test` has the random programs.
set -euo pipefail

cargo run --release -p conformance -- --target lanes tests/conformance/cases
