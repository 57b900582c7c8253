import numpy as np

from unshelve_ocr.layout.fragments import Fragment
from unshelve_ocr.layout.order import arrange


def fragment(left, right, y, height=20):
    return Fragment(np.array([(left, y), (right, y)], float), height)


def column(left, right, ys):
    return [fragment(left, right, y) for y in ys]


def order(fragments, right_to_left=False):
    regions = arrange(fragments).regions(right_to_left)
    return [(line.left, line.right, line.points[0, 1]) for region in regions for line in region]


def places(fragments):
    return [(each.left, each.right, each.points[0, 1]) for each in fragments]


def test_stanzas_that_end_level_in_two_columns_are_still_read_down_each_column():
    ys = [100, 120, 140, 200, 220, 240]
    heading, left, right, note = column(100, 400, [40]), column(0, 200, ys), column(260, 480, ys), column(0, 480, [300])
    assert order(note + right + left + heading) == places(heading + left + right + note)
    assert order(note + right + left + heading, right_to_left=True) == places(heading + right + left + note)


def test_marginal_numbers_join_their_lines():
    numbers = [fragment(30, 42, y + 2, height=13) for y in range(0, 400, 40)]
    assert [line[:2] for line in order(column(50, 400, range(0, 400, 20)) + numbers)] == [(30, 400), (50, 400)] * 10


def test_interlinear_tiers_are_read_across():
    words = [fragment(left, left + 70, y) for left in (0, 100, 200) for y in (0, 20, 40)]
    assert order(words) == [(0, 270, 0), (0, 270, 20), (0, 270, 40)]
