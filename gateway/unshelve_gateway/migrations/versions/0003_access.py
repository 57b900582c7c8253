"""Batch clients, search, publishing and IIIF."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    _jobs()
    _webhooks()
    _search()
    _terms()
    _iiif()


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _jobs() -> None:
    op.add_column("jobs", sa.Column("priority", sa.String(), nullable=False, server_default="normal"))
    op.add_column("outcomes", sa.Column("page_id", sa.String()))
    op.add_column("outcomes", sa.Column("note", sa.String()))
    op.execute(
        """UPDATE outcomes SET page_id =
        (SELECT id FROM pages WHERE pages.document_id = outcomes.document_id AND number = outcomes.page)"""
    )
    op.create_index("ix_outcomes_page_id", "outcomes", ["page_id"])
    op.create_table(
        "replies",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("fingerprint", sa.String(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.Column("created", _TIME, nullable=False, index=True),
    )


def _webhooks() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("project_id", sa.String(), sa.ForeignKey("projects.id"), nullable=False, index=True),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("events", sa.Text(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("created", _TIME, nullable=False),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("webhook_id", sa.String(), _part_of("webhooks"), nullable=False, index=True),
        sa.Column("event", sa.String(), nullable=False),
        sa.Column("body", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("next_attempt", _TIME, index=True),
        sa.Column("last_answer", sa.String()),
        sa.Column("created", _TIME, nullable=False),
    )


def _search() -> None:
    op.create_table(
        "search_marks",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("page_id", sa.String(), _part_of("pages"), nullable=False, index=True),
    )
    op.execute("INSERT INTO search_marks (page_id) SELECT id FROM pages WHERE layout IS NOT NULL")
    op.create_table(
        "search_documents",
        sa.Column("serial", _SERIAL, primary_key=True),
        sa.Column("document_id", sa.String(), _part_of("documents"), nullable=False, unique=True),
    )
    op.create_table(
        "search_entries",
        sa.Column("id", _SERIAL, primary_key=True, autoincrement=False),
        sa.Column("page_id", sa.String(), _part_of("pages"), nullable=False, unique=True),
        sa.Column("current", sa.LargeBinary(), nullable=False),
        sa.Column("superseded", sa.LargeBinary()),
    )
    op.create_table(
        "search_words",
        sa.Column("id", _SERIAL, primary_key=True),
        sa.Column("project_id", sa.String(), _part_of("projects"), nullable=False, index=True),
        sa.Column("word", sa.String(), nullable=False),
        sa.UniqueConstraint("project_id", "word"),
    )


def _terms() -> None:
    """Neither database may cut or fold a term. On both, the terms of a page go when its entry does."""
    if op.get_bind().dialect.name == "sqlite":
        op.execute(
            """CREATE VIRTUAL TABLE search_terms USING fts5(
            terms, tokenize = "ascii tokenchars '<#~^@'", detail = none, columnsize = 0)"""
        )
        op.execute(
            """CREATE TRIGGER search_entry_deleted AFTER DELETE ON search_entries
            BEGIN DELETE FROM search_terms WHERE rowid = old.id; END"""
        )
    else:
        # With the terms stored out of line, the rows that a search visits lie close together.
        op.execute(
            """CREATE TABLE search_terms (id bigint PRIMARY KEY REFERENCES search_entries ON DELETE CASCADE,
            terms tsvector NOT NULL) WITH (toast_tuple_target = 128)"""
        )
        op.execute("CREATE INDEX ix_search_terms ON search_terms USING gin (terms)")


def _iiif() -> None:
    op.create_table(
        "publications",
        sa.Column("document_id", sa.String(), _part_of("documents"), primary_key=True),
        sa.Column("layer", sa.String(), nullable=False),
        sa.Column("match", sa.String(), nullable=False),
        sa.Column("created", _TIME, nullable=False),
    )
    op.create_table(
        "manifests",
        sa.Column("document_id", sa.String(), _part_of("documents"), primary_key=True),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("fingerprint", sa.String(), nullable=False, index=True),
        sa.Column("direction", sa.String()),
    )
    op.create_table(
        "canvases",
        sa.Column("document_id", sa.String(), _part_of("documents"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("painting", sa.Text(), nullable=False),
        sa.Column("page_id", sa.String(), unique=True),
        sa.Column("scan_id", sa.String()),
    )
