"""Checking a proxy's request before its provider sees it, and the reply before its user does."""

import secrets

import msgspec
from litestar import Router, post
from msgspec import Struct
from msgspec.structs import replace

from driftglass.core.access import Caller, digest
from driftglass.core.conversation import MAX_TEXT_CHARS, Message, as_metadata
from driftglass.core.events import Relayed
from driftglass.core.flagging import guard_flags
from driftglass.core.jobs import MAX_UPLOAD_BYTES
from driftglass.core.logs import follow_trace
from driftglass.core.requests import NewSession
from driftglass.core.safety import Guard, GuardVerdict, strictest
from driftglass.gateway.access import KEY_IN_HEADER, CurrentCaller, needs
from driftglass.gateway.connections import AnyRequest, while_connected
from driftglass.gateway.litellm.contract import GuardrailRequest, GuardrailResponse, pieces
from driftglass.gateway.openai.bodies import MendedRequest
from driftglass.gateway.problems import TAKES_MESSAGE, problems
from driftglass.gateway.recording import (
    Exchange,
    count_unrecorded,
    flag,
    record,
    reminded,
    session_of,
)
from driftglass.gateway.services import Injected, Services
from driftglass.state.quotas import UNLIMITED, QuotaExceeded
from driftglass.state.records import GuardTask

UNCHANGED = GuardrailResponse("NONE")
OVER_QUOTA_CHARS = 2000


class Call(Struct, frozen=True):
    """A call to a provider, with each choice's text that has `passed`, or that `stopped` it."""

    exchange: Exchange
    passed: list[str] = []
    stopped: dict[int, str] = {}


@post(
    "/",
    operation_id="litellmGuardrail",
    status_code=200,
    responses=problems(400, 413, 422, 503, 504),
    opt=TAKES_MESSAGE | KEY_IN_HEADER,
    request_class=MendedRequest,
    request_max_body_size=MAX_UPLOAD_BYTES,  # It carries the request's images.
)
async def guardrail(
    services: Injected, caller: CurrentCaller, request: AnyRequest, data: GuardrailRequest
) -> GuardrailResponse:
    """Check a LiteLLM proxy's request or reply, and record it if it names a conversation."""
    if "traceparent" in data.headers:
        follow_trace(data.headers)
    id = digest(f"{caller.owner} {data.litellm_call_id or secrets.token_hex()}")[:32]
    level = strictest(data.options.guard, services.policy.floor)
    async with while_connected(request):
        check = _before if data.input_type == "request" else _after
        return await check(services, caller, data, id, level)


async def _before(
    services: Services, caller: Caller, data: GuardrailRequest, id: str, level: Guard
) -> GuardrailResponse:
    exchange = _exchange(caller, data, data.messages(), level)
    asks = any(message.role == "user" for message in exchange.messages)
    verdict = await _check(services, caller, exchange, []) if asks and level != "off" else None
    safety, answer = verdict and verdict.safety, UNCHANGED
    if safety and safety.in_danger and level == "intervene" and data.structured_messages:
        safety = replace(safety, status="intervened")
        instruction = {"role": "system", "content": services.policy.instruction}
        instructed = [*data.structured_messages, instruction]
        answer = GuardrailResponse("GUARDRAIL_INTERVENED", structured_messages=instructed)
    await flag(services, caller, exchange, guard_flags(verdict.probes if verdict else {}, None))
    exchange = await reminded(services, caller, replace(exchange, safety=safety or None))
    # An emergency is recorded now, since the provider may never answer it.
    early = bool(exchange.session and safety and safety.in_danger)
    await _keep(services, caller, id, Call(exchange, [""] * early))
    if early:
        await record(services, caller, exchange, "", Relayed(False, exchange.safety, "cancelled"))
    return answer


async def _after(
    services: Services, caller: Caller, data: GuardrailRequest, id: str, level: Guard
) -> GuardrailResponse:
    """A stream sends its text so far again and again, so what has passed must stay as it is."""
    if stored := await services.calls.get(id):
        call = msgspec.json.decode(stored, type=Call)
    else:  # The reply can still be checked, though not in the light of its message.
        call = Call(replace(_exchange(caller, data, [Message("user", "…")], level), session=None))
    exchange, texts, stopped = call.exchange, data.texts or [], dict(call.stopped)
    # Under `flag`, a turn that is recorded gets its check then.
    checked = level == "intervene" or (level == "flag" and not exchange.session)
    for choice, text in enumerate(texts) if checked else ():
        if choice in stopped or not (reply := pieces("assistant", text)):
            continue
        flags = (await _check(services, caller, exchange, reply)).reply_flags
        await flag(services, caller, exchange, guard_flags({}, flags))
        if flags and level == "intervene":
            before = "".join(call.passed[choice : choice + 1])
            stopped[choice] = before + "\n\n" * bool(before) + services.policy.replacement(flags)
    await _keep(services, caller, id, Call(exchange, texts or call.passed, stopped), again=True)
    if texts and texts[0].strip() and await services.calls.get(id):
        outcome = Relayed(bool(call.passed), exchange.safety)
        await record(services, caller, exchange, texts[0], outcome)
    notice = f"{exchange.safety.text}\n\n" if exchange.safety and exchange.safety.text else ""
    shown = [notice + stopped.get(choice, text) for choice, text in enumerate(texts)]
    return UNCHANGED if shown == texts else GuardrailResponse("GUARDRAIL_INTERVENED", shown)


def _exchange(
    caller: Caller, data: GuardrailRequest, messages: list[Message], level: Guard
) -> Exchange:
    facts = {"conversation_id": data.conversation, "model": data.model}
    opening = NewSession(
        profile=data.options.profile,
        guard=level,
        user=data.user,
        metadata=as_metadata({**facts, **data.options.metadata}),
    )
    app = data.request_data.user_api_key_hash
    session = data.conversation and session_of(caller, data.user, app, data.conversation)
    return Exchange(session, opening, messages)


async def _check(
    services: Services, caller: Caller, exchange: Exchange, reply: list[Message]
) -> GuardVerdict:
    terms = caller.tenancy(exchange.opening.user)
    spec = GuardTask(exchange.messages + reply, not reply, exchange.session, **terms)
    verdict = await services.tasks.run(spec, services.profile(exchange.opening.profile).name)
    return msgspec.json.decode(verdict, type=GuardVerdict)


async def _keep(
    services: Services, caller: Caller, id: str, call: Call, again: bool = False
) -> None:
    whose = caller.owner, call.exchange.opening.user, call.exchange.session
    try:
        await services.calls.keep(id, call, *whose, services.tasks.quotas(caller.owner), again)
    except QuotaExceeded:  # The guard must go on working, and needs little.
        asked = [m.content[-OVER_QUOTA_CHARS:] for m in call.exchange.messages if m.role == "user"]
        exchange = replace(call.exchange, messages=[Message("user", text) for text in asked[-1:]])
        passed = [text[:MAX_TEXT_CHARS] for text in call.passed[:1]]
        least = Call(replace(exchange, session=None), passed, call.stopped)
        await services.calls.keep(id, least, *whose, UNLIMITED, again)
        if exchange.session and not again:
            await count_unrecorded(services, QuotaExceeded.code)


router = Router(
    "/beta/litellm_basic_guardrail_api",
    route_handlers=[guardrail],
    tags=["Readings"],
    opt=needs("chat"),
)
