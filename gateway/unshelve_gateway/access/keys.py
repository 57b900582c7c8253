"""API keys. The database holds only their hashes."""

import hashlib
import secrets
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from sqlmodel import Field, SQLModel, col, delete

from unshelve_gateway.database import now, open_session

_OWNER = "owner"
_SECONDS_TRUSTED = 2
_last_seen_valid: dict[str, float] = {}


class KeyRow(SQLModel, table=True):
    __tablename__ = "keys"

    sha256: str = Field(primary_key=True)
    name: str
    created: datetime = Field(default_factory=now)


def _hash(key: str) -> str:
    # A key is 256 random bits, so it needs neither salt nor a slow hash.
    return hashlib.sha256(key.encode()).hexdigest()


def was_just_valid(key: str) -> bool:
    """A client that sends many small requests is not looked up for each."""
    seen = _last_seen_valid.get(_hash(key))
    return seen is not None and time.monotonic() - seen < _SECONDS_TRUSTED


def is_valid(key: str) -> bool:
    with open_session() as db:
        valid = db.get(KeyRow, _hash(key)) is not None
    if valid:
        _last_seen_valid[_hash(key)] = time.monotonic()
    return valid


def ensure_owner_key(file: Path) -> None:
    """Make the key in `file` the owner's one key. Where the file is missing or empty, write a new key to it."""
    if not file.exists() or not file.read_text().strip():
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as private:  # Its mode is 0600.
            private.write(f"unshelve_{secrets.token_urlsafe(32)}\n")
        Path(private.name).replace(file)
        print(f"Made an API key. It is in {file}", file=sys.stderr, flush=True)
    key = file.read_text().strip()
    if not is_valid(key):
        with open_session() as db, db.begin():
            db.exec(delete(KeyRow).where(col(KeyRow.name) == _OWNER))
            db.add(KeyRow(sha256=_hash(key), name=_OWNER))
