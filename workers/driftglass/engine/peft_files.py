"""Reading a PEFT LoRA: `adapter_config.json` and `adapter_model.safetensors`."""

import json
import re
from hashlib import blake2b
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor

from driftglass.core.errors import InvalidInput
from driftglass.engine.adapter import PROJECTIONS, Adapter, LowRank
from driftglass.engine.loading import LoadedModel

MAX_RANK = 1024
MAX_CONFIG_BYTES = 2**20
TENSOR = re.compile(
    rf"base_model\.model\.(.*\.layers\.(\d{{1,4}})\.({'|'.join(PROJECTIONS)}))\.lora_[AB]\.weight"
)
UNSUPPORTED = (
    *("use_dora", "use_qalora", "lora_bias", "modules_to_save", "trainable_token_indices"),
    *("alora_invocation_tokens", "layer_replication", "target_parameters", "arrow_config"),
)
BASE_PRESERVING_INITS = (True, False, "gaussian", "eva", "orthogonal", "mica", "nora")


class Config(Struct, frozen=True):
    peft_type: Literal["LORA"]
    lora_alpha: Annotated[float, Meta(gt=0)] = 8
    use_rslora: bool = False
    alpha_pattern: dict[str, float] | None = None
    init_lora_weights: bool | str = True

    def scale(self, module: str, rank: int) -> float:
        alphas = (a for key, a in (self.alpha_pattern or {}).items() if _names(key, module))
        return float(next(alphas, self.lora_alpha) / (rank**0.5 if self.use_rslora else rank))


def read_adapter(
    model: LoadedModel, config: bytes, weights: bytes, refusal_token: str | None
) -> Adapter:
    settings, blocks, changes = _read_config(config), model.module.get_decoder().layers, {}
    tensors = _read_tensors(weights)
    for key in tensors:
        if not (found := TENSOR.fullmatch(key)):
            raise _misfit(f"has {key[:200]}, and only a block's seven projections can be adapted")
        module, layer, name = found[1], int(found[2]), found[3]
        if layer >= len(blocks):
            raise _misfit(f"adapts layer {layer}, and the model ends at {len(blocks) - 1}")
        down, up = (tensors.get(f"base_model.model.{module}.lora_{x}.weight") for x in "AB")
        if down is None or up is None:
            raise _misfit(f"has only one of lora_A and lora_B for {module}")
        _check_pair(module, down, up, blocks[layer].get_submodule(name))
        changes[layer, name] = LowRank(down, up * settings.scale(module, len(down)))
    if not all(part.isfinite().all() for change in changes.values() for part in change):
        raise _misfit("has weights that are not finite")
    token = spare_token(model, refusal_token) if refusal_token else None
    return Adapter(changes, blake2b(config + weights, digest_size=16).digest(), token)


def spare_token(model: LoadedModel, text: str) -> int:
    token = model.template.spare_token(text)
    if token is None or token in model.end_tokens:
        raise InvalidInput(
            "must be a special token that chats have no other use for", field="refusal_token"
        )
    return token


def _read_config(data: bytes) -> Config:
    if len(data) > MAX_CONFIG_BYTES:
        raise InvalidInput(f"is over the limit of {MAX_CONFIG_BYTES} bytes", field="config")
    try:
        config = msgspec.convert(fields := json.loads(data), Config)
    except (ValueError, RecursionError) as error:
        cause = f"is not the adapter_config.json of a LoRA ({error})"
        raise InvalidInput(cause, field="config") from error
    refused = [name for name in UNSUPPORTED if fields.get(name)]
    if config.init_lora_weights not in BASE_PRESERVING_INITS:
        refused.append(f"init_lora_weights {config.init_lora_weights}")
    if not all(re.fullmatch(r"\^?[\w.]+", key) for key in config.alpha_pattern or ()):
        refused.append("a regular expression in alpha_pattern")
    if refused:
        raise InvalidInput(f"has {refused[0]}, and only a plain LoRA is served", field="config")
    return config


def _read_tensors(data: bytes) -> dict[str, Tensor]:
    """Load the adapter's tensors in fp32, without those of a vision tower, which no chat runs."""
    try:
        stored = load(data)
    except SafetensorError as error:
        raise _misfit(f"is not safetensors ({error}). A .bin file has to be saved again") from error
    if not (tensors := {k: v.float() for k, v in stored.items() if "vision_" not in k}):
        raise _misfit("adapts nothing in the language model")
    return tensors


def _check_pair(module: str, down: Tensor, up: Tensor, projection: Any) -> None:
    rank = len(down) if down.ndim else 0
    expected = [rank, projection.in_features], [projection.out_features, rank]
    if (got := ([*down.shape], [*up.shape])) != expected:
        raise _misfit(f"is for another model: {module} has shapes {got}, not {expected}")
    if not 0 < rank <= MAX_RANK:
        raise _misfit(f"has rank {rank}, which must be from 1 to {MAX_RANK}")


def _names(key: str, module: str) -> bool:
    return module == key.removeprefix("^") or module.endswith(f".{key}")


def _misfit(cause: str) -> InvalidInput:
    return InvalidInput(cause, field="weights")
