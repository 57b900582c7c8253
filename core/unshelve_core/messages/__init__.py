"""What the gateway and the services say to each other: one module for each service."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

StoreId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$")]
"""The id of something in the store. It is safe as a part of a key."""


class Strict(BaseModel):
    """A message that users write too, so a misspelt field is refused."""

    model_config = ConfigDict(frozen=True, extra="forbid")
