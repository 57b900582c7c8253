"""The lexicon service's messages."""

from pydantic import Field

from unshelve_core.messages import StoreId
from unshelve_core.page import Frozen


class CompileAutomaton(Frozen):
    """The body of `PUT /v1/automata/{id}`, which counts words and compiles them. The reply is an `AutomatonInfo`.

    Leave held-out lines out of `texts`, or λ is tuned on words that the automaton was given.
    Without pynini the answer is the problem `not_installed`; texts without a single word are `invalid_input`.
    """

    texts: list[str] = Field(description="Running text. Every word counts as often as it occurs.")
    word_list: list[str] = Field(default=[], description="A dictionary's headwords. Each distinct word counts once.")


class AutomatonInfo(Frozen):
    id: StoreId = Field(description="The folder `automata/ID/` in the store.")
    words: int = Field(description="The number of distinct words.")
    tokens: int
    states: int = Field(description="Of the minimized automaton of known words.")
    unknown_probability: float = Field(description="The probability that smoothing reserves for unknown words.")


class LookUp(Frozen):
    """The body of `POST /v1/automata/{id}/look-up`. The reply is a list with one `WordEntry` for each word."""

    words: list[str] = Field(max_length=10_000)


class WordEntry(Frozen):
    word: str = Field(description="As asked, in NFC.")
    count: int = Field(description="Of all its spellings; 0 for an unknown word.")
    probability: float = Field(description="Its smoothed unigram probability; 0 for an unknown word.")
    spellings: dict[str, int] = Field(description="The counted forms that differ from it in case at most.")
