import textwrap

import pytest

from tests.postcorrect.language import pairs
from unshelve_core.text import nfd
from unshelve_postcorrect.pairs.pages import cut_like

SOURCES, TARGETS, _ = map(list, zip(*pairs(100), strict=True))


@pytest.fixture
def prepare(postcorrect):
    def prepare(sources, targets, **options):
        return postcorrect.post("/v1/pairs/prepare", json={"sources": sources, "targets": targets, **options}).json()

    return prepare


def test_every_pair_is_either_trained_on_or_held_out(prepare):
    prepared = prepare(SOURCES, TARGETS)
    assert sorted(map(tuple, prepared["training"] + prepared["held_out"])) == sorted(pairs(100))
    assert len(prepared["held_out"]) == 20


def test_adding_lines_does_not_hold_out_those_that_were_trained_on(prepare):
    earlier, later = prepare(SOURCES[:80], TARGETS[:80]), prepare(SOURCES, TARGETS)
    assert not [pair for pair in later["held_out"] if pair in earlier["training"]]


def test_three_pairs_are_refused_with_what_is_missing(prepare):
    problem = prepare(SOURCES[:3], TARGETS[:3])
    assert problem["code"] == "too_few_lines"
    assert "Correct 17 more" in problem["detail"]


def test_ten_sources_against_nine_targets_are_refused_with_what_is_missing(prepare):
    problem = prepare(SOURCES[:10], TARGETS[:9])
    assert problem["code"] == "invalid_input"
    assert "source has 10 lines and the target has 9" in problem["detail"]
    assert "the target lacks 1" in problem["detail"]


def test_files_that_are_out_of_step_are_refused(prepare):
    assert "unlike their corrections" in prepare(SOURCES, [*TARGETS[:30], *TARGETS[31:], "ka"])["detail"]


def test_files_as_people_save_them_give_the_same_pairs(prepare):
    assert prepare([*SOURCES, "", " "], [f" {nfd(target)}\t" for target in TARGETS]) == prepare(SOURCES, TARGETS)


def test_a_line_that_is_left_out_is_listed_with_its_reason(prepare):
    left_out = prepare(["", "ka", "", "mipa mipa", *SOURCES], ["", "", "ka", "Chapter the first", *TARGETS])["left_out"]
    assert [each["line"] for each in left_out] == [2, 3, 4]
    assert "empty" in left_out[0]["reason"] and "unlike" in left_out[2]["reason"]


def test_second_sources_go_with_their_lines(prepare):
    prepared = prepare(SOURCES, TARGETS, second_sources=["dog"] + [""] * 99)
    assert [pair[2] for pair in prepared["training"][:2]] == ["dog", ""]
    assert "second source lacks 99" in prepare(SOURCES, TARGETS, second_sources=["dog"])["detail"]


def test_pages_with_other_line_breaks_are_aligned(prepare):
    assert prepare(SOURCES, textwrap.wrap(" ".join(TARGETS), 70), align=True) == prepare(SOURCES, TARGETS)


def test_alignment_breaks_a_word_where_the_print_does():
    sources = ["bami ko-", "rjasu tapi-", "", "mu nika"]
    assert cut_like(sources, ["ɓami kɔ̃ŋasu", "tapi-", "mu nika"]) == ["ɓami kɔ̃-", "ŋasu tapi-", "", "mu nika"]


def test_a_running_head_that_the_transcription_omits_is_left_out(prepare):
    prepared = prepare([*SOURCES[:50], "CHAPTER TWO 17", *SOURCES[50:]], [" ".join(TARGETS)], align=True)
    assert [each["line"] for each in prepared["left_out"]] == [51]
    assert sorted(map(tuple, prepared["training"] + prepared["held_out"])) == sorted(pairs(100))
