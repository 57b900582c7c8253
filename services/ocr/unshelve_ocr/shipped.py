"""Where the models that ship with the package are."""

from pathlib import Path

BASE_FOLDER = Path(__file__).with_name("base")
BASE_WIDTH_SCALE = 0.67
"""How much the base recognizer narrows a strip."""
