"""Chat completions, and the list of models."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, suppress
from typing import Annotated, Any, Literal

import msgspec
from litestar import Response, Router, get, post
from litestar.background_tasks import BackgroundTask
from litestar.params import PathParameter
from litestar.response import Stream
from msgspec import Struct
from msgspec.structs import replace
from redis import RedisError

from driftglass.core.completions import CompletionRequest
from driftglass.core.errors import Problem, Unavailable
from driftglass.core.events import EVENT_NAMES, EVENT_TYPES, Prompted, Replied
from driftglass.core.profiles import Profile
from driftglass.core.requests import NewSession
from driftglass.core.safety import DEFAULT_GUARD, Policy
from driftglass.gateway import streams
from driftglass.gateway.access import CurrentCaller, needs
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.openai.answers import ChatCompletion, CompletionWriter
from driftglass.gateway.openai.bodies import MendedRequest
from driftglass.gateway.openai.errors import ModelNotFound, error_body, errors
from driftglass.gateway.openai.witness import Witness
from driftglass.gateway.problems import TAKES_MESSAGE
from driftglass.gateway.recording import Exchange, session_of
from driftglass.gateway.services import Injected, Services
from driftglass.queue.relay import Interrupted, StoredEvent
from driftglass.state import keys
from driftglass.state.records import CompletionTask
from driftglass.state.trails import Trail

AFFINITY_SECONDS = 3600


class Model(Struct, frozen=True, kw_only=True):
    """A profile, described as an OpenAI model. `created` is when its bundle was made."""

    id: str
    object: Literal["model"] = "model"
    created: int
    owned_by: str = "driftglass"
    context_length: int


class ModelList(Struct, frozen=True):
    data: list[Model]
    object: Literal["list"] = "list"


@post(
    "/chat/completions",
    operation_id="createChatCompletion",
    status_code=200,
    responses=errors(400, 404, 503, 504),
    operation_class=streams.MayStream,
    opt=TAKES_MESSAGE,
    request_class=MendedRequest,
)
async def complete(
    services: Injected,
    caller: CurrentCaller,
    request: AnyRequest,
    data: CompletionRequest,
) -> Response[ChatCompletion]:
    """Reply to messages, with the readings in `driftglass`. Closing the connection stops it."""
    messages, prefix = data.conversation(profile := _profile(services, data.model))
    options = replace(data.options(profile), guard=data.guard or DEFAULT_GUARD)
    options = options.under(services.policy.floor)
    user, named = data.user_id, data.conversation_id
    session = session_of(caller, user, named) if named else None
    spec = CompletionTask(messages, options, data.adapter, prefix, session, **caller.tenancy(user))
    await services.rates.spend(caller, user, key_too=False)
    opening = NewSession(
        profile=profile.name,
        guard=options.guard,
        user=user,
        adapter=data.adapter,
        metadata=data.labels,
    )
    witness = Witness(services, caller, Exchange(session, opening, messages), prefix)
    trail = Trail(services.redis, f"{profile.name} {spec.salt}", messages)
    async with while_connected(request), AsyncExitStack() as stack:
        stack.push_async_callback(witness.close)
        warm = await trail.recall(keys.affinity)
        task = await stack.enter_async_context(services.tasks.awaited(spec, profile.name, warm))
        await witness.follow(task)
        # Hold the headers for the reading, so that a refusal gets a real status.
        first = await services.relay.first(task, EVENT_NAMES[Prompted])
        first = first or await services.relay.outcome(task)
        first.raise_if_error()
        with suppress(RedisError):
            worker = await services.tasks.field(task, "worker")
            await trail.remember(keys.affinity, worker or "", AFFINITY_SECONDS)
        prompted = await witness.begin(msgspec.json.decode(first.data, type=Prompted))
        answer = CompletionWriter(task, profile.name, prompted, bool(data.shows_notices), session)
        if not data.stream:
            replied = msgspec.json.decode(await services.relay.result(task), type=Replied)
            await witness.see(replied)
            return Response(answer.whole(replied))
        usage_apart = bool(data.stream_options and data.stream_options.include_usage)
        return Stream(  # type: ignore[return-value]
            _chunks(services.relay.follow(task), answer, witness, usage_apart, services.policy),
            media_type=streams.MEDIA_TYPE,
            headers=streams.HEADERS,
            background=BackgroundTask(stack.pop_all().aclose),
        )


@get("/models", operation_id="listModels", responses=errors())
async def list_models(services: Injected) -> ModelList:
    """List the profiles that have a chat worker."""
    served = {worker.profile for worker in await services.fleet.workers()}
    profiles = [profile for name, profile in services.library.profiles.items() if name in served]
    return ModelList([await _model(services, profile) for profile in profiles])


@get("/models/{model:str}", operation_id="getModel", responses=errors(400, 404, 503))
async def read_model(services: Injected, model: Annotated[str, PathParameter()]) -> Model:
    """Get a profile that has a chat worker."""
    profile = _profile(services, model)
    await services.fleet.serving(profile.name)
    return await _model(services, profile)


def _profile(services: Services, model: str | None) -> Profile:
    if model and model not in services.library.profiles:
        default = services.profile(None).name
        raise ModelNotFound(f"must be one in /v1/models, such as {default}", field="model")
    return services.profile(model or None)


async def _model(services: Services, profile: Profile) -> Model:
    bundle = await asyncio.to_thread(services.library.bundles.active, profile)
    created = int(bundle.created_at.timestamp())
    return Model(id=profile.name, created=created, context_length=profile.context_tokens)


async def _chunks(
    entries: AsyncGenerator[StoredEvent | None],
    answer: CompletionWriter,
    witness: Witness,
    usage_apart: bool,
    policy: Policy,
) -> AsyncIterator[bytes]:
    def failure(problem: Problem) -> bytes:
        return _data(error_body(problem.with_help(policy)))

    try:
        async with aclosing(entries):
            async for entry in entries:
                if entry is None:
                    yield streams.WAITING
                    continue
                event: Any = msgspec.json.decode(entry.data, type=EVENT_TYPES[entry.name])
                if isinstance(event, Problem):
                    yield failure(event)
                    continue
                await witness.see(event)
                for chunk in answer.chunks(event, usage_apart):
                    yield _data(chunk)
    except Interrupted:
        yield failure(Unavailable("The reply was cut short. Try again.").problem)
    yield b"data: [DONE]\n\n"


def _data(chunk: object) -> bytes:
    return b"data: %b\n\n" % msgspec.json.encode(chunk)


router = Router(
    "/v1", route_handlers=[complete, list_models, read_model], tags=["OpenAI"], opt=needs("chat")
)
