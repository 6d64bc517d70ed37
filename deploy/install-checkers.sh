#!/bin/sh
# Installs what checks the deployment files, where it is not on PATH, into the folder $1.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
conda=$(command -v micromamba || command -v mamba || command -v conda || true)

if ! { has kustomize && has docker-compose; } && [ -n "$conda" ]; then
    echo "Installing kustomize and docker-compose from conda-forge into $1."
    rm -rf "$1"
    "$conda" create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge \
        --no-deps kustomize docker-compose
fi

# conda-forge's Prometheus has no promtool. The package is only unpacked, so it starts no service.
if ! { has prometheus && has promtool; } && has apt-get; then
    echo "Unpacking Prometheus from apt into $1."
    mkdir -p "$1/bin" "$1/apt/lists/partial"
    cd "$1/apt"
    apt="-qq -o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD -o APT::Sandbox::User=$(id -un)"
    apt-get $apt update
    apt-get $apt download $(apt-cache $apt search --names-only '^prom(etheus|tool)$' | cut -d' ' -f1)
    for package in *.deb; do dpkg --extract "$package" .; done
    mv usr/bin/prom* ../bin
    cd .. && rm -rf apt
fi

for program in kustomize docker-compose prometheus promtool; do
    has $program || echo "Could not install $program, so its tests will be skipped." >&2
done
