"""Made-up pages for the line finder: columns, headings, marginal numbers and pictures, with their maps."""

from dataclasses import dataclass

import cv2
import numpy as np

from pretrain.lines import Compositor
from pretrain.paper import draw_picture, photograph
from unshelve_core.strips import Pixels
from unshelve_ocr.layout.maps import BAND_SHARE
from unshelve_synth.lines.wear import blotches

SIDE = 512
_CANVAS = 640
_WORD_HEIGHT = 32


@dataclass(frozen=True)
class Style:
    """How one paragraph is set. Lengths other than `height` are in strip heights."""

    words: list[Pixels]
    height: float
    pitch: float
    space: float
    wobble: float
    align: str


class PageMaker:
    def __init__(self, compositor: Compositor, seed: int) -> None:
        self._compositor = compositor
        self._rng = np.random.default_rng(seed)
        self._cases = [self._type_case() for _ in range(6)]

    def page(self) -> Pixels:
        """[4, SIDE, SIDE]: the grey page, the bands, twice the strip height on them, and the gutters."""
        rng = self._rng
        self._cases = [*self._cases[-60:], self._type_case()]
        self._ink, self._heights, self._gutters = np.zeros((3, _CANVAS, _CANVAS), np.uint8)
        height = np.exp(rng.normal(np.log(23), 0.3) if rng.random() < 0.75 else rng.uniform(np.log(8), np.log(100)))
        style = self._style(self._cases[-1], height)
        left, top = (int(rng.uniform(0, 260) * rng.random()) for _ in range(2))
        right, bottom = (_CANVAS - int(rng.uniform(0, 260) * rng.random()) for _ in range(2))
        if rng.random() < 0.08:
            self._cut_out_line(style, left, right)
        elif rng.random() < 0.97:
            while top < bottom:
                top = self._section(style, left, right, top, bottom)
        for x, y in rng.integers(70, _CANVAS - 70, (6, 2)) if self._heights.any() else ():
            self._page_number(style, x, y)
        return self._bent(height, (left, right))

    def _type_case(self) -> list[Pixels]:
        """Words in one typeface, each two strips high. The last three are numbers, where it has digits."""
        typeface, tokens = self._compositor.tokens(22, only_read=False)
        tokens += filter(typeface.font.draws, (str(self._rng.integers(1, end)) for end in (10, 40, 400)))
        scale, stretch = _WORD_HEIGHT / typeface.height, np.exp(self._rng.normal(0, 0.12))
        weight = int(self._rng.choice((1, 1, 1, 2, 2, 3)))
        words = (cv2.dilate(typeface.set(token), np.ones((weight, weight), np.uint8)) for token in tokens)
        return [_resized(word, word.shape[1] * scale * stretch, 2 * _WORD_HEIGHT) for word in words]

    def _style(self, words: list[Pixels], height: float) -> Style:
        rng = self._rng
        pitch = rng.uniform(0.58, 1.1) if rng.random() < 0.75 else rng.uniform(1, 2.2)
        space = rng.uniform(0.1, 0.32) if rng.random() < 0.75 else rng.uniform(0.3, 0.6)
        align = str(rng.choice(["justify"] * 5 + ["left", "left", "verse", "verse", "right", "centre", "scatter"]))
        return Style(words, min(height, 120), pitch, space, rng.choice((0, 0, 0.02, 0.05)), align)

    def _section(self, style: Style, left: int, right: int, top: int, bottom: int) -> int:
        """A heading, a picture, a rule or some columns across the page. Returns where the next section starts."""
        rng, kind = self._rng, self._rng.random()
        if kind < 0.2:
            heading = self._style(self._cases[rng.integers(len(self._cases))], style.height * rng.uniform(0.7, 2.2))
            width = (right - left) * rng.uniform(0.02, 0.9) * rng.random() ** 0.5
            self._line(heading, (left + right - width) / 2, width, top + heading.height / 2, justify=False)
            if width < 0.6 * (right - left) and rng.random() < 0.5:
                self._line(style, rng.choice((left, right - style.height)), 1, top + heading.height / 2, justify=False)
            return top + int(heading.height * rng.uniform(0.9, 2))
        end = min(top + int(rng.uniform(60, 700)), bottom)
        if kind < 0.3:
            end = min(end, top + 350)
            draw_picture(self._ink[top:end, left:right], rng)
        elif kind < 0.35:
            end = top + 3
            self._ink[top + 1 : top + rng.integers(2, 4), left : rng.integers(left, right + 99)] = 255
        else:
            self._columns(style if rng.random() < 0.7 else self._variant(style), left, right, top, end)
        return end + int(style.height * rng.uniform(0.1, 1.5))

    def _variant(self, style: Style) -> Style:
        return self._style(
            self._cases[self._rng.integers(len(self._cases))], style.height * self._rng.uniform(0.65, 1.2)
        )

    def _columns(self, style: Style, left: int, right: int, top: int, bottom: int) -> None:
        rng = self._rng
        count = max(min(rng.choice((1, 1, 1, 2, 2, 3)), int((right - left) / style.height / 6)), 1)
        ruled = rng.random() < 0.4
        narrowest = 0.3 if ruled else max(0.45, style.space * 1.7)
        gutter = style.height * (narrowest + 2 * rng.random() ** 3)
        width = (right - left - gutter * (count - 1)) / count
        for column in range(count):
            start = left + column * (width + gutter)
            offset = style.height * rng.random() * (column > 0 and rng.random() < 0.4)
            self._column(style, start, width, top + offset, bottom, numbered=count == 1 and rng.random() < 0.3)
            if column and bottom - top > 3 * style.height * style.pitch:
                middle, reach = int(start - gutter / 2), max(int(style.height * 0.12), 2)
                self._gutters[top:bottom, middle - reach : middle + reach] = 255
            if column and ruled:
                self._ink[top:bottom, int(start - gutter / 2)] = rng.integers(120, 256)

    def _column(self, style: Style, left: float, width: float, top: float, bottom: int, numbered: bool) -> None:
        rng, middle, opening = self._rng, top + style.height / 2, False
        small = self._style(style.words, style.height * rng.uniform(0.55, 1))
        while middle < bottom - style.height * 0.35:
            closing = rng.random() < 0.15
            indent = min(style.height * rng.uniform(0.5, 2), width / 3) * opening
            full = style.align == "justify" and not closing
            share = 1 if full or (style.align in ("left", "right") and not closing) else rng.uniform(0.05, 1) ** 0.5
            length = (width - indent) * share * (rng.random() if closing else 1)
            slack = {"right": 1, "centre": 0.5, "scatter": rng.random()}.get(style.align, 0) * (width - indent - length)
            self._line(style, left + indent + slack, length, middle, justify=full)
            if numbered and rng.random() < 0.25:
                gap = style.height * rng.uniform(0.2, 1)
                word = min((style.words[index] for index in rng.integers(len(style.words), size=3)), key=np.size)
                word = word[:, : int(_WORD_HEIGHT * rng.uniform(0.3, 1.6))]
                span = word.shape[1] * small.height / _WORD_HEIGHT
                self._paste(word, small.height, rng.choice((left - gap - span, left + width + gap)), middle + 1)
            middle += style.height * style.pitch * (1 + rng.random() * (closing and rng.random() < 0.3))
            opening = closing

    def _page_number(self, style: Style, x: int, y: int) -> None:
        reach = int(2 * style.height)
        if not self._ink[max(y - reach // 2, 0) : y + reach // 2, max(x - reach, 0) : x + 2 * reach].any():
            self._paste(style.words[-self._rng.integers(1, 4)], style.height * self._rng.uniform(0.7, 1.1), x, y)

    def _cut_out_line(self, style: Style, left: int, right: int) -> None:
        """An image of one line, with slivers of its neighbours."""
        middle, reach = _CANVAS // 2, int(style.height * self._rng.uniform(0.35, 0.6))
        width = (right - left) * self._rng.uniform(0.02, 1)
        for shift in (-1, 0, 1):
            self._line(style, left, width, middle + shift * style.height * max(style.pitch, 0.8), justify=False)
        for layer in (self._ink, self._heights):
            layer[: middle - reach] = layer[middle + reach :] = 0

    def _line(self, style: Style, left: float, width: float, middle: float, justify: bool) -> None:
        rng, room = self._rng, int(width * _WORD_HEIGHT / style.height)
        space = style.space * _WORD_HEIGHT
        words: list[Pixels] = []
        used = 0.0
        for index in rng.integers(len(style.words), size=60):
            word = style.words[index]
            if used + word.shape[1] > room:
                if not words or (justify and room - used > _WORD_HEIGHT * rng.uniform(0.4, 1.5)):
                    words.append(word[:, : max(int(room - used), _WORD_HEIGHT // 4)])
                break
            words.append(word)
            used += word.shape[1] + space
        inked = sum(word.shape[1] for word in words)
        gaps = rng.uniform(0.75, 1.25, len(words)) * (1 + (rng.random(len(words)) < 0.06))
        gaps[-1] = 0
        gaps *= np.clip((room - inked) / max(gaps.sum(), 0.1), 0, _WORD_HEIGHT if justify else space)
        shifted = (np.roll(word, round(rng.normal(0, style.wobble * _WORD_HEIGHT)), 0) for word in words)
        blanks = (np.zeros((2 * _WORD_HEIGHT, round(gap)), np.uint8) for gap in gaps)
        line = np.hstack([part for pair in zip(shifted, blanks, strict=True) for part in pair])
        if rng.random() < 0.04:
            line[int(_WORD_HEIGHT * 1.3), rng.integers(line.shape[1]) // 2 :] = 255
        self._paste(line, style.height, left, middle)

    def _paste(self, line: Pixels, height: float, left: float, middle: float) -> None:
        rows = max(round(height), 4)
        line = _resized(line, line.shape[1] * height / _WORD_HEIGHT, 2 * rows)
        x, y = round(left), round(middle)
        target = self._ink[max(y - rows, 0) : max(y + rows, 0), max(x, 0) : max(x + line.shape[1], 0)]
        visible = line[max(rows - y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
        np.maximum(target, visible, out=target)
        reach = max(round(height * BAND_SHARE / 2), 1)
        self._heights[max(y - reach, 0) : y + reach, max(x, 0) : max(x + line.shape[1], 0)] = round(2 * height)

    def _bent(self, height: float, text_columns: tuple[int, int]) -> Pixels:
        """The canvas skewed and curved, then cut to size."""
        rng = self._rng
        rows, columns = np.indices((SIDE, SIDE), np.float32) - SIDE / 2
        angle = float(np.radians(rng.normal(0, rng.choice((0.3, 1, 2, 6)))))
        cos, sin = float(np.cos(angle)), float(np.sin(angle))
        across, down = (cos * columns - sin * rows + _CANVAS / 2, sin * columns + cos * rows + _CANVAS / 2)
        if rng.random() < 0.4:
            down += float(rng.uniform(0, 0.35) * height) * blotches((SIDE, SIDE), max(12 * height, 200), rng)
        if rng.random() < 0.25:
            across += 0.025 * float(height) * blotches((SIDE, SIDE), height / 3, rng)
            down += 0.03 * float(height) * blotches((SIDE, SIDE), height / 2, rng)
        grey = photograph(self._ink, text_columns, rng)
        bands = cv2.compare(self._heights, np.zeros_like(self._heights), cv2.CMP_GT)
        layers = (grey, bands, cv2.dilate(self._heights, np.ones((3, 3), np.uint8)), self._gutters)
        modes = (cv2.INTER_LINEAR, cv2.INTER_LINEAR, cv2.INTER_NEAREST, cv2.INTER_LINEAR)
        return np.stack([
            cv2.remap(layer, across, down, mode, borderValue=255 * (layer is grey))
            for layer, mode in zip(layers, modes, strict=True)
        ])  # fmt: skip


def _resized(image: Pixels, width: float, height: int) -> Pixels:
    return np.asarray(cv2.resize(image, (max(round(width), 1), height), interpolation=cv2.INTER_AREA), np.uint8)
