#!/usr/bin/env bash
# Makes a report of the shaders' coverage with real genhtml.
set -euo pipefail
source .ci/lib.sh

apt_install lcov
cargo test --workspace --test shaders -- --ignored
