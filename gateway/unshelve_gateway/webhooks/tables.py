"""The tables of webhooks and of their deliveries."""

import base64
import secrets
from datetime import datetime

from sqlmodel import Field, SQLModel

from unshelve_core.store import new_id
from unshelve_gateway.database import json_field, now


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class WebhookRow(SQLModel, table=True):
    __tablename__ = "webhooks"

    id: str = Field(default_factory=new_id, primary_key=True)
    project_id: str = Field(foreign_key="projects.id", index=True)
    url: str
    events: list[str] = json_field(list[str])
    secret: str = Field(default_factory=_new_secret)
    active: bool = True
    created: datetime = Field(default_factory=now)


class DeliveryRow(SQLModel, table=True):
    """One message for one webhook. It is saved in the transaction of the event that it tells of."""

    __tablename__ = "deliveries"

    id: str = Field(default_factory=lambda: f"msg_{new_id()}", primary_key=True)
    webhook_id: str = Field(foreign_key="webhooks.id", ondelete="CASCADE", index=True)
    event: str
    body: str
    status: str = "pending"
    attempts: int = 0
    next_attempt: datetime | None = Field(default_factory=now, index=True)
    last_answer: str | None = None
    created: datetime = Field(default_factory=now)
