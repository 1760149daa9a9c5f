#!/usr/bin/env bash
# Shader source through real glslang, glslc and Slang.
set -euo pipefail
source .ci/lib.sh

apt_install glslang-tools glslc python3-venv
# Slang's makers publish its compiler as a library in this wheel, and scripts/slangc.py is the program around it.
python3 -m venv target/slang
target/slang/bin/pip install --quiet --disable-pip-version-check --no-deps 'slangpy==0.43.1'
PATH=$PWD/target/slang/bin:$PATH SLANGC=$PWD/scripts/slangc.py \
    cargo test --workspace --test translator --test compiler -- --ignored
