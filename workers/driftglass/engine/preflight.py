"""Checking that a profile can run here, from its config.json alone, before any long download."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM

from driftglass.core.errors import SetupError
from driftglass.core.memory import Capacity, ModelShape, plan_memory
from driftglass.core.profiles import Profile
from driftglass.engine.architectures import shape_of_module, unsupported
from driftglass.engine.devices import choose_device
from driftglass.engine.fetching import fetch_config


def preflight(profile: Profile) -> Capacity:
    """Size a profile. Raises SetupError for no GPU, an unsupported model, or too small a share."""
    device = choose_device(profile)
    shape, total = shape_of_config(read_config(profile)), None
    if device != "cpu":
        total = torch.cuda.get_device_properties(device).total_memory
        plan_memory(profile, shape, total, total)
    return Capacity(model=profile.model, shape=shape, gpu_bytes=total)


def read_config(profile: Profile) -> Any:
    """Read the model's configuration, and check that the engine can run it."""
    folder = fetch_config(profile)
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise cannot_load(profile, folder, error) from error
    if reason := unsupported(config):
        raise SetupError(f"{profile.model} {reason}")
    if profile.context_tokens > (positions := config.get_text_config().max_position_embeddings):
        raise SetupError(
            f"{profile.model} reads at most {positions} tokens. "
            f"Lower context_tokens in profile {profile.name}."
        )
    return config


def shape_of_config(config: Any) -> ModelShape:
    with torch.device("meta"):
        return shape_of_module(AutoModelForCausalLM.from_config(config))


def cannot_load(profile: Profile, folder: object, error: Exception) -> SetupError:
    return SetupError(
        f"Cannot load {profile.model} from {folder}, which must hold config.json, the "
        f"tokenizer and safetensors weights: {error}"
    )
