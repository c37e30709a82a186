"""The push/fold kernels of the CUDA backend."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends import costs
from gpueq.backends.cuda.device import DeviceArray
from gpueq.backends.cuda.launching import f64, i32, i64, u64
from gpueq.backends.cuda.model import CudaModel
from gpueq.backends.cuda.structs import struct_array_bytes
from gpueq.backends.dealing import RangeTables
from gpueq.backends.lookups import CLASS_LANES, class_lookups, hand_lookups
from gpueq.backends.pushfold import Cells, Game, Ledger, Playout, Round, TopUp, Totals, Training
from gpueq.cards.combos import CLASSES


class CudaPushFold(CudaModel):
    # The latest of each, with its copy on the card. A certificate's batches share theirs.
    _game: tuple[Game, DeviceArray] | None = None
    _ranges: tuple[RangeTables, DeviceArray] | None = None

    def ledger(self, game: Game, strategy: Ints, key: int) -> Ledger:
        return _CudaLedger(self, game, strategy, key)

    def playout(self, job: Playout) -> Ints:
        sums = self._gpu.zeros((job.game.nodes, 3, CLASSES), u64)
        strategy = self._gpu.upload(job.strategy, np.uint16)
        self._play(job.game, job.game.rotations, strategy, job.key, job.first, job.deals, sums)
        return self._gpu.download(sums).view(i64)

    def top_up(self, job: TopUp) -> Floats:
        gpu = self._gpu
        table = self._table(job.game, gpu.upload(job.strategy, np.uint16))
        if self._ranges is None or self._ranges[0] is not job.ranges:
            self._ranges = job.ranges, gpu.upload(struct_array_bytes(job.ranges), np.uint8)
        ranges = self._ranges[1]
        numbers = job.nodes, job.order, job.dealt_from, job.deals
        columns = [gpu.upload(column, i32) for column in numbers]
        columns.append(gpu.upload(job.keys, u64))
        sums = gpu.zeros((len(job.nodes), 3, CLASSES), f64)
        cost = job.deals.mean() * costs.top_up_cost(job.game.seats)
        for some, count in self._bursts(len(job.nodes), cost):
            items = *(column[some] for column in columns), i32(count)
            self._launch("top_up", count, CLASS_LANES, *table, ranges, *items, sums[some])
        return gpu.download(sums)

    def train(self, game: Game, training: Training, key: int, rounds: Sequence[Round]) -> None:
        gpu = self._gpu
        strategy, regrets, average, free = (gpu.upload(part, part.dtype) for part in training)
        sums = gpu.zeros((game.nodes, 3, CLASSES), u64)
        queued = 0.0
        for round_ in rounds:
            # Small rounds share a burst: waiting after each would leave the device idle.
            queued += round_.deals * costs.playout_cost(game.seats)
            if queued > self._burst_cost:
                gpu.synchronize()
                queued = 0.0
            self._play(game, game.rotations, strategy, key, round_.first, round_.deals, sums)
            weights = f64(round_.regret_weight / round_.deals), f64(round_.average_weight)
            state = sums, strategy, regrets, average
            blocks = -(-game.nodes * CLASSES // 128)
            self._launch("regrets", blocks, 128, i32(game.nodes), free, *weights, *state)
        for host, on_device in zip(training, (strategy, regrets, average), strict=False):
            host[:] = gpu.download(on_device)

    def _play(
        self,
        game: Game,
        rotations: Ints,
        strategy: DeviceArray,
        key: int,
        first: int,
        deals: int,
        sums: DeviceArray,
    ) -> None:
        table = *self._table(game, strategy), _nibbles(rotations), u64(key)
        for some, count in self._bursts(deals, costs.playout_cost(game.seats)):
            arguments = *table, i64(first + some.start), i32(count), sums
            self._launch("playout", -(-count // 32), CLASS_LANES, *arguments)

    def _table(self, game: Game, strategy: DeviceArray) -> tuple[Any, ...]:
        """The first arguments of both push/fold kernels. A game's payoffs are uploaded once."""
        if self._game is None or self._game[0] is not game:
            self._game = game, self._gpu.upload(game.payoffs, i32)
        tables = self._tables(hand_lookups), self._tables(class_lookups)
        seats = i32(game.seats), _nibbles(np.argsort(game.places))
        return *tables, *seats, self._game[1], strategy, i32(game.fold_varies)


class _CudaLedger(Ledger):
    def __init__(self, backend: CudaPushFold, game: Game, strategy: Ints, key: int) -> None:
        gpu = backend._gpu
        self._backend, self._game, self._key = backend, game, key
        self._strategy = gpu.upload(strategy, np.uint16)
        self._sums = gpu.zeros((game.nodes, 3, CLASSES), u64)
        self._moments = gpu.zeros((game.nodes, CLASSES, 8), f64)
        self._totals = gpu.zeros((4, game.nodes), f64)
        self._batches = 0

    def add(self, first: int, deals: int, rotations: Ints) -> Totals:
        backend, nodes = self._backend, self._game.nodes
        backend._play(self._game, rotations, self._strategy, self._key, first, deals, self._sums)
        batch = i32(nodes), self._strategy, self._sums, i32(self._batches % 2 == 0)
        backend._launch_warps("ledger", nodes, *batch, self._moments, self._totals)
        self._batches += 1
        return Totals(*backend._gpu.download(self._totals))

    def cells(self) -> Cells:
        return Cells.of(np.moveaxis(self._backend._gpu.download(self._moments), 2, 0))


def _nibbles(numbers: Ints) -> np.uint64:
    return u64(sum(number << 4 * index for index, number in enumerate(numbers.tolist())))
