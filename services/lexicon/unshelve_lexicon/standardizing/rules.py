"""A table of rules as a transducer: in NFD, from the left, the longest rule first, in one pass."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from unshelve_core.errors import InvalidInput, TooLarge
from unshelve_core.messages.standardizing import CompiledRules, SpellingPair, Standardizer
from unshelve_core.store import Store
from unshelve_core.text import cased_like, nfc, nfd
from unshelve_lexicon.openfst import load_pynini

_CUT, _READ = "\x01", "\x02"
"""A cut stands before each piece of the input. The output has a `_READ` for each of that piece's characters."""
_MOST_RULES, _LONGEST_RULE = 10_000, 40
_MOST_NOTES = 20


def _key(standardizer_id: str) -> str:
    return f"standardizers/{standardizer_id}/rules.fst"


def compile_rules(store: Store, standardizer_id: str, pairs: list[SpellingPair]) -> CompiledRules:
    if len(pairs) > _MOST_RULES or max(len(side) for pair in pairs for side in pair) > _LONGEST_RULE:
        raise TooLarge(
            f"A table has at most {_MOST_RULES:,} rules of {_LONGEST_RULE} characters. "
            "For a list of whole words, use `unshelve spelling learn`."
        )
    rules, notes = dict[str, str](), list[str]()
    for old, new in _caseless(pairs):
        if rules.setdefault(old, new) != new:
            notes.append(nfc(f"Two rules disagree: {old} becomes {rules[old]}, and {new}. The first is used."))
    store.put(_key(standardizer_id), _transducer(load_pynini(), rules).write_to_string())
    standardizer = Standardizer(id=standardizer_id, kind="rules", size=len(rules))
    return CompiledRules(standardizer=standardizer, notes=notes[:_MOST_NOTES])


def _caseless(pairs: Iterable[SpellingPair]) -> Iterator[SpellingPair]:
    """`Ph → F` is the rule `ph → f`. In `E → ə` the capital is a letter of its own, and stays one."""
    for old, new in ((nfd(old), nfd(new)) for old, new in pairs):
        if " " in old or re.search("[\0-\x1f]", old + new):
            raise InvalidInput(f"The rule for {nfc(old)!r} holds a space or a control sign. Rules apply within words.")
        yield (old.lower(), new.lower()) if old != old.lower() and new != new.lower() else (old, new)


def _transducer(pynini: Any, rules: Mapping[str, str]) -> Any:
    """Cut the input anywhere, forbid that a rule begins at one cut and runs across the next, and rewrite the pieces."""

    def mapped(pairs: Iterable[Iterable[str]]) -> Any:
        rows = [tuple(map(pynini.escape, pair)) for pair in pairs]
        return pynini.string_map(rows, input_token_type="utf8", output_token_type="utf8").optimize()

    characters = sorted(set("".join(rules)))
    letter, cut = mapped((each, each) for each in characters), mapped([(_CUT, _CUT)])
    anything = (letter | cut).closure().optimize()
    add_cuts = (letter | mapped([("", _CUT)])).closure().optimize()
    with_cuts = (mapped((old, old) for old in rules) @ add_cuts).project("output").optimize()
    broken = (with_cuts @ (letter + anything + cut + anything + letter)).optimize()
    allowed = anything - (anything + cut + broken + anything).optimize()
    pieces = {**{each: each for each in characters}, **rules}
    rewrite = mapped((_CUT + old, _CUT + _READ * len(old) + new) for old, new in pieces.items()).closure()
    return (add_cuts @ allowed @ rewrite).rmepsilon().arcsort("ilabel")


class Rules:
    def __init__(self, store: Store, standardizer_id: str) -> None:
        self._pynini = load_pynini()
        self._transducer = fst = self._pynini.Fst.read_from_string(store.get(_key(standardizer_id)))
        own = {chr(arc.ilabel) for state in fst.states() for arc in fst.arcs(state) if arc.ilabel}
        capitals = {ord(each.upper()): each for each in own if len(each.upper()) == 1 and each.upper() not in own}
        self._small = str.maketrans(capitals)
        self._run = re.compile(f"[{re.escape(''.join(own.union(map(chr, capitals))))}]+")
        self.convert = lru_cache(maxsize=100_000)(lambda word: nfc(self._convert_word(nfd(word))))

    def _convert_word(self, word: str) -> str:
        """Characters that no rule has stay as they are."""
        converted = self._run.sub(lambda run: self._convert_run(run[0]), word)
        is_in_capitals = word.isupper() and sum(ord(character) in self._small for character in word) > 1
        return converted.upper() if is_in_capitals else converted

    def _convert_run(self, run: str) -> str:
        small = run.translate(self._small)
        path = self._pynini.accep(self._pynini.escape(small), token_type="utf8") @ self._transducer
        converted, start = [], 0
        for piece in self._pynini.shortestpath(path).string("utf8").split(_CUT)[1:]:
            new, end = piece.lstrip(_READ), start + piece.count(_READ)
            converted.append(new if small[start:end] == run[start:end] else cased_like(run[start:end], new))
            start = end
        return "".join(converted)
