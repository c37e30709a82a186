"""The push/fold kernels of the CUDA backend."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends import costs
from gpueq.backends.cuda.device import DeviceArray
from gpueq.backends.cuda.launching import LaunchingBackend, f64, i32, i64, u64
from gpueq.backends.cuda.structs import struct_array_bytes
from gpueq.backends.lookups import class_lookups, hand_lookups
from gpueq.backends.pushfold import Game, Playout, Round, TopUp, Training
from gpueq.cards.combos import CLASSES


class CudaPushFold(LaunchingBackend):
    _game: tuple[Game, DeviceArray] | None = None

    def playout(self, job: Playout) -> Ints:
        sums = self._gpu.zeros((job.game.nodes, 3, CLASSES), u64)
        strategy = self._gpu.upload(job.strategy, np.uint16)
        self._play(job.game, strategy, job.key, job.first, job.deals, sums)
        return self._gpu.download(sums).view(i64)

    def top_up(self, job: TopUp) -> Floats:
        gpu = self._gpu
        table = self._table(job.game, gpu.upload(job.strategy, np.uint16))
        ranges = gpu.upload(struct_array_bytes(job.ranges), np.uint8)
        columns = [gpu.upload(column, i32) for column in (job.nodes, job.order, job.dealt_from)]
        columns.append(gpu.upload(job.keys, u64))
        sums = gpu.zeros((len(job.nodes), 3, CLASSES), f64)
        cost = job.deals * costs.top_up_cost(job.game.seats)
        for some, count in self._bursts(len(job.nodes), cost):
            items = *(column[some] for column in columns), i32(count), i32(job.deals)
            self._launch("top_up", count, 192, *table, ranges, *items, sums[some])
        return gpu.download(sums)

    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        gpu = self._gpu
        strategy, regrets, average, free = (gpu.upload(part, part.dtype) for part in training)
        sums = gpu.zeros((game.nodes, 3, CLASSES), u64)
        for round_ in rounds:
            self._play(game, strategy, key, round_.first, round_.deals, sums)
            weights = f64(round_.regret_weight / round_.deals), f64(round_.average_weight)
            state = sums, strategy, regrets, average
            blocks = -(-game.nodes * CLASSES // 128)
            self._launch("regrets", blocks, 128, i32(game.nodes), free, *weights, *state)
        for host, on_device in zip(training, (strategy, regrets, average), strict=False):
            host[:] = gpu.download(on_device)

    def _play(
        self, game: Game, strategy: DeviceArray, key: int, first: int, deals: int, sums: DeviceArray
    ) -> None:
        table = *self._table(game, strategy), _nibbles(game.rotations), u64(key)
        for some, count in self._bursts(deals, costs.playout_cost(game.seats)):
            arguments = *table, i64(first + some.start), i32(count), sums
            self._launch("playout", -(-count // 32), 192, *arguments)

    def _table(self, game: Game, strategy: DeviceArray) -> tuple[Any, ...]:
        """The first arguments of both push/fold kernels. A game's payoffs are uploaded once."""
        if self._game is None or self._game[0] is not game:
            self._game = game, self._gpu.upload(game.payoffs, i32)
        tables = self._tables(hand_lookups), self._tables(class_lookups)
        seats = i32(game.seats), _nibbles(np.argsort(game.places))
        return *tables, *seats, self._game[1], strategy, i32(game.fold_varies)


def _nibbles(numbers: Ints) -> np.uint64:
    return u64(sum(number << 4 * index for index, number in enumerate(numbers.tolist())))
