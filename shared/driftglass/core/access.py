"""API keys, session tokens, and who a request comes from."""

import hmac
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Annotated, Literal, TypedDict, get_args

from msgspec import Meta, Struct

from driftglass.core.errors import Forbidden

Scope = Literal["chat", "jobs", "review", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
MAX_USER_CHARS = 256
UserId = Annotated[
    str,
    Meta(
        min_length=1, max_length=MAX_USER_CHARS, description="Your own opaque id for the end user."
    ),
]

NOBODY = ""
"""The owner of what was made without a key."""
KEY_PREFIX, TOKEN_PREFIX, PARTICIPANT_PREFIX = "dgk", "dgs", "dgp"


class ApiKey(Struct, frozen=True, kw_only=True):
    """An API key as it is stored. A rotated key has the `owner` of the one before it."""

    format: Literal[1] = 1
    id: str
    owner: str
    name: Annotated[str, Meta(pattern=r"^\w[\w .-]{0,63}\Z")]
    scopes: Annotated[list[Scope], Meta(min_length=1)]
    rate: Annotated[int, Meta(gt=0)] | None = None
    created_at: datetime
    sha256: str


class SessionToken(Struct, frozen=True):
    token: str


class Tenancy(TypedDict):
    owner: str
    user: str | None
    salt: str


@dataclass(frozen=True)
class Caller:
    """Who a request comes from: a `key`, a token's `session`, or neither on a keyless gateway."""

    key: ApiKey | None = None
    session: str | None = None

    @property
    def owner(self) -> str:
        return self.key.owner if self.key else NOBODY

    @property
    def owners(self) -> list[str]:
        """The owners whose data it sees. An admin also sees what was made without a key."""
        return [self.owner, NOBODY] if self.key and self.may("admin") else [self.owner]

    def tenancy(self, user: str | None = None) -> Tenancy:
        return tenancy(self.owner, user, self.session)

    def may(self, scope: Scope) -> bool:
        if self.session:
            return False
        return self.key is None or not {scope, "admin"}.isdisjoint(self.key.scopes)

    def require(self, scope: Scope) -> None:
        if not self.may(scope):
            raise Forbidden(f"This needs an API key with the {scope} scope.")


def tenancy(owner: str, user: str | None, browser: str | None = None) -> Tenancy:
    """A request's owner, user and cache salt. With a shared salt, cache hits would leak prompts."""
    return {"owner": owner, "user": user, "salt": digest(f"{owner} {user or browser or ''}")}


def new_secret(prefix: str, id: str) -> str:
    """Make a secret that contains the id of what it opens, so that a check takes one look-up."""
    return f"{prefix}_{id}_{secrets.token_hex(24)}"


def named_by(secret: str, prefix: str) -> str | None:
    match = re.match(f"{prefix}_([0-9a-f]{{1,32}})_", secret)
    return match[1] if match else None


def digest(text: str) -> str:
    """Hash text with SHA-256. Secrets are random, so a slow hash would add nothing."""
    return sha256(text.encode()).hexdigest()


def user_digest(user: str | None) -> str:
    return digest(user) if user else ""


def matches(secret: str, stored_digest: str) -> bool:
    return hmac.compare_digest(digest(secret), stored_digest)
