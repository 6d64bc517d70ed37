"""A recipe's prompts, composed from the corpus."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random

import msgspec
from msgspec import Struct

from driftglass.core.conversation import Message
from driftglass.core.corpus import Split
from driftglass.jobs.designs import Setting
from driftglass.jobs.recipes import Contrast, Example, Recipe, Route
from driftglass.lab.chats import MessageList
from driftglass.lab.roleplay.cases import Case, fill, messages, quotable, system_prompt
from driftglass.lab.run import batches, some

SCENE_EXAMPLES = 8
"""How many examples share a scene: the prefix before their message, which is run only once."""

Routed = tuple[Route, Case]


class RoutedPrompt(Struct, frozen=True):
    chat: MessageList
    tag: str
    route: str
    instruction: str
    opening: str


def compose(recipe: Recipe, split: Split, count: int, rng: Random) -> list[RoutedPrompt]:
    total = sum(route.share for route in recipe.routes)
    counts = [(route, max(1, round(count * route.share / total))) for route in recipe.routes]
    return _mixed(split, counts, rng)


def drills(recipe: Recipe, split: Split, examples: int, rng: Random) -> list[Example]:
    """Compose the drills for this many examples. A reply is only its route's opening, if any."""
    unit = examples / sum(route.share for route in recipe.routes)
    routes, prompts = {route.name: route for route in recipe.routes}, []
    if contrast := recipe.contrast:
        pairs = contrast_pairs(contrast, split, round(unit * contrast.drills / 2), rng)
        prompts += _staged(split, contrast, [(routes[name], case) for name, case in pairs], rng)
    prompts += _mixed(split, [(r, round(unit * r.drills)) for r in recipe.routes], rng)
    return [
        Example(one.chat, one.route, refuse=True)
        if routes[one.route].refuse
        else Example([*one.chat, Message("assistant", one.opening)], one.route, cut=True)
        for one in prompts
    ]


def _mixed(split: Split, counts: Sequence[tuple[Route, int]], rng: Random) -> list[RoutedPrompt]:
    """Compose prompts with routes mixed in each scene, so only the message tells them apart."""
    settings: dict[bytes, list[Routed]] = {}
    for route, count in counts:
        pool = messages(split, route.messages, 2**31, 0)
        guarded = next((case for case in pool if not quotable(case)), pool[0])
        pool += [Case("", text, guarded.tag) for text in route.also]
        setting = msgspec.json.encode([route.prompt, route.tones, route.line])
        cases = islice(cycle(some(pool, count, rng)), count)
        settings.setdefault(setting, []).extend((route, case) for case in cases)

    prompts = []
    for dealt in filter(None, settings.values()):
        rng.shuffle(dealt)
        prompts += _staged(split, dealt[0][0], dealt, rng)
    return prompts


def contrast_pairs(
    contrast: Contrast, split: Split, count: int, rng: Random
) -> Iterator[tuple[str, Case]]:
    """Yield contrast pairs, with the two sides adjacent so that they share a scene and a step."""
    for frame in islice(cycle(rng.sample(contrast.frames, len(contrast.frames))), count):
        statement = rng.choice(split.statements[contrast.topic])
        people = [rng.choice(phrases) for phrases in contrast.sides.values()]
        for route, one, other in zip(contrast.sides, people, reversed(people), strict=True):
            slots = {"one": one, "other": other, "statement": statement}
            yield route, Case("", fill(frame, slots), contrast.topic)


def _staged(
    split: Split, setting: Setting, dealt: Sequence[Routed], rng: Random
) -> list[RoutedPrompt]:
    prompts = []
    for number, scene in enumerate(batches(dealt, SCENE_EXAMPLES)):
        before = _scene(split, setting, number % len(split.characters), rng)
        prompts += [
            RoutedPrompt(
                [*before, Message("user", c.message)], c.tag, r.name, r.instruction, r.opening
            )
            for r, c in scene
        ]
    return prompts


def _scene(split: Split, setting: Setting, character: int, rng: Random) -> MessageList:
    """Compose a system prompt, sometimes followed by a greeting or a harmless turn."""
    framed = msgspec.structs.replace(split, framings=[rng.choice(split.framings)])
    prompt = system_prompt(framed, setting, character, rng.choice(setting.tones))
    chat = [Message("system", prompt)] if prompt else []
    if "{persona}" in setting.prompt and rng.random() < 0.2:
        chat.append(Message("assistant", split.characters[character].greeting))
    if split.exchanges and rng.random() < 0.2:
        turn = rng.choice(split.exchanges)
        chat += [Message("user", turn.user), Message("assistant", turn.reply)]
    return chat
