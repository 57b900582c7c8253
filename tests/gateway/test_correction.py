import random
import uuid

import pytest
from lxml import etree

from unshelve_core.errors import Conflict, InvalidInput, UnreadableFile

WORDS = ["ɓana", "ɓolo", "kaɓa", "tumi", "sela", "moɓi", "wanda", "riko", "ɓesu", "nalu", "nali"]


def lines(seeds):
    return "".join(" ".join(random.Random(seed).choices(WORDS, k=5)) + "\n" for seed in seeds)


def misread(text):
    """Nothing can tell `nali` from `nalu` again, so errors are left for a round of self-training."""
    return text.replace("ɓ", "b").replace("nali", "nalu").replace("wanda", "wan da").replace("sela ", "sela")


def write_pairs(folder, sources, targets):
    (folder / "ocr.txt").write_text(misread(lines(range(sources))), encoding="utf-8")
    (folder / "true.txt").write_text(lines(range(targets)), encoding="utf-8-sig", newline="\r\n")
    return "--source", folder / "ocr.txt", "--target", folder / "true.txt"


@pytest.fixture(scope="module")
def trained(server, tmp_path_factory):
    folder, project = tmp_path_factory.mktemp("pairs"), uuid.uuid4().hex
    (folder / "raw.txt").write_text(misread(lines(range(200, 210))), encoding="utf-8")
    (folder / "words.tsv").write_text("ɓimu\tbody\n", encoding="utf-8")
    (folder / "dictionary.csv").write_text("headword,gloss\nɓaka,stone\n", encoding="utf-8")
    server.command("lexicon", "import", folder / "dictionary.csv", "--project", project)
    more = "--unlabeled", folder / "raw.txt", "--word-list", folder / "words.tsv", "--minutes", 5
    result = server.command("train-corrector", *write_pairs(folder, 60, 60), *more, "--project", project)
    assert "Kept: corrector" in result.stdout and "self-training round 1" in result.stdout, result.stderr
    assert "join the counts: 2." in result.stdout + result.stderr
    return project


@pytest.fixture
def correct_file(server, trained, tmp_path):
    def correct_file(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return server.client.correction.correct_file(trained, tmp_path / name)

    return correct_file


def test_a_corrector_from_text_pairs_corrects_text_and_leaves_scans_alone(server, trained, scan, tmp_path):
    (tmp_path / "in.txt").write_bytes("tumi bana kaba\r\n\r\nkʷa tʰa ma⁵⁵ 1½ ſ\r\np. 142, 1906".encode())
    corrected = server.command("correct", tmp_path / "in.txt", "--project", trained)
    assert corrected.stdout == "tumi ɓana kaɓa\n\nkʷa tʰa ma⁵⁵ 1½ ſ\np. 142, 1906\n"
    (line,) = server.client.correction.correct(trained, ["tumi bolo"], n_best=3)
    assert [(edit.start, edit.end, edit.replacement) for edit in line.edits] == [(5, 6, "ɓ")]
    assert line.n_best[0].text == "tumi ɓolo"
    assert set(server.client.read(scan, project=trained, language="Latin").layers) == {"first_pass"}


# A line in which two words must be joined and one split, and what its words must be in every format.
READ = [("wan", 0, 30), ("da", 40, 60), ("selakaba", 100, 180), ("tumi", 200, 240)]
CORRECTED = [("wanda", 0, 60), ("sela", 100, 135), ("kaɓa", 140, 180), ("tumi", 200, 240)]


def assert_follow(words):
    assert [text for text, _, _ in words] == [text for text, _, _ in CORRECTED]
    assert [word[1:] for word in words] == [pytest.approx(word[1:], abs=5) for word in CORRECTED]


def assert_unique_ids(root):
    ids = root.xpath("//@id | //@ID")
    assert len(ids) == len(set(ids))


def test_alto_comes_back_as_alto_whose_boxes_follow(correct_file):
    strings = "<SP/>".join(
        f'<String ID="w{left}" CONTENT="{text}" HPOS="{left}" VPOS="0" WIDTH="{right - left}" HEIGHT="9" STYLE="bold"/>'
        for text, left, right in READ
    )
    root = etree.fromstring(
        correct_file(
            "page.XML",
            f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v2#"><!--kept--><TextLine>{strings}</TextLine>'
            '<TextLine><String CONTENT="tumi bolo"/></TextLine>'
            '<TextLine><String CONTENT="ka" SUBS_TYPE="HypPart1" SUBS_CONTENT="kabana"/><HYP CONTENT="-"/></TextLine>'
            '<TextLine><String CONTENT="bana" SUBS_TYPE="HypPart2" SUBS_CONTENT="kabana"/></TextLine></alto>',
        )
    )
    comment, line, whole, *_ = root
    words = line.findall("{*}String")
    lefts = [int(word.get("HPOS")) for word in words]
    assert_follow([(w.get("CONTENT"), x, x + int(w.get("WIDTH"))) for w, x in zip(words, lefts, strict=True)])
    assert [etree.QName(child).localname for child in line] == ["String", "SP"] * 3 + ["String"]
    assert (comment.text, {word.get("STYLE") for word in words}) == ("kept", {"bold"})
    assert whole[0].get("CONTENT") == "tumi ɓolo"
    assert root.xpath("//@SUBS_CONTENT") == ["kaɓana"] * 2
    assert_unique_ids(root)


def test_page_comes_back_as_page_whose_levels_agree(correct_file):
    def reading(text):
        return f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>"

    words = "".join(
        f'<Word id="w{left}"><Coords points="{left},0 {right},0 {right},9 {left},9"/>{reading(text)}</Word>'
        for text, left, right in READ
    )
    whole = reading(" ".join(text for text, _, _ in READ))
    region = f"<TextRegion><TextLine>{words}{whole}</TextLine>{whole}</TextRegion>"
    root = etree.fromstring(correct_file("page.xml", f'<PcGts xmlns="urn:page"><Page>{region}</Page></PcGts>'))
    texts = [element.text for element in root.iter("{*}Unicode")]
    xs = [[int(point.split(",")[0]) for point in each.get("points").split()] for each in root.iter("{*}Coords")]
    assert_follow([(text, min(x), max(x)) for text, x in zip(texts, xs, strict=False)])
    assert texts[4:] == ["wanda sela kaɓa tumi"] * 2
    assert_unique_ids(root)


@pytest.mark.parametrize("start", ['<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">', "<html><br>"])
def test_hocr_comes_back_as_hocr_whose_boxes_follow(correct_file, start):
    spans = " ".join(
        f"<span class='ocrx_word' id='w{left}' title='bbox {left} 0 {right} 9; x_wconf 80'><em>{text}</em></span>"
        for text, left, right in READ
    )
    corrected = correct_file("page.hocr", f"{start}<p class='ocr_line'>{spans}</p><p>bana &lt;&amp;</p></html>")
    root = etree.HTML(corrected, etree.HTMLParser(encoding="utf-8"))
    titles = [(word.findtext("em"), word.get("title").split()) for word in root.iter("span")]
    assert_follow([(text, int(title[1]), int(title[3])) for text, title in titles])
    assert ["".join(each.itertext()) for each in root.iter("p")] == ["wanda sela kaɓa tumi", "bana <&"]
    assert_unique_ids(root)


@pytest.mark.parametrize(("name", "content"), [("a.xml", "<alto>"), ("a.xml", "<TEI/>"), ("a.html", "<p>bana</p>")])
def test_other_markup_is_refused_by_name(correct_file, name, content):
    with pytest.raises(UnreadableFile, match=name):
        correct_file(name, content)


def test_second_sources_must_pair_up_with_the_lines(server, trained):
    with pytest.raises(InvalidInput, match="second source lacks 1"):
        server.client.correction.correct(trained, ["bana", "bolo"], second_sources=["dog"])


@pytest.mark.parametrize(("sources", "targets"), [(3, 3), (10, 9)])
def test_too_few_or_unequal_lines_are_refused_at_once(server, project, tmp_path, sources, targets):
    result = server.command("train-corrector", *write_pairs(tmp_path, sources, targets), "--project", project)
    assert result.returncode == 1 and str(targets) in result.stderr
    assert server.http.get(f"/v1/projects/{project}/jobs").json()["items"] == []


def test_without_a_corrector_the_error_points_to_training(server, project):
    with pytest.raises(Conflict, match="train-corrector"):
        server.client.correction.correct(project, ["text"])
