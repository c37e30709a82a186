"""Running a CPU kernel in short chunks, on some threads."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpueq.backends.contract import Backend

T = TypeVar("T")

# In the cost model's seconds. Short, for a prompt Ctrl-C and, in NumPy, for small temporaries.
LONGEST_CHUNK = {"numba": 0.05, "numpy": 0.001}
_WORTH_A_THREAD = 0.001


class ChunkedBackend(Backend):
    def __init__(self, name: str, threads: int) -> None:
        super().__init__()
        self.name, self.threads = name, threads

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.threads, "gpueq")

    def _spread(self, work: Callable[[int, int], T], items: int, cost: float) -> Iterator[T]:
        """`work(first, end)` over all the items, in order. `cost` is that of one item."""
        threads = max(1, min(self.threads, int(items * cost / _WORTH_A_THREAD)))
        turns = 1 + int(items * cost / threads / LONGEST_CHUNK[self.name])
        size = max(1, -(-items // (turns * threads)))
        running: deque[Future[T]] = deque()
        try:
            for first in range(0, items, size):
                self.check_stop()
                if threads == 1:
                    yield work(first, min(first + size, items))
                    continue
                running.append(self._pool.submit(work, first, min(first + size, items)))
                if len(running) > 2 * threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@cache
def cpu_kernel(backend: str, name: str) -> Any:
    return getattr(import_module(f"gpueq.backends.{backend}.{name}"), name)


def joined(parts: Iterator[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(list(parts))
