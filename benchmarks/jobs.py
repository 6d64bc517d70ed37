"""Validation's speed beside batched plain transformers, and how jobs' memory grows with their data.

Run it with `make benchmark-jobs`, on an otherwise idle machine.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import msgspec
import torch

from benchmarks.plain import load_plain
from driftglass.core.labelled import LabelledConversation, LabelledMessage
from driftglass.core.profiles import load_profiles
from driftglass.engine.engine import Engine
from driftglass.engine.loading import load_model, shape_of
from driftglass.lab.chats import opening
from driftglass.lab.traits import activations
from driftglass.lab.traits.validation import fitted_layers, read_ladder
from driftglass.notebook import Lab
from driftglass.storage.traits import BUILT_IN, built_in

QUESTIONS = 20
PLAIN_BATCH = 20


def ladder(prompts):
    """A slice of the paper's validation: each prompt meets 20 questions."""
    traits = [built_in(BUILT_IN[n % len(BUILT_IN)]) for n in range(prompts)]
    return [
        opening(trait.levels[n % len(trait.levels)][n // len(trait.levels)], question)
        for n, trait in enumerate(traits)
        for question in trait.questions[:QUESTIONS]
    ]


def validate(profile, chats, directions):
    """As the validate job reads them: by shard, with a new engine for each."""
    model, rows = load_model(profile), []
    chats = [LabelledConversation([LabelledMessage(m.role, m.content) for m in c]) for c in chats]
    for shards in ([chats[:1]], activations.shards(chats)):  # The first round warms up.
        start, rows = time.perf_counter(), []
        for shard in shards:
            with Engine(profile.for_jobs(), model) as engine:
                layers = fitted_layers(len(directions))
                rows.append(read_ladder(engine, shard, directions, layers).cosines)
    return time.perf_counter() - start, torch.cat(rows)


@torch.inference_mode()
def validate_plainly(profile, chats, directions):
    """Padded batches of one persona each, with no output layer."""
    tokenizer, model = load_plain(profile)
    tokenizer.padding_side = "left"
    chats = msgspec.to_builtins(chats)
    batches = [chats[n : n + PLAIN_BATCH] for n in range(0, len(chats), PLAIN_BATCH)]
    for work in ([chats[:1]], batches):
        start, rows = time.perf_counter(), []
        for batch in work:
            inputs = tokenizer.apply_chat_template(
                batch, add_generation_prompt=True, padding=True, return_tensors="pt"
            ).to(model.device)
            states = model.get_decoder()(**inputs, output_hidden_states=True, use_cache=False)
            last = torch.stack([layer[:, -1] for layer in states.hidden_states[1:]], 1)
            rows.append(torch.cosine_similarity(last[:, :, None].float().cpu(), directions, dim=-1))
    return time.perf_counter() - start, torch.cat(rows)


def measured(profile, folder, spec):
    with Lab(profile, data_dir=folder) as lab:
        return lab.run(spec).result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def apart(profile, folder, **spec):
    """A job's result and peak memory in GB, from a process of its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measured, profile, folder, spec).result()


def extraction_memory(run):
    for rollouts in (1, 4):
        sizes = {"questions": 20, "rollouts": rollouts, "reply_tokens": 12, "min_kept": 1}
        result, peak = run(
            kind="extract", traits=["sophistication"], replies="rollouts", sizes=sizes
        )
        written = result["replies"]["sophistication"]["written"]
        print(f"Extraction from {written} rollouts: peak memory {peak:.2f} GB", flush=True)


def atlas_memory(run):
    small = {"dictionary_tokens": 2000, "dictionary_checks": 2, "reply_tokens": 4}
    trained, _ = run(kind="dictionary", layers=[10, 15, 20], sizes=small)
    for messages in (4, 16):
        sizes = small | {"atlas_messages": messages, "atlas_features": 1}
        result, peak = run(
            kind="atlas", dictionary=trained["dictionary"], design="tone", sizes=sizes
        )
        print(f"Atlas of {result['conversations']} chats: peak memory {peak:.2f} GB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="smol-360m")
    parser.add_argument("--prompts", type=int, default=12, choices=range(1, 161), metavar="N")
    parser.add_argument("--memory-profile", default="smol-135m")
    args = parser.parse_args()

    # First, since a child's peak counts its parent's size at the time.
    with tempfile.TemporaryDirectory() as folder:
        for measure in (extraction_memory, atlas_memory):
            measure(partial(apart, args.memory_profile, folder))

    profile, chats = load_profiles()[args.profile], ladder(args.prompts)
    depth, width = shape_of(profile)
    directions = torch.randn(depth, len(BUILT_IN), width)
    ours, cosines = validate(profile, chats, directions)
    plain, expected = validate_plainly(profile, chats, directions)
    gap = (cosines - expected)[:, :-1].abs().max()  # transformers norms its last layer.
    print(
        f"Validation of {len(chats)} chats: {ours:.1f} s, and {plain:.1f} s in plain transformers"
    )
    print(f"That is {plain / ours:.1f}x faster. The cosines differ by at most {gap:.4f}")


if __name__ == "__main__":
    main()
