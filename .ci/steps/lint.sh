#!/usr/bin/env bash
# Formatting, lints and types, of Rust and of the scripts; and the API's documentation.
set -euo pipefail
source .ci/lib.sh

rustup component add rustfmt clippy 2>/dev/null || cargo clippy --version
cargo fmt --all --check
rustfmt --edition 2024 --check fuzz/fuzz_targets/*.rs
cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
cargo check -p shader-runtime -p spirv-to-rust
cargo check -p shader-runtime -p spirv-to-rust --no-default-features
cargo check -p spirv-to-rust --no-default-features --features wgsl
# Asking for examples gives the dependencies the features that clippy has built them with.
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --all-features --no-deps --lib --bins --examples

apt_install shellcheck python3-venv
git ls-files -z .ci/run '*.sh' | xargs -0 shellcheck --external-sources
python3 -m venv target/python
target/python/bin/pip install --quiet --disable-pip-version-check 'ruff==0.14.*' 'mypy==1.18.*'
mapfile -t scripts < <(git ls-files '*.py')
target/python/bin/ruff check --no-cache --line-length 120 "${scripts[@]}"
target/python/bin/ruff format --no-cache --line-length 120 --check "${scripts[@]}"
target/python/bin/mypy --cache-dir target/mypy --strict --ignore-missing-imports --allow-subclassing-any "${scripts[@]}"
