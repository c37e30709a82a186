"""The CUDA backend: uploads a job, launches its kernel in short bursts, and downloads the sums."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from gpueq.arrays import Floats, Ints
from gpueq.backends import costs
from gpueq.backends.board_kinds import board_kinds
from gpueq.backends.contract import (
    TALLY,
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
from gpueq.backends.cuda.device import DeviceArray, Gpu
from gpueq.backends.cuda.structs import struct_array_bytes, struct_bytes
from gpueq.backends.lookups import class_lookups, hand_lookups, level_lookups
from gpueq.cards.combos import CLASSES

i32, i64, u64, f64 = np.int32, np.int64, np.uint64, np.float64

# A launch gets this much of the cost model's work for each multiprocessor. Even if one were no
# faster than a CPU core, that is far inside the 2 s after which Windows resets a display GPU.
_LAUNCH_SECONDS = 0.1
_BLOCKS_A_MULTIPROCESSOR = 16


class CudaBackend(Backend):
    name = "cuda"

    def __init__(self, device: int) -> None:
        super().__init__()
        self._gpu = Gpu(device)
        self._game: tuple[Game, DeviceArray] | None = None

    def matchups(self, job: Matchups) -> Ints:
        gpu, (items, players) = self._gpu, job.kinds.shape
        kinds, suits = gpu.upload(job.kinds, np.int16), gpu.upload(job.suits, np.uint8)
        tallies = gpu.zeros((items, players, TALLY), i64)
        for some, count in self._bursts(items, costs.matchup_cost(players, job.categories)):
            inputs = self._tables(board_kinds), kinds[some], suits[some], i32(count), i32(players)
            options = u64(job.dead), i32(job.categories)
            self._launch_warps("matchups", count * players, *inputs, *options, tallies[some])
        return gpu.download(tallies)

    def runouts(self, job: Runouts) -> Ints:
        gpu, (items, players) = self._gpu, job.hands.shape
        hands = gpu.upload(job.hands, np.int16)
        boards, dead = gpu.upload(job.boards, u64), gpu.upload(job.dead, u64)
        tallies = gpu.zeros((items, players, TALLY), i64)
        cost = players * costs.runout_cost(players, int(np.bitwise_count(job.boards).min()))
        for some, count in self._bursts(items, cost):
            inputs = self._tables(hand_lookups), hands[some], boards[some], dead[some]
            sizes = i32(count), i32(players)
            self._launch_warps("runouts", count * players, *inputs, *sizes, tallies[some])
        return gpu.download(tallies)

    def sweep(self, job: Sweep) -> Ints:
        gpu, (groups, group_size) = self._gpu, job.boards.shape
        times = np.ones_like(job.boards) if job.times is None else job.times
        tables = self._tables(hand_lookups), self._tables(level_lookups)
        hands = gpu.upload(job.hands, np.int16), i32(len(job.hands))
        options = gpu.upload(job.opponent, np.uint32), i32(job.categories), i32(job.bins)
        sums = gpu.zeros((groups, len(job.hands), job.columns), u64)
        tiles = -(-len(job.hands) // 256)
        cost = tiles * costs.sweep_cost(len(job.hands), 1326)  # of a board
        for part, size in self._bursts(group_size, cost):
            for some, count in self._bursts(groups, size * cost):
                boards = [gpu.upload(array[some, part], u64) for array in (job.boards, times)]
                slices = max(1, min(size, self._full_grid // (count * tiles)))
                shape = i32(count), i32(size), i32(slices)
                arguments = *tables, *boards, *shape, *hands, *options, sums[some]
                self._launch("sweep", count * slices * tiles, 256, *arguments)
        return gpu.download(sums).view(i64)

    def sample(self, job: Sample) -> Sampled:
        gpu, players = self._gpu, len(job.ranges.total)
        ranges = gpu.upload(struct_array_bytes(job.ranges), np.uint8), i32(players)
        known = self._tables(hand_lookups), *ranges, u64(job.board), u64(job.dead), u64(job.key)
        options = i32(job.deals), f64(job.scale), i32(job.by_hand)
        shapes = (players, TALLY), (), (job.deals if job.by_hand else 1, players, 3)
        outputs = [gpu.zeros((job.items, *shape), i64) for shape in shapes]
        for some, count in self._bursts(job.items, costs.deal_cost(players, job.deals)):
            items, out = (i64(job.first + some.start), i32(count)), [o[some] for o in outputs]
            self._launch_warps("sample", count, *known, *items, *options, *out)
        tallies, showdowns = gpu.download(outputs[0]), gpu.download(outputs[1])
        none = np.zeros((job.items, 0, players, 3), i64)
        return Sampled(tallies, showdowns, gpu.download(outputs[2]) if job.by_hand else none)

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

    def _tables(self, make: Callable[[], Sequence[Ints]]) -> DeviceArray:
        return self._gpu.resident(make.__name__, lambda: struct_bytes(make()))

    def _bursts(self, items: int, cost: float) -> Iterator[tuple[slice, int]]:
        """The items of each launch, and how many they are. `cost` is that of one item."""
        size = max(1, int(_LAUNCH_SECONDS * self._gpu.multiprocessors / cost))
        for first in range(0, items, size):
            if first:  # Launches must not queue up, or Ctrl-C would wait for them all.
                self._gpu.synchronize()
            self.check_stop()
            yield slice(first, min(first + size, items)), min(size, items - first)

    @property
    def _full_grid(self) -> int:
        return _BLOCKS_A_MULTIPROCESSOR * self._gpu.multiprocessors

    def _launch(self, kernel: str, blocks: int, threads: int, *arguments: Any) -> None:
        self._gpu.launch(kernel, min(blocks, self._full_grid), threads, *arguments)

    def _launch_warps(self, kernel: str, warps: int, *arguments: Any) -> None:
        self._launch(kernel, -(-warps // 4), 128, *arguments)


def _nibbles(numbers: Ints) -> np.uint64:
    return u64(sum(number << 4 * index for index, number in enumerate(numbers.tolist())))
