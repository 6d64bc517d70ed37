"""The records in Redis, in format 1. A change that old data would not satisfy needs a new one."""

from datetime import UTC, datetime
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from driftglass.core.conversation import Message, Session, Turn
from driftglass.core.errors import NotFound
from driftglass.core.events import Relayed
from driftglass.core.features import ExplainRequest, Watchlist
from driftglass.core.history import History
from driftglass.core.readings import Reading
from driftglass.core.requests import ReplyOptions, TurnRequest
from driftglass.core.safety import Guard
from driftglass.core.steering import Steer


class SessionRecord(Struct, frozen=True, kw_only=True):
    """The part of a session that no turn changes. A reissued token is stored beside this record."""

    format: Literal[1] = 1
    id: str
    token_sha256: str
    created_at: datetime
    profile: str
    bundle: str
    system_prompt: str | None
    greeting: str | None
    baseline: Reading
    steering: list[Steer]
    guard: Guard
    user: str | None
    watch: Watchlist | None
    adapter: str | None
    token_steering: bool = False
    metadata: dict[str, str] = {}
    correct_drift: bool = False


class Task(Struct, frozen=True, kw_only=True, tag_field="kind"):
    """A request for a chat worker. Tasks share cached tokens only if they have the same `salt`."""

    format: Literal[1] = 1
    owner: str = ""
    user: str | None = None
    salt: str = ""
    trace: dict[str, str] = {}


class TurnTask(Task, frozen=True, tag="turn"):
    session: str
    request: TurnRequest
    relayed: Relayed | None = None


class RegenerateTask(Task, frozen=True, tag="regenerate"):
    session: str
    request: ReplyOptions


class ScoreTask(Task, frozen=True, tag="score"):
    messages: list[Message]
    adapter: str | None = None


class GuardTask(Task, frozen=True, tag="guard"):
    """With `alerts`, what it finds goes to the webhook, as from `session`."""

    messages: list[Message]
    alerts: bool = False
    session: str | None = None


class StartTask(Task, frozen=True, tag="start"):
    history: History


class CompletionTask(Task, frozen=True, tag="completion"):
    messages: list[Message]
    options: ReplyOptions
    adapter: str | None = None
    prefix: str = ""
    """The start of the reply, which the client has written."""
    session: str | None = None
    """Where the gateway will record it."""


class ExplainTask(Task, frozen=True, tag="explain"):
    session: str
    index: int
    request: ExplainRequest


Sessionless = ScoreTask | GuardTask | StartTask | CompletionTask | ExplainTask
"""The tasks that change no session, and so need not wait for one."""
AnyTask = TurnTask | RegenerateTask | Sessionless


def is_bulk(task: AnyTask) -> bool:
    """Whether a task reads a transcript, where a live one serves a user who is chatting now."""
    if isinstance(task, StartTask):
        return any(message.role == "user" for message in task.history.messages)
    return isinstance(task, ScoreTask | ExplainTask)


def decode_session(fields: dict[str, str], turns: list[str]) -> Session:
    """Build a session from its Redis hash and its list of turns."""
    if not fields:
        raise no_session()
    record = msgspec.json.decode(fields["record"], type=SessionRecord)
    shown = {k: v for k, v in asdict(record).items() if k in Session.__struct_fields__}
    return Session(
        **shown,
        turns=[msgspec.json.decode(turn, type=Turn) for turn in turns],
        updated_at=timestamp(fields["updated_at"]),
        expires_at=timestamp(fields["expires_at"]),
    )


def numbered(entry_id: str, data: str) -> list[tuple[int, str]]:
    """Split an entry of a task's stream into its events, each with its number."""
    lines = data.split("\n")
    return list(enumerate(lines, int(entry_id.removeprefix("0-")) - len(lines) + 1))


def timestamp(seconds: str) -> datetime:
    return datetime.fromtimestamp(float(seconds), UTC)


def no_session() -> NotFound:
    return NotFound("There is no such session. It may have expired or been deleted.")
