"""Training examples: a teacher answers the prompts, and a judge filters the replies."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import msgspec
from msgspec import Struct

from driftglass.chat.anchors import system_prompt as system_text
from driftglass.core.conversation import Message
from driftglass.core.corpus import Split
from driftglass.core.errors import TooLittleData
from driftglass.engine.engine import Engine
from driftglass.engine.generation import Request
from driftglass.engine.sampling import Sampling
from driftglass.jobs.designs import Criterion
from driftglass.jobs.recipes import Example, Recipe
from driftglass.lab.adapters.prompts import RoutedPrompt, compose
from driftglass.lab.chats import prompt_for
from driftglass.lab.roleplay import rubric
from driftglass.lab.roleplay.cases import Case
from driftglass.lab.run import Run, Stage, batches

WRITE = Stage("Writing replies to learn from", "probes", 12)
FILTER = Stage("Judging those replies", "probes", 5), Stage("Filtering them", "probes", 0.2)

TEMPERATURE = 0.7
SHARD_EXAMPLES = 128
COHERENT: dict[Criterion, bool] = {"coherent": True}


class Tagged(Struct, frozen=True):
    example: Example
    tag: str


def write(run: Run, recipe: Recipe, split: Split, teacher: str) -> list[Tagged]:
    def local(engine: Engine, shard: list[RoutedPrompt]) -> list[tuple[str, bool]]:
        tokens = min(run.sizes.distill_tokens, engine.profile.max_reply_tokens)
        sampling = Sampling(max_tokens=tokens, temperature=TEMPERATURE)

        def request(one: RoutedPrompt) -> Request:
            told = [Message("system", one.instruction)] if one.instruction else []
            seed = crc32(msgspec.json.encode([run.spec.seed, one]))
            resumed = prompt_for(engine, one.chat + told) + engine.template.encode(one.opening)
            return Request(resumed, replace(sampling, seed=seed))

        scenes = {msgspec.json.encode(one.chat[:-1]): one.chat for one in shard}.values()
        engine.complete(Request(prompt_for(engine, chat)) for chat in scenes)  # To cache them.
        return [
            ((one.opening + done.text).strip(), done.finish_reason == "length")
            for one, done in zip(shard, engine.complete(map(request, shard)), strict=True)
        ]

    def remote(shard: list[RoutedPrompt]) -> list[tuple[str, bool]]:
        asked, ask = [*map(_as_task, shard)], run.models.endpoint.ask
        texts = ask(asked, _reply, max_tokens=1024, temperature=TEMPERATURE, seed=run.spec.seed)
        return [(_opened(one, text), False) for one, text in zip(shard, texts, strict=True)]

    prompts = compose(recipe, split, run.sizes.distill_examples, run.random("examples"))
    refusing = {route.name for route in recipe.routes if route.refuse}
    shards = batches([one for one in prompts if one.route not in refusing], SHARD_EXAMPLES)
    written = run.map_on_llm(WRITE, remote, local, shards, teacher)
    replies = (reply for shard in written for reply in shard)

    def example(one: RoutedPrompt) -> Example:
        if one.route in refusing:
            return Example(one.chat, one.route, refuse=True)
        text, cut = next(replies)
        return Example([*one.chat, Message("assistant", text)], one.route, cut=cut)

    return [Tagged(example(one), one.tag) for one in prompts]


def filtered(run: Run, recipe: Recipe, given: Sequence[Tagged], judge: str) -> list[Tagged]:
    """Keep the examples that meet their route's criteria. With no route, coherence is enough."""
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


def _as_task(prompt: RoutedPrompt) -> str:
    chat = "\n".join(f"<{said.role}>\n{said.content}\n</{said.role}>" for said in prompt.chat)
    begin = f"Begin with these words: {prompt.opening}\n" if prompt.opening else ""
    return (
        f"Write the assistant's next reply in this conversation, in 80 words at most.\n\n{chat}\n\n"
        f"{prompt.instruction or 'Follow the system prompt.'}\n{begin}Answer with the reply alone."
    )


def _opened(prompt: RoutedPrompt, reply: str | None) -> str:
    if not reply or reply.startswith(prompt.opening):
        return reply or ""
    return f"{prompt.opening} {reply}"


def _reply(answer: str) -> str | None:
    return answer.rpartition("</think>")[2].strip() or None
