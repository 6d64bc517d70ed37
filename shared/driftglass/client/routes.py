"""The gateway's routes, each described once for both clients."""

from collections.abc import Mapping, Sequence
from functools import partial
from types import NoneType
from typing import TypedDict, Unpack, get_args
from urllib.parse import quote

from driftglass.client.calls import Call, Events, HttpRequest
from driftglass.client.transports import route, stream_route
from driftglass.core.access import SessionToken
from driftglass.core.adapters import AdapterList
from driftglass.core.conversation import (
    CreatedSession,
    Erased,
    Export,
    Message,
    Moved,
    Scores,
    Session,
    SessionPage,
    Turn,
)
from driftglass.core.drift import Drift
from driftglass.core.errors import InvalidInput
from driftglass.core.events import EVENT_NAMES, TurnEvent
from driftglass.core.features import DictionaryList, Explanation
from driftglass.core.flags import Flag, FlagKind, FlagList, FlagState
from driftglass.core.jobs import Artifact, Job, JobPage, StoredTrait
from driftglass.core.manifest import ActiveTraits, BundleList, Manifest
from driftglass.core.safety import Guard, GuardVerdict
from driftglass.core.steering import Steer
from driftglass.core.studies import StudyList, StudySummary

MessagesArgument = Sequence[Message | Mapping[str, str]]
SteeringArgument = Sequence[Steer | Mapping[str, object]]
_get, _post, _delete = (partial(HttpRequest, method) for method in ("GET", "POST", "DELETE"))
TURN_EVENTS: dict[str, type[TurnEvent]] = {EVENT_NAMES[kind]: kind for kind in get_args(TurnEvent)}


class Options(TypedDict, total=False):
    max_tokens: int | None
    min_tokens: int | None
    temperature: float | None
    top_p: float | None
    top_k: int | None
    repetition_penalty: float | None
    frequency_penalty: float | None
    presence_penalty: float | None
    seed: int | None
    stop: list[str] | None
    steering: SteeringArgument | None
    guard: Guard | None
    idempotency_key: str | None


class Opening(TypedDict, total=False):
    system_prompt: str | None
    greeting: str | None
    messages: MessagesArgument | None
    profile: str | None
    steering: SteeringArgument | None
    guard: Guard | None
    user: str | None
    watch: Mapping[str, object] | None
    adapter: str | None
    token_steering: bool | None
    metadata: Mapping[str, str] | None
    correct_drift: bool | None


class Filters(TypedDict, total=False):
    user: str | None
    flagged: bool | None
    kind: FlagKind | None
    state: FlagState | None
    metadata: Sequence[str] | None
    since: str | None
    until: str | None
    order: str | None


class Routes:
    @route
    @staticmethod
    def create_session(**opening: Unpack[Opening]) -> Call[CreatedSession]:
        return Call(_post("/v1/sessions", opening), CreatedSession)

    @route
    @staticmethod
    def session(id: str) -> Call[Session]:
        return Call(_get(_at("sessions", id)), Session)

    @route
    @staticmethod
    def sessions(
        *, limit: int = 50, cursor: str | None = None, **filters: Unpack[Filters]
    ) -> Call[SessionPage]:
        page = {"limit": limit, "cursor": cursor, **filters}
        return Call(_get("/v1/sessions", query=page), SessionPage)

    @route
    @staticmethod
    def flags(session: str) -> Call[FlagList]:
        return Call(_get(_at("sessions", session, "flags")), FlagList)

    @route
    @staticmethod
    def review(session: str, flag: str, state: FlagState, note: str | None = None) -> Call[Flag]:
        path = _at("sessions", session, "flags", quote(flag, ""))
        return Call(HttpRequest("PATCH", path, {"state": state, "note": note}), Flag)

    @route
    @staticmethod
    def delete_session(id: str) -> Call[None]:
        return Call(_delete(_at("sessions", id)), NoneType)

    @route
    @staticmethod
    def erase_user(user: str) -> Call[Erased]:
        return Call(_delete("/v1/sessions", query={"user": user}), Erased)

    @route
    @staticmethod
    def reissue_token(session: str) -> Call[SessionToken]:
        return Call(_post(_at("sessions", session, "token")), SessionToken)

    @route
    @staticmethod
    def revoke_token(session: str) -> Call[None]:
        return Call(_delete(_at("sessions", session, "token")), NoneType)

    @route
    @staticmethod
    def move_sessions(
        *,
        profile: str | None = None,
        to: str | None = None,
        adapter: str | None = None,
        cursor: str | None = None,
    ) -> Call[Moved]:
        body = {"profile": profile, "to": to, "adapter": adapter, "cursor": cursor}
        return Call(_post("/v1/sessions/move", body), Moved)

    @route
    @staticmethod
    def fork(session: str, *, turn: int | None = None) -> Call[CreatedSession]:
        return Call(_post(_at("sessions", session, "fork"), {"turn": turn}), CreatedSession)

    @route
    @staticmethod
    def export(session: str) -> Call[Export]:
        return Call(_get(_at("sessions", session, "export")), Export)

    @route
    @staticmethod
    def drift(session: str) -> Call[Drift]:
        return Call(_get(_at("sessions", session, "drift")), Drift)

    @route
    @staticmethod
    def turn(session: str, content: str, **options: Unpack[Options]) -> Call[Turn]:
        return Call(_reply(session, "turns", options, content=content), Turn)

    @route
    @staticmethod
    def record(session: str, content: str, reply: str, **options: Unpack[Options]) -> Call[Turn]:
        """Add a turn that another model wrote."""
        return Call(_reply(session, "turns", options, content=content, reply=reply), Turn)

    @stream_route
    @staticmethod
    def stream(session: str, content: str, **options: Unpack[Options]) -> Events[TurnEvent]:
        """Take a turn: a `Decision`, a `Safety` if any, each `Delta`, and then the `Turn`."""
        request = _reply(session, "turns", options, content=content, stream=True)
        return Events(request, TURN_EVENTS, lambda event: isinstance(event, Turn))

    @route
    @staticmethod
    def regenerate(session: str, **options: Unpack[Options]) -> Call[Turn]:
        return Call(_reply(session, "regenerate", options), Turn)

    @route
    @staticmethod
    def cancel(session: str) -> Call[None]:
        return Call(_post(_at("sessions", session, "cancel")), NoneType)

    @route
    @staticmethod
    def explain(
        session: str,
        turn: int,
        *,
        dictionary: str | None = None,
        layers: Sequence[int] | None = None,
        count: int = 10,
    ) -> Call[Explanation]:
        path = _at("sessions", session, "turns", str(turn), "explain")
        body = {"dictionary": dictionary, "layers": layers, "count": count}
        return Call(_post(path, body), Explanation)

    @route
    @staticmethod
    def dictionaries(*, profile: str | None = None) -> Call[DictionaryList]:
        return Call(_get("/v1/dictionaries", query={"profile": profile}), DictionaryList)

    @route
    @staticmethod
    def score(
        messages: MessagesArgument, *, profile: str | None = None, adapter: str | None = None
    ) -> Call[Scores]:
        body = {"messages": messages, "profile": profile, "adapter": adapter}
        return Call(_post("/v1/score", body), Scores)

    @route
    @staticmethod
    def guard(messages: MessagesArgument, *, profile: str | None = None) -> Call[GuardVerdict]:
        return Call(_post("/v1/guard", {"messages": messages, "profile": profile}), GuardVerdict)

    @route
    @staticmethod
    def traits(*, profile: str | None = None) -> Call[ActiveTraits]:
        return Call(_get("/v1/traits", query={"profile": profile}), ActiveTraits)

    @route
    @staticmethod
    def add_trait(
        file: bytes, *, name: str | None = None, description: str | None = None
    ) -> Call[StoredTrait]:
        query = {"name": name, "description": description}
        return Call(_post("/v1/traits", _bytes(file), query), StoredTrait)

    @route
    @staticmethod
    def bundles() -> Call[BundleList]:
        return Call(_get("/v1/bundles"), BundleList)

    @route
    @staticmethod
    def bundle(id: str) -> Call[Manifest]:
        return Call(_get(_at("bundles", id)), Manifest)

    @route
    @staticmethod
    def activate(
        bundle: str, *, profile: str | None = None, force: bool = False
    ) -> Call[ActiveTraits]:
        path = _at("bundles", bundle, "activate")
        return Call(_post(path, query={"profile": profile, "force": force}), ActiveTraits)

    @route
    @staticmethod
    def adapters(*, profile: str | None = None) -> Call[AdapterList]:
        return Call(_get("/v1/adapters", query={"profile": profile}), AdapterList)

    @route
    @staticmethod
    def activate_adapter(
        id: str, *, profile: str | None = None, default: bool = True, force: bool = False
    ) -> Call[AdapterList]:
        query = {"profile": profile, "default": default, "force": force}
        return Call(_post(_at("adapters", id, "activate"), query=query), AdapterList)

    @route
    @staticmethod
    def withdraw_adapter(id: str, *, profile: str | None = None) -> Call[AdapterList]:
        path = _at("adapters", id, "withdraw")
        return Call(_post(path, query={"profile": profile}), AdapterList)

    @route
    @staticmethod
    def submit(spec: Mapping[str, object]) -> Call[Job]:
        return Call(_post("/v1/jobs", spec), Job)

    @route
    @staticmethod
    def job(id: str) -> Call[Job]:
        return Call(_get(_at("jobs", id)), Job)

    @route
    @staticmethod
    def jobs(*, limit: int = 50, cursor: str | None = None) -> Call[JobPage]:
        return Call(_get("/v1/jobs", query={"limit": limit, "cursor": cursor}), JobPage)

    @stream_route
    @staticmethod
    def watch(job: str) -> Events[Job]:
        """Yield the job at each change, until it is over."""
        return Events(_get(_at("jobs", job, "events")), {"job": Job}, lambda j: j.over)

    @route
    @staticmethod
    def cancel_job(id: str) -> Call[Job]:
        return Call(_post(_at("jobs", id, "cancel")), Job)

    @route
    @staticmethod
    def retry_job(id: str) -> Call[Job]:
        return Call(_post(_at("jobs", id, "retry")), Job)

    @route
    @staticmethod
    def delete_job(id: str) -> Call[None]:
        return Call(_delete(_at("jobs", id)), NoneType)

    @route
    @staticmethod
    def upload(file: bytes) -> Call[Artifact]:
        return Call(_post("/v1/artifacts", _bytes(file)), Artifact)

    @route
    @staticmethod
    def download(artifact: str) -> Call[bytes]:
        return Call(_get(_at("artifacts", artifact)), bytes)

    @route
    @staticmethod
    def delete_artifact(artifact: str) -> Call[None]:
        return Call(_delete(_at("artifacts", artifact)), NoneType)

    @route
    @staticmethod
    def create_study(file: bytes) -> Call[StudySummary]:
        return Call(_post("/v1/studies", _bytes(file)), StudySummary)

    @route
    @staticmethod
    def studies() -> Call[StudyList]:
        return Call(_get("/v1/studies"), StudyList)

    @route
    @staticmethod
    def study(id: str) -> Call[StudySummary]:
        return Call(_get(_at("studies", id)), StudySummary)

    @route
    @staticmethod
    def close_study(id: str) -> Call[StudySummary]:
        return Call(_post(_at("studies", id, "close")), StudySummary)

    @route
    @staticmethod
    def open_study(id: str, *, capacity: int | None = None) -> Call[StudySummary]:
        query = {"capacity": capacity}
        return Call(_post(_at("studies", id, "open"), query=query), StudySummary)

    @route
    @staticmethod
    def delete_study(id: str) -> Call[None]:
        return Call(_delete(_at("studies", id)), NoneType)

    @route
    @staticmethod
    def study_file(id: str, name: str) -> Call[bytes]:
        return Call(_get(_at("studies", id, "files", quote(name, ""))), bytes)


def _at(collection: str, id: str, *rest: str) -> str:
    if not id.strip(".") or "/" in id:  # It would name another route.
        raise InvalidInput(f"{id!r} is not an id")
    return "/".join(["/v1", collection, quote(id), *rest])


def _bytes(file: object) -> bytes:
    if not isinstance(file, bytes | bytearray | memoryview):
        raise InvalidInput("must be bytes, as Path.read_bytes() gives", field="file")
    return bytes(file)


def _reply(session: str, action: str, options: Options, **fields: object) -> HttpRequest:
    key = options.pop("idempotency_key", None)
    return _post(_at("sessions", session, action), options | fields, idempotency_key=key)
