"""The parts of an entry's text, by a pattern such as `{headword} {pos} [{pronunciation}] {gloss}.`"""

from collections.abc import Collection

import regex

from unshelve_core.errors import InvalidInput
from unshelve_core.messages.dictionary import EntryExample
from unshelve_core.text import tidy

_FIELDS = {
    "headword": r"\S+?(?: \S+?){0,7}?",
    "number": r"[0-9¹²³⁴-⁹]?",
    "pos": "",
    "pronunciation": ".{1,100}?",
    "variant": ".{1,100}?",
    "gloss": ".+?",
    "": ".*?",
}
_PIECE = regex.compile(r" ?(?P<open>[\[(/])\{(?P<field>\w*)\}(?P<close>[\])/])|\{(?P<field>\w*)\}|(?P<sign>.)")
_AS_READ = {".": "[.,]", ",": "[,.]", ":": "[:;]", ";": "[;:]", "[": r"[\[({]", "]": r"[\])}]", " ": " "}
_AS_READ |= {**dict.fromkeys("-–—", "[-–—]+"), **dict.fromkeys("'‘’\"“”", "['‘’\"“”]")}
_SECONDS_AN_ENTRY = 1
_ANY_TAG = r"\S+?"


class Pattern:
    """A part in brackets, the part of speech and the closing signs may be absent. Signs may be misread."""

    def __init__(self, template: str) -> None:
        self.template = tidy(template)
        self._pieces = list(_PIECE.finditer(self.template))
        self.fields = [piece["field"] for piece in self._pieces if piece["field"] is not None]
        named = [field for field in self.fields if field]
        if not {"headword", "gloss"} <= set(named) <= set(_FIELDS) or len(set(named)) < len(named):
            known = ", ".join(f"{{{field}}}" for field in _FIELDS)
            raise InvalidInput(f"A pattern has {{headword}} and {{gloss}}, and each part once. The parts are {known}.")
        last = max(place for place, piece in enumerate(self._pieces) if piece["field"] is not None)
        self._body, self._end = self._pieces[: last + 1], self._pieces[last + 1 :]
        self.closing = "".join(piece["sign"] for piece in self._end)

    def compile(self, tags: Collection[str] | None) -> regex.Pattern[str]:
        """With these parts of speech, with any word in their place (None), or with none."""
        if tags is not None and not tags and "pos" in self.fields:
            return Pattern(regex.sub(r" ?[\[(/]?\{pos\}[\])/]?[.,]?", "", self.template)).compile(None)
        alternatives = _ANY_TAG if tags is None else "|".join(map(regex.escape, sorted(tags, key=len, reverse=True)))
        body = "".join(_expression(piece, alternatives) for piece in self._body)
        return regex.compile(body + "".join(f"(?:{_expression(piece, alternatives)})?" for piece in self._end))


def parts(expression: regex.Pattern[str], text: str) -> dict[str, str] | None:
    try:
        found = expression.fullmatch(text, timeout=_SECONDS_AN_ENTRY)
    except TimeoutError:
        return None
    return found.groupdict("") if found else None


def _expression(piece: regex.Match[str], tags: str) -> str:
    if piece["field"] is None:
        return _sign(piece["sign"])
    content = tags if piece["field"] == "pos" else _FIELDS[piece["field"]]
    group = f"(?P<{piece['field']}>{content})" if piece["field"] else f"(?:{content})"
    if piece["open"] is None:
        return group
    return f"(?: ?{_sign(piece['open'])}{group}{_sign(piece['close'])})" + "?" * (
        piece["field"] not in ("headword", "gloss")
    )


def _sign(sign: str) -> str:
    return _AS_READ.get(sign) or regex.escape(sign)


def template_of(example: EntryExample) -> str:
    """The example's text with its parts replaced by their names, and any other words by `{}`."""
    text, spans = tidy(example.text), dict[tuple[int, int], str]()
    values = example.headword, example.gloss, example.part_of_speech, example.pronunciation
    for field, value in zip(("headword", "gloss", "pos", "pronunciation"), map(tidy, values), strict=True):
        places = regex.finditer(rf"(?<![\p{{L}}\p{{M}}]){regex.escape(value)}(?![\p{{L}}\p{{M}}])", text)
        free = (at.span() for at in places if all(at.end() <= start or end <= at.start() for start, end in spans))
        if value and (span := next(free, None)):
            spans[span] = field
        elif value:
            raise InvalidInput(f"The example `{text}` does not hold `{value}`. Give each part as it is printed.")
    template, done = "", 0
    for (start, end), field in [*sorted(spans.items()), ((len(text), len(text)), "")]:
        between = regex.sub(r"[\p{L}{}](?:.*[\p{L}\p{M}{}])?", "{}", text[done:start])
        template, done = template + between + (f"{{{field}}}" if field else ""), end
    return regex.sub(r"(?<=\{headword\})[0-9¹²³⁴-⁹]", "{number}", template)
