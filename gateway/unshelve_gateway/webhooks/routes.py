"""The routes of webhooks."""

from typing import Annotated

from fastapi import APIRouter, Depends
from sqlmodel import col, select

from unshelve.schemas.listing import Listing
from unshelve.schemas.webhooks import Delivery, NewWebhook, Webhook, WebhookWithSecret
from unshelve_core.errors import NotFound, TooLarge
from unshelve_gateway.dependencies import Db, TheProject
from unshelve_gateway.jobs.once import DbOnce, commit_once
from unshelve_gateway.outgoing.client import outgoing
from unshelve_gateway.paging import Paging
from unshelve_gateway.webhooks.tables import DeliveryRow, WebhookRow

router = APIRouter(prefix="/projects/{project}/webhooks", tags=["webhooks"])
_MOST_WEBHOOKS = 20


def _webhook(db: Db, project: TheProject, webhook_id: str) -> WebhookRow:
    webhook = db.get(WebhookRow, webhook_id)
    if webhook is None or webhook.project_id != project.id:
        raise NotFound(f"The project {project.name} has no webhook {webhook_id}.")
    return webhook


_TheWebhook = Annotated[WebhookRow, Depends(_webhook)]


@router.post("", status_code=201)
def add_webhook(db: DbOnce, project: TheProject, request: NewWebhook) -> WebhookWithSecret:
    """Have the project's events sent to a URL, signed as Standard Webhooks specifies. A message holds only ids."""
    outgoing().check(request.url)
    if len(list_webhooks(db, project)) >= _MOST_WEBHOOKS:
        raise TooLarge(f"A project has at most {_MOST_WEBHOOKS} webhooks. Delete one.")
    webhook = WebhookRow(project_id=project.id, url=request.url, events=list(dict.fromkeys(request.events)))
    db.add(webhook)
    return commit_once(db, WebhookWithSecret.model_validate(webhook))


@router.get("")
def list_webhooks(db: Db, project: TheProject) -> list[Webhook]:
    rows = select(WebhookRow).where(WebhookRow.project_id == project.id).order_by(col(WebhookRow.created))
    return [Webhook.model_validate(row) for row in db.exec(rows)]


@router.delete("/{webhook_id}", status_code=204)
def delete_webhook(db: Db, webhook: _TheWebhook) -> None:
    """Messages that still wait are dropped."""
    db.delete(webhook)
    db.commit()


@router.get("/{webhook_id}/deliveries")
def list_deliveries(db: Db, webhook: _TheWebhook, paging: Paging) -> Listing[Delivery]:
    """Each message and what has become of it, newest first."""
    rows = select(DeliveryRow).where(DeliveryRow.webhook_id == webhook.id)
    return paging.of(db, rows, [DeliveryRow.created, DeliveryRow.id], Delivery.model_validate, descending=True)
