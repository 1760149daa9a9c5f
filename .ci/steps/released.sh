#!/usr/bin/env bash
# A program that was written against the release keeps working: docs/compatibility.md.
set -euo pipefail
source .ci/lib.sh

RELEASE=df446f6
# The released tests that pinned a wrong result, each with the reason. They are skipped.
declare -A CORRECTED=()

apt_install gcc g++ clang cmake make
checkout=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/released
rm -rf "$work/then" "$work/now" "$work/c"
mkdir -p "$work/then" "$work/now" "$work/c"
git archive "$RELEASE" | tar -x -C "$work/then"

# Runs cargo on the release, apart from what is built of the working tree.
released_cargo() { (cd "$work/then" && CARGO_TARGET_DIR=$work/then-target cargo "$@"); }

released_cargo build --locked -p spirv-to-rust
released_tool=$work/then-target/debug/spirv-to-rust
build_programs
cargo build --release -p shader-runtime-c
tool=$target/debug/spirv-to-rust

echo "--- the public API of the crates"
# All the features of the release. Later ones only add items, and take long to build.
declare -A FEATURES=([shader-runtime]='macro block-compression image foreign glam mint lanes' [spirv-to-rust]='cli c')
for crate in shader-runtime spirv-to-rust; do
    as_json=(rustdoc --lib --no-default-features --features "${FEATURES[$crate]}" -p "$crate")
    as_json+=(-- -Zunstable-options --output-format json)
    RUSTC_BOOTSTRAP=1 released_cargo "${as_json[@]}"
    RUSTC_BOOTSTRAP=1 CARGO_TARGET_DIR=$work/now-target cargo "${as_json[@]}"
    "$target/debug/compatibility" api "$work"/{then,now}-target/doc/"${crate//-/_}.json"
done

echo "--- the items of each fixture, and the C headers"
mapfile -t fixtures < <(find "$work/then" examples tests/end-to-end -name '*.spv' -exec sha256sum {} + | sort -uk1,1 | cut -c67-)
"$target/debug/compatibility" items "$released_tool" "$tool" "${fixtures[@]}"

echo "--- the released examples and tests, on the working tree"
packages=(examples/{bugs,pbr,prefix-sum,scene} tests/{end-to-end,lanes})
git archive "$RELEASE" "${packages[@]}" | tar -x -C "$work/now"
# A fault's message now goes on after the release's text, with the calls and how to allow it.
# These tests compare whole messages, so they get the part that was there.
sed -i 's/fault\.to_string()/fault.summary()/' "$work"/now/examples/bugs/tests/bugs.rs \
    "$work"/now/tests/end-to-end/tests/shaders/checks/{mod,defaults}.rs
sed -i 's/std::string(sr_message()) ==/std::string(sr_message(), std::strcspn(sr_message(), "\\n")) ==/; 1i #include <cstring>' \
    "$work/then/examples/cmake/tests/shader_tests.cpp"
# Rust that the released tool wrote, and that a user has kept.
mkdir -p "$work/now/kept"
printf '[package]\nname = "kept"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[dependencies]\n%s\n' \
    'shader-runtime = { workspace = true, features = ["lanes"] }' >"$work/now/kept/Cargo.toml"
count=0
while read -r module; do
    count=$((count + 1))
    "$released_tool" "$module" --strict -o "$work/now/kept/shader$count.rs" 2>/dev/null
    echo "pub mod shader$count;" >>"$work/now/kept/lib.rs"
done < <(find "$work/then/examples" "$work/then/tests/end-to-end" -name '*.spv' | sort)
"$released_tool" "$work/then/examples/pbr/shaders/pbr.frag.spv" --coverage -o "$work/now/kept/covered.rs"
echo "pub mod covered;" >>"$work/now/kept/lib.rs"
# Lanes call other parts of the runtime. These modules are private and unused, so they are only type-checked.
for module in "$work"/then/tests/lanes/shaders/*.spv; do
    count=$((count + 1))
    "$released_tool" "$module" --lanes -o "$work/now/kept/shader$count.rs"
    echo "#[allow(unused)] mod shader$count;" >>"$work/now/kept/lib.rs"
done

# The released manifest, with those members and with the working tree's crates.
sed -e '/^members = \[/,/^]/c members = ["examples/[bps]*", "tests/*", "kept"]' \
    -e '/^\[profile.release.package.shader-runtime-c\]/,+1d' \
    -e 's/version = "=/version = "/' -e 's/path = "/&..\/checkout\//' "$work/then/Cargo.toml" >"$work/now/Cargo.toml"
# Debug assertions would leave the lanes code out.
printf '[profile.dev.package.kept]\ndebug-assertions = false\n' >>"$work/now/Cargo.toml"
ln -sfn "$checkout" "$work/checkout"
cp Cargo.lock "$work/now"
skips=()
for name in "${!CORRECTED[@]}"; do
    echo "skipped $name: ${CORRECTED[$name]}"
    skips+=(--skip "$name")
done
# Random programs take long to build, and all use the same API.
export LANES_SEEDS=0..1 CARGO_PROFILE_DEV_DEBUG=false
(cd "$work/now" && CARGO_TARGET_DIR=$work/now-target cargo test --workspace -- --exact "${skips[@]}")

echo "--- the released C and C++ programs, on the working tree"
library=$target/release/libshader_runtime_c.a
cmake -S "$work/then/examples/cmake" -B "$work/c/cmake" -DSPIRV_TO_RUST="$tool" -DSHADER_RUNTIME="$library" >/dev/null
cmake --build "$work/c/cmake" >/dev/null
ctest --test-dir "$work/c/cmake" --output-on-failure

cd "$work/then/tests/end-to-end/shaders"
for translator in "$tool" "$released_tool"; do
    to_c() { "$translator" "${@:2}" --emit c --prefix "$1" -o "$work/c/api"; }
    to_c control stages/midpoints.tesc.spv
    to_c covered checks/covered.comp.spv --coverage
    to_c edges ../../conformance/shaders/edges.frag.spv
    to_c geometry stages/dashes.geom.spv
    to_c mesh stages/fan.mesh.spv --strict
    to_c task stages/fan.task.spv
    # Shaders in one folder share the support header, so the released ones get today's.
    translator=$tool
    to_c vertex stages/quad.vert.spv
    cc -std=c11 -Wall -Wextra -Werror -I"$work/c/api" ../../conformance/tests/c/api.c "$work/c/api"/*.c "$library" \
        -lm -pthread -ldl -o "$work/c/api/program"
    "$work/c/api/program"
done
