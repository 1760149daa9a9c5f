#!/usr/bin/env bash
# Rebuilds each committed .spv from the source beside it, or only from the sources given.
#
# Needs glslang and spirv-as on the PATH (Debian: glslang-tools and spirv-tools; some shaders need
# the newer ones of conda-forge). A line `// glslang: FLAGS` in a source replaces the default `-g`,
# and `-G` among them compiles for OpenGL. `// naga: FLAGS` replaces naga's likewise.
# NAME_opt.spv and NAME_stripped.spv, where they exist, are made from NAME's module by spirv-opt.
# Slang needs `pip install slangpy`, and WGSL `cargo install naga-cli`.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)

# The Vulkan version to build for. A module that exists keeps its version of SPIR-V.
environment() {
    case $(od -An -j5 -N1 -tu1 "$1" 2>/dev/null | tr -d ' ') in
    0) echo vulkan1.0 ;;
    3) echo vulkan1.1 ;;
    6) echo vulkan1.3 ;;
    *) echo vulkan1.2 ;;
    esac
}

# Runs in the source's folder, so that the module records no path.
build() {
    local name module target flags
    name=$(basename "$1")
    module=${name%.spvasm}.spv
    cd "$(dirname "$1")"
    case $name in
    *.spvasm)
        spirv-as --target-env "$(sed -n 's/^; target: //p' "$name" | grep . || environment "$module")" "$name" -o "$module"
        ;;
    *.slang)
        read -ra flags <<<"$(sed -n 's|^// slangc:| |p' "$name" | grep . || echo -g2)"
        "$scripts/slangc.py" "$name" -target spirv "${flags[@]}" -o "$module"
        ;;
    *.wgsl)
        read -ra flags <<<"$(sed -n 's|^// naga:| |p' "$name" | grep . || echo -g --keep-coordinate-space)"
        naga "${flags[@]}" "$name" "$module"
        ;;
    *)
        read -ra flags <<<"$(sed -n 's|^// glslang:| |p' "$name" | grep . || echo -g)"
        # A source's own flags may name another version, which then wins.
        if grep -q '^// glslang:' "$name"; then target=vulkan1.2; else target=$(environment "$module"); fi
        [[ " ${flags[*]} " == *" -G "* ]] || flags=(-V --target-env "$target" "${flags[@]}")
        glslang --quiet "${flags[@]}" "$name" -o "$module"
        ;;
    esac
    [[ $name == *.spvasm ]] || "$scripts/strip_folder.py" "$module"
    [ ! -e "${name%.*}_opt.spv" ] || spirv-opt -O "$module" -o "${name%.*}_opt.spv"
    [ ! -e "${name%.*}_stripped.spv" ] || spirv-opt --strip-debug "$module" -o "${name%.*}_stripped.spv"
}

if [ $# -eq 0 ]; then
    cd "$(dirname "$0")/.."
    mapfile -t sources < <(git ls-files '*.spvasm' '*.'{vert,tesc,tese,geom,frag,comp,task,mesh,rgen,rint,rahit,rchit,rmiss,rcall,hlsl,slang,wgsl})
    # Source that goes straight into the macro has no module beside it.
    for source in "${sources[@]}"; do
        [ ! -e "${source%.spvasm}.spv" ] || set -- "$@" "$source"
    done
fi
for source in "$@"; do
    (build "$source")
done
