"""The postcorrect service's messages.

To train: prepare the pairs; compile an automaton from the training targets (lexicon) and make noisy pairs from the
training pairs (synth); run a `CorrectorRun`; put its `corrector` to use if it `helps`.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from unshelve_core.error_rates import ErrorRates
from unshelve_core.messages import StoreId
from unshelve_core.page import Frozen, LineText, Turn

MINIMUM_PAIRS = 20
MOST_LINES_A_REQUEST = 10_000

Architecture = Literal["edit", "attention"]


class Pair(NamedTuple):
    source: str
    """A line as the OCR engine read it."""
    target: str
    """The same line, corrected."""
    second_source: str = ""
    """Its translation, or another engine's reading of it."""


class PreparePairs(Frozen):
    """The body of `POST /v1/pairs/prepare`, which answers at once with `PreparedPairs`.

    It refuses fewer than `MINIMUM_PAIRS` usable pairs (`too_few_lines`), and unequal line counts unless it is asked
    to align (`invalid_input`).
    """

    sources: list[str]
    targets: list[str]
    second_sources: list[str] = Field(default=[], description="None, or one for each source line; any may be empty.")
    align: bool = Field(default=False, description="The targets are the same pages, with other line breaks.")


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
    judged_as: "Corrector | None" = Field(
        default=None, description="If it has also learned from its held-out lines: what it was before that."
    )


class CorrectorRun(Frozen):
    """A run (`PUT /v1/runs/{id}`) that trains a corrector. The result is a `TrainedCorrector`."""

    kind: Literal["corrector"] = "corrector"
    training: list[Pair] = Field(min_length=1)
    held_out: list[Pair] = Field(description="Never trained on: they tune λ and judge the model. With none, λ is 0.")
    architecture: Architecture = Field(default="edit", description="Only `attention` reads second sources.")
    share_attention: bool = Field(default=False, description="One set of attention weights serves both sources.")
    unlabeled: list[str] = Field(default=[], description="Uncorrected lines, on which `attention` pretrains.")
    predicted: list[Pair] = Field(default=[], description="Uncorrected lines with a model's output, to self-train on.")
    start_from: StoreId | None = Field(default=None, description="A model to go on from. Its architecture is kept.")
    synthetic: StoreId | None = Field(default=None, description="The `NoisyPairs` of a `NoiseRun`.")
    automaton: StoreId | None = None
    seconds: float = Field(gt=0, description="The run ends within this time, or after the 3 s that it needs at least.")
    seed: int = 0


class TrainedCorrector(Frozen):
    corrector: Corrector = Field(description="With the best λ on held-out lines; 0 where the automaton does not help.")
    before: ErrorRates = Field(description="Of the held-out sources.")
    after: ErrorRates = Field(description="Of their corrections.")
    helps: bool = Field(description="Whether it beats its input on the held-out lines. If not, do not put it to use.")


def best_round(rounds: Sequence[TrainedCorrector]) -> int:
    """The last that helps and is not clearly worse than another: self-training gains less than a few lines can show."""
    lowest = min(range(len(rounds)), key=lambda number: rounds[number].after.cer)
    sound = (n for n, each in enumerate(rounds) if each.helps and not each.after.is_clearly_worse(rounds[lowest].after))
    return max(sound, default=lowest)


class CorrectLines(Frozen):
    """The body of `POST /v1/lines/correct`. The reply is a list with one `Correction` for each line."""

    corrector: Corrector
    lines: list[str] = Field(max_length=MOST_LINES_A_REQUEST)
    second_sources: list[str] = Field(default=[], description="None, or one for each line; any may be empty.")
    n_best: int = Field(default=0, ge=0, le=16, description="How many candidates to list for each line, at most.")

    @model_validator(mode="after")
    def _one_second_source_a_line(self) -> Self:
        if self.second_sources and len(self.second_sources) != len(self.lines):
            raise ValueError(f"There are {len(self.lines)} lines but {len(self.second_sources)} second sources.")
        return self


class Edit(Frozen):
    """Whole graphemes of the line as it was sent, and what stands in their place."""

    start: int = Field(description="In code points of the line's NFC form.")
    end: int
    replacement: str
    confidence: float = Field(ge=0, le=1)


class Alternative(Frozen):
    text: str
    score: float = Field(description="Its log probability, up to a constant.")


class Correction(Frozen):
    text: str = Field(description="In NFC.")
    edits: list[Edit]
    n_best: list[Alternative] = Field(default_factory=list, description="If asked for: best first, from `text` on.")


class CorrectPage(Frozen):
    """The body of `POST /v1/pages/correct`. The reply is a `LineText` for each text, whose boxes follow the edits."""

    corrector: Corrector
    texts: list[LineText] = Field(max_length=MOST_LINES_A_REQUEST)
    turn: Turn = Field(default=0, description="The page's `Layout.turn`, which tells which way its words run.")
