"""Planning a GPU's memory from a model's shape. Sizes are in bytes.

This is arithmetic alone, so that a gateway can refuse what would not fit. The factors count the
tensors that are alive at a peak, and `make rehearse` holds them to the real code.
"""

from typing import Literal

from msgspec import Struct

from driftglass.core.adapters import Tuning
from driftglass.core.errors import InvalidInput, SetupError
from driftglass.core.profiles import Precision, Profile

MIB, GIB = 2**20, 2**30

TAPPED_VECTORS = 4096
"""The most residual vectors that a step's prompts may yield. A step runs fewer tokens for it."""
LOGITS_AT_ONCE = 2**22
"""How many logits are processed at a time, in work on whole rows other than a step's own."""
GPU_BLOCK_TOKENS = 256
"""The tokens in a KV block on a GPU. FlashAttention 2 needs a multiple of this."""
LONGEST_PACK, SHORTEST_PACK = 2048, 512
"""In tokens. Training that leaves no room for the shortest could not take ordinary examples."""

LIBRARY_BYTES = 96 * MIB
"""cuBLAS's workspaces, and small tensors such as readouts."""
FRAGMENTATION = 1.2
"""The allocator holds more than the tensors in it, and a share limits what it holds."""
HEADROOM_SHARE, LEAST_HEADROOM = 0.1, 256 * MIB
WEIGHT_BYTES: dict[Precision, float] = {"fp32": 4, "bf16": 2, "q8": 2, "int8": 1.002, "nf4": 0.5625}


class ModelShape(Struct, frozen=True, kw_only=True):
    """A model's sizes. `linear_weights` counts quantised parameters, `other_weights` the rest."""

    layers: int
    hidden: int
    intermediate: int
    heads: int
    kv_heads: int
    head_dim: int
    vocabulary: int
    linear_weights: int
    other_weights: int


class Capacity(Struct, frozen=True, kw_only=True):
    """A model's shape and its GPU's size, as a worker found them. `gpu_bytes` is None on a CPU."""

    format: Literal[1] = 1
    model: str
    shape: ModelShape
    gpu_bytes: int | None


class MemoryPlan(Struct, frozen=True):
    """How a process divides its GPU memory. `headroom` is for adapters and watched dictionaries."""

    weights: int
    workspace: int
    headroom: int
    kv_tokens: int


def plan_memory(profile: Profile, shape: ModelShape, total: int, available: int) -> MemoryPlan:
    """Divide up a GPU of `total` bytes, of which other processes leave `available`."""
    weights, workspace = weight_bytes(profile, shape), workspace_bytes(profile, shape)
    block = GPU_BLOCK_TOKENS * token_bytes(profile, shape)
    workspace += block  # The padding of a recorded step writes to a block of its own.
    room = min(int(profile.gpu_share * total), available) - weights - workspace
    fewest = -(-profile.context_tokens // GPU_BLOCK_TOKENS)
    if room < fewest * block:
        raise SetupError(
            f"Profile {profile.name} needs {gib(weights + workspace + fewest * block)}: "
            f"{gib(weights)} of weights, {gib(workspace)} for a step and {gib(fewest * block)} for "
            f"one context. It may use {profile.gpu_share:.0%} of {gib(total)}, and other processes "
            f"leave {gib(available)}. Raise its gpu_share (job_gpu_share for jobs), or lower its "
            "context_tokens or precision."
        )
    blocks = int(room - max(HEADROOM_SHARE * room, LEAST_HEADROOM)) // block
    if profile.kv_tokens != "auto":
        blocks = min(blocks, profile.kv_tokens // GPU_BLOCK_TOKENS)
    blocks = max(blocks, fewest)
    return MemoryPlan(weights, workspace, room - blocks * block, blocks * GPU_BLOCK_TOKENS)


def weight_bytes(profile: Profile, shape: ModelShape) -> int:
    quantised = shape.linear_weights * WEIGHT_BYTES[profile.precision]
    return int(quantised) + shape.other_weights * value_bytes(profile)


def token_bytes(profile: Profile, shape: ModelShape) -> int:
    """The size of one token in the KV pool."""
    return 2 * shape.layers * shape.kv_heads * shape.head_dim * value_bytes(profile)


def value_bytes(profile: Profile) -> int:
    return 4 if profile.precision == "fp32" else 2


def workspace_bytes(profile: Profile, shape: ModelShape) -> int:
    """The peak memory of a full step, apart from the weights and the KV pool."""
    value, batch, vector = value_bytes(profile), profile.max_batch, 4 * shape.hidden
    rows, all_layers = 2 * profile.prefill_chunk + batch, 2 * shape.layers * batch
    tapped = (TAPPED_VECTORS + all_layers) * vector

    row = value * (5 * shape.intermediate + 6 * shape.hidden)
    blocks = rows * row + _dequantised_bytes(profile, shape) + tapped * value // 4
    taps = 2 * tapped + 3 * TAPPED_VECTORS * vector // 2
    sampling = batch * shape.vocabulary * (12 + value) + 24 * LOGITS_AT_ONCE + tapped // 2
    lasting = shape.layers * batch * vector  # The means' running sums.
    if profile.records_steps:  # The outputs of each batch size, and the graphs' own memory.
        lasting += 4 * (batch * shape.vocabulary * value + all_layers * vector) + batch * row
    return LIBRARY_BYTES + int(FRAGMENTATION * (lasting + max(blocks, taps, sampling)))


def pack_tokens(profile: Profile, capacity: Capacity, tuning: Tuning) -> int:
    """The longest pack that a job can train on. Raises if the training or its test cannot fit."""
    shape, profile = capacity.shape, profile.for_jobs()
    if (total := capacity.gpu_bytes) is None:
        return LONGEST_PACK
    value, numbers = value_bytes(profile), adapter_weights(shape, tuning)
    # In fp32, with a gradient and Adam's two moments. Of columns, only the outputs are trained.
    trained = tuning.columns.count * shape.hidden if tuning.columns else numbers
    learner = 4 * numbers + 12 * trained
    gradient = value * shape.hidden * shape.intermediate + 16 * LOGITS_AT_ONCE
    fixed = LIBRARY_BYTES + learner + int(FRAGMENTATION * gradient)
    token = FRAGMENTATION * (shape.layers * shape.hidden * value + 2 * saved_bytes(shape, value))

    room = int(profile.gpu_share * total) - weight_bytes(profile, shape)
    size = "train.columns.count" if tuning.columns else "train.rank"
    advice = f"Lower it, or raise job_gpu_share in profile {profile.name}"
    if (tokens := int((room - fixed) / token)) < SHORTEST_PACK:
        raise InvalidInput(
            f"needs {gib(fixed + SHORTEST_PACK * token)} to train on {SHORTEST_PACK} tokens at "
            f"once, {gib(learner)} of it for the adapter and its optimiser. A job's share of the "
            f"{gib(total)} GPU leaves {gib(room)} beside the model. {advice}",
            field=size,
        )
    if numbers * value > (headroom := plan_memory(profile, shape, total, total).headroom):
        raise InvalidInput(
            f"makes an adapter of {gib(numbers * value)}, and a job's share of the {gib(total)} "
            f"GPU leaves {gib(headroom)} to test it in. {advice}",
            field=size,
        )
    return min(tokens, LONGEST_PACK)


def adapter_weights(shape: ModelShape, tuning: Tuning) -> int:
    if tuning.columns:
        return tuning.columns.count * (shape.hidden + shape.intermediate)
    attention = 2 * (shape.heads + shape.kv_heads) * shape.head_dim + 4 * shape.hidden
    return tuning.rank * shape.layers * (attention + 3 * (shape.hidden + shape.intermediate))


def saved_bytes(shape: ModelShape, value: int) -> int:
    """The memory that one transformer block saves per token for the backward pass."""
    return (4 * value + 4) * shape.intermediate + (6 * value + 24) * shape.hidden


def logit_rows(vocabulary: int) -> int:
    return max(1, LOGITS_AT_ONCE // vocabulary)


def gib(size: float) -> str:
    return f"{size / GIB:.2f} GiB"


def _dequantised_bytes(profile: Profile, shape: ModelShape) -> int:
    """The memory for dequantising: a whole matrix in nf4, or int8's outliers, assumed an eighth."""
    each = {"nf4": 2, "int8": 9 / 8}.get(profile.precision, 0)
    return int(each * shape.hidden * shape.intermediate)
