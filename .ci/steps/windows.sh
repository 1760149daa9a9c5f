#!/usr/bin/env bash
# Builds the tests for Windows with MinGW and runs them under Wine, and then the C target's tests and cases.
set -euo pipefail
source .ci/lib.sh

# About one start in 10,000 fails, because the kernel has put Wine's heap at 0x7ffe0000, where Windows has a page of
# its own. So addresses aren't randomised, where that can be turned off.
if [ -z "${HAS_FIXED_ADDRESSES:-}" ] && setarch -R true; then
    HAS_FIXED_ADDRESSES=1 exec setarch -R bash "$0"
fi

apt_install g++-mingw-w64-x86-64-win32 wine64
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/windows
triple=x86_64-pc-windows-gnu
wine=/usr/lib/wine/wine64

# The standard library is built from its source, which is kept apart from the installed toolchain.
version=$(rustc --version | cut -d' ' -f2)
library=$work/rust-src-$version/lib/rustlib/src/rust/library
[ -d "$library" ] || micromamba create -qy -p "$work/rust-src-$version" --no-deps -c conda-forge "rust-src=$version"

# cargo has no public setting for the source's folder. The target folder is another one because
# RUSTC_BOOTSTRAP makes cargo rebuild some dependencies.
windows_cargo() {
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library CARGO_TARGET_DIR=$work CARGO_PROFILE_DEV_DEBUG=false \
        CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$wine cargo "$1" -Zbuild-std --target "$triple" --locked "${@:2}"
}

# One server lasts for the whole step, so that no program waits for it to start or to end.
WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
/usr/lib/wine/wineserver64 --persistent
trap '/usr/lib/wine/wineserver64 --kill; /usr/lib/wine/wineserver64 --wait; rm -rf "$WINEPREFIX"' EXIT
"$wine" wineboot --init >/dev/null 2>&1

# Rust's standard library takes its random numbers from a library that Wine 8 lacks.
x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -xc - -ladvapi32 <<'C'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) { return SystemFunction036(data, (ULONG)length); }
C

# Most other packages' tests start cargo, a compiler, a debugger or a driver, which Wine doesn't have.
packages=(shader-runtime shader-macros spirv-to-rust end-to-end lanes-tests bugs pbr prefix-sum scene)
# insta would ask cargo for the root, and there is no cargo for Windows.
# Random programs take long to build, and have nothing that depends on the system.
LANES_SEEDS=0..1 INSTA_WORKSPACE_ROOT=$PWD windows_cargo test --tests --no-fail-fast "${packages[@]/#/--package=}"

# The tests of the C target and the conformance runner stay Linux programs, which start MinGW and Wine.
windows_cargo build --package shader-runtime-c
build_programs
export CC=x86_64-w64-mingw32-gcc CXX=x86_64-w64-mingw32-g++ CFLAGS='-O0 -static' EMULATOR=$wine
export SHADER_RUNTIME=$work/$triple/debug/libshader_runtime_c.a LDLIBS='-lws2_32 -luserenv -lntdll -ldbghelp'
cargo test --workspace --test c -- --ignored --skip gdb
env -u CXX "$target/debug/conformance" --target c tests/conformance/cases
