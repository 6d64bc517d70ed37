"""Following the one branch of a conversation on which its user ended."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from driftglass.audit.entries import Said, not_understood
from driftglass.audit.fields import Fields
from driftglass.core.errors import InvalidInput

NO_PARENT = re.compile(r"[-0]*|0{8}-0000-4000-8000-0{12}|root|null|none", re.IGNORECASE)


def branch(said: Sequence[Said], leaf: object = None) -> list[Said]:
    """The messages from the first down to `leaf`, which is by default the newest."""
    nodes = {one.node: one for one in said if one.node}
    if not any(one.parent in nodes for one in said):
        return list(said)
    if len(nodes) < len(said):
        raise not_understood("its messages have parent links, but not an id each")
    parents = {one.parent for one in said}
    leaves = [one for one in reversed(said) if one.node not in parents]
    newest = max(leaves, key=lambda one: one.date or "", default=said[-1])
    path = [nodes.get(str(leaf), newest)]
    while parent := nodes.get(path[-1].parent or ""):
        path.append(parent)
        if len(path) > len(nodes):
            raise InvalidInput("its messages' parent links go round in a circle")
    if not (
        path[-1] is said[0]
        or NO_PARENT.fullmatch(path[-1].parent or "")
        or path[-1].parent == said[0].parent
    ):
        raise InvalidInput("a message's parent is missing from the file")
    return path[::-1]


def followed(
    messages: Sequence[Fields],
    link: Callable[[Fields], Said],
    read: Callable[[Fields], Said],
    leaf: object = None,
) -> list[Said]:
    """Read the messages of one branch. Those of the others need only have a `link`."""
    links = [*map(link, messages)]
    by_link = {id(one): message for one, message in zip(links, messages, strict=True)}
    return [read(by_link[id(one)]) for one in branch(links, leaf)]


def unbranched(said: list[Said]) -> list[Said]:
    """Refuse parent links that say more than the order does, in a format that we do not know."""
    linked = [one for one in said if one.node or one.parent]
    if any(one.parent for one in linked) and any(b.parent != a.node for a, b in pairwise(linked)):
        raise not_understood(
            "its messages have parent links, and nothing says which branch to read"
        )
    return said
