"""A job for every CUDA kernel, at any size. Run as a module, it launches each on a small one."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from benchmarks.measuring import A, B, C
from gpueq.arrays import Ints
from gpueq.backends.board_kinds import HAND_KIND
from gpueq.backends.choice import choose_backend
from gpueq.backends.contract import Backend, Matchups, Runouts, Sweep, ThreeWay
from gpueq.cards.symmetry import distinct_boards
from gpueq.preflop.game.spot import Spot
from gpueq.showdown.exact import joint_deals
from gpueq.showdown.job import Job
from tests.backends import jobs, tree_jobs

EVERY_COMBO, RANDOM_HAND = np.arange(1326), np.ones(1326, np.int64)
SMALL = 2e-5  # of the full size: for the emulator and the sanitizers


class Run(NamedTuple):
    call: Callable[[Backend], Any]  # returns an array, or a tuple of arrays
    work: int
    unit: str
    # For floats, as a share of the largest in their array. Whole numbers must be equal.
    tolerance: float = 0


def assert_same(found: Any, expected: Any, tolerance: float) -> None:
    if isinstance(expected, tuple):
        for part, expected_part in zip(found, expected, strict=True):
            assert_same(part, expected_part, tolerance)
    elif tolerance and expected.dtype.kind == "f":
        largest = np.nanmax(np.abs(expected), initial=0)
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * largest)
    else:
        np.testing.assert_array_equal(found, expected)


def _sized(full: int, scale: float) -> int:
    return max(2, int(full * scale))


def _deals(ranges: list[str], board: str, count: int) -> Ints:
    return next(joint_deals(Job.parse(ranges, board), 1 << 20))[:count]


def matchups(scale: float) -> Run:
    hands = _deals([A, B], "", _sized(100_000, scale))
    suits = np.arange(len(hands)) * 4 % 5
    job = Matchups(HAND_KIND[suits[:, None], hands], suits)
    return Run(lambda on: on.matchups(job), len(hands), "parts")


def three_way(scale: float) -> Run:
    job = ThreeWay(HAND_KIND[0][_deals([A, B, C], "", _sized(100_000, scale))], 0)
    return Run(lambda on: on.three_way(job), len(job.kinds), "parts")


def runouts(scale: float) -> Run:
    hands = _deals([A, B], "Ks7h2d", _sized(100_000, scale))
    flop = jobs.mask(["Ks", "7h", "2d"])
    job = Runouts(hands, np.full(len(hands), flop), np.zeros(len(hands), int))
    return Run(lambda on: on.runouts(job), 990 * len(hands), "showdowns")


def sweep(scale: float) -> Run:
    boards = distinct_boards(5)[0][None, : _sized(134_459, scale)]
    job = Sweep(boards, EVERY_COMBO, RANDOM_HAND * 999_999, categories=True)
    return Run(lambda on: on.sweep(job), boards.size, "boards")


def pick_rows(scale: float) -> Run:
    job = Sweep(
        distinct_boards(5)[0][: _sized(1000, scale), None], EVERY_COMBO, RANDOM_HAND, bins=4
    )
    weights = np.random.default_rng(1).integers(4, size=(len(job.boards), 1326), dtype=np.uint8)
    rows = int(np.count_nonzero(weights))
    return Run(lambda on: on.sweep_rows(job, weights), rows, "swept rows")


def sample(scale: float) -> Run:
    job = replace(
        jobs.sample(["random"] * 9, items=_sized(50_000, scale), deals=128), by_hand=False
    )
    return Run(lambda on: on.sample(job), job.items * job.deals, "nine-player deals")


def playout(scale: float) -> Run:
    job = jobs.playout(9, False, _sized(4_000_000, scale))
    return Run(lambda on: on.playout(job), job.deals, "nine-handed deals")


def top_up(scale: float) -> Run:
    one = jobs.top_up([A, B, "TT+", None, *["random"] * 5], 3, 0b111, 400)
    rows = np.zeros(_sized(4000, scale), int)
    columns = {name: getattr(one, name)[rows] for name in ("nodes", "order", "dealt_from", "deals")}
    job = replace(one, keys=np.arange(len(rows), dtype=np.uint64), **columns)
    return Run(lambda on: on.top_up(job), 400 * len(rows), "nine-handed deals", tolerance=1e-4)


def regrets(scale: float) -> Run:
    def train(on: Backend) -> Any:
        game, state, key, rounds = jobs.training(6, _sized(100_000, scale))
        on.train(game, state, key, rounds)
        return state.regrets

    return Run(train, 3, "rounds of training")


def ledger(scale: float) -> Run:
    batches = [_sized(200_000, scale)] * 4
    return Run(lambda on: jobs.audited(on, 6, batches), len(batches), "batches", tolerance=1e-6)


def model(scale: float) -> Run:
    """At full size it only values charts: among so many cells, rounding would tip some rounds."""
    job = jobs.model(9, spots=132) if scale == 1 else jobs.model(3, stages=1)
    return Run(lambda on: on.model(job), job.spots, "charts valued", tolerance=5e-3)


def tree(scale: float) -> Run:
    """One round, and a valuing. With more rounds, rounding would tip some cells."""
    spots = [Spot((20,) * 9, raises=True, bb_ante=1)] * 4 if scale == 1 else [tree_jobs.TINY]

    def grow(on: Backend) -> Any:
        return tuple(tree_jobs.grown(on, spots, rounds=1).values())

    return Run(grow, len(spots), "trees planted, stepped and valued", tolerance=5e-3)


def tree_playout(scale: float) -> Run:
    spot = Spot((20,) * 9, raises=True, bb_ante=1) if scale == 1 else tree_jobs.PRIZES
    job = tree_jobs.playout(spot, _sized(1_000_000, scale))[0]
    return Run(lambda on: on.tree_playout(job), job.deals, "deals with raises")


KERNELS = {
    run.__name__: run
    for run in (
        *(matchups, three_way, runouts, sweep, pick_rows, sample),
        *(playout, top_up, regrets, ledger, model, tree, tree_playout),
    )
}

if __name__ == "__main__":
    for make in KERNELS.values():
        make(SMALL).call(choose_backend("cuda"))
