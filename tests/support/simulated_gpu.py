"""A GPU for code that has none: tensors on the meta device, with their memory counted.

Meta tensors have shapes and no values, so whatever is read back from them is made up. Like a real
GPU, this one refuses an operation that mixes its tensors with the host's.
"""

import threading
import weakref
from contextlib import ExitStack, contextmanager
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import bitsandbytes  # noqa: F401  It must not find the simulated GPU when it is imported.
import peft  # noqa: F401  Nor must this.
import torch
import torch.fx.experimental._config
import transformers as hf
from torch.utils._python_dispatch import TorchDispatchMode

from driftglass.engine import backends, loading
from driftglass.engine.gpu.cuda import Cuda
from driftglass.engine.gpu.decoder import PagedBatch

aten, bnb = torch.ops.aten, torch.ops.bitsandbytes
TAKE_HOST_TENSORS = {aten.copy_, aten.index, aten.index_put_, aten._index_put_impl_, aten.to}
OUTLIER_SHARE = 8
"""In int8, one input column in so many is taken to hold an outlier."""
WORDS = 1000, 2000
"""The range of the tokens that are drawn."""
_RESULTS = {}


class Device(str):
    """torch takes this for the meta device, and Driftglass for a GPU."""

    type = "cuda"


class SimulatedGpu:
    device = "meta"

    def __init__(self, total):
        self.total, self.used, self.peak = total, 0, 0
        self._storages, self._graph_pools = set(), weakref.WeakKeyDictionary()
        self._rng = torch.Generator().manual_seed(0)
        self._noise = torch.randn(2**25, generator=self._rng)

    def reset_peak(self):
        self.peak = self.used

    def count(self, tensor):
        storage = tensor.untyped_storage()
        if (key := storage._cdata) not in self._storages:
            self._storages.add(key)
            size = -(-storage.nbytes() // 512) * 512
            self.used += size
            self.peak = max(self.peak, self.used)
            weakref.finalize(storage, self._free, key, size)

    def made_up(self, like, dtype):
        """Values for the host. Draws never settle early, so sampling takes its costliest way."""
        if dtype == torch.bool:
            return torch.ones(like.shape, dtype=dtype)
        if not dtype.is_floating_point:
            drawn = torch.randint(*WORDS, like.shape, generator=self._rng, dtype=dtype)
            drawn[1:] = 0
            return drawn
        if like.numel() >= len(self._noise):
            return torch.randn(like.shape, generator=self._rng, dtype=dtype)
        start = int(torch.randint(len(self._noise) - like.numel(), (), generator=self._rng))
        return self._noise[start : start + like.numel()].view(like.shape).to(dtype, copy=True)

    @contextmanager
    def attached(self):
        run, device = threading.Thread.run, hf.PreTrainedModel.device.fget

        def run_counted(thread):
            with Counting(self):
                run(thread)

        def build_uncounted(*args, build=hf.AutoModelForCausalLM.from_config, **options):
            """Driftglass itself builds a model on the meta device, to learn its shape."""
            peak = self.peak
            module, self.peak = build(*args, **options), peak
            return module

        cuda = {
            "is_available": lambda: True,
            "device_count": lambda: 1,
            "get_device_properties": lambda _: SimpleNamespace(total_memory=self.total),
            "mem_get_info": lambda _: (self.total - self.used, self.total),
            "memory_reserved": lambda _: self.used,
            "set_per_process_memory_fraction": lambda *_: None,
        }
        patches = [
            patch.multiple(torch.cuda, **cuda),
            patch.object(hf.PreTrainedModel, "device", property(lambda m: Device(device(m)))),
            patch.object(hf.AutoModelForCausalLM, "from_config", build_uncounted),
            patch.object(Cuda, "record", lambda cuda, step: self._record(cuda, step)),
            patch.object(loading, "choose_device", lambda _: self.device),
            patch.object(backends, "TOLERANCE", float("inf")),
            patch("torch.optim.adam._device_dtype_check_for_fused", lambda *_, **__: None),
            torch.fx.experimental._config.patch(meta_nonzero_assume_all_nonzero=True),
            patch.object(threading.Thread, "run", run_counted),
            Counting(self),
        ]
        with ExitStack() as stack:
            for one in patches:
                stack.enter_context(one)
            yield self

    def prepare(self, module):
        """For speed, a served block whose inputs are like an earlier one's repeats its peak."""
        peaks = {}

        def shortcut(block, hidden, *args, batch=None, **options):
            def run():
                given = options | ({"batch": batch} if batch else {})
                return type(block).forward(block, hidden, *args, **given)

            if not isinstance(batch, PagedBatch) or any(
                part._forward_pre_hooks for part in block.children()
            ):
                return run()
            kind = hidden.shape, len(block.mlp.down_proj._forward_hooks)
            if kind in peaks:
                self.peak = max(self.peak, self.used + peaks[kind])
                return torch.empty_like(hidden)
            output, peaks[kind] = self._measure(run)
            return output

        for block in module.get_decoder().layers:
            block.forward = shortcut.__get__(block)

    def _measure(self, work):
        """Its result, and how far memory rose above where it began."""
        before, peak = self.used, self.peak
        self.reset_peak()
        result = work()
        rise, self.peak = self.peak - before, max(peak, self.peak)
        return result, rise

    def _record(self, cuda, step):
        """Graphs share a pool, which keeps room for the largest step's temporary tensors."""
        step()
        before = self.used
        results, rise = self._measure(step)
        temporary = rise - (self.used - before)
        if temporary > len(self._graph_pools.get(cuda, ())):
            self._graph_pools.pop(cuda, None)
            self._graph_pools[cuda] = torch.empty(temporary, dtype=torch.int8, device="meta")
        return lambda: results

    def _free(self, key, size):
        self._storages.discard(key)
        self.used -= size


class Counting(TorchDispatchMode):
    def __init__(self, gpu):
        super().__init__()
        self._gpu = gpu

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = _tensors([*args, *kwargs.values()])
        if any(tensor.is_meta for tensor in tensors):
            result = self._on_gpu(operator, tensors, args, kwargs)
        else:
            result = operator(*args, **kwargs)
        for one in _tensors([result]):
            if one.is_meta:
                self._gpu.count(one)
        return result

    def _on_gpu(self, operator, tensors, args, kwargs):
        family = operator.overloadpacket
        if family is aten._to_copy and str(kwargs.get("device")) == "cpu":
            return self._gpu.made_up(args[0], kwargs.get("dtype") or args[0].dtype)
        if family is aten._local_scalar_dense:
            return torch.ones((), dtype=args[0].dtype).item()
        if family not in TAKE_HOST_TENSORS and any(x.dim() and not x.is_meta for x in tensors):
            raise RuntimeError(f"{operator} got tensors from both the host and the GPU")
        with self:  # So that an operator's temporary tensors are counted too.
            if family in AS_ON_CUDA:
                return AS_ON_CUDA[family](*args, **kwargs)
            if _is_composite(operator):
                return operator.decompose(*args, **kwargs)
        return _remembered(operator, args, kwargs)


def _tensors(values):
    flat = (x for value in values for x in (value if isinstance(value, list | tuple) else [value]))
    return [x for x in flat if isinstance(x, torch.Tensor)]


@cache
def _is_composite(operator):
    return operator.has_kernel_for_dispatch_key(torch._C.DispatchKey.CompositeImplicitAutograd)


def _remembered(operator, args, kwargs):
    """Working out a result's shape is slow, and most operations come again and again."""

    def describe(value):
        if isinstance(value, torch.Tensor):
            return value.shape, value.stride(), value.dtype
        return tuple(map(describe, value)) if isinstance(value, list | tuple) else value

    if operator.is_view or operator._schema.is_mutable or operator is aten._unsafe_view.default:
        return operator(*args, **kwargs)
    if known := _RESULTS.get(call := (operator, describe([args, *kwargs.items()]))):
        return torch.empty_strided(*known[:2], dtype=known[2], device="meta")
    if isinstance(result := operator(*args, **kwargs), torch.Tensor):
        _RESULTS[call] = describe(result)
    return result


def _quantise(rows, threshold=0.0):
    columns = rows.new_empty(rows.shape[1] // OUTLIER_SHARE, dtype=torch.int64)
    levels, scales = torch.empty_like(rows, dtype=torch.int8), rows.new_empty(len(rows)).float()
    _outliers = rows.abs() >= threshold if threshold else None
    return levels, scales, columns if threshold else None


def _scaled_product(levels, weights, row_scales, weight_scales, bias=None, dtype=None):
    product = levels.new_empty(len(levels), len(weights), dtype=torch.int32)
    return product.half().to(dtype)


def _mixed_product(rows, levels, weights, row_scales, weight_scales, columns=None, bias=None):
    outliers = rows[:, columns]
    widened = (weights[:, columns] * weight_scales[:, None] * 1.0).to(rows.dtype)
    product = _scaled_product(levels, weights, row_scales, weight_scales, bias, rows.dtype)
    return product.addmm(outliers, widened.T), outliers


def _attention(query, key, value, attn_mask=None, *_, enable_gqa=False, **__):
    """No fused kernel takes both a mask and grouped heads, so then every score is kept."""
    if attn_mask is not None and enable_gqa:
        _scores = query.new_empty(2, *query.shape[:-1], key.shape[-2], dtype=torch.float32)
    return torch.empty_like(query)


AS_ON_CUDA = {
    bnb.int8_vectorwise_quant: _quantise,
    bnb.int8_scaled_mm: _scaled_product,
    bnb.int8_mixed_scaled_mm: _mixed_product,
    aten.scaled_dot_product_attention: _attention,
}
"""Operators whose meta versions fail, or allocate other tensors than their CUDA versions do."""
