"""The synth service's messages."""

from typing import Literal

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.page import Frozen


class RenderRun(Frozen):
    """Render training lines made of the words and alphabet of `texts`. The result is a `RenderedLines`."""

    kind: Literal["render"] = "render"
    texts: list[str] = Field(min_length=1)
    count: int = Field(default=4000, ge=1, le=100_000)
    seconds: float = Field(gt=0, description="Fewer lines are made if this time runs out.")
    seed: int = 0


class RenderedLines(Frozen):
    id: StoreId = Field(description="The line set is `line-sets/ID` in the store.")
    count: int
    fonts: list[str]
    missing: list[str] = Field(description="The graphemes that no installed font has.")
