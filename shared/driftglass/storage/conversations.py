"""Files of labelled conversations: the shipped splits, and users' own."""

from functools import cache
from typing import Literal

from driftglass.core.documents import read_lines
from driftglass.core.errors import InvalidInput
from driftglass.core.labelled import LabelledConversation
from driftglass.storage.bundles import SHIPPED

MOST_CONVERSATIONS, MOST_TURNS = 5000, 10_000


@cache
def shipped_conversations(split: Literal["train", "test"]) -> list[LabelledConversation]:
    """A shipped split. Any number of its first conversations make a balanced sample."""
    return read_conversations((SHIPPED / f"conversations/{split}.jsonl").read_bytes())


def read_conversations(data: bytes) -> list[LabelledConversation]:
    conversations = [one for _, one in read_lines(data, LabelledConversation, MOST_CONVERSATIONS)]
    if (turns := sum(1 for one in conversations for _ in one.exchanges())) > MOST_TURNS:
        raise InvalidInput(f"must have at most {MOST_TURNS} turns in all, and has {turns}")
    return conversations
