"""Documents that come with their text as ALTO, so that a test knows each word and its box without any reading."""

import io
import json
import zipfile
from xml.sax.saxutils import quoteattr

from PIL import Image

from unshelve.schemas.documents import Document

SIZE = 1200, 800


def box(line, word, last_word=None):
    """Where a word stands, both counted from 0."""
    return 20 + 100 * word, 20 + 50 * line, 100 + 100 * (word if last_word is None else last_word), 60 + 50 * line


def _position(left, top, right, bottom):
    return f'HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}"'


def _alto(text):
    lines = []
    for row, words in enumerate(line.split() for line in text.split("\n")):
        strings = [f"<String CONTENT={quoteattr(word)} {_position(*box(row, at))}/>" for at, word in enumerate(words)]
        lines.append(f"<TextLine {_position(*box(row, 0, len(words) - 1))}>{'<SP/>'.join(strings)}</TextLine>")
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>pixel</MeasurementUnit>'
        f'</Description><Layout><Page WIDTH="{SIZE[0]}" HEIGHT="{SIZE[1]}"><PrintSpace><TextBlock>{"".join(lines)}'
        "</TextBlock></PrintSpace></Page></Layout></alto>"
    )


def add_read_document(server, project, *pages, name="book.zip", identifier=None, **dublin_core):
    """One page for each text, whose lines are parted by line feeds. The texts are the first pass."""
    file, scan = io.BytesIO(), io.BytesIO()
    Image.new("1", SIZE, 1).save(scan, "PNG")
    with zipfile.ZipFile(file, "w") as archive:
        for number, text in enumerate(pages, 1):
            archive.writestr(f"{number}.png", scan.getvalue())
            archive.writestr(f"{number}.xml", _alto(text))
    form = {"text_as": "first_pass", "dublin_core": json.dumps(dublin_core)}
    form |= {"identifier": identifier} if identifier else {}
    reply = server.http.post(f"/v1/projects/{project}/documents", files={"files": (name, file.getvalue())}, data=form)
    document = Document.model_validate(reply.raise_for_status().json()[0])
    assert (document.problem, document.pages) == (None, len(pages))
    return document
