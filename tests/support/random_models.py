"""Models with random weights, which need no download and no tokenizer."""

from pathlib import Path
from types import SimpleNamespace

import torch
import transformers as hf

from driftglass.engine.anatomy import Anatomy
from driftglass.engine.loading import LoadedModel
from driftglass.engine.stock import PAGED_ATTENTION

LLAMA_8B = {
    "vocab_size": 128256,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "max_position_embeddings": 8192,
    "tie_word_embeddings": False,
}
GEMMA_4B = {
    "vocab_size": 262208,
    "hidden_size": 2560,
    "intermediate_size": 10240,
    "num_hidden_layers": 34,
    "num_attention_heads": 8,
    "num_key_value_heads": 4,
    "head_dim": 256,
    "sliding_window": 1024,
}
GEMMA_4B_VISION = {
    "hidden_size": 1152,
    "intermediate_size": 4304,
    "num_hidden_layers": 27,
    "num_attention_heads": 16,
    "image_size": 896,
    "patch_size": 14,
    "vision_use_head": False,
}
QWEN_4B = {
    "vocab_size": 151936,
    "hidden_size": 2560,
    "intermediate_size": 9728,
    "num_hidden_layers": 36,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "tie_word_embeddings": True,
}
PRODUCTION = {
    "llama-8b": lambda: hf.LlamaConfig(**LLAMA_8B),
    "gemma-4b": lambda: hf.Gemma3Config(text_config=GEMMA_4B, vision_config=GEMMA_4B_VISION),
    "qwen-4b": lambda: hf.Qwen3Config(**QWEN_4B),
}
SMALL = LLAMA_8B | {
    "vocab_size": 2048,
    "hidden_size": 128,
    "intermediate_size": 160,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 64,
    "initializer_range": 0.08,
}


def random_module(config, device, dtype=torch.bfloat16, attention=PAGED_ATTENTION):
    torch.manual_seed(0)
    config = type(config).from_dict(config.to_dict())  # The module writes its attention there.
    with torch.device(device):
        module = hf.AutoModelForCausalLM.from_config(
            config, dtype=dtype, attn_implementation=attention
        )
    return module.eval().requires_grad_(False)


def as_model(module, backend):
    """Its every token is spelled "x", and none ends a reply."""
    template = SimpleNamespace(decode=lambda tokens: "x" * len(tokens))
    return LoadedModel(module, template, frozenset(), Path(), backend, Anatomy(module))
