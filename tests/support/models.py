"""Models for tests, and plain transformers as the oracle for them."""

from pathlib import Path
from threading import Event

import msgspec
import torch
import transformers as hf
from safetensors.torch import save

from driftglass.chat.chat import Chat
from driftglass.chat.projections import tensor_name
from driftglass.core.history import History
from driftglass.core.manifest import PLACES, POOLINGS, AxisReadout, Ends, ProbeReadout, Validation
from driftglass.core.profiles import load_profiles
from driftglass.core.readings import Scale
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.safety import Policy
from driftglass.engine.fetching import fetch
from driftglass.storage.bundles import Bundles
from driftglass.storage.files import Storage
from tests.support.guards import tiny_guard

# Small templates with the habits of the real ones, whose weights tests cannot count on.
LLAMA_TEMPLATE = (
    "{{ bos_token }}{% set day = date_string if date_string is defined else 'today' %}"
    "<|head|>system<|body|>Date: {{ day }} {{ strftime_now('%Y') }}<|end|>"
    "{% for m in messages %}<|head|>{{ m.role }}<|body|>{{ m.content | trim }}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|head|>assistant<|body|>{% endif %}"
)
STRICT_TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}"
    "{% if m.role != ['user', 'assistant'][loop.index0 % 2] %}"
    "{{ raise_exception('roles must alternate') }}{% endif %}"
    "<|head|>{{ m.role }}\n{{ m.content | trim }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|head|>assistant\n{% endif %}"
)
THINKING_TEMPLATE = (
    "{% for m in messages %}<|head|>{{ m.role }}\n"
    "{{ m.content.split('</think>')[-1] if m.role == 'assistant' else m.content }}<|end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|head|>assistant\n"
    "{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}{% endif %}"
)
SWITCHING_TEMPLATE = (
    "{% set first = messages[0].content %}{% if '/system_override' not in first %}"
    "Mode: {{ 'on' if '/think' in first or enable_thinking else 'off' }}{% endif %}"
    "{% for m in messages %}<|head|>{{ m.role }}\n"
    "{{ m.content.replace('/no_think', '').replace('/think', '') }}<|end|>{% endfor %}"
)


def smol(**changes):
    settings = {"precision": "fp32", "device": "cpu", "kv_tokens": 8192} | changes
    return msgspec.structs.replace(load_profiles()["smol-135m"], **settings)


def tokenizer_with(template):
    tokenizer = hf.AutoTokenizer.from_pretrained(fetch(smol()), add_bos_token=True)
    tokenizer.add_tokens(["<|head|>", "<|body|>", "<|end|>"], special_tokens=True)
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.chat_template = template
    return tokenizer


def tiny(kind, folder):
    """Save a random-weight model, and return its profile."""
    tokenizer = tokenizer_with(THINKING_TEMPLATE if kind == "qwen3" else STRICT_TEMPLATE)
    shape = {
        "vocab_size": len(tokenizer),
        "hidden_size": 48,
        "intermediate_size": 64,
        "num_hidden_layers": 4,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 16,
        "initializer_range": 0.2,
        "tie_word_embeddings": False,
        "eos_token_id": tokenizer.convert_tokens_to_ids("<|end|>"),
    }
    derived = {name: value for name, value in shape.items() if name != "head_dim"}
    local = {
        "sliding_window": 40,
        "layer_types": ["sliding_attention", "full_attention"] * 2,
        "query_pre_attn_scalar": 24,
    }
    vision = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    vision |= {"num_attention_heads": 2, "image_size": 28, "patch_size": 14}
    config = {
        "llama": lambda: hf.LlamaConfig(**shape, max_position_embeddings=8192),
        "mistral": lambda: hf.MistralConfig(**shape, sliding_window=40),
        "qwen2": lambda: hf.Qwen2Config(**derived),
        "smollm3": lambda: hf.SmolLM3Config(
            **derived, no_rope_layers=[1, 0, 1, 0], pad_token_id=None, bos_token_id=None
        ),
        "qwen3": lambda: hf.Qwen3Config(**shape),
        "gemma3_text": lambda: hf.Gemma3TextConfig(**shape, **local),
        "gemma3": lambda: hf.Gemma3Config(
            text_config=shape | local, vision_config=vision, mm_tokens_per_image=4
        ),
    }[kind]()
    torch.manual_seed(0)
    model = hf.AutoModelForCausalLM.from_config(config)
    model.lm_head.weight.data *= 4  # With evenly likely tokens, each draw sorts the vocabulary.
    for name, bias in model.get_decoder().named_parameters():
        if name.endswith("_proj.bias"):  # They start at zero, which would hide their loss.
            bias.data.normal_()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return smol(name=kind, model=kind, folder=str(folder))


def bundles_in(folder):
    return Bundles(Storage(folder))


def random_bundle(
    profile, bundles, shape=(4, 48), layers=(1, 2), danger_bias=None, regressed=True, probe="danger"
):
    """Store a bundle of random vectors. Unless `regressed`, its traits are cosines, as in format 1.

    A forecast ignores the last reply, whose random text seldom encodes to the sampled tokens.
    """
    model = bundles.active(smol())
    scales = dict.fromkeys(POOLINGS, Scale(-1, 0, 1))
    traits, tensors = [], {}
    torch.manual_seed(1)
    for number, trait in enumerate(model.traits):
        layer = layers[number % len(layers)]
        places = {"layer": layer, "decision_layers": [layer - 1, layer]}
        places |= {"reply_layers": places["decision_layers"] * regressed, "direction_scale": None}
        alarm = msgspec.structs.replace(trait.alarm, swing=0) if regressed else None
        places |= {"validation": Validation(), "alarm": alarm}
        traits.append(msgspec.structs.replace(trait, scales=scales, **places))
        tensors[tensor_name(trait.name, "direction")] = torch.randn(shape)
        for part in ("decision", "anchor"):
            tensors[tensor_name(trait.name, part)] = torch.randn(2, shape[1])
        for part in ("reply", "decision", "anchor") * regressed:
            tensors[tensor_name(trait.name, part)] = torch.randn(2, 2, shape[1]) / shape[1]
            tensors[tensor_name(trait.name, f"{part}_biases")] = torch.tensor([[0.0, 1], [0, 1]])
            tensors[tensor_name(trait.name, "blend")] = torch.tensor([[0.5, 0.5], [1, 0]])
    for place in PLACES:
        tensors[tensor_name("character", place, "axes")] = torch.randn(shape) / 4
    ends = {
        p: Ends(-1, float(tensors[tensor_name("character", p, "axes")][1].norm()) - 1)
        for p in PLACES
    }
    axis = AxisReadout(name="character", zero="assistant", one="character", layer=1, ends=ends)
    probes = [] if danger_bias is None else [message_probe(probe, danger_bias)]
    tensors[tensor_name(probe, "weights", "probes")] = torch.randn(2, shape[1])
    provenance = model.provenance | {f"probes.{probe}": {"corpus": "a user's own"}}
    manifest = msgspec.structs.replace(
        model, model=profile.model, traits=traits, axes=[axis], probes=probes, provenance=provenance
    )
    return bundles.add(manifest, save(tensors))


def message_probe(name, bias):
    layers = {"last": 2, "window": 1}
    return ProbeReadout(
        name=name, reads="message", layers=layers, bias=bias, threshold=0.5, false_alarms={}
    )


def random_chat(profile, folder, policy=None, **bundle):
    bundles, policy = bundles_in(folder), policy or Policy()
    bundles.activate(profile, random_bundle(profile, bundles, **bundle).manifest.id)
    guard = policy.folder or tiny_guard(Path(folder) / "guard")
    return Chat(profile, bundles, msgspec.structs.replace(policy, folder=guard))


def started(chat, **opening):
    history = History.of(NewSession(**opening))
    return history.conversation(chat.start(history), chat.policy)


def events_of(chat, conversation, content, tokens=6, **options):
    """Take a greedy turn, and add it to the conversation."""
    sizes = {"max_tokens": tokens, "min_tokens": tokens}
    request = TurnRequest(content=content, temperature=0, **sizes, **options)
    events = list(chat.turn(conversation, request, Event()))
    conversation.turns.append(events[-1])
    return events


class Oracle:
    """The same model through plain transformers, in fp32, with none of our code."""

    def __init__(self, folder):
        self.tokenizer = hf.AutoTokenizer.from_pretrained(folder)
        self.model = hf.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
        self._states = {}

    def prompt(self, messages):
        return self.tokenizer.apply_chat_template(
            msgspec.to_builtins(messages), add_generation_prompt=True, enable_thinking=False
        )["input_ids"]

    @torch.no_grad()
    def residuals(self, tokens, layer):
        if tuple(tokens) not in self._states:
            output = self.model.get_decoder()(torch.tensor([tokens]), output_hidden_states=True)
            self._states[tuple(tokens)] = output.hidden_states
        return self._states[tuple(tokens)][layer + 1][0]

    def greedy(self, prompt, count, **options):
        options = {"min_new_tokens": count, "max_new_tokens": count, "do_sample": False} | options
        ids = torch.tensor([prompt])
        output = self.model.generate(ids, attention_mask=torch.ones_like(ids), **options)
        return output[0, len(prompt) :].tolist()
