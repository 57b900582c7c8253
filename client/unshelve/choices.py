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


class Catalogue(StrEnum):
    """The collection systems for which `unshelve export` writes a batch to load."""

    OMEKA = "omeka"
    ISLANDORA = "islandora"
    MUKURTU = "mukurtu"


class DocumentFormat(StrEnum):
    """The exports that hold a whole document."""

    TXT = "txt"
    JSON = "json"
    TEI = "tei"
    PDF = "pdf"
    METS = "mets"

    def file_name(self, stem: str) -> str:
        return f"{stem}.{self}" + {"tei": ".xml", "mets": ".zip"}.get(self, "")


class PageFormat(StrEnum):
    """The exports that hold one page: ALTO 4.4, PAGE 2019, hOCR, plain text, and the image that their boxes fit."""

    ALTO = "alto"
    PAGE = "page"
    HOCR = "hocr"
    PAGE_TXT = "page-txt"
    JPG = "jpg"

    def file_name(self, stem: str, page: int) -> str:
        return f"{stem}.{page:04}." + {"hocr": "hocr", "page-txt": "txt", "jpg": "jpg"}.get(self, f"{self}.xml")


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
