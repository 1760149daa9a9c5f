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

# Builds the workspace's programs. With the tests, their dependencies have the features that `cargo test` built them with.
build_programs() {
    cargo build --workspace --bins --tests
}

# Whether other projects' cases and modules lie beside the repository. Steps run them after their own.
has_shared() {
    [ -d ../shared/cases/public ]
}
