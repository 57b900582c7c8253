"""The client's calls that face a catalogue: publishing, and webhooks."""

from collections.abc import Iterator

from unshelve.choices import Layer, Match
from unshelve.connection import Connection, path
from unshelve.schemas.search import Publication, PublishRequest
from unshelve.schemas.webhooks import Delivery, NewWebhook, Webhook, WebhookWithSecret


class Publishing:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def publish(self, document_id: str, layer: Layer = Layer.HUMAN, match: Match = Match.EXACT) -> Publication:
        """Let anyone who has its address see the document. `match` is how the search in a viewer matches."""
        request = PublishRequest(layer=layer, match=match)
        return self._connection.call("PUT", path("documents", document_id, "publication"), Publication, request)

    def withdraw(self, document_id: str) -> None:
        self._connection.send("DELETE", path("documents", document_id, "publication"))

    def manifest(self, document_id: str, layer: Layer = Layer.HUMAN) -> bytes:
        """The IIIF manifest of any document. Unlike a published one's, the addresses in it need a key."""
        address = path("documents", document_id, "iiif", "manifest.json")
        return self._connection.send("GET", address, params={"layer": layer}).content

    def of_project(self, project: str) -> Iterator[Publication]:
        return self._connection.each(path("projects", project, "publications"), Publication)


class Webhooks:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, project: str, webhook: NewWebhook) -> WebhookWithSecret:
        return self._connection.start(path("projects", project, "webhooks"), WebhookWithSecret, webhook)

    def of_project(self, project: str) -> list[Webhook]:
        return self._connection.call("GET", path("projects", project, "webhooks"), list[Webhook])

    def delete(self, project: str, webhook_id: str) -> None:
        self._connection.send("DELETE", path("projects", project, "webhooks", webhook_id))

    def deliveries(self, project: str, webhook_id: str) -> Iterator[Delivery]:
        """Newest first."""
        return self._connection.each(path("projects", project, "webhooks", webhook_id, "deliveries"), Delivery)
