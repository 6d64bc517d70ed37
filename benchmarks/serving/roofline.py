"""The most that this machine could serve, from its measured bandwidth and matrix rate."""

import time

import torch

from benchmarks.serving.workload import History
from driftglass.engine.kernels.library import compile_kernels
from driftglass.engine.kernels.linear import PackedLinear


def fastest(action, device):
    times = []
    while len(times) < 8 and sum(times) < 2:
        start = time.perf_counter()
        action()
        torch.get_device_module(device).synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def bandwidth(device="cpu"):
    """Bytes read a second, from far more memory than any cache."""
    memory = torch.ones(2**29, device=device)
    return memory.nbytes / fastest(memory.sum, device)


def matrix_rate(device="cpu", size=1024):
    """Multiply-adds a second, in the fastest of torch's products and our kernels'."""

    def rate(product, dtype):
        matrix = torch.ones(size, size, dtype=dtype, device=device)
        return size**3 / fastest(lambda: product(matrix, matrix), device)

    kinds = (torch.mm, torch.float32), (torch.mm, torch.bfloat16), (torch._int_mm, torch.int8)
    rates = [rate(*kind) for kind in kinds]
    if device == "cpu":
        packed = PackedLinear(torch.nn.Linear(size, 8 * size), compile_kernels("native"))
        rows = torch.ones(40, size)
        rates.append(8 * size * rows.numel() / fastest(lambda: packed(rows), device))
    return max(rates)


def turns_per_minute(workload, config, weight_bytes, read, multiply, kv_bytes=2):
    """All chats go in step, a token at a time, and memory and arithmetic overlap fully."""
    layers, width, dim = config.num_hidden_layers, config.hidden_size, config.head_dim
    heads, kv_heads = config.num_attention_heads, config.num_key_value_heads
    block = width * (2 * dim * (heads + kv_heads) + 3 * config.intermediate_size)
    weights = layers * block + width * config.vocab_size

    def step(new, contexts):
        moved = weights * weight_bytes + contexts * layers * kv_heads * dim * 2 * kv_bytes
        products = new * (weights + contexts / len(histories) * layers * heads * dim * 2)
        return max(moved / read, products / multiply)

    histories, seconds = [History(c, workload.prompt_limit) for c in workload.chats], 0
    for index in range(workload.turns):
        asks = [chat["asks"][index] for chat in workload.chats]
        contexts = sum(len(h.ask(ask)) for h, ask in zip(histories, asks, strict=True))
        seconds += step(sum(map(len, asks)), contexts)
        for written in range(1, workload.reply_tokens):
            seconds += step(len(histories), contexts + written * len(histories))
        for history in histories:
            history.answer([0] * workload.reply_tokens)
    return 60 * len(histories) * workload.turns / seconds
