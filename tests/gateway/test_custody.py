import pytest

from tests.read_pages import add_read_document
from tests.suite import page_image, until, write_scan
from unshelve.choices import Layer
from unshelve.sources import Source
from unshelve_core.errors import Conflict, InvalidInput, NotFound, UnreadableFile
from unshelve_gateway.documents.line_matching import Typed, match

LINES = ["The river runs north", "and the boats come home", "before the winter"]


@pytest.fixture
def book(server, project):
    """Its second page is corrected, and labelled."""
    document = add_read_document(server, project, "one", "two", "three")
    page = server.client.page(document.id, 2)
    server.client.correct_line(document.id, 2, page.lines[0].line, "ʈwo")
    server.client.archive.label(document.id, {page.id: "ii"})
    return document.id


def texts(server, document):
    return [page.strip() for page in server.client.export(document).decode().split("\f")]


def ids(server, document):
    return [page.id for page in server.client.archive.pages(document)]


def test_moved_pages_take_their_corrections_labels_and_search_hits_along(server, project, book):
    one, two, three = ids(server, book)
    server.client.archive.reorder(book, [three, one, two])
    assert texts(server, book) == ["three", "one", "ʈwo"]
    assert [(page.number, page.label, page.scan_name) for page in server.client.archive.pages(book)][2] == (
        3,
        "ii",
        "2.png",
    )
    until(lambda: not server.client.pages_to_index(project))
    assert [hit.page for hit in server.client.search(project, "ʈwo")] == [3]


@pytest.mark.parametrize("order", [[0, 1], [0, 1, 1], [0, 1, 2, 2]])
def test_an_order_that_loses_or_doubles_a_page_changes_nothing(server, book, order):
    before = ids(server, book)
    with pytest.raises(InvalidInput, match="each of the 3 pages"):
        server.client.archive.reorder(book, [before[place] for place in order])
    assert ids(server, book) == before


def test_a_correction_for_a_page_that_has_moved_is_refused(server, book):
    page = server.client.page(book, 1)
    server.client.archive.reorder(book, ids(server, book)[::-1])
    reply = server.http.put(
        f"/v1/documents/{book}/pages/1/lines/{page.lines[0].line}", json={"text": "x", "page_id": page.id}
    )
    assert (reply.status_code, texts(server, book)) == (409, ["three", "ʈwo", "one"])


def test_inserted_pages_shift_the_others_and_a_bad_file_inserts_none(server, book, scan, tmp_path):
    leaves = write_scan(tmp_path / "leaves.tif", "recto", "verso")
    added = server.client.archive.insert(book, [Source(leaves, "leaves.tif"), Source(scan, "river.png")], before=2)
    assert [(page.number, page.scan_name) for page in added] == [(2, "leaves.tif"), (3, "leaves.tif"), (4, "river.png")]
    (tmp_path / "bad.png").write_text("no image")
    with pytest.raises(UnreadableFile, match=r"bad\.png"):
        server.client.archive.insert(book, [Source(scan, "river.png"), Source(tmp_path / "bad.png", "bad.png")])
    with pytest.raises(InvalidInput, match="no page 8"):
        server.client.archive.insert(book, [Source(scan, "river.png")], before=8)
    assert (texts(server, book), server.client.page(book, 5).label) == (["one", "", "", "", "ʈwo", "three"], "ii")


def test_a_page_with_corrections_is_removed_only_on_request(server, project, book):
    with pytest.raises(Conflict, match="with_corrections"):
        server.client.archive.remove(book, 2)
    server.client.archive.remove(book, 1)
    assert texts(server, book) == ["ʈwo", "three"]
    server.client.archive.remove(book, 1, with_corrections=True)
    until(lambda: not server.client.pages_to_index(project))
    assert (texts(server, book), list(server.client.search(project, "ʈwo"))) == (["three"], [])


def test_a_new_scan_gets_the_corrections_and_the_old_one_is_kept(server, project, tmp_path):
    old = write_scan(tmp_path / "old.png", "\n".join(LINES[1:]))
    (document,), _ = server.digitize(project, [old], language="Latin")
    before = server.client.page(document.id, 1)
    server.client.correct_line(document.id, 1, before.lines[0].line, "and the ɓoats come home")
    wrong = server.client.archive.replace(
        document.id, 1, write_scan(tmp_path / "wrong.png", "Quite another page"), "Latin"
    )
    assert (wrong.text, wrong.unplaced) == ("Quite another page", ["and the ɓoats come home"])
    page_image(*LINES).resize((1350, 450)).save(tmp_path / "new.png")
    page = server.client.archive.replace(document.id, 1, tmp_path / "new.png", "Latin")
    assert page.text.splitlines() == [LINES[0], "and the ɓoats come home", LINES[2]]
    assert (page.id, page.layers[1], page.unplaced, page.layout.width) == (before.id, Layer.HUMAN, [], 1350)
    assert page.lines[1].words[0].box.left == pytest.approx(90, abs=12)
    with pytest.raises(NotFound):
        server.client.correct_line(document.id, 1, before.lines[0].line, "for a line that is gone")
    server.client.archive.save_original(document.id, document.sha256, tmp_path / "back.png")
    assert (tmp_path / "back.png").read_bytes() == old.read_bytes()


def test_corrections_that_no_reading_resembles_keep_their_lines_on_a_turned_and_enlarged_scan(
    server, project, tmp_path
):
    image, typed = page_image(*LINES), ["ᐃᓄᒃᑎᑐᑦ ᓀᐦᐃᔭᐍᐏᐣ", "ᓄᓇᕗᑦ"]
    image.save(tmp_path / "old.png")
    boxes = ('HPOS="55" VPOS="62" WIDTH="350" HEIGHT="44"', 'HPOS="55" VPOS="122" WIDTH="440" HEIGHT="44"')
    lines = "".join(
        f'<TextLine {box}><String CONTENT="{text}"/></TextLine>' for box, text in zip(boxes, typed, strict=True)
    )
    (tmp_path / "old.xml").write_text(f"<alto><Layout><Page><TextBlock>{lines}</TextBlock></Page></Layout></alto>")
    (document,) = server.client.upload(project, [Source(tmp_path / "old.png", "old.png", tmp_path / "old.xml")])
    image.resize((1350, 450)).rotate(90, expand=True).save(tmp_path / "new.png")
    page = server.client.archive.replace(document.id, 1, tmp_path / "new.png", "Latin")
    assert (page.text.splitlines(), page.unplaced, page.layout.turn) == (typed, [], 90)
    assert page.layout.lines[0].box == pytest.approx((93, 742, 159, 1267), abs=4)
    assert server.client.page(document.id, 1, Layer.FIRST_PASS).text.splitlines() == LINES[:2]


def test_a_correction_goes_to_the_nearest_of_equal_lines_and_never_to_half_a_line():
    assert match([Typed("the refrain", place=0.9)], ["the refrain", "a verse", "the refrain"], 0.6) == {0: 2}
    assert match([Typed("a long line that was cut in two")], ["a long line that was", "cut in two"], 0.6) == {}


def test_verify_names_each_changed_or_missing_original_and_a_good_copy_mends_it(server, project, tmp_path):
    scans = [write_scan(tmp_path / f"{name}.png", f"{name} {project}") for name in ("sound", "changed", "missing")]
    _, changed, missing = (server.home / "store/scans" / each.sha256 for each in server.client.upload(project, scans))
    changed.write_bytes(changed.read_bytes()[:-1] + b"\0")
    missing.unlink()
    result = server.command("verify", "--project", project)
    faults = {(row[0], row[-1]) for row in map(str.split, result.stdout.splitlines())}
    assert (result.returncode, faults) == (1, {("changed", "changed.png"), ("missing", "missing.png")})
    mended = server.command("verify", "--project", project, "--mend", scans[1], "--mend", scans[2])
    assert (mended.returncode, mended.stdout) == (0, "") and "All 3 originals" in mended.stderr
