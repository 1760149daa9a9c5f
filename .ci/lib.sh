#!/usr/bin/env bash
# What the steps share. Each is run from the root of the repository.

# Installs those of the given Debian packages that are missing.
apt_install() {
    local missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Ends a step that has nothing to run without the cases beside the repository.
needs_shared() {
    [ -d ../shared/cases ] || {
        echo "ignored: there is no ../shared"
        exit 0
    }
}

# The modules without a case, but for those that use descriptor heaps or untyped pointers.
supported_modules() {
    find ../shared/modules -name '*.spv' -print0 | xargs -0 grep -La SPV_KHR_untyped_pointers
}
