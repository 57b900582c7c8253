"""Announcing an event, in the transaction in which it happens."""

from typing import Literal

from pydantic_core import to_json
from sqlmodel import Session, col, select

from unshelve_gateway.database import now
from unshelve_gateway.webhooks.tables import DeliveryRow, WebhookRow


def announce(db: Session, project_id: str, subject: Literal["job", "document"], subject_id: str, what: str) -> None:
    """A message holds an id and nothing else, so no name or text leaves the server with it."""
    event = f"{subject}.{what}"
    body = to_json({"type": event, "timestamp": now(), "data": {f"{subject}_id": subject_id}}).decode()
    for webhook in db.exec(select(WebhookRow).where(WebhookRow.project_id == project_id, col(WebhookRow.active))).all():
        if event in webhook.events:
            db.add(DeliveryRow(webhook_id=webhook.id, event=event, body=body))
