"""The database: its engine, its migrations, and columns that hold Pydantic values."""

import sqlite3
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, Literal

import alembic.command
import alembic.config
from sqlalchemy import Dialect, Engine, Text, TypeDecorator, create_engine, event
from sqlmodel import Field, Session

from unshelve.schemas import adapter
from unshelve_gateway.settings import settings


def now() -> datetime:
    return datetime.now(UTC)


class JsonText(TypeDecorator[Any]):
    """A typed value, kept as JSON text. To change it, assign a new value."""

    impl = Text
    cache_ok = True

    def __init__(self, kind: Any) -> None:
        super().__init__()
        self.kind = kind

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else adapter(self.kind).dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else adapter(self.kind).validate_json(value)


def json_field(kind: Any, **options: Any) -> Any:
    return Field(sa_type=JsonText(kind), **options)


def sqlite_engine(file: Path, synchronous: Literal["FULL", "NORMAL"]) -> Engine:
    """With `FULL` a commit outlasts a power cut; with `NORMAL`, only the death of the process."""
    engine = create_engine(f"sqlite:///{file}", pool_size=16, max_overflow=-1, connect_args={"timeout": 60})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = "IMMEDIATE"
        for pragma in ("journal_mode=WAL", f"synchronous={synchronous}", "foreign_keys=ON", "cache_size=-256"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


@cache
def engine() -> Engine:
    if url := settings().database_url:
        return create_engine(url, pool_pre_ping=True, max_overflow=60)
    return sqlite_engine(settings().home / "unshelve.db", "FULL")


def open_session() -> Session:
    return Session(engine(), expire_on_commit=False)


def migrate(database: Engine) -> None:
    """Bring the tables up to date, wholly or not at all."""
    config = alembic.config.Config()
    config.set_main_option("script_location", "unshelve_gateway:migrations")
    with database.begin() as connection:
        if database.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins no transaction for DDL by itself.
        config.attributes["connection"] = connection
        alembic.command.upgrade(config, "head")
