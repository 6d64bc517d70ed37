"""The query parameters of a route that lists things by time."""

from typing import Annotated

from litestar.params import QueryParameter

PageLimit = Annotated[int, QueryParameter(ge=1, le=200)]
Cursor = Annotated[str | None, QueryParameter(pattern=r"^[0-9]{1,12}\.[0-9]{1,9}\Z")]
