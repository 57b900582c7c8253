import unicodedata

import pytest

from unshelve.choices import TextRole
from unshelve.sources import find_scans, find_transcribed
from unshelve_core.errors import InvalidInput, NotFound


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder]


def test_a_folder_is_taken_in_natural_order_without_its_litter(tmp_path):
    litter = ".DS_Store", "._p2.png", "Thumbs.db", "__MACOSX/p2.png"
    found = find_scans(make(tmp_path, "p10.png", "P9.JPG", "p2.TIFF", "vol 2/1.pdf", "vol 10/1.pdf", "a.doc", *litter))
    assert [scan.name for scan in found.scans] == ["p2.TIFF", "P9.JPG", "p10.png", "vol 2/1.pdf", "vol 10/1.pdf"]
    assert found.passed_over == [tmp_path / "a.doc"]


def test_a_file_that_is_named_counts_whatever_its_suffix_and_only_once(tmp_path):
    make(tmp_path, "scan", "a.png")
    assert [scan.name for scan in find_scans([tmp_path / "scan", tmp_path / "a.png", tmp_path]).scans] == [
        "scan",
        "a.png",
    ]


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(NotFound, match="absent"):
        find_scans([tmp_path / "absent"])
    with pytest.raises(InvalidInput, match="no image or PDF"):
        find_scans([tmp_path])


def test_each_image_takes_the_transcription_beside_it(tmp_path):
    decomposed = unicodedata.normalize("NFD", "é.txt")
    pairs = {"a.png": "a.gt.txt", "b.1.JPG": "b.1.GT.TXT", "c.tif": "c.XML", "d.png": None, "é.png": decomposed}
    pairs["sub/a.png"] = "sub/a.txt"
    found = find_transcribed(make(tmp_path, *pairs, *filter(None, pairs.values()), "a.txt", "lost.gt.txt"))
    assert {scan.name: scan.transcription for scan in found.scans} == {a: b and tmp_path / b for a, b in pairs.items()}
    assert found.passed_over == [tmp_path / "a.txt", tmp_path / "lost.gt.txt"]


def test_a_shells_wildcard_pairs_like_its_folder(tmp_path):
    make(tmp_path, "a.png", "a.gt.txt", "lost.txt")
    assert find_transcribed(sorted(tmp_path.iterdir())) == find_transcribed([tmp_path])


def test_a_first_pass_is_the_xml_beside_a_scan_even_one_that_digitize_wrote(tmp_path):
    found = find_transcribed(make(tmp_path, "a.png", "a.gt.txt", "a.0001.alto.xml"), text_as=TextRole.FIRST_PASS)
    assert found.scans[0].transcription == tmp_path / "a.0001.alto.xml"


def test_a_mets_file_brings_only_the_files_that_it_lists(tmp_path):
    make(tmp_path, "img/a b.png", "private/letter.png", "other.mets.xml")
    (tmp_path / "mets.xml").write_text('<mets><FLocat xlink:href="img/a%20b.png"/></mets>')
    (book,) = find_scans([tmp_path / "mets.xml"]).scans
    assert book.members == (tmp_path / "img/a b.png", tmp_path / "mets.xml")
