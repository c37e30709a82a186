"""The raise trees' kernels on the NumPy and Numba backends."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import numpy as np

from gpueq.arrays import Floats, Ints, aligned_zeros
from gpueq.backends.chunks import ChunkedBackend, cpu_kernel
from gpueq.backends.costs import tree_playout_cost, tree_round_cost
from gpueq.backends.lookups import CLASS_LANES
from gpueq.backends.tree import (
    LATEST,
    MEAN,
    Due,
    Forest,
    Growth,
    Played,
    TreePlayout,
    Valued,
    by_level,
    everything_in,
    new_work,
)
from gpueq.backends.tree_tables import tree_tables
from gpueq.cards.combos import CLASSES

# For a thread at once. Each is about a tenth of a millisecond's work.
_FEWEST_TURNS, _FEWEST_FLOPS, _FEWEST_ENDINGS = 100, 2, 16


class CpuTrees(ChunkedBackend):
    def grow(self, forest: Forest, start: Floats, flop_rows: int) -> Growth:
        return _CpuGrowth(self, forest, start, flop_rows)

    def tree_playout(self, job: TreePlayout) -> Played:
        new = partial(_TreeTally, cpu_kernel(self.name, "tree_playout"), job)
        return Played(*self._add_up(new, job.deals, tree_playout_cost(job.tree.payoffs.shape[2])))


class _TreeTally:
    def __init__(
        self, kernel: Callable[[TreePlayout, int, int, Played], None], job: TreePlayout
    ) -> None:
        rows = len(job.tree.seat), len(job.tree.leads)
        self._kernel, self._job = kernel, job
        self._sums = Played(*(aligned_zeros((count, CLASS_LANES), np.int64) for count in rows))

    def add(self, first: int, end: int) -> None:
        self._kernel(self._job, first, end, self._sums)

    def sums(self) -> Played:
        return self._sums


class _CpuGrowth(Growth):
    def __init__(self, backend: CpuTrees, forest: Forest, start: Floats, flop_rows: int) -> None:
        self._backend, self._forest = backend, forest
        self._kernels = import_module(f"gpueq.backends.{backend.name}.tree")
        self._work = new_work(forest, start, flop_rows)
        self._charts = aligned_zeros((2, *self._work.strategy.shape), np.float32)

    def play(self, rounds: list[Due], slipping: float) -> None:
        for due in rounds:
            self._round(due, self._work.strategy, self._work.strategy, slipping, learns=True)

    def average(self) -> Floats:
        return self._work.average[:, :, :CLASSES].copy()

    def bonus(self) -> Floats:
        return self._work.bonus[MEAN, :, :, :CLASSES].copy()

    def value(self, chart: Floats, believed: Floats) -> Valued:
        work, every = self._work, everything_in(self._forest)
        self._charts[0, :, :CLASSES], self._charts[1, :, :CLASSES] = chart, believed
        self._round(every, self._charts[0], self._charts[1], 0, learns=False)
        return Valued(
            work.values[:, :CLASSES].copy(), work.arrivals[:, :CLASSES].copy(), work.mass.copy()
        )

    def _round(
        self, due: Due, chart: Floats, believed: Floats, slipping: float, learns: bool
    ) -> None:
        kernels, tables, forest, work = self._kernels, tree_tables(), self._forest, self._work
        crew = self._backend.crew(tree_round_cost(len(due.endings), 0))  # that of its main step
        crew.check_stop()
        levels = by_level(forest, due.turns) if crew.size > 1 else [due.turns]
        slips, bonus = np.float32(slipping), work.bonus[LATEST if learns else MEAN]

        def share(items: Ints, fewest: int, step: Callable[..., None], *more: object) -> None:
            def on_some(_: int, first: int, end: int) -> None:
                step(items[first:end], *more)

            crew.share(on_some, len(items), fewest, len(items))

        ranges = partial(kernels.ranges, tables, forest, work, believed)
        for turns in levels:
            share(turns, _FEWEST_TURNS, ranges, slips, learns)
        share(due.flops, _FEWEST_FLOPS, partial(kernels.flops, tables, forest, work))
        share(due.endings, _FEWEST_ENDINGS, partial(kernels.endings, tables, forest, work), bonus)
        for turns in reversed(levels):
            share(turns, _FEWEST_TURNS, partial(kernels.values, forest, work, chart), learns)
