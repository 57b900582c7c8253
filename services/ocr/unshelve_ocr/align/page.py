"""One transcribed page, while its lines are being paired with their text."""

from dataclasses import dataclass, field

from unshelve_core.messages.ocr import LeftOut, Reader, TranscribedPage
from unshelve_core.strips import Pixels, Sample
from unshelve_core.text import is_right_to_left, nfd, tidy
from unshelve_ocr.align.match import Match, Transcription
from unshelve_ocr.pages import PageReader
from unshelve_ocr.recognize.reading import Engine


@dataclass
class AlignedPage:
    file: str
    strips: list[Pixels]
    transcription: Transcription
    settled: bool
    """Whether the user has said which text is whose."""
    matches: dict[int, Match] = field(default_factory=dict)
    readings: list[str] = field(default_factory=list)

    @classmethod
    def cut(cls, transcribed: TranscribedPage, pages: PageReader) -> "AlignedPage":
        page, texts = transcribed.page, [tidy(line) for line in transcribed.lines]
        file = f"{page.scan.name}, page {page.index + 1}" if page.index else page.scan.name
        cut = pages.cut(page, Reader())
        transcription = Transcription([text for text in texts if text])
        if page.layout is not None:
            strips = [strip for strip, text in zip(cut.strips, texts, strict=True) if text]
        else:
            strips = [cut.strips[index] for index in cut.order(is_right_to_left(" ".join(texts)))]
        settled = page.layout is not None or len(strips) == len(transcription.lines) == 1
        return cls(file, strips, transcription, settled, dict(enumerate(transcription.lines)) if settled else {})

    def read(self, engine: Engine) -> None:
        """Even the user's pairing gives way where texts stand on each other's lines: a model would learn to invent."""
        if len(self.strips) >= (2 if self.settled else 1) and self.transcription.lines:
            readings = [reading.text for reading in engine.read(self.strips)]
            self.settled = self.settled and not self.transcription.is_out_of_step(readings)
            if not self.settled:
                self.readings, self.matches = readings, self.transcription.match(readings)

    def samples(self, guessing: bool = False) -> list[Sample]:
        matches = self.matches
        if guessing and self.readings:
            matches = self.transcription.guess([strip.shape[1] for strip in self.strips], matches)
        samples = (Sample(self.strips[index], match.text) for index, match in sorted(matches.items()))
        return [sample for sample in samples if _fits(sample)]

    def left_out(self) -> list[LeftOut]:
        unmatched = (text for index, text in enumerate(self.readings) if text and index not in self.matches)
        crowded = (
            match.text for index, match in self.matches.items() if not _fits(Sample(self.strips[index], match.text))
        )
        reasons = {
            "No line that was found on the page reads like this text.": self.transcription.rest(self.matches),
            "This line is on the page, but its text is not in the transcription.": unmatched,
            "This text is too long for the image of its line.": crowded,
        }
        return [
            LeftOut(file=self.file, text=text, reason=reason) for reason, texts in reasons.items() for text in texts
        ]


def _fits(sample: Sample) -> bool:
    """A recognizer may have one frame for every three columns, and needs more frames than code points."""
    return 4 * len(nfd(sample.text)) <= len(sample.strip[0])
