"""Running a CPU kernel in short chunks, on some threads."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpueq.arrays import Ints
from gpueq.backends.contract import Backend
from gpueq.backends.crew import Crew

T = TypeVar("T")

# In the cost model's seconds. Short, for a prompt Ctrl-C and, in NumPy, for small temporaries.
LONGEST_CHUNK = {"numba": 0.05, "numpy": 0.001}
_WORTH_A_THREAD = 0.001
_WORTH_SHARING = 0.0003  # for each thread, which takes a third as long to wake


class Tally(Protocol):
    """What a kernel of real deals is made into for one job."""

    def add(self, first: int, end: int) -> None: ...

    def sums(self) -> Sequence[Ints]: ...


class ChunkedBackend(Backend):
    def __init__(self, name: str, threads: int) -> None:
        super().__init__()
        self.name, self.threads = name, threads

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.threads, "gpueq")

    @cached_property
    def _helpers(self) -> ThreadPoolExecutor:
        """The threads that work beside the caller's."""
        return ThreadPoolExecutor(self.threads - 1, "gpueq-helper")

    def meanwhile(self, work: Callable[[], T]) -> Future[T]:
        return self._helpers.submit(work) if self.threads > 1 else super().meanwhile(work)

    def crew(self, cost: float) -> Crew:
        """For steps that cost about so much each."""
        size = min(self.threads, int(cost / _WORTH_SHARING))
        return Crew(self.check_stop, size, self._helpers) if size > 1 else Crew(self.check_stop)

    def _in_bites(self, work: Callable[[int, int, int], None], items: int, cost: float) -> None:
        """`work(member, first, end)` over all the items, in any order. `cost` is that of one."""
        most = 1 + int(LONGEST_CHUNK[self.name] / cost)
        crew = self.crew(items * cost * _WORTH_SHARING / _WORTH_A_THREAD)
        crew.share(work, items, 1 + int(_WORTH_A_THREAD / cost), most)

    def _add_up(self, new: Callable[[], Tally], deals: int, cost: float) -> list[Ints]:
        """The sums over all the deals, of which each thread keeps a tally of its own."""
        tallies = {0: new()}

        def add(member: int, first: int, end: int) -> None:
            if member not in tallies:
                tallies[member] = new()
            tallies[member].add(first, end)

        self._in_bites(add, deals, cost)
        sums, *others = (tally.sums() for tally in tallies.values())
        for other in others:
            for total, more in zip(sums, other, strict=True):
                total += more
        return list(sums)

    def _spread(self, work: Callable[[int, int], T], items: int, cost: float) -> Iterator[T]:
        """`work(first, end)` over all the items, in order. `cost` is that of one item."""
        threads = max(1, min(self.threads, items, int(items * cost / _WORTH_A_THREAD)))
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
def cpu_kernel(backend: str, name: str, entry: str = "") -> Any:
    return getattr(import_module(f"gpueq.backends.{backend}.{name}"), entry or name)


def joined(parts: Iterator[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(list(parts))
