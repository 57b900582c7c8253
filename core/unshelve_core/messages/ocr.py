"""The ocr service's messages."""

from typing import Literal

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.page import Frozen, Layout, LineText

DEFAULT_LANGUAGE = "Latin"
MINIMUM_TRAINING_LINES = 10


class Scan(Frozen):
    id: StoreId = Field(description="The file is `scans/ID` in the store.")
    name: str = Field(description="The user's name for the file, for messages.")

    @property
    def key(self) -> str:
        return f"scans/{self.id}"


class ScanInfo(Frozen):
    """The reply of `POST /v1/scans/inspect`, which takes a `Scan`."""

    sizes: list[tuple[int, int]] = Field(description="Each page's width and height in pixels.")

    @property
    def pages(self) -> int:
        return len(self.sizes)


class Language(Frozen):
    """The reply of `GET /v1/languages/{name}`."""

    name: str
    alphabet: str = Field(description="Every NFD code point that this Tesseract model can output.")


class ScanPage(Frozen):
    scan: Scan
    index: int = Field(default=0, ge=0, description="The page's place in its file, from 0.")
    layout: Layout | None = Field(default=None, description="Lines to use as given, instead of finding them.")


class Reader(Frozen):
    """What reads the lines."""

    engine: Literal["auto", "tesseract", "recognizer"] = Field(
        default="auto", description="`auto` takes the base model or Tesseract, whichever suits the page."
    )
    language: str = Field(default=DEFAULT_LANGUAGE, description="Tesseract's model; several are joined by `+`.")
    recognizer: StoreId | None = Field(default=None, description="For the engine `recognizer`. Unset, the base model.")
    automaton: StoreId | None = None
    lexicon_weight: float = Field(default=0, ge=0, lt=1, description="λ, the automaton's share of each probability.")


class ReadPage(Frozen):
    """The body of `POST /v1/pages/read`."""

    page: ScanPage
    reader: Reader = Reader()


class PageReading(Frozen):
    """A blank page has no lines. Otherwise there is one text for each line of the layout, in its order."""

    layout: Layout
    texts: list[LineText]
    engine: str = Field(description="What made the text, such as `tesseract 5.3.0 Latin`.")


class TranscribedPage(Frozen):
    """A page with its lines of text: one for each line of `page.layout` if there is one, else to be aligned."""

    page: ScanPage
    lines: list[str]


class AlignRun(Frozen):
    """Pair transcriptions with line images, and hold some out. The result is a `GroundTruth`."""

    kind: Literal["align"] = "align"
    pages: list[TranscribedPage]
    seconds: float = Field(gt=0)


class LeftOut(Frozen):
    file: str
    text: str
    reason: str


class GroundTruth(Frozen):
    id: StoreId = Field(description="The line images are under `ground-truth/ID/` in the store.")
    training: list[str]
    held_out: list[str]
    left_out: list[LeftOut]


class ReadHeldOut(Frozen):
    """The body of `POST /v1/held-out/read`."""

    ground_truth: StoreId
    reader: Reader


class HeldOutReading(Frozen):
    texts: list[str] = Field(description="One for each held-out line.")
    seconds: float


class RecognizerRun(Frozen):
    """Train a recognizer. The result is a `TrainedRecognizer`."""

    kind: Literal["recognizer"] = "recognizer"
    ground_truth: StoreId
    rendered: StoreId | None = Field(default=None, description="A line set from the synth service.")
    unlabeled: list[ScanPage] = Field(default_factory=list)
    automaton: StoreId | None = None
    seconds: float = Field(gt=0, description="The run ends within this time.")


class TrainedRecognizer(Frozen):
    model: StoreId = Field(description="The folder `models/ID/` in the store.")
    lexicon_weight: float = Field(description="The best λ on held-out lines; 0 where the automaton does not help.")
    unseen_pairs: list[tuple[str, str]] = Field(
        description="(reading, truth) of training lines, each read before the recognizer had trained on it."
    )
    unlabeled_texts: list[str]
    left_out: list[LeftOut] = Field(description="The unlabeled pages that could not be read.")
