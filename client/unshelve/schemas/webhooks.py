"""Webhooks and their deliveries."""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import Field, StringConstraints

from unshelve.schemas import Reply, Request

EventType = Literal["job.finished", "job.failed", "job.cancelled", "document.published", "document.withdrawn"]
Url = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4096)]


class NewWebhook(Request):
    url: Url = Field(examples=["https://catalogue.example/hooks/unshelve"])
    events: list[EventType] = Field(default=list(get_args(EventType)), min_length=1, max_length=20)


class Webhook(Reply):
    id: str
    url: str
    events: list[EventType]
    active: bool = Field(description="False once the receiver has answered 410 Gone.")
    created: datetime


class WebhookWithSecret(Webhook):
    secret: str = Field(description="What the receiver checks signatures with. It is shown only this once.")


class Delivery(Reply):
    id: str = Field(description="The message's `webhook-id`, which is the same in every attempt.")
    event: EventType
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    next_attempt: datetime | None
    last_answer: str | None = Field(description="The receiver's status, or why it could not be reached.")
    created: datetime
