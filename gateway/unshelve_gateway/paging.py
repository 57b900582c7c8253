"""Cursor paging. A cursor holds the sort keys of the last item, so rows that come or go shift nothing."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query
from pydantic import AwareDatetime, Field, StringConstraints
from pydantic_core import to_json
from sqlalchemy import Select, TypeDecorator, orm, tuple_
from sqlmodel import Session

from unshelve.schemas import adapter
from unshelve.schemas.listing import Listing
from unshelve_core.errors import InvalidInput

Item = TypeVar("Item")
Cursor = Annotated[str | None, Query(max_length=4096, description="The `next` of the reply before.")]
_KEY_TYPES: dict[type, Any] = {
    int: Annotated[int, Field(ge=0, lt=2**63)],
    str: Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")],
    datetime: Annotated[AwareDatetime, Field(gt=datetime.fromisoformat("1970-01-01T00:00Z"))],
}


def write_cursor(*keys: object) -> str:
    return base64.urlsafe_b64encode(to_json(keys)).decode().rstrip("=")


def read_cursor(cursor: str, *kinds: type) -> tuple[Any, ...]:
    shape = tuple.__class_getitem__(tuple(_KEY_TYPES[kind] for kind in kinds))
    try:
        return tuple(adapter(shape).validate_json(base64.urlsafe_b64decode(cursor + "==")))
    except ValueError as error:
        raise InvalidInput("The cursor is not one that this list gave. Send a reply's `next` as it is.") from error


@dataclass(frozen=True)
class _Paging:
    cursor: str | None
    limit: int

    def of(
        self,
        db: Session,
        query: Select[*tuple[Any, ...]],
        keys: Sequence[Any],
        item: Callable[..., Item],
        *,
        descending: bool = False,
    ) -> Listing[Item]:
        """The next rows in the order of `keys`, which together are unique. `item` is given what `query` selects."""
        if self.cursor:
            last = read_cursor(self.cursor, *map(_kind, keys))
            query = query.where(tuple_(*keys) < last if descending else tuple_(*keys) > last)
        query = query.add_columns(*keys).order_by(*(key.desc() if descending else key for key in keys))
        rows = orm.Session.execute(db, query.limit(self.limit + 1)).all()  # SQLModel's own would drop the keys.
        following = write_cursor(*rows[self.limit - 1][-len(keys) :]) if len(rows) > self.limit else None
        return Listing(items=[item(*row[: -len(keys)]) for row in rows[: self.limit]], next=following)


def _kind(column: Any) -> type:
    stored = column.type.impl_instance if isinstance(column.type, TypeDecorator) else column.type
    kind: type = stored.python_type
    return kind


async def _paging(
    cursor: Cursor = None, limit: Annotated[int, Query(ge=1, le=1000, description="How many to list at most.")] = 100
) -> _Paging:
    return _Paging(cursor, limit)


Paging = Annotated[_Paging, Depends(_paging)]
