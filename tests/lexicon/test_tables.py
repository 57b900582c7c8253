import io

import pytest
from openpyxl import Workbook, load_workbook

from unshelve_core.errors import InvalidInput, UnreadableFile
from unshelve_core.text import nfd

PAIRS = [("ɓàná", "child, young one"), ("ŋkɔ", "neck")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'ɓàná,"child, young one"\nŋkɔ,neck\n'),
        ("a.csv", "\ufeffHeadword;Gloss\r\nɓàná;child, young one\r\n;\r\nŋkɔ;neck\r\n"),
        ("a.csv", "sep=;\nɓàná;child, young one\nŋkɔ;neck"),
        ("a.csv", 'My words,\n,\nEnglish,Ewondo\n"child, young one",ɓàná\nneck,ŋkɔ\n'),
        ("a.csv", ',No.,Lexeme,Meaning,Notes\n,1, ɓàná ,"child,\nyoung one",x\n,2,ŋkɔ,neck,\n'),
        ("a.csv", 'headword, gloss\nɓàná, "child, young one"\nheadword, gloss\nŋkɔ, neck\n'),
        ("a.tsv", nfd("ɓàná\tchild, young one\rŋkɔ\tneck\t\r")),
        ("a.txt", "ɓàná\tchild, young one\nŋkɔ\tneck\n"),
    ],
)
def test_a_table_as_people_save_it_reads_as_a_clean_one(dictionary, name, content):
    assert dictionary.take(name, content)["rejected"] == []
    assert sorted(dictionary.pairs()) == sorted(PAIRS)


def test_the_user_says_what_the_columns_hold(dictionary):
    dictionary.take("a.tsv", "word\tfockle\tn\nsea; ocean\tkeayn\tn\n", columns="gloss:en,headword,pos")
    assert dictionary.pairs() == [("fockle", "word"), ("keayn", "sea", "ocean")]
    assert dictionary.find("sea", "gloss", language="en") == ["keayn"]


@pytest.mark.parametrize("columns", ["gloss", "headword,headword", "headword,glos"])
def test_wrong_columns_are_refused(dictionary, columns):
    with pytest.raises(InvalidInput, match="column"):
        dictionary.take("a.csv", "a,b\n", columns=columns)


def test_the_user_says_whether_there_is_a_header(dictionary):
    dictionary.take("a.csv", "Daakaka,Bislama\naa,nanggalat\n", header=True)
    dictionary.take("b.csv", "lemma,meaning\n", header=False)
    assert dictionary.pairs() == [("aa", "nanggalat"), ("lemma", "meaning")]


def test_a_header_of_two_gloss_languages_is_not_guessed_at(dictionary):
    with pytest.raises(InvalidInput, match="--columns"):
        dictionary.take("a.csv", "English,French\ndog,chien\n")


def test_quotation_marks_in_tab_separated_text_are_text(dictionary):
    dictionary.take("a.tsv", 'a\t"so\nb\tinch"\nc\t"he" said\n')
    assert dictionary.pairs() == [("a", '"so'), ("b", 'inch"'), ("c", '"he" said')]


def test_each_record_that_is_not_taken_is_reported_with_its_line(dictionary):
    report = dictionary.take("a.csv", f"headword,gloss\nka,one\n,two\n#NAME?,three\nki,four,five\n{'k' * 501},six\n")
    assert [each["where"] for each in report["rejected"]] == [f"a.csv, line {line}" for line in (3, 4, 5, 6)]
    assert (report["records"], dictionary.pairs()) == (5, [("ka", "one")])


def test_a_title_or_comment_in_a_table_without_a_header_is_no_entry(dictionary):
    report = dictionary.take("a.tsv", "My words\nka\tone\n# by me\nki\ttwo\nku\n")
    assert (dictionary.pairs(), report["rejected_count"]) == ([("ka", "one"), ("ki", "two"), ("ku",)], 2)


def test_a_broken_file_adds_nothing(dictionary):
    with pytest.raises(UnreadableFile, match="line 30"):
        dictionary.take("a.csv", "".join(f"w{number},x\n" for number in range(29)) + 'ki,"two\nku,three\n')
    assert dictionary.entries() == []


def test_another_encoding_is_refused_until_it_is_named(dictionary):
    content = "été,summer\n".encode("cp1252")
    with pytest.raises(UnreadableFile, match="UTF-8"):
        dictionary.take("a.csv", content)
    dictionary.take("a.csv", content, encoding="cp1252")
    assert dictionary.pairs() == [("été", "summer")]


def test_a_workbook_is_read_past_its_cover_sheet_and_title(dictionary):
    workbook = Workbook()
    workbook.active.append(["Collected in 1987"])
    sheet = workbook.create_sheet("Words")
    for row in (["Word list"], [], ["Headword", "Gloss"], ["dëgg", True], ["fukk", 10]):
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    assert "The sheet Sheet " in " ".join(dictionary.take("a.xlsx", content.getvalue())["notes"])
    assert dictionary.pairs() == [("dëgg", "true"), ("fukk", "10")]


def test_an_affix_or_clitic_is_no_formula_in_an_export(dictionary):
    dictionary.take("a.txt", "=ka\n-mi\n")
    text, workbook = (dictionary.fetched(dictionary.call("export", {"format": name})) for name in ("csv", "xlsx"))
    assert text.decode("utf-8-sig").splitlines()[1:] == ["1,'=ka,1", "2,'-mi,1"]
    cell = load_workbook(io.BytesIO(workbook)).active["B2"]
    assert (cell.value, cell.data_type) == ("=ka", "s")
