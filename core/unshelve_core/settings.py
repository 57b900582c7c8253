"""The settings that all five programs share, read from `UNSHELVE_*` environment variables."""

import os
from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="UNSHELVE_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: Path.home() / ".local/share/unshelve")
    store_url: str | None = Field(default=None, description="An s3:// URL. Unset, the store is `store/` in the home.")
    service_token: SecretStr = Field(min_length=16, description="What the gateway shows to the other services.")
    cores: int = Field(default_factory=_usable_cores, ge=1)
