"""The way of a page through this service: decode it, turn it upright, find its lines, cut them out and read them."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from unshelve_core.errors import NotInstalled, UnknownLanguage
from unshelve_core.images import decode_page
from unshelve_core.messages.ocr import PageReading, Reader, ScanPage
from unshelve_core.page import Box, Layout, Line, LineText, Spine, Turn, Word
from unshelve_core.store import Store
from unshelve_core.strips import Pixels
from unshelve_core.text import is_right_to_left
from unshelve_ocr.layout.finder import Finder, Found
from unshelve_ocr.layout.given import spine_within
from unshelve_ocr.layout.order import arrange
from unshelve_ocr.recognize.engines import Engines
from unshelve_ocr.recognize.reading import Reading, legibility
from unshelve_ocr.recognize.tesseract import Tesseract
from unshelve_ocr.sheet import Sheet, Track

cv2.setNumThreads(0)  # Pages, not the steps of one page, spread over the cores.

_LEGIBLE = 0.8
_OPPOSITE: dict[Turn, Turn] = {0: 180, 90: 270}


@dataclass(frozen=True)
class CutPage:
    """A page's lines, with the track and the strip of each."""

    sheet: Sheet
    turn: Turn
    lines: list[Line]
    tracks: list[Track]
    strips: list[Pixels]
    from_the_right: list[int] | None = None
    """For found lines, their order if the script runs from right to left. Given lines have one order."""

    def order(self, right_to_left: bool) -> list[int]:
        return self.from_the_right if right_to_left and self.from_the_right else list(range(len(self.lines)))


class PageReader:
    def __init__(self, store: Store, cores: int) -> None:
        self._store = store
        self._finder = Finder()
        self.engines = Engines(store, cores)

    def read(self, page: ScanPage, reader: Reader) -> PageReading:
        cut = self.cut(page, reader)
        readings, engine = self.engines.read(cut.strips, reader)
        order = cut.order(is_right_to_left(" ".join(reading.text for reading in readings)))
        if page.layout is None:
            order = [index for index in order if readings[index].words]
        lines = [cut.lines[index] for index in order]
        return PageReading(
            layout=Layout(width=cut.sheet.width, height=cut.sheet.height, turn=cut.turn, lines=lines),
            texts=[_line_text(cut, index, readings[index]) for index in order],
            engine=engine.name,
        )

    def cut(self, page: ScanPage, reader: Reader) -> CutPage:
        sheet = Sheet(decode_page(self._store.path(page.scan.key), page.index, page.scan.name))
        if page.layout is not None:
            return self._cut_given(sheet, page.layout.lines, page.layout.turn)
        found = self._upright(sheet, reader)
        cut = _cut_found(sheet, found)
        if found.unsure and found.turn == 0:
            with suppress(NotInstalled, UnknownLanguage):  # It is only a second opinion.
                other = self._cut_given(sheet, Tesseract(reader.language).find_lines(sheet.grey), 0)
                return max(cut, other, key=lambda candidate: self._legible_characters(candidate.strips, reader))
        return cut

    def _upright(self, sheet: Sheet, reader: Reader) -> Found:
        """The finder tells which way the lines run. Where they read poorly, reading them the other way up decides."""
        found = self._finder.find(sheet)
        longest = sorted(found.fragments, key=lambda fragment: -fragment.width)[:3]
        strips = [sheet.strip(Track(found.spine(fragment, sheet))) for fragment in longest]
        recognizer = self.engines.recognizer(reader)
        if not strips or legibility(first := recognizer.read(strips[:1])) > _LEGIBLE:
            return found
        upright = legibility(first + recognizer.read(strips[1:]))
        # Few scans are upside down, so it takes a clear gain, and more of it from little text.
        margin = 0.12 + 60 / sum(strip.shape[1] for strip in strips) if found.turn == 0 else 0
        if legibility(recognizer.read([strip[::-1, ::-1] for strip in strips])) > upright + margin:
            return self._finder.find(sheet, _OPPOSITE[found.turn])
        return found

    def _cut_given(self, sheet: Sheet, lines: list[Line], turn: Turn) -> CutPage:
        found = [] if all(line.spine for line in lines) else _spines(sheet, self._finder.find(sheet, turn))
        tracks = [Track(line.spine or spine_within(line, found, sheet)) for line in lines]
        return CutPage(sheet, turn, lines, tracks, [sheet.strip(track) for track in tracks])

    def _legible_characters(self, strips: list[Pixels], reader: Reader) -> float:
        readings = self.engines.recognizer(reader).read(strips)
        return legibility(readings) * sum(len(reading.text) for reading in readings)


def _spines(sheet: Sheet, found: Found) -> list[Spine]:
    return [found.spine(line, sheet) for region in arrange(found.fragments).regions(False) for line in region]


def _cut_found(sheet: Sheet, found: Found) -> CutPage:
    block = arrange(found.fragments)
    lines: list[Line] = []
    tracks, places = [], {}
    for region, fragments in enumerate(block.regions(right_to_left=False), 1):
        for fragment in fragments:
            spine = found.spine(fragment, sheet)
            track = Track(spine)
            places[fragment] = len(lines)
            baseline = sheet.inside(np.array(spine.points) + 0.17 * track.height * track.down)
            polygon = sheet.inside(track.outline())
            lines.append(
                Line(id=f"l{len(lines) + 1}", region=f"r{region}", polygon=polygon, baseline=baseline, spine=spine)
            )
            tracks.append(track)
    from_the_right = [places[fragment] for region in block.regions(right_to_left=True) for fragment in region]
    return CutPage(sheet, found.turn, lines, tracks, [sheet.strip(track) for track in tracks], from_the_right)


def _line_text(cut: CutPage, index: int, reading: Reading) -> LineText:
    boxes = cut.tracks[index].boxes([(word.start, word.end) for word in reading.words])
    words = [
        Word(text=word.text, box=Box(*near, *far), confidence=round(word.confidence, 4))
        for word, near, far in zip(reading.words, cut.sheet.inside(boxes[0]), cut.sheet.inside(boxes[1]), strict=True)
    ]
    return LineText(line=cut.lines[index].id, text=reading.text, confidence=reading.confidence, words=words)
