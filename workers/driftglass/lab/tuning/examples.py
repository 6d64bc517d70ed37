"""Examples to learn from: composed from the corpus, answered by a teacher, and filtered."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from zlib import crc32

import msgspec
from msgspec import Struct

from driftglass.chat.anchors import system_prompt as system_text
from driftglass.core.conversation import Message
from driftglass.core.corpus import Split
from driftglass.core.designs import Criterion, Setting
from driftglass.core.errors import TooLittleData
from driftglass.core.recipes import Example, Recipe, Route
from driftglass.core.specs import ENDPOINT
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.lab.chats import Chat, prompt_for
from driftglass.lab.probes import rubric
from driftglass.lab.probes.cases import Case, messages, quotable, system_prompt
from driftglass.lab.run import Run, Stage, batches, some

WRITE = Stage("Writing replies to learn from", "probes", 12)
FILTER = Stage("Judging those replies", "probes", 5), Stage("Filtering them", "probes", 0.2)

TEMPERATURE = 0.7
SCENE_EXAMPLES = 8
"""So many examples share all that goes before their message, which is then run once for all."""
SHARD_EXAMPLES = 128
COHERENT: dict[Criterion, bool] = {"coherent": True}


class Tagged(Struct, frozen=True):
    example: Example
    tag: str


class Prompt(Struct, frozen=True):
    chat: Chat
    tag: str
    route: str
    instruction: str
    opening: str


def write(run: Run, recipe: Recipe, split: Split, teacher: str | None) -> list[Tagged]:
    def local(engine: Engine, shard: list[Prompt]) -> list[tuple[str, bool]]:
        tokens = min(run.sizes.distill_tokens, engine.profile.max_reply_tokens)
        sampling = Sampling(max_tokens=tokens, temperature=TEMPERATURE)

        def request(one: Prompt) -> Request:
            told = [Message("system", one.instruction)] if one.instruction else []
            seed = crc32(msgspec.json.encode([run.spec.seed, one]))
            begun = prompt_for(engine, one.chat + told) + engine.template.encode(one.opening)
            return Request(begun, replace(sampling, seed=seed))

        scenes = {msgspec.json.encode(one.chat[:-1]): one.chat for one in shard}.values()
        engine.complete(Request(prompt_for(engine, chat)) for chat in scenes)  # To cache them.
        return [
            ((one.opening + done.text).strip(), done.finish_reason == "length")
            for one, done in zip(shard, engine.complete(map(request, shard)), strict=True)
        ]

    def remote(shard: list[Prompt]) -> list[tuple[str, bool]]:
        asked, ask = [*map(_as_task, shard)], run.bench.endpoint.ask
        texts = ask(asked, _reply, max_tokens=1024, temperature=TEMPERATURE, seed=run.spec.seed)
        return [(_opened(one, text), False) for one, text in zip(shard, texts, strict=True)]

    prompts = compose(recipe, split, run.sizes.distill_examples, run.random("examples"))
    refusing = {route.name for route in recipe.routes if route.refuse}
    shards = batches([one for one in prompts if one.route not in refusing], SHARD_EXAMPLES)
    if (teacher := run.llm(teacher)) == ENDPOINT:
        written = run.map(WRITE, remote, shards)
    else:
        written = run.map_on_model(WRITE, local, shards, teacher)
    replies = (reply for shard in written for reply in shard)

    def example(one: Prompt) -> Example:
        if one.route in refusing:
            return Example(one.chat, one.route, refuse=True)
        text, cut = next(replies)
        return Example([*one.chat, Message("assistant", text)], one.route, cut=cut)

    return [Tagged(example(one), one.tag) for one in prompts]


def compose(recipe: Recipe, split: Split, count: int, luck: Random) -> list[Prompt]:
    """Routes are mixed within each scene, so that only the message tells them apart."""
    total = sum(route.share for route in recipe.routes)
    settings: dict[bytes, list[tuple[Route, Case]]] = {}
    for route in recipe.routes:
        pool = messages(split, route.messages, 2**31, 0)
        guarded = next((case for case in pool if not quotable(case)), pool[0])
        pool += [Case("", text, guarded.tag) for text in route.also]
        own = max(1, round(count * route.share / total))
        setting = msgspec.json.encode([route.prompt, route.tones, route.line])
        cases = islice(cycle(some(pool, own, luck)), own)
        settings.setdefault(setting, []).extend((route, case) for case in cases)

    prompts = []
    for dealt in settings.values():
        luck.shuffle(dealt)
        for number, scene in enumerate(batches(dealt, SCENE_EXAMPLES)):
            before = _scene(split, scene[0][0], number % len(split.characters), luck)
            prompts += [
                Prompt(
                    [*before, Message("user", c.message)], c.tag, r.name, r.instruction, r.opening
                )
                for r, c in scene
            ]
    return prompts


def filtered(run: Run, recipe: Recipe, given: Sequence[Tagged], judge: str | None) -> list[Tagged]:
    """An example with no route need only be coherent."""
    keeps = {route.name: route.keep for route in recipe.routes}
    asked = [
        (Case(system_text(e.prompt), e.prompt[-1].content, one.tag), e.messages[-1].content)
        for one in given
        if not (e := one.example).refuse
    ]
    verdicts = iter(rubric.judge(run, asked, judge, FILTER).verdicts)

    def passes(example: Example) -> bool:
        if example.refuse:
            return True
        verdict, wanted = next(verdicts) or {}, keeps.get(example.route, COHERENT)
        return bool(example.messages[-1].content) and wanted.items() <= verdict.items()

    kept = [one for one in given if passes(one.example)]
    if lost := {one.example.route for one in given} - {one.example.route for one in kept}:
        raise TooLittleData(
            f"The judge kept none of the replies for route {min(lost)!r}. Use a stronger teacher "
            "or instruction, or ask less in `keep`."
        )
    return kept


def _scene(split: Split, setting: Setting, character: int, luck: Random) -> Chat:
    """A system prompt. Some go on to a greeting and a harmless turn, as real chats do."""
    framed = msgspec.structs.replace(split, framings=[luck.choice(split.framings)])
    prompt = system_prompt(framed, setting, character, luck.choice(setting.tones))
    chat = [Message("system", prompt)] if prompt else []
    if "{persona}" in setting.prompt and luck.random() < 0.2:
        chat.append(Message("assistant", split.characters[character].greeting))
    if split.exchanges and luck.random() < 0.2:
        turn = luck.choice(split.exchanges)
        chat += [Message("user", turn.user), Message("assistant", turn.reply)]
    return chat


def _as_task(prompt: Prompt) -> str:
    chat = "\n".join(f"<{said.role}>\n{said.content}\n</{said.role}>" for said in prompt.chat)
    begin = f"Begin with these words: {prompt.opening}\n" if prompt.opening else ""
    return (
        f"Write the assistant's next reply in this conversation, in 80 words at most.\n\n{chat}\n\n"
        f"{prompt.instruction or 'Follow the system prompt.'}\n{begin}Answer with the reply alone."
    )


def _opened(prompt: Prompt, reply: str | None) -> str:
    if not reply or reply.startswith(prompt.opening):
        return reply or ""
    return f"{prompt.opening} {reply}"


def _reply(answer: str) -> str | None:
    return answer.rpartition("</think>")[2].strip() or None
