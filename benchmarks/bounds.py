"""The bounds that bytes, arithmetic and the host's time set on the aims for an H100."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

import gpueq
from benchmarks import aims, card_work
from benchmarks.host import ON_GPU, Counted, counted
from benchmarks.measuring import short, table
from benchmarks.shadow import Call, Stopwatch
from gpueq.arrays import Floats
from gpueq.backends.choice import choose_backend
from gpueq.backends.tree import everything_in
from gpueq.preflop.game.spot import Spot
from gpueq.preflop.solvers import model

# An H100 SXM, a second, in the order of a count of work. Each of its 132 multiprocessors does 128
# operations and reads 128 bytes in a tick of 1.98 GHz.
PEAKS = np.array([132 * 128 * 1.98e9, 132 * 128 * 1.98e9, 3.35e12])
PCIE = 64e9  # bytes a second, each way
CORES = 16
_PUSH_FOLD_SPOTS, _RAISE_SPOTS = 66, 3


class Tally:
    """The work of the calls that a job makes."""

    def __init__(self) -> None:
        self.work = np.zeros(3)
        self._game: Any = None

    def __call__(self, call: Call) -> None:
        match call.name, call.arguments:
            case "model", [job]:
                for spot, stages in enumerate(call.stages):
                    chart = call.answer.frequency[spot]
                    self.work += card_work.model_work(job, spot, chart, stages)
            case "ledger", [game, *_]:
                self._game = game
            case "add", [_, deals, rotations]:
                self.work += card_work.deals_work(deals, rotations.sum())
                self.work += card_work.ledger_work(self._game)
            case "top_up", [job]:
                self.work += card_work.deals_work(job.deals.sum(), heroes=1)
            case "play", [rounds, _]:
                self.work += sum(_tree_round(call.on_cpu, due) for due in rounds)
            case "value", _:
                self.work += _tree_round(call.on_cpu, everything_in(call.on_cpu._forest))


def _tree_round(growth: Any, due: Any) -> Floats:
    """With the ranges as the call left them."""
    work = growth._work
    return card_work.tree_work(growth._forest, len(work.flop_regrets), work.ranges, due)


def _column(aim: float, job: Callable[[], object], spots: int, builds: Path) -> list[str]:
    tally = Tally()
    host = counted(job, builds, tally)
    amounts = np.array([*tally.work, 1e6 * max(host.up_mb, host.down_mb)]) / spots
    on_card = amounts / [*PEAKS, PCIE]
    units = [(1e9, " G"), (1e9, " GB"), (1e6, " MB"), (1e6, " MB")]
    cells = [
        f"{amount / unit:,.{1 if amount < 100 * unit else 0}f}{name}: {short(time)}"
        for amount, time, (unit, name) in zip(amounts, on_card, units, strict=True)
    ]
    alone, parquet = host.seconds.host / spots, host.parquet / spots
    shared = parquet + (alone - parquet) / CORES
    return [
        *cells,
        f"{host.launches / spots:,.0f}",
        short(alone),
        short(parquet) if parquet else "none",
        short(shared),
        f"**{short(max(*on_card, shared))}**",
        short(aim),
        short(host.seconds.kernels / spots),
    ]


def _solving(spots: list[Spot]) -> Callable[[], object]:
    return lambda: aims.solved(spots, choose_backend("cuda"))


def report() -> list[str]:
    push_fold, raises = aims.push_fold_spots(_PUSH_FOLD_SPOTS), aims.raise_spots(_RAISE_SPOTS)
    depths = [spot.stacks[0] for spot in push_fold[::5]]

    def warm_up() -> None:
        gpueq.charts([2, 3, 6, 9], 3, **ON_GPU)
        _solving(aims.raise_spots(1, seats=3))()

    with tempfile.TemporaryDirectory() as folder:
        builds = Path(folder)
        counted(warm_up, builds)
        pack = _column(aims.PACK_SECONDS, lambda: gpueq.charts(**ON_GPU), 1, builds)
        before, after = Stopwatch(), Stopwatch()
        with (
            mock.patch.object(model, "_job", before.timing(model._job)),
            mock.patch.object(model, "_solution", after.timing(model._solution)),
        ):
            pushed = _column(
                1 / aims.PUSH_FOLD_A_SECOND, _solving(push_fold), len(push_fold), builds
            )
        raised = _column(1 / aims.WITH_RAISES_A_SECOND, _solving(raises), len(raises), builds)
        packed = counted(lambda: gpueq.charts(9, depths, audit=False, **ON_GPU), builds)
        steps = _model_steps(builds)
    header = "", "The default pack", "A push/fold spot", "A spot with raises"
    return [
        "## The aims for an H100",
        METHOD,
        table(header, zip(ROWS, pack, pushed, raised, strict=True)),
        LIMITS,
        f"Of a push/fold spot's host time, its decisions and payoffs take "
        f"{short(before.seconds / len(push_fold))}, and its solution's figures take "
        f"{short(after.seconds / len(push_fold))}. The rest is launches, copies, and a last look "
        f"at the chart. {_in_a_pack(packed, len(depths))}",
        steps,
    ]


def _in_a_pack(packed: Counted, spots: int) -> str:
    return (
        "In a pack the spot also becomes 86,000 rows, and its host time is then "
        f"{short(packed.seconds.host / spots)}, of which Parquet takes "
        f"{short(packed.parquet / spots)}."
    )


def _model_steps(builds: Path) -> str:
    calls: list[Call] = []
    counted(_solving([Spot((20,) * 9)]), builds, calls.append)
    steps = card_work.model_steps(calls[0].arguments[0], 0, calls[0].answer.frequency[0])
    check, round_ = (step[card_work.MOVED] / 1e6 for step in steps)
    return (
        f"At nine seats and 20 bb, a round of the model moves {round_:.1f} MB in the card's "
        f"memory, and a check of every ending moves {check:.1f} MB."
    )


ROWS = (
    "Arithmetic, in operations",
    "Bytes read through the L1 caches",
    "Bytes moved in the card's memory",
    "Bytes over PCIe, the busier way",
    "Launches",
    "The host, on one thread",
    "Of that, Parquet, which one thread writes",
    f"The host, with the rest shared out over {CORES} cores",
    "**The bound**",
    "The aim",
    "Numba's kernels, on one thread",
)
METHOD = (
    "**No GPU ran this.** Each time on the card is a count over an H100's peak rate: 33 trillion "
    "operations and 33 TB from the L1 caches a second, 3.35 TB from its memory, and 64 GB over "
    "PCIe. [`card_work.py`](../benchmarks/card_work.py) does the counting, on the calls of a real "
    "run. The host's times are measured, as in [host.md](host.md), so they go with this "
    "machine's speed, which Numba's row shows. The two kinds of spot are nine-handed, with no "
    f"audit: {_PUSH_FOLD_SPOTS} of push/fold from 2 to 20 bb in one batch, and "
    f"{_RAISE_SPOTS} with raises and a big-blind ante from 15 to 25 bb in another."
)
LIMITS = (
    "A bound is the largest time above it, with the host on all its cores. With such a host no run "
    "can beat it, and a real one will be slower. Kernels seldom reach half of a peak, and what "
    "misses the L1 cache comes several times more slowly from L2. Threads share Python's lock, "
    "which they hold for each launch, each small array and the growing of a tree, so the host's "
    "real time lies between that on one thread and that on all."
)
