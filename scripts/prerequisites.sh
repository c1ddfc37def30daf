# shellcheck shell=bash
# Sourced by the other scripts: finds what they need, or installs it and says so.

say() { echo "arbiter: $*" >&2; }

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install_package WHAT DEBIAN FEDORA HOMEBREW
install_package() {
    say "$1 is missing, so installing it"
    if has apt-get; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$2"
    elif has dnf; then
        as_root dnf install -y "$3"
    elif has brew; then
        brew install "$4"
    else
        say "no apt-get, dnf or brew was found; install $1 and run this again"
        exit 1
    fi
}

# Whether the cargo on the path is at least the version that Cargo.toml asks for.
has_new_rust() {
    local wanted found
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    found=$(cargo --version 2>/dev/null | cut -d' ' -f2)
    [ -n "$found" ] && printf '%s\n' "$wanted" "$found" | sort -C -V
}

need_rust() {
    has cc || install_package "a C compiler" build-essential gcc gcc
    has_new_rust && return
    # A distribution's old cargo may stand before rustup's on the path.
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    has_new_rust && return
    if has rustup; then
        say "this Rust is too old, so installing the stable one with rustup; your default is left as it is"
        rustup toolchain install stable --no-self-update || true
    else
        has curl || install_package curl curl curl curl
        say "Rust is missing or too old, so installing it with rustup"
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path || true
    fi
    export RUSTUP_TOOLCHAIN=stable
    hash -r
    has_new_rust && return
    say "no Rust new enough could be installed (Cargo.toml has $(grep '^rust-version' Cargo.toml))."
    say "get one from https://rustup.rs, and run this again"
    exit 1
}

need_postgres() {
    has initdb && return
    has pg_config && [ -x "$(pg_config --bindir)/initdb" ] && return
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && return
    has brew && compgen -G "$(brew --prefix)/opt/postgresql*/bin/initdb" >/dev/null && return
    install_package Postgres postgresql postgresql-server postgresql@17
}

# For the pages' checks and tests. The product needs no Node.
need_node() {
    has npm || install_package Node npm npm node
    [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}
