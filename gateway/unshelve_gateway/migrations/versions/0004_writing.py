"""A project's orthography, standardizer and language model."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("projects", sa.Column("orthography", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("projects", sa.Column("standardizer", sa.Text()))
    op.add_column("projects", sa.Column("language_model", sa.Text()))
