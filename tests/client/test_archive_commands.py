import csv
import hashlib
import signal
import subprocess

import pytest
from typer.testing import CliRunner

from tests.read_pages import add_read_document
from tests.suite import UNSHELVE, environment, numbered_pages, until, write_scan
from unshelve.cli import app
from unshelve.page_labels import counted_from
from unshelve.records import read_records
from unshelve.schemas.documents import Description
from unshelve_core.errors import Conflict, InvalidInput, UnreadableFile
from unshelve_core.messages.entries import Entry, Sense


@pytest.fixture
def unshelve(server, project):
    """A command in this process, which spares the time to start one. It gives the rows that it printed."""

    def run(*arguments):
        env = {"UNSHELVE_URL": server.url, "UNSHELVE_KEY": server.key}
        result = CliRunner().invoke(app, [*map(str, arguments), "--project", project], env=env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return [line.split("\t") for line in result.stdout.splitlines()]

    return run


def written(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def sheet(file):
    with file.open(encoding="utf-8", newline="") as rows:
        return list(csv.DictReader(rows))


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_digitize_resumes(server, project, tmp_path, interruption):
    for number, text in enumerate(numbered_pages(8)):
        write_scan(tmp_path / f"in/{number}.png", text)
    arguments = ["digitize", tmp_path / "in", "--out", tmp_path / "in/out", "--project", project, "--language", "Latin"]
    with subprocess.Popen([*UNSHELVE, *arguments], env=environment(server.home), stderr=subprocess.DEVNULL) as command:
        until((tmp_path / "in/out/0.txt").exists)
        command.send_signal(interruption)
    (first,) = server.client.jobs(project)
    result = server.command(*arguments)
    assert int(result.stderr.partition("Resuming: ")[2].split()[0]) >= first.pages_done > 0
    assert [
        (tmp_path / "in/out" / name).read_text().strip() for name in written(tmp_path / "in/out")
    ] == numbered_pages(8)
    assert len(list(server.client.documents(project))) == 8 and server.client.job(first.id).ended


def test_digitize_again_keeps_the_document_and_its_corrections(unshelve, scan, tmp_path):
    arguments = "digitize", scan, "--out", tmp_path / "out", "--language", "Latin"
    unshelve(*arguments)
    unshelve("pages", "correct", "river.png", 1, unshelve("pages", "show", "river.png", 1)[0][0], "The ɾiver")
    unshelve(*arguments)
    assert (tmp_path / "out/river.txt").read_text() == "The ɾiver\nand the boats come home\n"
    assert len(unshelve("documents", "list")) == 1


def test_a_pdf_is_never_overwritten_by_its_own_export(unshelve, tmp_path):
    with pytest.raises(InvalidInput, match="overwritten"):
        unshelve("digitize", write_scan(tmp_path / "a.pdf", "A page"), "--out", tmp_path, "--format", "pdf")


def test_a_folder_that_has_changed_leaves_no_correction_behind(unshelve, tmp_path):
    write_scan(tmp_path / "book/1.png", "The river")
    arguments = "digitize", tmp_path / "book", "--bind", "--out", tmp_path / "out", "--language", "Latin"
    unshelve(*arguments)
    unshelve("pages", "correct", "book", 1, unshelve("pages", "show", "book", 1)[0][0], "The ɾiver")
    (tmp_path / "book/notes.txt").write_text("Page 2 is missing.")
    missed = write_scan(tmp_path / "book/2.png", "The boats")
    with pytest.raises(Conflict, match=r"without .*2\.png.*pages insert"):
        unshelve(*arguments)
    unshelve("pages", "insert", "book", missed, "--language", "Latin")
    unshelve(*arguments)
    assert (tmp_path / "out/book.txt").read_text().split() == ["The", "ɾiver", "The", "boats"]
    assert len(unshelve("documents", "list")) == 1


def test_records_that_do_not_fit_are_refused_before_anything_is_sent(unshelve, tmp_path):
    records = tmp_path / "records.csv"
    arguments = "documents", "add", tmp_path / "in", "--records", records
    records.write_text("file,identifier\na,A-1\n")
    write_scan(tmp_path / "in/a.png", "A page")
    assert unshelve(*arguments) == unshelve(*arguments)
    write_scan(tmp_path / "in/a.png", "A better scan")
    with pytest.raises(Conflict, match="cannot have the identifier A-1"):
        unshelve(*arguments)
    records.write_text("file,title\nb,Tales\n")
    write_scan(tmp_path / "in/1/b.png", "One"), write_scan(tmp_path / "in/2/b.png", "Two")
    with pytest.raises(InvalidInput, match="fits both"):
        unshelve(*arguments)
    assert len(unshelve("documents", "list")) == 1


def test_an_export_overwrites_neither_a_scan_nor_the_archives_own_records(unshelve, tmp_path):
    scan = write_scan(tmp_path / "in/a.pdf", "A page")
    unshelve("documents", "add", scan)
    with pytest.raises(InvalidInput, match=r"a\.pdf is an original"):
        unshelve("export", "--out", scan.parent, "--format", "pdf")
    (tmp_path / "records.csv").write_text("file,title,shelf\na,Tales,3\n")
    with pytest.raises(InvalidInput, match="no export wrote it"):
        unshelve("export", "--out", tmp_path)


def test_an_export_names_the_files_of_a_page_that_has_been_removed(server, project, unshelve, tmp_path):
    book = add_read_document(server, project, "open", "restricted").id
    for _ in range(2):
        unshelve("export", "--out", tmp_path, "--format", "alto")
    unshelve("pages", "remove", book, 2)
    with pytest.raises(Conflict, match=r"0002\.alto\.xml is left from an earlier export"):
        unshelve("export", "--out", tmp_path, "--format", "alto")


def test_folders_become_described_documents_whose_originals_come_back(unshelve, tmp_path):
    scans = [write_scan(tmp_path / "in" / name, name) for name in ("MS.1/10.png", "MS.1/2.png", "MS.2/1.png", "c.pdf")]
    (tmp_path / "records.csv").write_text("Filename;dc:title;identifier;shelf\nMS.1;Tales|Ìtàn;A-1;3\nc;Letters;;4\n")
    unshelve("documents", "add", tmp_path / "in", "--bind", "--records", tmp_path / "records.csv")
    listed = sorted(row[1:] for row in unshelve("documents", "list"))
    assert listed == [["", "1", "MS.2", ""], ["", "1", "c.pdf", "Letters"], ["A-1", "2", "MS.1", "Tales; Ìtàn"]]
    assert [row[2] for row in unshelve("pages", "list", "A-1")] == ["2.png", "10.png"]
    record = unshelve("documents", "describe", "A-1", "creator=Hunt", "creator=Boas", "title=")
    assert record == [["title", "MS.1"], ["creator", "Hunt"], ["creator", "Boas"], ["identifier", "A-1"]]
    sums = unshelve("documents", "originals", "A-1", "--out", tmp_path / "back")
    assert [f"{hashlib.sha256(scans[0].read_bytes()).hexdigest()}  10.png"] in sums
    assert (tmp_path / "back/10.png").read_bytes() == scans[0].read_bytes()


def test_pages_are_labelled_moved_inserted_and_removed(server, project, unshelve, scan):
    book = add_read_document(server, project, *"abcd").id
    unshelve("pages", "label", book, "2-", "ix")
    unshelve("pages", "move", book, "4-3", "--before", 1)
    unshelve("pages", "insert", book, scan, "--before", 2, "--language", "Latin")
    unshelve("pages", "remove", book, 4)
    assert [row[1] for row in unshelve("pages", "list", book)] == ["xi", "", "x", "ix"]
    assert [page.split()[0] for page in server.client.export(book).decode().split("\f")] == ["d", "The", "c", "b"]
    with pytest.raises(InvalidInput, match="no page 9"):
        unshelve("pages", "move", book, "1,9")


@pytest.fixture
def described(server, project, scan):
    """A document with a hostile name and title, beside one that has not been read."""
    server.client.upload(project, [scan])
    document = add_read_document(server, project, "first page", "second page", name="../=a:b.tif")
    server.client.archive.describe(document.id, Description(identifier="A-1", dublin_core={"title": ["=1+1", "ŋ"]}))


def test_an_export_stays_in_its_folder_and_its_records_can_be_read_back(unshelve, described, tmp_path):
    unshelve("export", "--out", tmp_path / "out", "--format", "tei,alto")
    assert written(tmp_path / "out") == ["=a_b.0001.alto.xml", "=a_b.0002.alto.xml", "=a_b.tei.xml", "records.csv"]
    (row,) = sheet(tmp_path / "out/records.csv")
    assert row["title"] == "'=1+1|ŋ" and "imported from 1.xml" in row["engine"]
    records = read_records(tmp_path / "out/records.csv").by_file
    assert records == {"../=a:b.tif": Description(identifier="A-1", dublin_core={"title": ["=1+1", "ŋ"]})}


def test_each_catalogue_gets_the_files_that_its_sheets_name(server, project, unshelve, tmp_path):
    document = add_read_document(server, project, "first page", "second page", name="box 1/tales.tif")
    server.client.archive.describe(
        document.id, Description(identifier="A-1", dublin_core={"creator": ["Hunt", "Boas"]})
    )
    senses = [Sense(glosses={"en": ["anklet", "bracelet"]}), Sense(glosses={"en": ["chain"]})]
    server.client.lexicon.add(project, Entry(headword="anagba", part_of_speech="n", senses=senses))
    for catalogue in ("omeka", "islandora", "mukurtu"):
        unshelve("export", "--for", catalogue, "--out", tmp_path / catalogue)
    (item,) = sheet(tmp_path / "omeka/items.csv")
    assert (item["dcterms:creator"], sorted(["items.csv", *item["files"].split("|")])) == (
        "Hunt|Boas",
        written(tmp_path / "omeka"),
    )
    (node,) = sheet(tmp_path / "islandora/metadata.csv")
    assert written(tmp_path / "islandora" / node["id"]) == [
        f"page.000{n}.{end}" for n in (1, 2) for end in ("hocr", "jpg", "txt")
    ]
    (word,) = sheet(tmp_path / "mukurtu/words.csv")
    assert (word["Title"], word["Word Type"], word["Translation"]) == ("anagba", "n", "anklet;bracelet;chain")
    (media,), (item,) = (sheet(tmp_path / "mukurtu" / name) for name in ("documents.csv", "items.csv"))
    assert (tmp_path / "mukurtu" / media["Document"]).read_bytes().startswith(b"%PDF")
    assert (item["Media Assets"], item["Creator"], item["Transcription"]) == (
        media["Name"],
        "Hunt;Boas",
        "first page\n\nsecond page",
    )


@pytest.mark.parametrize(
    "saved",
    [
        'file,title\na.tif,"Tales, old"\n',
        "\ufeffMy catalogue;\r\n;\r\nFile Name ;DC.Title\r\n a.tif;Tales, old \r\n;\r\n",
        "dcterms:title\tfile\t\nTales, old\ta.tif\t",
    ],
)
def test_records_as_people_save_them_read_alike(tmp_path, saved):
    (tmp_path / "records.csv").write_bytes(saved.encode())
    assert read_records(tmp_path / "records.csv").by_file == {
        "a.tif": Description(dublin_core={"title": ["Tales, old"]})
    }


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"file,title\na.tif,Tales, old\n", "line 2: there are more cells"),
        (b"file,title\na.tif,One\na.tif,Two\n", "line 3: a.tif has a row already"),
        (b"name,title\na.tif,Tales\n", "no header"),
        (b"file,title\na.tif,Caf\xe9\n", "UTF-8"),
    ],
)
def test_ambiguous_records_are_refused_with_the_cause(tmp_path, saved, cause):
    (tmp_path / "records.csv").write_bytes(saved)
    with pytest.raises((InvalidInput, UnreadableFile), match=cause):
        read_records(tmp_path / "records.csv")


@pytest.mark.parametrize(
    "labels", ["9 10 11", "viii ix x", "XXXIX XL XLI", "f.7v f.8r f.8v", "[09] [10] [11]", "۹ ۱۰ ۱۱"]
)
def test_labels_count_on_in_their_own_style(labels):
    assert counted_from(labels.split()[0], 3) == labels.split()
