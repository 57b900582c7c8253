from hypothesis import given
from hypothesis import strategies as st

from unshelve_core.alignment import align


@given(st.text("abŋ "), st.text("abŋ "))
def test_the_pieces_make_up_the_target(source, target):
    pieces = align(source, target)
    assert len(pieces) == len(source) + 1
    assert "".join(pieces) == target


def test_a_confusion_is_cut_the_same_way_wherever_it_stands():
    assert align("rnarn", "mam") == ["", "m", "", "a", "m", ""]
    assert align("mam", "|rnarn") == ["", "|rn", "a", "rn"]
