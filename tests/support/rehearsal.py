"""The production profiles' work at their true shapes, within their shares of a 24 GB card.

The code is the product's own, with random weights and a tokenizer that is made here. The GPU may
be a real one or a `SimulatedGpu`.
"""

import gc
import json
import os
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.resources import files
from threading import Event
from unittest.mock import patch

import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer, Tokenizer

from driftglass.chat.readouts import Readouts
from driftglass.chat.reply import turn_taps
from driftglass.core.conversation import Message
from driftglass.core.errors import InvalidInput
from driftglass.core.features import Watchlist
from driftglass.core.profiles import load_profiles
from driftglass.core.requests import ReplyOptions
from driftglass.engine import loading
from driftglass.engine.adapter import PROJECTIONS, Adapter, LowRank
from driftglass.engine.edits import Edit
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.notebook import Lab
from tests.support import models
from tests.support.random_models import PRODUCTION, random_module

CARD_BYTES = 22 * 2**30
"""What CUDA finds on the smallest of the cards that are sold as 24 GB."""
FEATURES = 131072
"""In a layer of the top-k dictionary that is watched, as in `llama-8b`'s."""
FEW = dict.fromkeys(["test_prompts", "test_chats", "questions"], 1)
FEW |= {"train_conversations": 12, "test_conversations": 8}
FEW |= {"ladder_prompts": 2, "batches": 2, "probe_messages": 8, "probe_chats": 8}
SHORT_BUILD = {"traits": ["empathy"], "sizes": FEW | {"buried_messages": 1}}
"""Every stage, with fewer shards. The axes, whose taps are the widest, keep their usual size."""


@dataclass(frozen=True)
class Peak:
    """In bytes."""

    used: int
    share: float


class Enough(Exception):
    """Ends a job early."""


class RealGpu:
    device = "cuda"

    def __init__(self):
        self.total = torch.cuda.get_device_properties(0).total_memory

    @property
    def peak(self):
        return torch.cuda.max_memory_reserved()

    def reset_peak(self):
        torch.cuda.empty_cache()
        torch.cuda.reset_peak_memory_stats()

    def attached(self):
        return ExitStack()

    def prepare(self, module):
        pass


class Rehearsal:
    """On a larger card, the shares are cut to what they would be on a 24 GB one."""

    def __init__(self, name, gpu, folder):
        self._gpu, self._data = gpu, folder / "data"
        self.config = PRODUCTION[name]()
        self._text = text = self.config.get_text_config()
        self.config.save_pretrained(folder)
        _tokenizer(text.vocab_size).save_pretrained(folder)
        _empty_dictionary(folder, text.hidden_size)

        usual, scale = load_profiles()[name], min(1, CARD_BYTES / gpu.total)
        self._profiles = folder / "profiles.toml"
        self._profiles.write_text(
            f'[{name}]\nfolder = "{folder}"\ngpu_share = {usual.gpu_share * scale}\n'
            f"job_gpu_share = {usual.job_gpu_share * scale}\n[{name}.dictionaries.wide]\n"
            f'format = "circuit_tracer"\nfolder = "{folder}"\ntop_k = 128\n'
        )
        self.profile = load_profiles(self._profiles)[name]
        self._peak = 0

    def chat(self):
        """A watch, a full context, and a full batch with steering, an adapter and new prompts."""
        text, profile, batches = self._text, self.profile, []
        with self._running():
            chat = models.random_chat(profile, self._data, **self._bundle)
            with chat.engine as engine:
                engine.on_step = lambda sequences, _: batches.append(sequences)
                with suppress(InvalidInput):  # To refuse what does not fit is right.
                    watch = Watchlist(dictionary="wide", features=["L0.1"])
                    watched = models.started(chat, messages=_transcript(2, 700), watch=watch)
                    models.events_of(chat, watched, "Go on.")
                long = _transcript(40, profile.max_prompt_tokens // 40)
                chat.score(long)
                list(chat.complete(long[:-1], ReplyOptions(max_tokens=2), Event()))

                readouts = Readouts(chat.bundles.get(chat.bundles.active(profile).id), engine)
                unit, adapter = torch.eye(1, text.hidden_size)[0], _adapter(engine.model.module)
                steered = Edit(text.num_hidden_layers // 2, unit, shift=1)
                prompts = [2 * profile.prefill_chunk] * 2
                free = (engine.pool.capacity_tokens - sum(prompts)) // engine.pool.block_tokens
                lengths = [8] * (min(profile.max_batch, free) - 2) + prompts
                engine.complete(
                    Request(
                        [number, *range(length - 1)],
                        Sampling(max_tokens=8 + number, min_tokens=8 + number, top_p=1),
                        turn_taps(readouts.decision, readouts.reply, length),
                        edits=(steered, adapter)[: number % 3],
                    )
                    for number, length in enumerate(lengths)
                )
        assert max(batches) == len(lengths)
        return self._result(profile.gpu_share)

    def first_start(self, whole=False):
        """All that a chat worker submits, as one job, and extraction from the model's replies."""
        with self._running(), Lab(self.profile.name, data_dir=self._data) as lab:
            lab.run(
                {"kind": "bundle", "safety": True, "activate": True}
                | ({} if whole else SHORT_BUILD)
            )
        return self._result(self.profile.job_gpu_share)

    def capture(self):
        """The widest tap that a job can ask for: every layer of every token."""
        layers = range(self._text.num_hidden_layers)
        chat = [
            {"role": message.role, "content": message.content} for message in _transcript(1, 1100)
        ]
        with self._running(), Lab(self.profile.name, data_dir=self._data) as lab:
            lab.capture([chat], layers, "tokens")
        return self._result(self.profile.job_gpu_share)

    def training(self):
        """A distill job's first two steps. Its short examples fill packs to their limit."""

        def stop(stage, *_):
            if stage.startswith("Training, part 2"):
                raise Enough

        ask = {"role": "user", "content": "Go on."}
        lines = [
            json.dumps({"messages": [ask, {"role": "assistant", "content": f"{n}{' the' * 245}"}]})
            for n in range(8)
        ]
        (examples := self._data.with_name("examples.jsonl")).write_text("\n".join(lines))
        bundles = models.bundles_in(self._data)
        bundle = models.random_bundle(self.profile, bundles, **self._bundle).manifest.id
        with self._running(), Lab(self.profile.name, data_dir=self._data) as lab:
            spec = {"kind": "distill", "design": "help", "examples": lab.upload(examples)}
            with suppress(Enough):
                lab.run(spec | {"bundle": bundle, "train": {"epochs": 8, "batch": 8}}, stop)
        return self._result(self.profile.job_gpu_share)

    @property
    def _bundle(self):
        layers, hidden = self._text.num_hidden_layers, self._text.hidden_size
        return {"shape": (layers, hidden), "layers": range(8, layers, 4), "danger_bias": -99}

    @contextmanager
    def _running(self):
        gc.collect()
        self._gpu.reset_peak()
        self._peak = 0
        with (
            patch.dict(os.environ, DRIFTGLASS_PROFILES_FILE=str(self._profiles)),
            patch.object(hf.AutoModelForCausalLM, "from_pretrained", self._random_weights),
            patch.object(loading, "_load", partial(self._load, loading._load)),
            self._gpu.attached(),
        ):
            yield

    def _random_weights(self, folder, *, dtype, attn_implementation, **_):
        return random_module(self.config, self._gpu.device, dtype, attn_implementation)

    def _load(self, load, *args):
        """Random weights are made on the GPU and then quantised, so that peak does not count."""
        self._peak = max(self._peak, self._gpu.peak)
        torch.cuda.set_per_process_memory_fraction(1.0, 0)  # An earlier load set it.
        module, *rest = load(*args)
        self._gpu.prepare(module)
        self._gpu.reset_peak()
        return module, *rest

    def _result(self, share):
        return Peak(max(self._peak, self._gpu.peak), share * self._gpu.total)


def _transcript(turns, tokens):
    said = [Message("user", "Go on."), Message("assistant", "the" + " the" * (tokens - 20))]
    return said * turns


def _adapter(module, rank=16):
    return Adapter(
        {
            (layer, name): LowRank(
                torch.zeros(rank, linear.in_features), torch.zeros(linear.out_features, rank)
            )
            for layer, block in enumerate(module.get_decoder().layers)
            for name in PROJECTIONS
            for linear in [block.get_submodule(name)]
        },
        b"adapter",
    )


def _tokenizer(size):
    """Tokens past those that were learnt only ever come from the model, and spell a word."""
    spec = json.loads(_learnt())
    vocabulary = spec["model"]["vocab"]
    vocabulary |= {f"Ġw{id}": id for id in range(len(vocabulary), size)}
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(spec)),
        chat_template=models.THINKING_TEMPLATE,
        eos_token="<|end|>",
    )


@cache
def _learnt():
    texts = [file.read_text() for file in files("driftglass.storage").glob("shipped/traits/*.yaml")]
    learner, controls = ByteLevelBPETokenizer(), ["<|head|>", "<|end|>", "<think>", "</think>"]
    learner.train_from_iterator(texts, 8000, show_progress=False, special_tokens=controls)
    return learner.to_str()


def _empty_dictionary(folder, hidden):
    """One layer of zeros, as a sparse file that takes no room on disk."""
    shapes = {"W_enc": [FEATURES, hidden], "W_dec": [FEATURES, hidden]}
    header, end = {}, 0
    for name, shape in (shapes | {"b_enc": [FEATURES], "b_dec": [hidden]}).items():
        start, end = end, end + 2 * torch.Size(shape).numel()
        header[name] = {"dtype": "BF16", "shape": shape, "data_offsets": [start, end]}
    text = json.dumps(header).encode().ljust(1024)
    with (folder / "layer_0.safetensors").open("wb") as file:
        file.write(len(text).to_bytes(8, "little") + text)
        file.truncate(8 + len(text) + end)
    hooks = "feature_input_hook: mlp.hook_in\nfeature_output_hook: mlp.hook_out"
    (folder / "config.yaml").write_text(f"model_kind: transcoder_set\n{hooks}\n")
