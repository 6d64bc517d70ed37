#!/bin/sh
# Installs a C compiler if there is none. Serving can do without one, but the kernels' tests cannot.
set -eu

command -v "${CC:-cc}" >/dev/null && exit 0

echo "No C compiler is on PATH. Installing gcc with apt."
[ "$(id -u)" -eq 0 ] && sudo= || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq -o DPkg::Lock::Timeout=300 gcc libc6-dev
