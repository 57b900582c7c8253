"""The fixed sets of names that the API and the commands share."""

from enum import StrEnum


class Engine(StrEnum):
    """What reads the lines. `auto` takes the base model or Tesseract, whichever suits the page."""

    AUTO = "auto"
    TESSERACT = "tesseract"
    RECOGNIZER = "recognizer"


class Architecture(StrEnum):
    """A corrector's network. `edit` is the fast one, and only `attention` reads a second source."""

    EDIT = "edit"
    ATTENTION = "attention"


class Layer(StrEnum):
    """The text layers, lowest first. A line that a layer lacks shows the text of the layer below."""

    FIRST_PASS = "first_pass"
    CORRECTED = "corrected"
    HUMAN = "human"
    STANDARDIZED = "standardized"


class TextRole(StrEnum):
    """What text that comes with a scan is taken for. A reading replaces a first pass, and never ground truth."""

    GROUND_TRUTH = "ground_truth"
    FIRST_PASS = "first_pass"


class DocumentFormat(StrEnum):
    """The exports that hold a whole document."""

    TXT = "txt"
    JSON = "json"

    def file_name(self, stem: str) -> str:
        return f"{stem}.{self}"


class PageFormat(StrEnum):
    """The exports that hold one page: ALTO 4.4, PAGE 2019 and hOCR."""

    ALTO = "alto"
    PAGE = "page"
    HOCR = "hocr"

    def file_name(self, stem: str, page: int) -> str:
        return f"{stem}.{page:04}.{self}" + ("" if self is PageFormat.HOCR else ".xml")


class Priority(StrEnum):
    """The order in which waiting work is taken up. Nothing that has begun is interrupted."""

    HIGH = "high"
    NORMAL = "normal"
    LOW = "low"


class Match(StrEnum):
    """How closely a word must fit a search. `plain` is blind to diacritics, and `fuzzy` also tolerates OCR errors."""

    EXACT = "exact"
    PLAIN = "plain"
    FUZZY = "fuzzy"
