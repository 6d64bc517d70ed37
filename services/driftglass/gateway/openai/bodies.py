"""Bodies from front ends that cut a message in the middle of an emoji, and then resend it."""

import re
from typing import Any

from litestar import Request

ESCAPE = re.compile(rb"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
"""An escaped backslash, a surrogate pair, or, in its group, a lone surrogate."""


class MendedRequest(Request[Any, Any, Any]):
    async def body(self) -> bytes:
        return ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], await super().body())
