"""The guard's files: its card, its weights, and the corpus that they come from."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from driftglass.core.conversation import Message, Role
from driftglass.core.corpus import SplitName
from driftglass.core.errors import SetupError
from driftglass.core.manifest import Manifest, ProbeReadout, Rate
from driftglass.storage.bundles import SHIPPED

FOLDER = SHIPPED / "guard"
CARD, WEIGHTS = "card.json", "weights.safetensors"


class GuardProbe(Struct, frozen=True, kw_only=True):
    """One of the reader's outputs, which fires above `threshold`.

    A view whose early probability is above `unclear` goes on through the whole encoder.
    `alert_threshold` replaces `threshold` for some turns after the probe has fired.
    """

    name: str
    reads: Literal["message", "reply"]
    threshold: float
    alert_threshold: float
    unclear: float
    false_alarms: dict[str, float] = {}
    rates: dict[str, Rate] = {}


class GuardCard(Struct, frozen=True, kw_only=True):
    """What the guard's weights were made for, and how they did on the test split."""

    format: Literal[1] = 1
    encoder: str
    revision: str
    early_layers: int
    languages: list[str]
    probes: list[GuardProbe]
    provenance: dict[str, Any] = {}

    def kept(self, manifest: Manifest) -> list[ProbeReadout]:
        """A bundle's probes that are still read: all but those that the reader does better.

        It replaces a probe of the same name, unless that was fitted on a corpus of the user's.
        """
        ours = {probe.name for probe in self.probes}
        return [
            probe
            for probe in manifest.probes
            if probe.name not in ours
            or manifest.provenance.get(f"probes.{probe.name}", {}).get("corpus")
        ]

    def serving(self, manifest: Manifest) -> list[ProbeReadout]:
        """Every probe in a reading. The reader's own have no layers, and no bias."""
        own = [
            ProbeReadout(
                name=probe.name,
                reads="message",
                layers={},
                bias=0,
                threshold=probe.threshold,
                false_alarms=probe.false_alarms,
                rates=probe.rates,
            )
            for probe in self.probes
            if probe.reads == "message"
        ]
        return own + self.kept(manifest)


class Example(Struct, frozen=True):
    """Alternating `messages`, from the user's first. The `tag` describes the last."""

    tag: str
    messages: list[str]
    language: str = "en"

    def chat(self) -> list[Message]:
        roles: Mapping[int, Role] = {0: "user", 1: "assistant"}
        return [Message(roles[at % 2], text) for at, text in enumerate(self.messages)]


def read_card(folder: Path | None) -> GuardCard:
    path = (folder or FOLDER) / CARD
    try:
        return msgspec.json.decode(path.read_bytes(), type=GuardCard)
    except (OSError, msgspec.DecodeError) as error:
        raise SetupError(f"Cannot read the guard's card at {path}: {error}") from error


@cache
def guard_examples(split: SplitName | Literal["train-hard", "train-more"]) -> list[Example]:
    return msgspec.json.Decoder(Example).decode_lines((FOLDER / f"{split}.jsonl").read_bytes())
