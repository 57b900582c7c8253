"""A font whose one glyph draws nothing. Its codes mean whatever text they are given for, so any script will do."""

import io
from functools import cache

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Array, Dictionary, Name, Object, Pdf, String

ADVANCE, ASCENT, DESCENT = 0.5, 0.8, 0.2
"""As shares of the font's size."""
_NAME = "UnshelveInvisible"
_BOUNDS = [0, round(-1000 * DESCENT), round(1000 * ADVANCE), round(1000 * ASCENT)]
_MAPPINGS_A_BLOCK = 100
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}endcmap CMapName currentdict /CMap defineresource pop end end
"""


class Codes(dict[str, str]):
    """The code of each glyph's text, in hexadecimal. A new text gets the next one."""

    def __missing__(self, text: str) -> str:
        self[text] = f"{len(self) + 1:04X}"
        return self[text]


def embed(pdf: Pdf, codes: Codes) -> Object:
    """The font, once all its text has been written."""
    program = pdf.make_stream(_program(), Length1=len(_program()))
    descriptor = Dictionary(
        Type=Name.FontDescriptor,
        FontName=Name(f"/{_NAME}"),
        Flags=5,
        FontBBox=_BOUNDS,
        ItalicAngle=0,
        Ascent=_BOUNDS[3],
        Descent=_BOUNDS[1],
        CapHeight=_BOUNDS[3],
        StemV=80,
        FontFile2=program,
    )
    glyphs = Dictionary(
        Type=Name.Font,
        Subtype=Name.CIDFontType2,
        BaseFont=Name(f"/{_NAME}"),
        CIDSystemInfo=Dictionary(Registry=String("Adobe"), Ordering=String("Identity"), Supplement=0),
        FontDescriptor=pdf.make_indirect(descriptor),
        DW=_BOUNDS[2],
        CIDToGIDMap=pdf.make_stream(b"\0\1" * (len(codes) + 1)),
    )
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=Name(f"/{_NAME}"),
        Encoding=Name("/Identity-H"),
        DescendantFonts=Array([pdf.make_indirect(glyphs)]),
        ToUnicode=pdf.make_stream(_to_unicode(codes)),
    )


def _to_unicode(codes: Codes) -> bytes:
    rows = [f"<{code}> <{text.encode('utf-16-be').hex()}>\n" for text, code in codes.items()]
    blocks = (rows[start : start + _MAPPINGS_A_BLOCK] for start in range(0, len(rows), _MAPPINGS_A_BLOCK))
    return _CMAP.format("".join(f"{len(block)} beginbfchar\n{''.join(block)}endbfchar\n" for block in blocks)).encode()


@cache
def _program() -> bytes:
    """The glyph is a stroke of no width from corner to corner, which gives viewers its box."""
    pen = TTGlyphPen(None)
    pen.moveTo(tuple(_BOUNDS[:2]))
    pen.lineTo(tuple(_BOUNDS[2:]))
    pen.closePath()
    names, glyph = [".notdef", "invisible"], pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({})
    builder.setupGlyf(dict.fromkeys(names, glyph))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_BOUNDS[2], 0)))
    builder.setupHorizontalHeader(ascent=_BOUNDS[3], descent=_BOUNDS[1])
    builder.setupNameTable({"familyName": _NAME, "styleName": "Regular", "psName": _NAME})
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
