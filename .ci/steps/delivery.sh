#!/usr/bin/env bash
# Uses the project from outside the checkout: by git URL, as packaged crates, and as an installed tool.
set -euo pipefail

checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cargo package --workspace --exclude-lockfile --no-verify --allow-dirty
for crate in spirv-to-rust shader-macros shader-runtime; do
    mkdir "$outside/$crate"
    tar -xzf "$(find target/package -maxdepth 1 -name "$crate-[0-9]*.crate" | sort | tail -n 1)" --strip-components 1 -C "$outside/$crate"
done
cp -r examples/pbr "$outside/user"
cd "$outside/user"
export CARGO_TARGET_DIR=$outside/target

# Builds the example with these lines as its dependencies. Any warning fails.
try() {
    printf '[package]\nname = "user"\nedition = "2024"\n[lints.rust]\nwarnings = "deny"\n[dependencies]\n%s\n' "$1" >Cargo.toml
    rm -f Cargo.lock
    cargo test
    cargo run | grep 'D_GGX(1.0, 0.50) = 5.092958'
}

try "shader-runtime = { git = \"file://$checkout\", rev = \"$(git -C "$checkout" rev-parse HEAD)\" }"
try 'shader-runtime.path = "../shader-runtime"
[patch.crates-io]
shader-macros.path = "../shader-macros"
spirv-to-rust.path = "../spirv-to-rust"'

# The tool's output, in the place of the macro.
cargo install --debug --no-default-features --features cli --root "$outside" \
    --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" spirv-to-rust
"$outside/bin/spirv-to-rust" shaders/pbr.frag.spv -o pbr.rs
sed -i 's|shader_runtime::include_shader!(.*);|include!("../pbr.rs");|' src/main.rs tests/pbr.rs
cargo test
