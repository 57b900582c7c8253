"""The requests and replies of the public API. The gateway and the client both use these definitions."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter

adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
"""The parser of a type, such as `list[Job]`. Making one costs far more than using it."""


class Request(BaseModel):
    """A misspelt field is refused, where ignoring it would give another result than the one asked for."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Reply(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)
