"""The postcorrect service's messages.

To train: prepare the pairs; compile an automaton from the training targets (lexicon) and make noisy pairs from the
training pairs (synth); run a `CorrectorRun`; put its `corrector` to use if it `helps`.
"""

from typing import Literal, NamedTuple

from pydantic import Field

from unshelve_core.error_rates import ErrorRates
from unshelve_core.messages import StoreId
from unshelve_core.page import Frozen, LineText

MINIMUM_PAIRS = 20
MOST_LINES_A_REQUEST = 10_000


class Pair(NamedTuple):
    source: str
    """A line as the OCR engine read it."""
    target: str
    """The same line, corrected."""


class PreparePairs(Frozen):
    """The body of `POST /v1/pairs/prepare`, which answers at once with `PreparedPairs`.

    It refuses fewer than `MINIMUM_PAIRS` usable pairs (`too_few_lines`), and unequal line counts (`invalid_input`).
    """

    sources: list[str]
    targets: list[str]


class LeftOutPair(Frozen):
    line: int = Field(description="The line of the source, from 1.")
    reason: str


class PreparedPairs(Frozen):
    training: list[Pair]
    held_out: list[Pair]
    left_out: list[LeftOutPair]


class Corrector(Frozen):
    """What corrects the lines."""

    model: StoreId = Field(description="The folder `models/ID/` in the store.")
    automaton: StoreId | None = None
    lexicon_weight: float = Field(default=0, ge=0, lt=1, description="λ, the automaton's share of each probability.")
    beam: int = Field(default=4, ge=1, le=64)


class CorrectorRun(Frozen):
    """A run (`PUT /v1/runs/{id}`) that trains a corrector. The result is a `TrainedCorrector`."""

    kind: Literal["corrector"] = "corrector"
    training: list[Pair] = Field(min_length=1)
    held_out: list[Pair] = Field(min_length=1, description="Never trained on: they tune λ and judge the model.")
    synthetic: StoreId | None = Field(default=None, description="The `NoisyPairs` of a `NoiseRun`.")
    automaton: StoreId | None = None
    seconds: float = Field(gt=0, description="The run ends within this time, or after the 3 s that it needs at least.")
    seed: int = 0


class TrainedCorrector(Frozen):
    corrector: Corrector = Field(description="With the best λ on held-out lines; 0 where the automaton does not help.")
    before: ErrorRates = Field(description="Of the held-out sources.")
    after: ErrorRates = Field(description="Of their corrections.")
    helps: bool = Field(description="Whether it beats its input on the held-out lines. If not, do not put it to use.")


class CorrectLines(Frozen):
    """The body of `POST /v1/lines/correct`. The reply is a list with one `Correction` for each line."""

    corrector: Corrector
    lines: list[str] = Field(max_length=MOST_LINES_A_REQUEST)


class Edit(Frozen):
    """Whole graphemes of the line as it was sent, and what stands in their place."""

    start: int = Field(description="In code points of the line's NFC form.")
    end: int
    replacement: str
    confidence: float = Field(ge=0, le=1)


class Correction(Frozen):
    text: str = Field(description="In NFC.")
    edits: list[Edit]


class CorrectPage(Frozen):
    """The body of `POST /v1/pages/correct`. The reply is a `LineText` for each text, whose boxes follow the edits."""

    corrector: Corrector
    texts: list[LineText] = Field(max_length=MOST_LINES_A_REQUEST)
