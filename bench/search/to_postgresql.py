"""python -m bench.search.to_postgresql HOME URL

Copies the index of a home that `bench.search` has built into an empty database, in far less time than building it.
"""

import sqlite3
from pathlib import Path

import typer
from sqlalchemy import create_engine

from unshelve_gateway.database import migrate

_TABLES = "projects", "documents", "pages", "search_documents", "search_entries", "search_words"


def main(home: Path, url: str) -> None:
    migrate(engine := create_engine(url))
    source, target = sqlite3.connect(home / "unshelve.db"), engine.raw_connection().driver_connection
    target.autocommit = True

    def copy(query: str, table: str) -> None:
        rows = source.execute(query)
        with target.cursor().copy(
            f"""COPY {table} ("{'", "'.join(each[0] for each in rows.description)}") FROM STDIN"""
        ) as to:
            for row in rows:
                to.write_row(row)

    for table in _TABLES:
        copy(f"SELECT * FROM {table}", table)
    target.execute("DROP INDEX ix_search_terms; SET maintenance_work_mem = '1GB'")
    copy("SELECT rowid AS id, terms FROM search_terms", "search_terms")
    target.execute("CREATE INDEX ix_search_terms ON search_terms USING gin (terms)")
    target.execute("VACUUM ANALYZE")


typer.run(main)
