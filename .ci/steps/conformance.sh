#!/usr/bin/env bash
# The Rust target on every case, and on damaged copies of their modules.
set -euo pipefail
source .ci/lib.sh

rm -rf target/mutants
paths=(tests/conformance/cases target/mutants)
cargo run -p mutants -- 1 120 tests/conformance/cases target/mutants/own

if has_shared; then
    # Descriptor heaps aren't supported.
    mapfile -t modules < <(find ../shared/modules -name '*.spv' -print0 | xargs -0 grep -La SPV_EXT_descriptor_heap)
    mapfile -t newer < <(find ../shared/newer-modules -name '*.spv' -print0 | xargs -0 grep -la -e SPV_KHR_cooperative_matrix -e SPV_KHR_ray)
    paths+=(../shared/cases/public ../shared/reference "${modules[@]}" "${newer[@]}")
    cargo run -p mutants -- 1 80 ../shared/cases/public target/mutants/public
fi
cargo run --release -p conformance -- "${paths[@]}"

# The code that `pedantic` adds must compile and change no value. Some cases make NaNs on purpose.
cargo run --release -p conformance -- --pedantic tests/conformance/cases target/mutants/own | { grep -v '^FAULT' || true; }
