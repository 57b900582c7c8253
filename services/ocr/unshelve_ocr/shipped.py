"""Where the models that ship with the package are."""

from pathlib import Path

BASE_FOLDER = Path(__file__).with_name("base")
