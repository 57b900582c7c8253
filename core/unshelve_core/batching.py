"""Joins the inputs of concurrent requests into batches of one shape."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Model = Callable[[Array], Array]


@dataclass(frozen=True)
class _Waiting:
    input: Array
    since: float = field(default_factory=time.monotonic)
    output: Future[Array] = field(default_factory=Future)


class Batcher:
    """Only inputs of one model and shape share a batch, so an output never depends on what else was waiting.

    A batch starts when it holds `most_values` numbers, or when its oldest input has waited `most_wait_seconds`.
    A model that runs out of memory raises MemoryError, which halves `most_values` for good.
    """

    def __init__(self, workers: int, most_values: int, most_wait_seconds: float) -> None:
        self.most_values = most_values
        self._most_wait_seconds = most_wait_seconds
        self._queues: dict[tuple[Model, tuple[int, ...]], deque[_Waiting]] = {}
        self._changed = threading.Condition()
        for _ in range(workers):
            threading.Thread(target=self._work, daemon=True).start()

    def run(self, model: Model, inputs: Sequence[Array]) -> list[Array]:
        waiting = [_Waiting(array) for array in inputs]
        with self._changed:
            for item in waiting:
                self._queues.setdefault((model, item.input.shape), deque()).append(item)
            self._changed.notify_all()
        return [item.output.result() for item in waiting]

    def _work(self) -> None:
        while True:
            self._compute(*self._next_batch())

    def _next_batch(self) -> tuple[Model, list[_Waiting]]:
        with self._changed:
            while True:
                self._changed.wait_for(lambda: self._queues)
                key, queue = min(self._queues.items(), key=lambda entry: entry[1][0].since)
                room = max(self.most_values // queue[0].input.size, 1)
                patience = queue[0].since + self._most_wait_seconds - time.monotonic()
                if len(queue) >= room or patience <= 0:
                    break
                self._changed.wait(patience)
            batch = [queue.popleft() for _ in range(min(room, len(queue)))]
            if not queue:
                del self._queues[key]
            return key[0], batch

    def _compute(self, model: Model, batch: list[_Waiting]) -> None:
        try:
            outputs = model(np.stack([item.input for item in batch]))
        except Exception as error:
            if isinstance(error, MemoryError) and (half := len(batch) // 2):
                self.most_values = min(self.most_values, half * batch[0].input.size)
                self._compute(model, batch[:half])
                self._compute(model, batch[half:])
            else:
                for item in batch:
                    item.output.set_exception(error)
        else:
            for item, output in zip(batch, outputs, strict=True):
                item.output.set_result(output)
