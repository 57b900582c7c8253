"""Scoring a text, and predicting its next word."""

import math

import numpy as np

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.language_models import Prediction, Score
from unshelve_core.search.ngrams import Numbers
from unshelve_core.text import cased_like, nfc
from unshelve_lexicon.language.corpus import FIRST_WORD, UNKNOWN, ends_sentence, sentences
from unshelve_lexicon.language.model import Model

_MOST_CANDIDATES = 1000


def score(model: Model, text: str) -> Score:
    keys = [[model.writing.key(text[start:end]) for start, end in each] for each in sentences(text, model.writing)]
    if not keys:
        raise InvalidInput("The text holds no word.")
    unknown = [key for sentence in keys for key in sentence if model.symbol(key) == UNKNOWN]
    nats = -np.log(model.probabilities(model.grams(keys))).sum() - model.letters.log_probabilities(unknown).sum()
    bits, words = float(nats / math.log(2)), sum(map(len, keys))
    return Score(words=words, unknown_words=len(unknown), bits=bits, bits_a_word=bits / words)


def predict(model: Model, text: str, limit: int) -> list[Prediction]:
    text = nfc(text)
    *_, spans = [[], *sentences(text, model.writing)]
    rest = text[spans[-1][1] :] if spans else ""
    is_inside_word = bool(spans) and (not rest or len(model.writing.words(f"a{rest}a")) == 1)
    typed = text[spans.pop()[0] :] if is_inside_word else ""
    before = [] if ends_sentence(rest) and not is_inside_word else spans
    context = model.grams([[model.writing.key(text[start:end]) for start, end in before]])[-1]
    candidates = _candidates(model, model.beginning_with(model.writing.key(typed)), int(context[-2]))
    grams = np.tile(context, (len(candidates), 1))
    grams[:, -1] = candidates
    probabilities = model.probabilities(grams)
    return [
        Prediction(word=cased_like(typed, model.shown(candidates[place])), probability=probabilities[place])
        for place in np.argsort(-probabilities, kind="stable")[:limit]
    ]


def _candidates(model: Model, symbols: range, before: int) -> Numbers:
    """Of many words, only the common ones and those seen after the word before can be the likeliest."""
    if len(symbols) <= _MOST_CANDIDATES:
        return np.array(symbols, np.int64)
    commonest = np.argpartition(-model.commonness[symbols.start : symbols.stop], _MOST_CANDIDATES)[:_MOST_CANDIDATES]
    followers = model.words.followers(before)
    fitting = followers[(followers >= max(symbols.start, FIRST_WORD)) & (followers < symbols.stop)]
    return np.union1d(commonest + symbols.start, fitting)
