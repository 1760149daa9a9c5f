#!/usr/bin/env bash
# Compares images, draws and rays with lavapipe. Where it is at hand, also runs glslang's module that uses every
# kind of image.
set -euo pipefail
source .ci/lib.sh

apt_install libvulkan1
# Debian's lavapipe is too old for rays.
mesa=$(realpath -m "${CARGO_TARGET_DIR:-target}")/lavapipe
[ -d "$mesa/share/vulkan/icd.d" ] || micromamba create -qy -p "$mesa" -c conda-forge 'mesa-lavapipe=26'
VK_DRIVER_FILES=$mesa/share/vulkan/icd.d cargo test --workspace --test lavapipe -- --ignored

if has_shared; then
    cargo test --workspace --test reference
fi
