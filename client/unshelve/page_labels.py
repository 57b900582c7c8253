"""Runs of printed page numbers."""

import re

from unshelve_core.errors import InvalidInput

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10}
_ROMAN |= {"ix": 9, "v": 5, "iv": 4, "i": 1}


def counted_from(first: str, count: int) -> list[str]:
    """`first` and the labels after it: `7`, `p. 7`, `[7]`, `۷`, `vii`, or leaves as in `7r`. Empty ones stay empty."""
    if count == 1 or not first:
        return [first] * count
    if start := next((number for number in range(1, 4000) if _roman(number) == first.lower()), None):
        labels = [_roman(start + step) for step in range(count)]
        return [label.upper() for label in labels] if first.isupper() else labels
    if not (parts := re.fullmatch(r"(.*?)(\d{1,9})(?:([rv])\b)?(\D*)", first)):
        raise InvalidInput(f"There is no counting on from {first!r}. Start with a label such as 7, vii or 7r.")
    before, number, side, after = parts.groups()
    steps = [divmod(step + "rv".index(side), 2) if side else (step, None) for step in range(count)]
    return [f"{before}{_like(number, int(number) + step)}{'' if at is None else 'rv'[at]}{after}" for step, at in steps]


def _roman(number: int) -> str:
    text = ""
    for letters, value in _ROMAN.items():
        times, number = divmod(number, value)
        text += letters * times
    return text


def _like(model: str, number: int) -> str:
    """In the digits of the same script, and with as many leading zeros."""
    zero = ord(model[0]) - int(model[0])
    return "".join(chr(zero + int(digit)) for digit in f"{number:0{len(model)}}")
