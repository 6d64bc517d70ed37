"""Loading a profile's model in the profile's precision."""

import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog
import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig, GPT2Tokenizer
from transformers.utils.logging import disable_progress_bar

from driftglass.core.profiles import Profile
from driftglass.engine.anatomy import Anatomy
from driftglass.engine.backends import Backend, choose_backend
from driftglass.engine.budget import hold_to_share
from driftglass.engine.devices import choose_device
from driftglass.engine.fetching import fetch
from driftglass.engine.linear import cpu_multiplies_bf16, widen
from driftglass.engine.preflight import cannot_load, preflight, read_config
from driftglass.engine.stock import PAGED_ATTENTION
from driftglass.engine.template import ChatTemplate

log = structlog.get_logger()


@dataclass(frozen=True)
class LoadedModel:
    module: Any
    """A transformers causal language model whose attention is ours."""
    template: ChatTemplate
    end_tokens: frozenset[int]
    folder: Path
    backend: Backend
    anatomy: Anatomy


def load_model(profile: Profile) -> LoadedModel:
    dtype = torch.float32 if profile.precision == "fp32" else torch.bfloat16
    module, template, folder = _load(profile, dtype, PAGED_ATTENTION)
    if _slow_in_bf16(profile):
        widen(module)
    _limit_nf4_kernel(module, gradients=False)
    configured = module.generation_config.eos_token_id
    ends = {template.end_of_text, *(configured if isinstance(configured, list) else [configured])}
    backend = choose_backend(profile, module)
    return LoadedModel(
        module,
        template,
        frozenset(end for end in ends if end is not None),
        folder,
        backend,
        Anatomy(module),
    )


def load_trainee(profile: Profile) -> Any:
    """Load the model for training, with transformers' own attention, which has gradients."""
    wide = profile.precision == "fp32" or _slow_in_bf16(profile)
    module = _load(profile, torch.float32 if wide else torch.bfloat16, "sdpa")[0]
    _limit_nf4_kernel(module, gradients=True)
    hold_to_share(profile, module.device)
    return module


def shape_of(profile: Profile) -> tuple[int, int]:
    """The model's depth and width, without loading it."""
    config = read_config(profile).get_text_config()
    return config.num_hidden_layers, config.hidden_size


def quieten() -> None:
    if not sys.stderr.isatty():  # A bar would break a log's lines.
        disable_progress_bar()


def _load(profile: Profile, dtype: torch.dtype, attention: str) -> tuple[Any, ChatTemplate, Path]:
    quieten()
    preflight(profile)
    device, folder = choose_device(profile), fetch(profile)
    log.info("loading model", model=profile.model, precision=profile.precision, device=device)
    # In 8-bit it warns of a cast on every call of every linear layer.
    logging.getLogger("bitsandbytes.autograd._functions").setLevel(logging.ERROR)
    # A checkpoint that is quantised already is loaded as it is.
    rounds = profile.precision == "int8" and not hasattr(
        read_config(profile), "quantization_config"
    )
    try:
        template = ChatTemplate(load_tokenizer(folder), profile.template)
        module = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype=dtype,
            quantization_config=_quantization(profile),
            device_map=None if rounds else {"": device},
            attn_implementation=attention,
            use_safetensors=True,
        )
    except (OSError, ValueError, SafetensorError) as error:
        raise cannot_load(profile, folder, error) from error
    if rounds:
        from driftglass.engine.int8 import in_8_bit

        in_8_bit(module, device, profile.outlier_threshold)
    return module.eval(), template, folder


def load_tokenizer(folder: Path) -> Any:
    """transformers' GPT-2 class drops a checkpoint's own way of splitting text, so it is put back.

    Without it, SmolLM2's numbered lists would be spelt in tokens that the model never writes.
    """
    tokenizer, file = AutoTokenizer.from_pretrained(folder), folder / "tokenizer.json"
    if isinstance(tokenizer, GPT2Tokenizer) and file.exists():
        tokenizer.backend_tokenizer.pre_tokenizer = Tokenizer.from_file(str(file)).pre_tokenizer
    return tokenizer


def _limit_nf4_kernel(module: Any, gradients: bool) -> None:
    """Turn off bitsandbytes' bf16 CPU kernel for partial tiles and gradients, which it lacks."""
    for layer in module.modules():
        if getattr(layer, "support_avx512bf16_for_cpu", False):
            tiled = layer.out_features % 32 == 0 and layer.in_features % 64 == 0
            layer.support_avx512bf16_for_cpu = tiled and not gradients


def _slow_in_bf16(profile: Profile) -> bool:
    on_cpu = choose_device(profile) == "cpu"
    return on_cpu and profile.precision in ("bf16", "q8") and not cpu_multiplies_bf16()


def _quantization(profile: Profile) -> BitsAndBytesConfig | None:
    if profile.precision == "nf4":
        return BitsAndBytesConfig(
            load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=torch.bfloat16
        )
    return None
