"""Sending the messages that are due: signed, and again with back-off until the receiver takes them."""

import base64
import hmac
import logging
import random
import threading
import time
from datetime import timedelta

from sqlmodel import Session, col, select, update

from unshelve_core.errors import UnshelveError
from unshelve_gateway.database import now, open_session
from unshelve_gateway.outgoing.client import Answer, outgoing
from unshelve_gateway.webhooks.tables import DeliveryRow, WebhookRow

_MINUTE, _HOUR = 60, 3600
_PAUSES = (5, 5 * _MINUTE, 30 * _MINUTE, 2 * _HOUR, 5 * _HOUR, 10 * _HOUR, 14 * _HOUR, 20 * _HOUR, 24 * _HOUR)
"""The schedule that the specification gives as its example."""
_SECONDS_TO_ANSWER = 15
_LEASE = timedelta(seconds=2 * _SECONDS_TO_ANSWER)
_MOST_RECEIVERS_AT_ONCE = 32
_being_served: set[str] = set()


def send_due() -> None:
    """Each receiver gets a thread of its own, so one that hangs holds up no other."""
    with open_session() as db:
        due = db.exec(select(DeliveryRow.webhook_id).where(col(DeliveryRow.next_attempt) <= now()).distinct()).all()
    for webhook_id in list(set(due) - _being_served)[: _MOST_RECEIVERS_AT_ONCE - len(_being_served)]:
        _being_served.add(webhook_id)
        threading.Thread(target=_serve, args=[webhook_id], daemon=True).start()


def _serve(webhook_id: str) -> None:
    try:
        while claimed := _claim(webhook_id):
            _attempt(*claimed)
    except Exception:
        logging.exception("A webhook's message could not be handled, and will be tried again")
    finally:
        _being_served.discard(webhook_id)


def _claim(webhook_id: str) -> tuple[WebhookRow, DeliveryRow] | None:
    """Put the oldest message off for a while. If this gateway dies meanwhile, it falls due again."""
    due = col(DeliveryRow.next_attempt) <= now()
    oldest = select(WebhookRow, DeliveryRow).join(DeliveryRow).where(WebhookRow.id == webhook_id, due)
    with open_session() as db, db.begin():
        if found := db.exec(oldest.order_by(col(DeliveryRow.created)).limit(1)).first():
            put_off = update(DeliveryRow).where(col(DeliveryRow.id) == found[1].id, due)
            if db.connection().execute(put_off.values(next_attempt=now() + _LEASE)).rowcount:
                return found
    return None


def _attempt(webhook: WebhookRow, delivery: DeliveryRow) -> None:
    answer: Answer | None = None
    try:
        answer = outgoing().post(webhook.url, delivery.body.encode(), _headers(webhook, delivery), _SECONDS_TO_ANSWER)
        said = str(answer.status)
    except UnshelveError as error:
        said = str(error)
    with open_session() as db, db.begin():
        if row := db.get(DeliveryRow, delivery.id):  # Its webhook may have been deleted meanwhile.
            row.attempts, row.last_answer = row.attempts + 1, said
            _schedule(row, answer)
            if answer and answer.status == 410:
                _deactivate(db, webhook.id)


def _headers(webhook: WebhookRow, delivery: DeliveryRow) -> dict[str, str]:
    timestamp, secret = str(int(time.time())), base64.b64decode(webhook.secret.removeprefix("whsec_"))
    signature = hmac.digest(secret, f"{delivery.id}.{timestamp}.{delivery.body}".encode(), "sha256")
    return {
        "content-type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _schedule(delivery: DeliveryRow, answer: Answer | None) -> None:
    if answer and 200 <= answer.status < 300:
        delivery.status, delivery.next_attempt = "delivered", None
    elif delivery.attempts > len(_PAUSES):
        delivery.status, delivery.next_attempt = "failed", None
    else:
        asked = answer.seconds_to_wait if answer else None
        pause = _PAUSES[delivery.attempts - 1] * random.uniform(0.9, 1.1) if asked is None else asked
        delivery.next_attempt = now() + timedelta(seconds=max(pause, 1))


def _deactivate(db: Session, webhook_id: str) -> None:
    db.exec(update(WebhookRow).where(col(WebhookRow.id) == webhook_id).values(active=False))
    waiting = update(DeliveryRow).filter_by(webhook_id=webhook_id, status="pending")
    db.exec(waiting.values(status="failed", next_attempt=None))
