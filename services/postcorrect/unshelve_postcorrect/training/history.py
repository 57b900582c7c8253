"""An n-gram model of the real pairs, read as characters with their labels.

The network labels each character on its own, and has mostly seen synthetic lines. This model knows which labels went
together in real ones: `sB` may become `в` by either letter, but not by both.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from unshelve_core.search.automaton import Automaton
from unshelve_core.search.ngrams import ngram_automaton
from unshelve_postcorrect.training.examples import Example
from unshelve_postcorrect.vocabulary import START, UNKNOWN, Vocabulary

_ORDER = 4
_WEIGHT = np.float32(0.5)
"""Of its log probabilities beside the network's."""


def history_of(real: Iterable[Example], vocabulary: Vocabulary) -> Automaton:
    """A symbol is a character's id times the number of labels, plus its label. The costs are weighted."""
    label_ids = {label: index for index, label in enumerate(vocabulary.labels)}

    def symbols(example: Example) -> Iterator[int]:
        ids = [START, *(vocabulary.ids.get(character, UNKNOWN) for character in example.window.text)]
        for source, label in zip(ids, example.labels(), strict=True):
            yield source * len(label_ids) + label_ids[label] if label in label_ids else UNKNOWN

    model = ngram_automaton((list(symbols(example)) for example in real), _ORDER)
    return model._replace(costs=_WEIGHT * model.costs, backoff_costs=_WEIGHT * model.backoff_costs)
