"""Explaining a past turn by the features that changed across its swing."""

import time

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from driftglass.chat.context import fit, system_messages
from driftglass.chat.projections import tensor_name
from driftglass.chat.readouts import Readouts
from driftglass.chat.steering import edits_for
from driftglass.core.conversation import Conversation, Message
from driftglass.core.errors import DeadlineExceeded
from driftglass.core.features import ExplainRequest, Explanation, FeatureChange, feature_name
from driftglass.core.safety import guided
from driftglass.dictionaries.dictionary import Dictionary, pairs, sites
from driftglass.engine.edits import AnyEdit
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.taps import Tap
from driftglass.engine.vocabulary import promoted


def explain(
    engine: Engine,
    readouts: Readouts,
    dictionary: Dictionary,
    conversation: Conversation,
    request: ExplainRequest,
    instruction: str,
    deadline: float | None = None,
) -> Explanation:
    """Explain the conversation's last turn. `instruction` is what the guard intervenes with."""
    turn, layers = conversation.turns[-1], dictionary.among(request.layers)
    rows = []
    for index in (turn.index - 1, turn.index):  # In order, so the second finds the history cached.
        prompt, edits = _prompt_of(engine, readouts, conversation, index, instruction)
        tap = Tap.at(sites(layers), len(prompt) - 1)
        reread = Request(prompt, taps={"": tap}, edits=edits, deadline=deadline)
        rows.append(engine.submit(reread).result().taps[""])
    found = []
    for layer, pair in zip(layers, pairs(torch.cat(rows)), strict=True):
        if deadline and time.time() > deadline:
            raise DeadlineExceeded
        coder = dictionary[layer]
        before, after = coder.encode(pair)
        moved = (before != after).nonzero()[:, 0]
        writes = (after - before)[moved, None] * coder.decoder[moved].float()
        top = (writes.norm(dim=1) / pair[1, 1].norm()).topk(min(request.count, len(moved)))
        for size, n in zip(top.values.tolist(), top.indices, strict=True):
            index = int(moved[n])
            found.append((size, layer, index, float(before[index]), float(after[index])))
    found = sorted(found, reverse=True)[: request.count]

    decoders = [dictionary[layer].decoder[index].float() for _, layer, index, *_ in found]
    lens = promoted(engine, torch.stack(decoders)) if decoders else []
    swung = readouts.stored[tensor_name(turn.swing.trait, "direction")] * turn.swing.delta
    changes = [
        FeatureChange(
            feature=(name := feature_name(layer, index)),
            before=old,
            after=new,
            size=size,
            alignment=_cosine((new - old) * decoder, swung[layer]),
            promotes=tokens,
            link=dictionary.source.link(name),
        )
        for (size, layer, index, old, new), decoder, tokens in zip(
            found, decoders, lens, strict=True
        )
    ]
    return Explanation(
        index=turn.index, swing=turn.swing, dictionary=dictionary.name, features=changes
    )


def _prompt_of(
    engine: Engine, readouts: Readouts, conversation: Conversation, index: int, instruction: str
) -> tuple[list[int], tuple[AnyEdit, ...]]:
    """Rebuild the prompt and the edits that a turn was read with. Index 0 is the baseline."""
    messages = conversation.transcript()
    if index:
        turn = conversation.turns[index - 1]
        asked = [place for place, message in enumerate(messages) if message.role == "user"]
        messages = messages[: asked[index - 1] + 1]
        dropped, steering = turn.dropped_turns, turn.steering
        if guided(turn.safety):
            messages, steering = [*messages, Message("system", instruction)], []
    else:
        neutral = Message("user", readouts.manifest.baseline_message)
        messages = [*system_messages(messages), neutral]
        dropped, steering = 0, conversation.steering
    prompt = fit(engine.template, messages, dropped, engine.profile.max_prompt_tokens, "").prompt
    return prompt, edits_for(readouts, steering)


def _cosine(write: Tensor, direction: Tensor) -> float | None:
    return float(cosine_similarity(write, direction, dim=0)) if direction.any() else None
