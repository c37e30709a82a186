"""The push/fold kernels of the NumPy and Numba backends."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends.chunks import ChunkedBackend, cpu_kernel
from gpueq.backends.costs import ROUND_SHARE, model_cost, playout_cost, top_up_cost
from gpueq.backends.model import Modelled, ModelSpots
from gpueq.backends.pushfold import Cells, Game, Ledger, Playout, Round, TopUp, Totals, Training
from gpueq.cards.combos import CLASSES


class CpuPushFold(ChunkedBackend):
    def model(self, job: ModelSpots) -> Modelled:
        kernel = cpu_kernel(self.name, "model")
        cost = model_cost(job.seats)
        crew, parts = self.crew(cost * ROUND_SHARE if job.spots == 1 else 0), []
        for part in self._spread(lambda a, b: kernel(job, a, b, crew), job.spots, cost):
            parts.append(part)
            self.worked += job.cost * len(part.frequency)
        return Modelled(*map(np.concatenate, zip(*parts, strict=True)))

    def ledger(self, game: Game, strategy: Ints, key: int) -> Ledger:
        return _CpuLedger(self, game, strategy, key)

    def playout(self, job: Playout) -> Ints:
        new = partial(cpu_kernel(self.name, "playout", "Tally"), job)
        return self._add_up(new, job.deals, playout_cost(job.game.seats))[0]

    def top_up(self, job: TopUp) -> Floats:
        kernel = cpu_kernel(self.name, "top_up")
        cost = job.deals.mean() * top_up_cost(job.game.seats)
        sums = np.empty((len(job.nodes), 3, CLASSES))

        def deal(_: int, first: int, end: int) -> None:
            sums[first:end] = kernel(job, first, end)

        self._in_bites(deal, len(sums), cost)
        return sums

    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        step = cpu_kernel(self.name, "regrets")
        for round_ in rounds:
            sums = self.playout(Playout(game, training.strategy, key, round_.first, round_.deals))
            step(training, sums, round_)


class _CpuLedger(Ledger):
    def __init__(self, backend: CpuPushFold, game: Game, strategy: Ints, key: int) -> None:
        self._backend, self._game, self._strategy, self._key = backend, game, strategy, key
        self._moments, self._batches = np.zeros((8, *strategy.shape)), 0

    def add(self, first: int, deals: int, rotations: Ints) -> Totals:
        game = replace(self._game, rotations=rotations)
        sums = self._backend.playout(Playout(game, self._strategy, self._key, first, deals))
        totals = np.zeros((4, game.nodes))
        enter = cpu_kernel(self._backend.name, "ledger")
        enter(self._strategy, sums, self._batches % 2 == 0, self._moments, totals)
        self._batches += 1
        return Totals(*totals)

    def cells(self) -> Cells:
        return Cells.of(self._moments)
