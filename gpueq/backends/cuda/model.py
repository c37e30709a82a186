"""The model solver on a GPU: a batch of spots goes up as payoffs, and comes down as charts.

The spots go through the stages together. A round is three launches and a check is four. After a
check the host reads what it found, and leaves the spots that are done out of the next launches.
"""

from typing import Any

import numpy as np

from gpueq.arrays import Bools, Floats, Ints
from gpueq.backends.costs import CHECK_SHARE, ROUND_SHARE, model_cost
from gpueq.backends.cuda.device import DeviceArray
from gpueq.backends.cuda.launching import LaunchingBackend, i32
from gpueq.backends.model import MOST_CORRECTIONS, Modelled, ModelSpots
from gpueq.backends.nodes import node_count, node_of
from gpueq.backends.situations import SITUATIONS, running_sums
from gpueq.cards.combos import CLASSES

f32 = np.float32

STARTING, CHECKING, PLAYING = range(3)  # the tasks of `model_nodes`
PLACE_FLOATS = 6272  # of work space for each ending; model.cuh checks it
# A warp scores a slice of so many classes, with a thread for each of their situations.
SLICE = 32 // SITUATIONS
SLICES = -(-CLASSES // SLICE)
SCORING_WARPS = 10  # in a block. With more, two blocks would leave a thread too few registers.
# Lists are cut into stretches until a multiprocessor has so many warps to score. That is four
# times what it holds at once, so that it is seldom left waiting for one long stretch.
_WARPS_A_MULTIPROCESSOR = 8 * SCORING_WARPS
_SHORTEST_STRETCH = 4  # endings, since each stretch starts by making every seat's factor
# The share of a card's memory that a batch's work space may take. Up to 16 streams have one each.
_MEMORY_SHARE = 1 / 32


class CudaModel(LaunchingBackend):
    def model(self, job: ModelSpots) -> Modelled:
        check_cost = CHECK_SHARE * model_cost(job.seats)
        fit = int(self._gpu.memory * _MEMORY_SHARE) // (4 * PLACE_FLOATS << job.seats)
        at_once = max(1, min(fit, int(self._burst_cost / check_cost)))
        parts = [
            self._solve(job, slice(first, first + at_once))
            for first in range(0, job.spots, at_once)
        ]
        if len(parts) == 1:
            return parts[0]
        return Modelled(*map(np.concatenate, zip(*parts, strict=True)))

    def _solve(self, job: ModelSpots, some: slice) -> Modelled:
        batch = _Batch(self, job, some)
        unsettled, played = np.arange(batch.spots), 0
        for rounds in job.stages:
            close = unsettled
            for _ in range(1 + MOST_CORRECTIONS):
                gain, is_corrected = batch.check(close)
                is_close, goes_on = gain <= job.goal, is_corrected & job.corrects
                unsettled = np.setdiff1d(unsettled, close[is_close & ~goes_on])
                if not len(close := close[is_close & goes_on]):
                    break
            if not len(unsettled):
                break
            batch.play(unsettled, played + 1, rounds)
            played += rounds
        else:
            batch.check(unsettled)
        self.worked += batch.spots * job.cost
        return batch.answers()


class _Batch:
    """Some spots' arrays on the device. `due` is always the indices of those to work on."""

    def __init__(self, backend: CudaModel, job: ModelSpots, some: slice) -> None:
        self._backend, self._gpu = backend, backend._gpu
        self.spots, self._seats, self._nodes = len(job.free[some]), job.seats, node_count(job.seats)

        def uploaded(*parts: Any) -> list[DeviceArray]:
            return [self._gpu.upload(part[some], part.dtype) for part in parts]

        work = self._gpu.zeros((self.spots, PLACE_FLOATS << job.seats), f32)
        lists = self._gpu.zeros((self.spots, 4, (1 << job.seats) + 1), i32)
        self._state = i32(job.seats), *uploaded(job.fold_varies), work, lists
        self._stakes = uploaded(job.by_depth, job.payoffs, job.split_pots, job.possible)
        self._tables, self._sums = backend._tables(_class_tables), backend._tables(_sliced_sums)
        self._cells = self._gpu.zeros((4, self.spots, self._nodes, CLASSES), f32)
        self._findings = self._gpu.zeros((self.spots, self._nodes, 3), f32)
        charts = *uploaded(job.free, job.start), self._cells, self._findings
        self._charts = self._tables, i32(self.spots), *charts
        self._choose(np.arange(self.spots))
        self._visit_nodes(STARTING)

    def check(self, due: Ints) -> tuple[Floats, Bools]:
        """Value each chart, and then correct it. Returns the most that a seat could have gained,
        and whether a cell was corrected."""
        self._backend.check_stop()
        self._choose(due)
        self._launch("model_beliefs", self._nodes, self._tables, i32(True))
        self._launch("model_prices", 1 + -(-(self._seats << self._seats) // 32), *self._stakes)
        self._score(rare_too=True)
        self._visit_nodes(CHECKING)
        gains, moves, _ = self._gpu.download(self._findings)[due].T
        by_seat = np.add.reduceat(gains, node_of(np.arange(self._seats), 0))
        return by_seat.max(axis=0), moves.any(axis=0)

    def play(self, due: Ints, first_round: int, rounds: int) -> None:
        self._choose(due)
        cost = len(due) * ROUND_SHARE * model_cost(self._seats)
        for some, _ in self._backend._bursts(rounds, cost):
            for step in range(some.start, some.stop):
                self._launch("model_beliefs", self._nodes, self._tables, i32(False))
                self._score(rare_too=False)
                self._visit_nodes(PLAYING, first_round + step, 0 if step else rounds)

    def answers(self) -> Modelled:
        """Each spot's latest check."""
        frequency, ev_all_in, ev_fold, likelihood = self._gpu.download(self._cells, pinned=True)
        margin = self._gpu.download(self._findings)[:, :, 2]
        return Modelled(frequency, ev_all_in, ev_fold, likelihood, margin)

    def _choose(self, due: Ints) -> None:
        self._count = len(due)
        self._batch = *self._state, self._gpu.upload(due, i32), i32(len(due))

    def _launch(self, kernel: str, warps_a_spot: int, *arguments: Any) -> None:
        self._backend._launch_warps(kernel, self._count * warps_a_spot, *self._batch, *arguments)

    def _score(self, rare_too: bool) -> None:
        wanted = -(-_WARPS_A_MULTIPROCESSOR * self._gpu.multiprocessors // (SLICES * self._count))
        stretches = min(wanted, (1 << self._seats) // _SHORTEST_STRETCH)
        warps = min(SCORING_WARPS, self._count * stretches)
        blocks = SLICES * -(-self._count * stretches // warps)
        arguments = *self._batch, self._sums, i32(rare_too), i32(stretches)
        self._backend._launch("model_scores", blocks, 32 * warps, *arguments)

    def _visit_nodes(self, task: int, round_: int = 0, rounds_off_the_path: int = 0) -> None:
        options = i32(task), i32(round_), i32(rounds_off_the_path)
        self._launch("model_nodes", self._nodes, *self._charts, *options)


def _class_tables() -> tuple[Any, ...]:
    sums = running_sums()
    return sums.matchups, sums.dealt, sums.good_hands, sums.margin_times, sums.order[:CLASSES]


def _sliced_sums() -> list[Floats]:
    """`held` and `chance` of the running sums, with a slice's classes and situations together."""
    sums = running_sums()
    return [
        np.moveaxis(table.reshape(*table.shape[:-1], -1, SLICE), -2, 0)[:SLICES]
        for table in (sums.held, sums.chance)
    ]
