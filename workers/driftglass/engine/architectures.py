"""The model families that the engine runs, each as one record of how it differs from Llama."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch.nn import Linear

from driftglass.core.memory import ModelShape


@dataclass(frozen=True)
class Architecture:
    """A model family. The norms are named as attributes of transformers' decoder block."""

    name: str
    model_types: tuple[str, ...]
    mlp_norm: str = "post_attention_layernorm"
    attention_output_norm: str | None = None
    mlp_output_norm: str | None = None
    rope_by_layer_type: bool = False
    """Whether local and global layers have different rotary embeddings."""
    uses_rope: Callable[[Any, int], bool] = lambda config, layer: True
    kernels: bool = True
    """Whether the CPU's kernels compute its blocks."""


ARCHITECTURES = (
    Architecture("Llama", ("llama",)),
    Architecture("Mistral", ("mistral",)),
    Architecture("Qwen2", ("qwen2",)),
    Architecture("Qwen3", ("qwen3",), kernels=False),
    Architecture(
        "SmolLM3", ("smollm3",), uses_rope=lambda config, layer: bool(config.no_rope_layers[layer])
    ),
    Architecture(
        "Gemma 3",
        ("gemma3", "gemma3_text"),
        mlp_norm="pre_feedforward_layernorm",
        attention_output_norm="post_attention_layernorm",
        mlp_output_norm="post_feedforward_layernorm",
        rope_by_layer_type=True,
        kernels=False,
    ),
)
BY_MODEL_TYPE = {name: family for family in ARCHITECTURES for name in family.model_types}

IGNORED_SETTINGS = {
    "attn_logit_softcapping": "soft caps on its attention scores",
    "final_logit_softcapping": "soft caps on its logits",
    "use_bidirectional_attention": "attention to later tokens",
    "num_local_experts": "a mixture of experts",
    "num_experts": "a mixture of experts",
}
"""Settings of config.json that the engine does not apply, so that results would be wrong."""


def architecture_of(config: Any) -> Architecture:
    return BY_MODEL_TYPE[config.model_type]


def unsupported(config: Any) -> str | None:
    """Why the engine cannot run a model, as the rest of a sentence about it. None if it can."""
    text = config.get_text_config()
    found = {what for key, what in IGNORED_SETTINGS.items() if getattr(text, key, None)}
    if (getattr(text, "rope_parameters", None) or {}).get("rope_type") == "longrope":
        found.add("LongRoPE, whose frequencies would depend on the other chats in a batch")
    if config.model_type in BY_MODEL_TYPE and not found:
        return None
    *others, last = (family.name for family in ARCHITECTURES)
    features = f" with {' and '.join(sorted(found))}" if found else ""
    return (
        f"is a {config.model_type} model{features}, which Driftglass cannot run. "
        f"Use a {', '.join(others)} or {last} model{' without that' * bool(found)}."
    )


def head_dim(config: Any) -> int:
    given: int | None = getattr(config, "head_dim", None)
    return given or config.hidden_size // config.num_attention_heads


def sliding_window(config: Any) -> int | None:
    """How far back the model's local layers attend, if it has any."""
    kinds = getattr(config, "layer_types", None)
    local = kinds is None or "sliding_attention" in kinds
    return getattr(config, "sliding_window", None) if local else None


def shape_of_module(module: Any) -> ModelShape:
    """Measure a model for the memory plan. It may be quantised, or on the meta device."""
    config, head = module.config.get_text_config(), module.get_output_embeddings()
    linears = [part for part in module.modules() if isinstance(part, Linear) and part is not head]
    counted = {id(linear.weight) for linear in linears}
    return ModelShape(
        layers=config.num_hidden_layers,
        hidden=config.hidden_size,
        intermediate=config.intermediate_size,
        heads=config.num_attention_heads,
        kv_heads=config.num_key_value_heads,
        head_dim=head_dim(config),
        vocabulary=config.vocab_size,
        linear_weights=sum(linear.in_features * linear.out_features for linear in linears),
        other_weights=sum(one.numel() for one in module.parameters() if id(one) not in counted),
    )
