#!/bin/sh
# Gives the benchmark's peers environments of their own: with the Python $1, in the folder $2.
set -eu

"$1" -m venv "$2/python"
"$2/python/bin/pip" install --quiet --constraint constraints.txt \
    torch transformers httpx psutil interp-engine==1.14.2

conda=$(command -v micromamba || command -v mamba || command -v conda || true)
if [ -n "$conda" ]; then
    "$conda" create --yes --quiet --prefix "$PWD/$2/llama.cpp" --override-channels \
        --channel conda-forge 'llama.cpp=*=cpu*'
else
    echo "There is no conda, so llama.cpp's row needs llama-server on PATH." >&2
fi
