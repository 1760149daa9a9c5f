#!/usr/bin/env bash
# Compares images and samplers with lavapipe, and runs the reference module that uses them all.
set -euo pipefail
source .ci/lib.sh

apt_install mesa-vulkan-drivers libvulkan1
cargo test --workspace --test lavapipe -- --ignored

needs_shared
cargo test --workspace --test reference
