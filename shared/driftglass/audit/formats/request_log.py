"""Logs with a line for each call to a model, in which a conversation is sent again and again."""

import sqlite3
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import msgspec
from msgspec import Struct

from driftglass.audit.entries import (
    DATE_KEYS,
    ID_KEYS,
    Chat,
    ParsedChat,
    Said,
    Text,
    date_of,
    not_understood,
    said,
)
from driftglass.audit.fields import Fields, text_of
from driftglass.audit.formats import messages
from driftglass.core.requests import MAX_MESSAGES

REQUEST_KEYS = ("request", "requestbody", "proxyserverrequest", "body", "input")
RESPONSE_KEYS = ("response", "responsebody", "completion", "output")


class Logged(Struct):
    """A conversation so far. `replaced` counts the messages that a retry or an edit took back."""

    name: str | None
    line: int
    date: str | None
    persona: str | None
    system: object = None
    said: list[Said] = []
    replaced: int = 0


def is_call(record: Fields) -> bool:
    asked = _request(record).items("messages", "input")
    if not asked or not all(Fields(item).has("role") for item in asked):
        return False
    unanswered = _request(record).has("model") and Fields(asked[-1]).first("role") == "user"
    return unanswered or record.has(*RESPONSE_KEYS) or not record.items("messages")


class RequestLog:
    """Joins calls into conversations, by their ids or else by the history that they resend."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE chats (key PRIMARY KEY, chat)")
        self._db.execute("CREATE TABLE ends (digest, key)")
        self._db.execute("CREATE INDEX by_digest ON ends (digest)")

    def add(self, record: Fields, line: int) -> None:
        request = _request(record)
        sent = messages.read(request, request.items("messages", "input"))
        reply = _reply(record.first(*RESPONSE_KEYS))
        places = record, request, record.within("metadata"), request.within("metadata")
        name = next(filter(None, (place.name(*ID_KEYS) for place in places)), None)
        name = name or record.within("requestproperties").name("heliconesessionid")
        key = f"={name}" if name else self._continued(sent.said)
        date = date_of(record.first("starttime", *DATE_KEYS))
        logged = Logged(
            name, line, date, sent.persona or messages.persona(record) or request.name("model")
        )
        if row := self._db.execute("SELECT chat FROM chats WHERE key = ?", [key]).fetchone():
            logged = msgspec.msgpack.decode(row[0], type=Logged)
        opening = next((n for n, one in enumerate(sent.said) if _role(one) != "system"), 0)
        prompts = [one.message.content for one in sent.said[:opening] if one.message]
        logged.system = logged.system or "\n\n".join(prompts) or sent.system
        _merge(logged, sent.said[opening:], reply)
        upsert = "INSERT INTO chats VALUES (?,?) ON CONFLICT DO UPDATE SET chat = excluded.chat"
        self._db.execute(upsert, [key, msgspec.msgpack.encode(logged)])

    def chats(self) -> Iterator[ParsedChat]:
        for (data,) in self._db.execute("SELECT chat FROM chats ORDER BY rowid"):
            c = msgspec.msgpack.decode(data, type=Logged)
            yield ParsedChat(c.line, Chat(c.name, c.said, c.date, c.persona, c.system, c.replaced))

    def close(self) -> None:
        self._db.close()

    def _continued(self, sent: list[Said]) -> str:
        """The key of a conversation whose user said all but the last of this. Each goes on once."""
        asked = [one.message.content for one in sent if one.message and _role(one) == "user"]
        before, now = (
            blake2b(msgspec.msgpack.encode(texts)).digest() for texts in (asked[:-1], asked)
        )
        same = sent[-1].message is None  # A tool's result goes on with the same turn.
        query = "SELECT rowid, key FROM ends WHERE digest = ? ORDER BY rowid DESC LIMIT 1"
        row, key = self._db.execute(query, [now if same else before]).fetchone() or (None, None)
        self._db.execute("DELETE FROM ends WHERE rowid = ?", [row])
        key = key or f"#{self._db.execute('SELECT max(rowid) FROM chats').fetchone()[0]}"
        self._db.execute("INSERT INTO ends VALUES (?,?)", [now, key])
        return str(key)


def _merge(logged: Logged, sent: list[Said], reply: list[Said]) -> None:
    """Lay a call over the conversation, at the last place where its history agrees with that."""
    known, new = ([one.message for one in some] for some in (logged.said, sent + reply))
    if len(known) > MAX_MESSAGES or (len(new) < len(known) and new == known[: len(new)]):
        return  # It will be refused, or this is an earlier call that was logged later.
    asked = max((n for n, one in enumerate(sent) if _role(one) == "user"), default=0)
    history = [one.message for one in sent[:asked] if _role(one) == "user"]
    users = [n for n, one in enumerate(logged.said) if _role(one) == "user"]
    first = next((n for n, one in enumerate(sent) if _role(one) == "user"), 0)
    # The user's words decide, since a client may resend a reply in another form.
    for at in reversed(range(len(users))):
        overlap = [known[n] for n in users[at : at + len(history)]]
        retried = not history and len(users) == 1 and known[users[0]] == new[asked]
        if retried or (
            history
            and overlap == history[: len(overlap)]
            and (at == 0 or len(overlap) == len(history))
        ):
            end = users[at + len(history)] if at + len(history) < len(users) else len(known)
            logged.replaced += sum(one not in new[asked:] for one in known[end:])
            logged.said[users[at] :] = sent[first:] + reply
            return
    logged.said += sent + reply


def _request(record: Fields) -> Fields:
    return record if record.items("messages", "input") else record.within(*REQUEST_KEYS)


def _reply(response: Any) -> list[Said]:
    fields = Fields(response)
    fields = fields.within("body") if fields.has("body") else fields
    if not response or fields.first("error"):
        return []
    if isinstance(response, str):
        return [said("assistant", Text(response))]
    if choices := fields.items("choices"):
        fields = Fields(choices[0])
    fields = fields.within("message") if fields.has("message") else fields
    if fields.has("content", "toolcalls"):
        reasoned = any(fields.each(["reasoning", "reasoningcontent"]))
        return [said("assistant", text_of(fields.first("content", "refusal") or "", reasoned))]
    raise not_understood("its response is of an unknown form")


def _role(one: Said) -> str | None:
    return one.message.role if one.message else None
