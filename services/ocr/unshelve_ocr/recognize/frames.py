"""A recognizer's frames [frames, classes], with the blank as class 0: reading them, and laying one set over another."""

import numpy as np
from numpy.typing import NDArray

from unshelve_core.batching import Array
from unshelve_core.search.compiled import compiled

Indices = NDArray[np.integer]
_INKED = 0.96
_MOST_DRIFT = 4
_SKIPPED_INK_COST = 3


@compiled
def best_path(frames: Array) -> tuple[Indices, Indices]:
    """The labels of each frame's likeliest class, and the frames where they start."""
    classes = np.zeros(len(frames) + 1, np.int32)
    for time in np.flatnonzero(frames[:, 0] < 0.5):
        classes[time + 1] = frames[time].argmax()
    starts = np.flatnonzero((classes[1:] != 0) & (classes[1:] != classes[:-1])).astype(np.int32)
    return classes[starts + 1], starts


@compiled
def chances(frames: Array, labels: Indices, starts: Indices) -> NDArray[np.float64]:
    """For each label, the chance that it is there and that nothing else is, in the frames nearest to it.

    Doubt about the frame in which a label falls is no doubt about the text, so a label's mass is summed over them.
    """
    mass, clear = np.zeros(len(labels)), np.ones(len(labels))
    before = 0
    for time in range(len(frames) if len(labels) else 0):
        before += before + 1 < len(labels) and starts[before + 1] <= time
        after = min(before + 1, len(labels) - 1)
        earlier, later = frames[time, labels[before]], frames[time, labels[after]] * (labels[after] != labels[before])
        mass[before] += earlier
        mass[after] += later
        nearest = before if time - starts[before] < starts[after] - time else after
        clear[nearest] = min(clear[nearest], frames[time, 0] + earlier + later)
    return np.maximum(np.minimum(mass, clear), 1e-6)


@compiled
def merge_echoes(frames: Array) -> None:
    """A letter that lies between two columns of features is offered in both, with a blank frame between the offers.

    CTC takes the two as independent, and so doubles or drops the letter. Unless both are sure, they are made one.
    """
    for first in range(len(frames) - 2):
        weaker, stronger = frames[first], frames[first + 2]
        if max(weaker[0], stronger[0]) < _INKED <= frames[first + 1, 0]:
            label = weaker[1:].argmax() + 1
            if label == stronger[1:].argmax() + 1 and weaker[label] + stronger[label] < 1.9:
                if weaker[label] > stronger[label]:
                    weaker, stronger = stronger, weaker
                moved = min(weaker[label], stronger[0])
                stronger[0], stronger[label] = stronger[0] - moved, stronger[label] + moved
                weaker[0], weaker[label] = weaker[0] + weaker[label], 0


@compiled
def counterparts(frames: Array, others: Array) -> Indices:
    """For each of `frames`, the index of the one among `others` that stands for the same place in the line.

    Two readings put a letter a frame or two apart, and averaging them as they lie would smear it. So they are paired
    by dynamic time warping, in which a blank frame is cheap to skip or repeat and a letter is dear.
    """
    band = 2 * _MOST_DRIFT + 1
    firsts = ((np.arange(len(frames)) + 0.5) * len(others) / len(frames)).astype(np.int64) - _MOST_DRIFT
    costs, origins = np.full((len(frames), band), np.inf), np.zeros((len(frames), band), np.int64)
    for row in range(len(frames)):
        for other in range(max(firsts[row], 0), min(firsts[row] + band, len(others))):
            place = other - firsts[row]
            least = np.inf if row else 0.0
            for step in range(3 if row else 0):
                before = place + firsts[row] - firsts[row - 1] - step
                if 0 <= before < band and other >= step:
                    cost = costs[row - 1, before] + (step != 1) * _SKIPPED_INK_COST * (1 - others[other - step // 2, 0])
                    if cost < least:
                        least, origins[row, place] = cost, before
            costs[row, place] = least + _distance(frames[row], others[other]) + 0.01 * abs(place - _MOST_DRIFT)
    place = costs[-1].argmin()
    for row in range(len(frames) - 1, -1, -1):
        firsts[row] += place
        place = origins[row, place]
    return firsts


@compiled
def _distance(frame: Array, other: Array) -> float:
    """The probability that has to move. Where either is blank, that is all that the other holds."""
    blanks = abs(frame[0] - other[0])
    if max(frame[0], other[0]) > 0.99:
        return float(2.5 * blanks)
    total = 0.5 * blanks
    for label in range(len(frame)):
        total += abs(frame[label] - other[label])
    return float(total)
