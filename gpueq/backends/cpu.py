"""The NumPy and Numba backends: the same kernels by name, run in short chunks on some threads."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpueq.arrays import Floats, Ints
from gpueq.backends.contract import (
    Backend,
    Game,
    Matchups,
    Playout,
    Round,
    Runouts,
    Sample,
    Sampled,
    Sweep,
    TopUp,
    Training,
)
from gpueq.backends.costs import (
    deal_cost,
    matchup_cost,
    playout_cost,
    runout_cost,
    sweep_cost,
    top_up_cost,
)

T = TypeVar("T")

# In the cost model's seconds. Short, for a prompt Ctrl-C and, in NumPy, for small temporaries.
_LONGEST_CHUNK = {"numba": 0.05, "numpy": 0.001}
_WORTH_A_THREAD = 0.001


class CpuBackend(Backend):
    def __init__(self, name: str, threads: int) -> None:
        super().__init__()
        self.name, self.threads = name, threads

    def matchups(self, job: Matchups) -> Ints:
        kernel = _kernel(self.name, "matchups")
        items, players = job.kinds.shape
        cost = matchup_cost(players, job.categories)
        return _joined(self._spread(lambda a, b: kernel(job, a, b), items, cost))

    def runouts(self, job: Runouts) -> Ints:
        kernel = _kernel(self.name, "runouts")
        items, players = job.hands.shape
        cost = runout_cost(players, int(np.bitwise_count(job.boards).min()))
        return _joined(self._spread(lambda a, b: kernel(job, a, b), items, cost))

    def sweep(self, job: Sweep) -> Ints:
        kernel = _kernel(self.name, "sweep")
        groups, boards = job.boards.shape
        cost = sweep_cost(len(job.hands), int(np.count_nonzero(job.opponent)))
        times = np.ones_like(job.boards) if job.times is None else job.times
        sums = np.zeros((groups, len(job.hands), job.columns), np.int64)

        def some_groups(a: int, b: int) -> None:
            kernel(replace(job, boards=job.boards[a:b], times=times[a:b]), sums[a:b])

        def some_boards(a: int, b: int) -> Ints:
            part = np.zeros_like(sums)
            kernel(replace(job, boards=job.boards[:, a:b], times=times[:, a:b]), part)
            return part

        if groups >= self.threads and boards * cost <= 4 * _LONGEST_CHUNK[self.name]:
            deque(self._spread(some_groups, groups, boards * cost), maxlen=0)
        else:
            for part in self._spread(some_boards, boards, groups * cost):
                sums += part
        return sums

    def sample(self, job: Sample) -> Sampled:
        kernel = _kernel(self.name, "sample")
        cost = deal_cost(len(job.ranges.total), job.deals)
        parts = self._spread(lambda a, b: kernel(job, a, b), job.items, cost)
        return Sampled(*map(np.concatenate, zip(*parts, strict=True)))

    def playout(self, job: Playout) -> Ints:
        kernel = _kernel(self.name, "playout")
        parts = self._spread(
            lambda a, b: kernel(job, a, b), job.deals, playout_cost(job.game.seats)
        )
        sums: Ints = next(parts)
        for part in parts:
            sums += part
        return sums

    def top_up(self, job: TopUp) -> Floats:
        kernel = _kernel(self.name, "top_up")
        cost = job.deals * top_up_cost(job.game.seats)
        return _joined(self._spread(lambda a, b: kernel(job, a, b), len(job.nodes), cost))

    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        step = _kernel(self.name, "regrets")
        for round_ in rounds:
            sums = self.playout(Playout(game, training.strategy, key, round_.first, round_.deals))
            step(training, sums, round_)

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.threads, "gpueq")

    def _spread(self, work: Callable[[int, int], T], items: int, cost: float) -> Iterator[T]:
        """`work(first, end)` over all the items, in order. `cost` is that of one item."""
        threads = max(1, min(self.threads, int(items * cost / _WORTH_A_THREAD)))
        turns = 1 + int(items * cost / threads / _LONGEST_CHUNK[self.name])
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
def _kernel(backend: str, name: str) -> Any:
    return getattr(import_module(f"gpueq.backends.{backend}.{name}"), name)


def _joined(parts: Iterator[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(list(parts))
