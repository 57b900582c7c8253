import unicodedata

import pytest

from unshelve_core.errors import UnreadableFile
from unshelve_gateway.formats.transcriptions import read_transcription

SIZE = (1000, 2000)
TEXT = "ɓàná kʷa\nsecond line\n"


def read(content, name="p.gt.txt", pages=1):
    return read_transcription(content.encode() if isinstance(content, str) else content, name, [SIZE] * pages)


def alto(lines, page='WIDTH="1000" HEIGHT="2000"', version=4, unit="pixel", prolog=""):
    return f"""{prolog}<alto xmlns="http://www.loc.gov/standards/alto/ns-v{version}#">
        <Description><MeasurementUnit>{unit}</MeasurementUnit></Description>
        <Layout><Page {page}><PrintSpace><TextBlock>{lines}</TextBlock></PrintSpace></Page></Layout></alto>"""


def page_xml(body):
    return f"""<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
        <Page imageWidth="1000" imageHeight="2000">{body}</Page></PcGts>"""


LINE = """<TextLine HPOS="100" VPOS="200" WIDTH="300.4" HEIGHT="50" BASELINE="240">
    <String CONTENT="a&amp;b"/><SP/><String CONTENT="ŋu"/><HYP CONTENT="-"/></TextLine>"""


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\ufeff" + TEXT,
        unicodedata.normalize("NFD", TEXT),
        TEXT.strip(),
        "\n " + TEXT.replace("\n", " \t\n\n"),
        TEXT.replace(" ", "\u00a0"),
        TEXT + "\f",
    ],
)
def test_text_as_people_save_it_reads_like_the_clean_file(saved):
    assert [page.lines for page in read(saved)] == [["ɓàná kʷa", "second line"]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused_by_name(encoding):
    with pytest.raises(UnreadableFile, match=r"p\.gt\.txt is not UTF-8"):
        read("første linje".encode(encoding))


def test_form_feeds_part_the_pages_of_one_file():
    assert [page.lines for page in read("one\n\f\fthree\n\f", pages=4)] == [["one"], [], ["three"]]


@pytest.mark.parametrize(("text", "cause"), [("one\ntwo\n", "no form feed"), ("1\f2\f3", "holds 3 pages")])
def test_text_that_cannot_be_matched_to_the_pages_is_refused(text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(text, pages=2)


@pytest.mark.parametrize("version", [2, 3, 4])
def test_alto_gives_lines_with_their_text(version):
    (page,) = read(alto(LINE, version=version), "p.XML")
    assert (page.lines, page.layout.lines[0].box) == (["a&b ŋu-"], (100, 200, 400, 250))


def test_boxes_are_scaled_to_the_scan():
    (page,) = read(alto(LINE, page='WIDTH="500" HEIGHT="1000"', unit="mm10"), "p.xml")
    assert (page.layout.width, page.layout.lines[0].box) == (1000, (200, 400, 801, 500))


@pytest.mark.parametrize(
    "content",
    [
        alto(LINE, page='WIDTH="2000" HEIGHT="1000"'),
        alto(LINE, page="", unit="inch1200"),
        alto(LINE.replace('HPOS="100"', "")),
    ],
)
def test_lines_that_cannot_be_placed_are_left_to_alignment(content):
    (page,) = read(content, "p.xml")
    assert (page.lines, page.layout) == (["a&b ŋu-"], None)


def test_page_is_read_in_its_reading_order_and_by_its_main_readings():
    def region(name, readings):
        return f'<TextRegion id="{name}"><TextLine><Coords points="1,1 90,1 90,20"/>{readings}</TextLine></TextRegion>'

    order = '<RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/>'
    two = "".join(
        f'<TextEquiv index="{i}"><Unicode>{text}</Unicode></TextEquiv>' for i, text in ((2, "no"), (1, "late"))
    )
    by_word = "<Word><TextEquiv><Unicode>early</Unicode></TextEquiv></Word>" * 2
    body = f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>{region('a', two)}{region('b', by_word)}"
    assert read(page_xml(body), "p.xml")[0].lines == ["early early", "late"]


def test_page_with_text_only_in_its_regions_is_left_to_alignment():
    (page,) = read(page_xml("<TextRegion><TextEquiv><Unicode>one\ntwo</Unicode></TextEquiv></TextRegion>"), "p.xml")
    assert (page.lines, page.layout) == (["one", "two"], None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (alto(LINE)[:-20], "not well-formed"),
        ("", "not well-formed"),
        ("<TEI/>", "neither ALTO nor PAGE"),
        (alto(LINE.replace('"100"', '"nan"')), "no number"),
        (alto(LINE.replace("ŋu", "&e;"), prolog='<!DOCTYPE alto [<!ENTITY e "text">]>'), "entities"),
    ],
)
def test_bad_xml_is_refused_with_its_name_and_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=rf"p\.xml .*{cause}"):
        read(content, "p.xml")


@pytest.mark.parametrize(
    "content",
    [
        alto(LINE).replace(' xmlns="http://www.loc.gov/standards/alto/ns-v4#"', ""),
        alto(LINE, prolog='\n <?xml version="1.0"?>'),
        alto(LINE.replace("<SP/>", "\f<Unknown/>").replace("a&amp;b", "a&amp;b&#12;")),
        alto(LINE.replace('"ŋu"', '"ŋu" WC="high"').replace('"100"', '"-5"')),
        alto('<TextLine ID="no position and no text"/>' + LINE),
        alto('<TextLine><String CONTENT="a&amp;b ŋu-" WC="87" HPOS="1" VPOS="2" WIDTH="70" HEIGHT="9"/></TextLine>'),
        page_xml(
            '<TextRegion><TextLine><Coords><Point x="1" y="2"/><Point x="90" y="20"/></Coords>'
            '<TextEquiv index=""><Unicode>a&amp;b\fŋu-</Unicode></TextEquiv></TextLine></TextRegion>'
        ),
    ],
)
def test_slightly_invalid_xml_still_imports_with_its_lines(content):
    (page,) = read(content, "p.xml")
    assert ([word.text for word in page.texts[0].words], len(page.layout.lines)) == (["a&b", "ŋu-"], 1)
