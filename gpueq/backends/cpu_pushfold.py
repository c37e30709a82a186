"""The push/fold kernels of the NumPy and Numba backends."""

from collections.abc import Sequence

from gpueq.arrays import Floats, Ints
from gpueq.backends.chunks import ChunkedBackend, cpu_kernel, joined
from gpueq.backends.costs import (
    playout_cost,
    top_up_cost,
)
from gpueq.backends.pushfold import Game, Playout, Round, TopUp, Training


class CpuPushFold(ChunkedBackend):
    def playout(self, job: Playout) -> Ints:
        kernel = cpu_kernel(self.name, "playout")
        parts = self._spread(
            lambda a, b: kernel(job, a, b), job.deals, playout_cost(job.game.seats)
        )
        sums: Ints = next(parts)
        for part in parts:
            sums += part
        return sums

    def top_up(self, job: TopUp) -> Floats:
        kernel = cpu_kernel(self.name, "top_up")
        cost = job.deals * top_up_cost(job.game.seats)
        return joined(self._spread(lambda a, b: kernel(job, a, b), len(job.nodes), cost))

    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        step = cpu_kernel(self.name, "regrets")
        for round_ in rounds:
            sums = self.playout(Playout(game, training.strategy, key, round_.first, round_.deals))
            step(training, sums, round_)
