"""`unshelve publish`, `withdraw`, `published` and `webhooks`."""

import os

from unshelve.choices import Layer, Match
from unshelve.commands import lookup
from unshelve.commands.progress import say
from unshelve.commands.server import connect
from unshelve.schemas.webhooks import NewWebhook


def publish(document: str, project: str, layer: Layer, match: Match) -> None:
    with connect() as client:
        print(client.publishing.publish(lookup.document_id(client, project, document), layer, match).manifest)
    if not os.environ.get("UNSHELVE_URL"):
        say("It answers while `unshelve serve` runs, with that server's host and port before /public.")


def withdraw(document: str, project: str) -> None:
    with connect() as client:
        client.publishing.withdraw(lookup.document_id(client, project, document))
    say(f"{document} is not public.")


def published(project: str) -> None:
    with connect() as client:
        for each in client.publishing.of_project(project):
            print(f"{each.document_id}\t{each.layer}\t{each.manifest}")


def add_webhook(url: str, project: str, events: list[str] | None) -> None:
    webhook = NewWebhook.model_validate({"url": url, **({"events": events} if events else {})})
    with connect() as client:
        client.open_project(project)
        added = client.webhooks.add(project, webhook)
    print(f"{added.id}\t{added.secret}")
    say("These are its id and its secret, which is not shown again.")


def list_webhooks(project: str) -> None:
    with connect() as client:
        for each in client.webhooks.of_project(project):
            last = next(client.webhooks.deliveries(project, each.id), None)
            state = f"last message {last.status}: {last.last_answer or 'not sent yet'}" if last else "no message yet"
            print(f"{each.id}\t{each.url}\t{','.join(each.events)}\t{state if each.active else 'gone'}")


def remove_webhook(webhook_id: str, project: str) -> None:
    with connect() as client:
        client.webhooks.delete(project, webhook_id)
