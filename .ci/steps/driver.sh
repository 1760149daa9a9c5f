#!/usr/bin/env bash
# Compares images and samplers with lavapipe. Where it is at hand, also runs glslang's module that uses them all.
set -euo pipefail
source .ci/lib.sh

apt_install mesa-vulkan-drivers libvulkan1
cargo test --workspace --test lavapipe -- --ignored

if has_shared; then
    cargo test --workspace --test reference
fi
