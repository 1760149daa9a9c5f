#!/usr/bin/env bash
# Rebuilds each committed .spv from the source beside it, or only from the sources given.
#
# Needs glslang and spirv-as on the PATH (Debian: glslang-tools and spirv-tools; some shaders need
# the newer ones of conda-forge). A line `// glslang: FLAGS` in a source replaces the default `-g`,
# and `-G` among them compiles for OpenGL. `// naga: FLAGS` replaces naga's likewise.
# Slang needs `pip install slangpy`, and WGSL `cargo install naga-cli`.
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)

# Runs in the source's folder, so that the module records no path.
build() {
    local name flags
    name=$(basename "$1")
    cd "$(dirname "$1")"
    case $name in
    *.spvasm)
        spirv-as --target-env "$(sed -n 's/^; target: //p' "$name" | grep . || echo vulkan1.2)" "$name" -o "${name%.spvasm}.spv"
        return
        ;;
    *.slang)
        read -ra flags <<<"$(sed -n 's|^// slangc:| |p' "$name" | grep . || echo -g2)"
        "$scripts/slangc.py" "$name" -target spirv "${flags[@]}" -o "$name.spv"
        ;;
    *.wgsl)
        read -ra flags <<<"$(sed -n 's|^// naga:| |p' "$name" | grep . || echo -g --keep-coordinate-space)"
        naga "${flags[@]}" "$name" "$name.spv"
        ;;
    *)
        read -ra flags <<<"$(sed -n 's|^// glslang:| |p' "$name" | grep . || echo -g)"
        [[ " ${flags[*]} " == *" -G "* ]] || flags=(-V --target-env vulkan1.2 "${flags[@]}")
        glslang --quiet "${flags[@]}" "$name" -o "$name.spv"
        ;;
    esac
    "$scripts/strip_folder.py" "$name.spv"
}

if [ $# -eq 0 ]; then
    cd "$(dirname "$0")/.."
    mapfile -t sources < <(git ls-files '*.spvasm' '*.'{vert,tesc,tese,geom,frag,comp,task,mesh,rgen,rchit,hlsl,slang,wgsl})
    set -- "${sources[@]}"
fi
for source in "$@"; do
    (build "$source")
done
