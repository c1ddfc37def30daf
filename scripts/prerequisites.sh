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

need_rust() {
    has cc || install_package "a C compiler" build-essential gcc gcc
    has cargo || PATH="$HOME/.cargo/bin:$PATH"
    has cargo && return
    has curl || install_package curl curl curl curl
    say "Rust is missing, so installing it with rustup"
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
}

need_postgres() {
    has initdb && return
    has pg_config && [ -x "$(pg_config --bindir)/initdb" ] && return
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && return
    install_package Postgres postgresql postgresql-server postgresql
}

# For the pages' checks and tests. The product needs no Node.
need_node() {
    has npm || install_package Node npm npm node
    [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
}
