from unshelve_ocr.align.match import Transcription

LINES = ["The river runs north in spring", "and all the boats come home again,", "loaded with salted fish."]


def texts(matches):
    return {index: match.text for index, match in matches.items()}


def test_a_running_head_that_the_transcription_omits_gets_no_text():
    readings = ["12 A NORTHERN YEAR", "Tne rivcr runs north in sprinq", "and all the boats come home agaln,"]
    transcription = Transcription(LINES)
    matches = transcription.match(readings)
    assert texts(matches) == {1: LINES[0], 2: LINES[1]}
    assert transcription.rest(matches) == [LINES[2]]


def test_a_head_and_its_page_number_that_were_typed_as_one_line_each_get_their_part():
    matches = Transcription(["A NORTHERN YEAR 7", *LINES]).match(["A NORTHERN YFAR", "7", *LINES])
    assert texts(matches) == dict(enumerate(["A NORTHERN YEAR", "7", *LINES]))


def test_lines_are_matched_in_any_order():
    assert texts(Transcription(LINES).match(LINES[::-1])) == dict(enumerate(LINES[::-1]))


def test_a_transcription_that_runs_its_lines_together_is_cut_where_the_page_breaks_them():
    printed = ["The river runs north in", "spring and all the boats come ho-", "me again, loaded with salted fish."]
    readings = [line.replace("l", "1", 1) for line in printed]
    assert texts(Transcription([" ".join(LINES)]).match(readings)) == dict(enumerate(printed))


def test_an_unreadable_script_is_paired_by_the_lengths_of_its_lines():
    lines = ["a" * 40, "b" * 12, "c" * 41, "d" * 25]
    assert texts(Transcription(lines).guess([30, 400, 125, 405, 250], {})) == dict(enumerate(lines, 1))
