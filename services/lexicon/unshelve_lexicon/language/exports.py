"""A model for other programs. ARPA and OpenFst hold the plain n-grams, without the mutation factor."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.language_models import ExportModel
from unshelve_core.search.automaton import BOUNDARY, NO_STATE
from unshelve_core.search.ngrams import NGRAM_START, Ngrams
from unshelve_lexicon.language.corpus import FIRST_WORD
from unshelve_lexicon.language.model import Model
from unshelve_lexicon.openfst import load_pynini

SUFFIXES = {"arpa": ".arpa", "fst": ".fst", "keyman": ".wordlist.tsv"}
_START, _END, _UNKNOWN = "<s>", "</s>", "<unk>"
_IMPOSSIBLE = -99


def write(model: Model, request: ExportModel, path: Path) -> None:
    if request.unit == "words":
        ngrams, names = model.words, [_END, _UNKNOWN, *map(model.shown, range(FIRST_WORD, model.words.size))]
    else:
        ngrams, names = model.letters.ngrams, [_END, *map(chr, model.letters.points[1:]), _UNKNOWN]
    match request.format, request.unit:
        case "arpa", _:
            path.write_text("".join(_arpa(ngrams, names)), encoding="utf-8")
        case "fst", _:
            path.write_bytes(_fst(ngrams, names))
        case _, "words":
            path.write_text("".join(_keyman(model)), encoding="utf-8")
        case _:
            raise InvalidInput("A Keyman word list holds words, not characters.")


def _arpa(ngrams: Ngrams, names: Sequence[str]) -> Iterator[str]:
    sections = list(_arpa_sections(ngrams, names))
    yield "\\data\\\n" + "".join(f"ngram {length}={len(lines)}\n" for length, lines in enumerate(sections, 1))
    for length, lines in enumerate(sections, 1):
        yield f"\n\\{length}-grams:\n" + "".join(lines)
    yield "\n\\end\\\n"


def _arpa_sections(ngrams: Ngrams, names: Sequence[str]) -> Iterator[list[str]]:
    contexts = [""]
    for level, longer in zip(ngrams.levels, [*ngrams.levels[1:], None], strict=True):
        grams = [contexts[key // ngrams.size] + names[key % ngrams.size] for key in level.keys.tolist()]
        leftovers = np.ones(len(grams)) if longer is None else longer.leftovers
        backoffs = ["" if each == 1 else f"\t{math.log10(each):.6f}" for each in leftovers.tolist()]
        lines, contexts = [], [f"{gram} " for gram in grams]
        if level is ngrams.levels[0]:
            lines.append(f"{_IMPOSSIBLE}\t{_START}{backoffs[BOUNDARY]}\n")
            backoffs[BOUNDARY], contexts[BOUNDARY] = "", f"{_START} "
        rows = zip(level.probabilities.tolist(), grams, backoffs, strict=True)
        yield lines + [f"{math.log10(share):.6f}\t{gram}{backoff}\n" for share, gram, backoff in rows if share]


def _fst(ngrams: Ngrams, names: Sequence[str]) -> bytes:
    """An acceptor in the tropical semiring, with its symbol table, whose ε arcs are the backoffs."""
    pynini = load_pynini()
    flat, fst, table = ngrams.automaton(np.arange(ngrams.size)), pynini.Fst(), pynini.SymbolTable()
    for symbol, name in enumerate(["<epsilon>", *names[1:]]):
        table.add_symbol(name, symbol)
    fst.add_states(len(flat.backoffs))
    for state in np.flatnonzero(flat.backoffs != NO_STATE).tolist():
        fst.add_arc(state, pynini.Arc(0, 0, float(flat.backoff_costs[state]), flat.backoffs[state]))
    sources = np.repeat(np.arange(len(flat.backoffs)), np.diff(flat.first_arcs))
    for state, symbol, target, cost in zip(
        sources.tolist(), flat.symbols, flat.targets, flat.costs.tolist(), strict=True
    ):
        if symbol == BOUNDARY:
            fst.set_final(state, cost)
        elif cost < math.inf:
            fst.add_arc(state, pynini.Arc(symbol, symbol, cost, target))
    fst.set_start(NGRAM_START).connect()
    return bytes(fst.set_input_symbols(table).set_output_symbols(table).write_to_string())


def _keyman(model: Model) -> Iterator[str]:
    """A word and its count on each line. The dictionary counts as one occurrence."""
    counts = model.counts + model.listed
    for symbol in np.argsort(-counts, kind="stable").tolist():
        if symbol >= FIRST_WORD and counts[symbol]:
            yield f"{model.shown(symbol)}\t{counts[symbol]}\n"
