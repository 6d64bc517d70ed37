"""Compiling the kernels for this CPU, and the structures of `llama.c`."""

import os
import shlex
import subprocess
import tempfile
from ctypes import CDLL, Structure, c_float, c_int, c_void_p
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).with_name("llama.c")
# With contraction, the compiler could round one tile size differently from another.
FLAGS = "-O2 -ftree-vectorize -ffp-contract=off -fno-math-errno -fopenmp -shared -fPIC"


class Matrix(Structure):
    _fields_ = [("groups", c_void_p), ("inputs", c_int), ("outputs", c_int)]


class Activations(Structure):
    _fields_ = [("values", c_void_p), ("scales", c_void_p), ("rows", c_int)]


class KernelLowRank(Structure):
    _fields_ = [
        *((name, c_void_p) for name in ("down", "up")),
        *((name, c_int) for name in ("rank", "start", "outputs")),
    ]


class KernelLayer(Structure):
    _fields_ = [
        *((name, c_void_p) for name in ("attention_norm", "mlp_norm")),
        *((name, Matrix) for name in ("qkv", "out", "gate_up", "down")),
        ("qkv_bias", c_void_p),
        ("uses_rope", c_int),
    ]


class Step(Structure):
    _fields_ = [
        *((name, c_int) for name in ("heads", "kv_heads", "head_dim", "pool_blocks")),
        ("epsilon", c_float),
        *((name, c_void_p) for name in ("keys", "values", "spans", "blocks")),
        ("span_count", c_int),
        *((name, c_void_p) for name in ("hidden", "cos", "sin")),
        ("activations", Activations),
        *((name, c_void_p) for name in ("projected", "attended", "scores")),
        *((name, c_int) for name in ("span_queries", "score_stride")),
        ("adapters", c_void_p),
    ]


@cache
def compile_kernels(architecture: str) -> CDLL:
    """Compile and load the kernels. They are not kept on disk, where another CPU might use them."""
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/llama.so"
        command = [*shlex.split(os.environ.get("CC", "cc")), f"-march={architecture}"]
        command += [*FLAGS.split(), str(SOURCE), "-o", built, "-lm"]
        compiled = subprocess.run(command, capture_output=True, text=True)
        if compiled.returncode:
            raise OSError(f"The C compiler failed: {compiled.stderr[:500]}")
        library = CDLL(built)
    address = c_void_p
    library.run_layers.argtypes = [address, address, c_int, c_int, address, c_int]
    library.run_head.argtypes = [address, address, c_float, Matrix, Activations, address, c_int]
    library.run_product.argtypes = [address, Matrix, Activations, address, c_int]
    return library
