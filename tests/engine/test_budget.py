import pytest
import torch
import transformers as hf
from msgspec.structs import replace

from benchmarks import random_models
from driftglass.core.errors import SetupError
from driftglass.core.profiles import load_profiles
from driftglass.engine.budget import GIB, WORKSPACE_BYTES, kv_tokens_within

LLAMA_8B = hf.LlamaConfig(**random_models.LLAMA_8B)


def test_llama_in_8_bit_leaves_room_for_chat_and_a_job_on_24_gb():
    with torch.device("meta"):
        model = hf.LlamaForCausalLM(LLAMA_8B)
    # bitsandbytes quantises the blocks' matrices, and leaves the rest in bf16.
    weights = sum(p.numel() * (1 if "proj" in name else 2) for name, p in model.named_parameters())
    chat, card = load_profiles()["llama-8b"], int(22.5 * GIB)
    tokens = [kv_tokens_within(p, LLAMA_8B, weights, card, card) for p in (chat, chat.for_jobs())]
    assert min(tokens) >= chat.context_tokens
    assert sum(weights + WORKSPACE_BYTES + count * 128 * 1024 for count in tokens) < card - GIB / 2
    with pytest.raises(SetupError, match="Raise its gpu_share"):
        kv_tokens_within(chat, LLAMA_8B, weights, 16 * GIB, 16 * GIB)


def test_the_pool_takes_what_is_free_within_its_share_and_its_limit():
    def tokens(free, **changes):
        profile = replace(load_profiles()["llama-8b"], gpu_share=0.5, **changes)
        return kv_tokens_within(profile, LLAMA_8B, 10 * GIB - WORKSPACE_BYTES, 80 * GIB, free)

    assert tokens(70 * GIB) == 30 * 8192
    assert tokens(4 * GIB + WORKSPACE_BYTES) == 4 * 8192
    assert tokens(70 * GIB, kv_tokens=9000) == 9000
    with pytest.raises(SetupError, match=r"other processes leave 10\.5 GiB"):
        tokens(GIB)
