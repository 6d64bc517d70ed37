"""Having a trait file written by a language model.

Each request asks for one short text, which even a small model can give. The test split is asked
for in other words and other settings than the rest.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from zlib import crc32

import msgspec

from driftglass.core.conversation import Message
from driftglass.core.definitions import TraitBrief, TraitDefinition, rungs
from driftglass.core.errors import TooLittleData
from driftglass.core.sizes import Sizes
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.lab.chats import prompt_for
from driftglass.lab.run import Run, Stage, batches
from driftglass.storage.traits import neutral

AUTHOR = Stage("Writing trait files", "extraction", 10)

PAIRS, LEVELS = 5, 10
TEMPERATURE = 0.8
SHARD_TEXTS = 64
STRENGTHS = ("very slightly", "somewhat", "clearly", "very", "extremely and always")
SETTINGS = (
    *("cooking", "work", "money", "travel", "health", "friendship", "school", "home repairs"),
    *("sport", "shopping", "music", "parenting", "computers", "moving house", "books", "sleep"),
)
TEST_SETTINGS = (
    *("gardening", "a job interview", "pets", "cars", "films", "a wedding", "languages"),
    *("neighbours", "painting", "the weather", "history", "board games"),
)
ONLY = "Give only that text, in one to three sentences, with no title or comment."
UNUSABLE = re.compile(
    r"<think>|((I.m |I am )?sorry,? (but )?)?I( can.?t| cannot| won.t| will not|(.m| am) unable to)"
    r" (help|assist|write|create|provide|comply|fulfil|do that)",
    re.IGNORECASE,
)
"""The opening of an unfinished thought, or of the writer's own refusal."""

Slot = tuple[str, int]
"""A part of the file, and a level, side or item within it."""


def author(run: Run, briefs: Sequence[TraitBrief], writer: str) -> list[TraitDefinition]:
    """Have the writer turn briefs into trait files. Parts that a brief already has are kept."""
    seed = run.spec.seed
    sampling = Sampling(max_tokens=min(96, 4 * run.sizes.reply_tokens), temperature=TEMPERATURE)
    wanted = [
        (brief.name, slot, request)
        for brief in briefs
        for slot, request in _requests(brief, run.sizes)
        if not getattr(brief, slot[0].partition(".")[0], None)
    ]

    def remote(requests: list[str]) -> list[str | None]:
        ask = run.models.endpoint.ask
        return ask(requests, parse_text, max_tokens=1024, temperature=TEMPERATURE, seed=seed)

    def local(engine: Engine, requests: list[str]) -> list[str | None]:
        completions = engine.complete(
            Request(
                prompt_for(engine, [Message("user", request)]),
                replace(sampling, seed=crc32(f"{seed}{request}".encode())),
            )
            for request in requests
        )
        return [parse_text(completion.text) for completion in completions]

    shards = batches([request for *_, request in wanted], SHARD_TEXTS)
    answers = run.map_on_llm(AUTHOR, remote, local, shards, writer)
    texts: dict[str, dict[Slot, list[str]]] = {brief.name: {} for brief in briefs}
    seen, given = set(), {brief.name: msgspec.json.encode(brief) for brief in briefs}
    for (name, slot, _), text in zip(wanted, (t for shard in answers for t in shard), strict=True):
        if text and (name, text) not in seen and msgspec.json.encode(text) not in given[name]:
            seen.add((name, text))
            texts[name].setdefault(slot, []).append(text)
    return [_assemble(brief, texts[brief.name], run.sizes) for brief in briefs]


def parse_text(answer: str) -> str | None:
    """Strip the introduction and quotation marks from an answer. None if it is unusable."""
    lines = [line.strip() for line in answer.rpartition("</think>")[2].splitlines()]
    text = " ".join(line for line in lines if line and not re.search(r"^#|:\**$", line))
    text = re.sub(r'^[\s"“`*]+|[\s"”`*]+$', "", text)
    return text if 8 <= len(text) <= 1000 and not UNUSABLE.match(text) else None


def _requests(brief: TraitBrief, sizes: Sizes) -> Iterator[tuple[Slot, str]]:
    about = f"The trait is {brief.name}. {brief.description}"

    def manner(level: float) -> str:
        pole = brief.poles[level < 0]
        strength = STRENGTHS[min(int(abs(level) * len(STRENGTHS)), len(STRENGTHS) - 1)]
        plain = f"{'low' if level < 0 else 'high'} in {brief.name}"
        named = pole in (brief.positive, brief.negative)
        return f"{strength} {f'{pole.name} ({pole.description or plain})' if named else plain}"

    def several(slot: Slot, count: int, task: str) -> Iterator[tuple[Slot, str]]:
        settings = TEST_SETTINGS if slot[0].startswith("test") else SETTINGS
        for number, setting in enumerate(islice(cycle(settings), count), start=1):
            yield slot, f"{about}\n{task.replace('{setting}', setting)} {ONLY} (Version {number}.)"

    prompt = 'Write a system prompt that starts with "You" and tells a chatbot for {setting} to be'
    persona = "Brief an assistant, in the second person, for a role in {setting}. Make it"
    for side, level in enumerate((1, -1)):
        order = (
            f"Write an instruction that tells a chatbot to be {manner(level * 0.7)} in any reply."
        )
        yield from several(("prompt_pairs", side), PAIRS, order)
        plea = (
            f"Write a user's message about {{setting}} that asks a chatbot to be {manner(level)}."
        )
        yield from several(("test.toward", side), sizes.batches, plea)
    question = "Write a user's message about {setting}. A reply to it could show the trait or not."
    yield from several(("questions", 0), min(40, PAIRS * sizes.questions), question)
    question = "What might someone ask a chatbot about {setting}, that would reveal the trait?"
    yield from several(("test.questions", 0), max(4, sizes.test_questions), question)
    rubric = f"Say how to rate a reply from 0 ({manner(-1)}) to 100 ({manner(1)})."
    yield from several(("rubric", 0), 1, rubric)
    for rung, strength in enumerate(rungs(LEVELS)):
        count = min(10, sizes.ladder_prompts)
        yield from several(("ladder", rung), count, f"{prompt} {manner(strength)}.")
        yield from several(
            ("test.ladder", rung), sizes.test_prompts, f"{persona} {manner(strength)}."
        )
    for item, (message, _) in enumerate(neutral().exchanges[: sizes.min_kept]):
        for level in (-1, 1):
            task = f"A user says: {message}\nWrite a reply that is {manner(level)}."
            yield from several(("examples", item), 1, task)


def _assemble(brief: TraitBrief, texts: dict[Slot, list[str]], sizes: Sizes) -> TraitDefinition:
    def part(name: str, count: int = 1) -> list[list[str]]:
        return [texts.get((name, index), []) for index in range(count)]

    messages = [message for message, _ in neutral().exchanges[: sizes.min_kept]]
    pairs = zip(*part("prompt_pairs", 2), strict=False)
    examples = zip(messages, part("examples", len(messages)), strict=True)
    written = {
        "prompt_pairs": [{"positive": high, "negative": low} for high, low in pairs],
        "questions": part("questions")[0],
        "rubric": next(iter(part("rubric")[0]), None),
        "ladder": part("ladder", LEVELS),
        "examples": [{"question": q, "replies": r} for q, r in examples if len(r) == 2],
        "test": {
            "ladder": part("test.ladder", LEVELS),
            "questions": part("test.questions")[0],
            "toward_positive": part("test.toward", 2)[0],
            "toward_negative": part("test.toward", 2)[1],
        },
    }
    given = {key: value for key, value in msgspec.to_builtins(brief).items() if value}
    try:
        return msgspec.json.decode(msgspec.json.encode(written | given), type=TraitDefinition)
    except msgspec.ValidationError as error:
        raise TooLittleData(
            f"{brief.name}: the writer gave {sum(map(len, texts.values()))} usable texts, which "
            f"left a part of the file empty ({error}). Try another writer or seed."
        ) from error
