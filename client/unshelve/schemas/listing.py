"""The reply of every list that can be long."""

from typing import Generic, TypeVar

from pydantic import Field

from unshelve.schemas import Reply

Item = TypeVar("Item")


class Listing(Reply, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Send it as `cursor` to get the items that follow. Null at the end.")
