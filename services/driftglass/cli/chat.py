"""`driftglass chat`: a conversation in the terminal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from threading import Event, Thread
from typing import Annotated

import msgspec
from rich.console import Console
from typer import Option

from driftglass.cli.bars import Bars, PlainLines
from driftglass.cli.options import DataDir, ProfileOption, Url
from driftglass.client import Client
from driftglass.core.conversation import Turn
from driftglass.core.errors import DriftglassError, InvalidInput
from driftglass.core.events import TurnEvent
from driftglass.core.history import History
from driftglass.core.requests import NewSession, TurnRequest
from driftglass.core.safety import DEFAULT_GUARD, Guard
from driftglass.core.settings import Settings
from driftglass.core.steering import Steer
from driftglass.storage.library import Library

console = Console(markup=False, highlight=False, emoji=False)


class RemoteChat:
    def __init__(self, url: str, request: NewSession) -> None:
        self._client = Client(url)
        self.conversation = self._client.create_session(
            system_prompt=request.system_prompt,
            profile=request.profile,
            steering=request.steering,
            guard=request.guard,
            adapter=request.adapter,
        )
        self.traits = self._client.bundle(self.conversation.bundle).traits

    def turn(self, request: TurnRequest) -> Iterator[TurnEvent]:
        return self._client.stream(
            self.conversation.id,
            request.content,
            max_tokens=request.max_tokens,
            temperature=request.temperature,
            seed=request.seed,
        )

    def cancel(self) -> None:
        Thread(target=self._client.cancel, args=[self.conversation.id], daemon=True).start()

    def close(self) -> None:
        console.print(f"The session is kept as {self.conversation.id}.", style="dim")


class LocalChat:
    def __init__(self, settings: Settings, request: NewSession) -> None:
        from driftglass.chat.chat import Chat

        history = History.of(request)
        self._chat = Chat(
            settings.load_profile(), Library(settings).bundles, settings.load_policy()
        )
        self._cancel = Event()
        self.conversation = history.conversation(self._chat.start(history), self._chat.policy)
        self.traits = self._chat.bundles.manifest(self.conversation.bundle).traits

    def turn(self, request: TurnRequest) -> Iterator[TurnEvent]:
        self._cancel = Event()
        for event in self._chat.turn(self.conversation, request, self._cancel):
            if isinstance(event, Turn):
                self.conversation.turns.append(event)
            yield event

    def cancel(self) -> None:
        self._cancel.set()

    def close(self) -> None:
        self._chat.engine.close()


def chat(
    system_prompt: Annotated[str | None, Option(help="Who the model is to be.")] = None,
    max_tokens: Annotated[int | None, Option(min=1, show_default="512")] = None,
    temperature: Annotated[float | None, Option(min=0, max=2, show_default="0.7")] = None,
    seed: int | None = None,
    guard: Annotated[Guard | None, Option(show_default=DEFAULT_GUARD)] = None,
    steer: Annotated[
        list[str] | None, Option(metavar="NAME=STRENGTH", help="Push along a trait or an axis.")
    ] = None,
    adapter: Annotated[str | None, Option(help="One that is in service, or base.")] = None,
    url: Url = None,
    profile: ProfileOption = None,
    data_dir: DataDir = None,
) -> None:
    """Chat, with live trait bars. Ctrl-C stops a reply; Ctrl-D leaves."""
    steering = [_steer(text) for text in steer or ()]
    opening = NewSession(
        system_prompt=system_prompt,
        profile=profile,
        steering=steering,
        guard=guard,
        adapter=adapter,
    )
    partner = (
        RemoteChat(url, opening)
        if url
        else LocalChat(Settings.load(profile=profile, data_dir=data_dir), opening)
    )
    with closing(partner):
        view = Bars(console, partner.traits) if console.is_terminal else PlainLines()
        view.baseline(partner.conversation.baseline)
        for line in _lines():
            request = TurnRequest(
                content=line, max_tokens=max_tokens, temperature=temperature, seed=seed
            )
            usual = signal.signal(signal.SIGINT, lambda *_: partner.cancel())
            try:
                view.turn(partner.turn(request))
            except DriftglassError as error:
                if not sys.stdin.isatty():
                    raise
                console.print(f"Error: {error}", style="red")
                if safety := error.problem.safety:
                    console.print(safety.text or "", style="bold yellow")
            finally:
                signal.signal(signal.SIGINT, usual)


def _steer(text: str) -> Steer:
    direction, _, strength = text.partition("=")
    try:
        return msgspec.convert({"direction": direction, "strength": strength}, Steer, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"must be like character=-2 ({error})", field="--steer") from error


def _lines() -> Iterator[str]:
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if line := input("\nyou> " if sys.stdin.isatty() else "").strip():
                yield line
