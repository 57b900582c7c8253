"""Originals, descriptions, and pages that each have their own scan."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _describe_documents()
    _give_pages_their_scans()
    _list_originals()
    op.add_column("human_lines", sa.Column("words", sa.Text(), nullable=False, server_default="[]"))


def _describe_documents() -> None:
    op.add_column("documents", sa.Column("identifier", sa.String()))
    op.add_column("documents", sa.Column("fingerprint", sa.String()))
    op.add_column("documents", sa.Column("dublin_core", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("documents", sa.Column("notes", sa.Text(), nullable=False, server_default="[]"))
    op.create_index("ix_documents_identifier", "documents", ["project_id", "identifier"], unique=True)
    op.create_index("ix_documents_fingerprint", "documents", ["fingerprint"])
    op.create_table(
        "field_values",
        sa.Column("document_id", sa.String(), sa.ForeignKey("documents.id"), primary_key=True),
        sa.Column("element", sa.String(), primary_key=True),
        sa.Column("folded", sa.String(), nullable=False),
    )


def _give_pages_their_scans() -> None:
    for name in ("scan_id", "scan_name"):
        op.add_column("pages", sa.Column(name, sa.String(), nullable=False, server_default=""))
    for name in ("index", "width", "height"):
        op.add_column("pages", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.add_column("pages", sa.Column("label", sa.String()))
    op.add_column("pages", sa.Column("lines_imported", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("pages", sa.Column("unplaced", sa.Text(), nullable=False, server_default="[]"))
    op.execute(
        """UPDATE pages SET "index" = number - 1,
        scan_id = (SELECT sha256 FROM documents WHERE id = document_id),
        scan_name = (SELECT name FROM documents WHERE id = document_id)"""
    )
    for side in ("width", "height"):
        is_sqlite = op.get_bind().dialect.name == "sqlite"
        value = f"json_extract(layout, '$.{side}')" if is_sqlite else f"(layout::json->>'{side}')::integer"
        op.execute(f"UPDATE pages SET {side} = {value} WHERE layout IS NOT NULL")


def _list_originals() -> None:
    op.create_table(
        "originals",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("project_id", sa.String(), sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("document_id", sa.String(), sa.ForeignKey("documents.id"), index=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False, index=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("created", sa.DateTime(timezone=True), nullable=False),
    )
    op.execute("INSERT INTO originals SELECT id, project_id, id, name, sha256, size, created FROM documents")
