from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from unshelve_core.batching import Batcher


class Doubler:
    def __init__(self, most_lines=100):
        self.shapes, self.most_lines = [], most_lines

    def __call__(self, batch):
        if len(batch) > self.most_lines:
            raise MemoryError
        self.shapes.append(batch.shape)
        return 2 * batch


def line(value, width=4):
    return np.full(width, value, np.float32)


def test_lines_of_concurrent_requests_share_a_batch_and_each_gets_its_own_back():
    model, batcher = Doubler(), Batcher(workers=1, most_values=16, most_wait_seconds=60)
    with ThreadPoolExecutor(4) as threads:
        outputs = list(threads.map(lambda value: batcher.run(model, [line(value)])[0][0], range(4)))
    assert outputs == [0, 2, 4, 6]
    assert model.shapes == [(4, 4)]


def test_lines_are_batched_by_width_and_a_batch_that_is_not_full_starts_after_the_wait():
    model = Doubler()
    outputs = Batcher(1, 1000, 0.01).run(model, [line(1), line(2, width=8), line(3)])
    assert [output[0] for output in outputs] == [2, 4, 6]
    assert sorted(model.shapes) == [(1, 8), (2, 4)]


def test_running_out_of_memory_shrinks_the_batch():
    batcher = Batcher(1, 32, 0)
    outputs = batcher.run(Doubler(most_lines=2), [line(value) for value in range(8)])
    assert [output[0] for output in outputs] == list(range(0, 16, 2))
    assert batcher.most_values == 8


def test_a_line_that_fails_alone_fails_its_request_and_no_later_one():
    batcher = Batcher(1, 32, 0)
    with pytest.raises(MemoryError):
        batcher.run(Doubler(most_lines=0), [line(1)])
    assert batcher.run(Doubler(), [line(1)])[0][0] == 2
