"""On a GPU: every kernel against the CPU's answers, then timed. `python -m benchmarks.gpu`."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import gpueq
from benchmarks.measuring import RESULTS, A, B, page, seconds, short, table, verdict
from gpueq.backends.board_kinds import HAND_KIND
from gpueq.backends.choice import choose_backend
from gpueq.backends.contract import Backend, Matchups, Runouts, Sweep
from gpueq.cards.notation import parse_range
from gpueq.cards.symmetry import distinct_boards
from gpueq.showdown.exact import joint_deals
from gpueq.showdown.job import Job
from tests.backends import jobs
from tests.gpu.double import emulated_gpu

Run = Callable[[Backend], Any]


def runs(scale: float) -> Iterator[tuple[str, Run, str, Callable[[Any], int]]]:
    """Each kernel, a run of it, the unit of its work, and how much work an answer stands for."""

    def sized(full: int) -> int:
        return max(2, int(full * scale))

    job = Job.parse([A, B], "Ks7h2d")
    hands = next(joint_deals(job, 1 << 20))[: sized(100_000)]
    parts = Matchups(HAND_KIND[0][hands], np.zeros(len(hands), int))
    yield "matchups", lambda on: on.matchups(parts), "parts", len
    flops = Runouts(hands, np.full(len(hands), job.board), np.zeros(len(hands), int))
    yield "runouts", lambda on: on.runouts(flops), "showdowns", lambda found: 990 * len(found)
    boards = distinct_boards(5)[0][None, : sized(134_459)]
    sweep = Sweep(boards, np.arange(1326), parse_range("random").whole_weights, categories=True)
    yield "sweep", lambda on: on.sweep(sweep), "boards", lambda _: boards.size
    nine = replace(jobs.sample(["random"] * 9, items=sized(50_000), deals=128), by_hand=False)
    yield "sample", lambda on: on.sample(nine).showdowns, "nine-player showdowns", np.sum
    yield "sample", lambda on: on.sample(nine).tallies, "items, with their tallies", len
    playout = jobs.playout(9, False, sized(4_000_000))
    yield "playout", lambda on: on.playout(playout), "nine-handed deals", lambda _: playout.deals
    drawn = jobs.top_up([A, B, "TT+", None, *["random"] * 5], 3, 0b111, 400)
    rows = np.zeros(sized(4000), int)
    columns = {name: getattr(drawn, name)[rows] for name in ("nodes", "order", "dealt_from")}
    drawn = replace(drawn, keys=np.arange(len(rows), dtype=np.uint64), **columns)
    yield "top_up", lambda on: on.top_up(drawn), "nine-handed deals", lambda found: 400 * len(found)

    def train(on: Backend) -> np.ndarray:
        game, state, key, rounds = jobs.training(6, sized(100_000))
        on.train(game, state, key, rounds)
        return state.regrets

    yield "regrets", train, "rounds of training", lambda _: 3


def report(emulated: bool) -> list[str]:
    gpu, cpu, rows = choose_backend("cuda"), choose_backend("numba"), []
    for kernel, run, unit, work in runs(2e-5 if emulated else 1):
        expected, found = run(cpu), run(gpu)
        if kernel == "top_up":
            np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-3)
        else:
            np.testing.assert_array_equal(found, expected, err_msg=kernel)
        on_gpu, on_cpu = (seconds(partial(run, on), 1 if emulated else 3) for on in (gpu, cpu))
        rows.append([kernel, f"{work(found) / on_gpu:.3g} {unit}", f"{on_cpu / on_gpu:.3g}x"])

    request = (
        {"players": [2, 3], "stacks": 8, "max_deals": 1000, "tolerance_mbb": 999}
        if emulated
        else {}
    )
    gpueq.charts(
        2, 8, backend="numba"
    )  # The matchup table, which the emulator would take long over.
    packs = []
    taken = seconds(
        lambda: packs.append(gpueq.charts(**request, backend="cuda")), 1 if emulated else 2
    )
    assert packs[0].converged
    return [
        f"{gpueq.devices()[0].detail}. Every kernel gave the CPU's answers. Times include copies.",
        table(["Kernel", "Each second", "Against all the CPU's cores"], rows),
        "The aim on an H100 is 2e+09 nine-player showdowns a second.",
        f"The default pack took {short(taken)}. The aim on an H100 is 3 s: {verdict(taken <= 3)}.",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--emulate", action="store_true", help="rehearse at tiny sizes, on the CPU")
    emulate = parser.parse_args().emulate
    with (
        tempfile.TemporaryDirectory() as scratch,
        emulated_gpu(Path(scratch)) if emulate else nullcontext(),
    ):
        text = page("The GPU", "python -m benchmarks.gpu", report(emulate))
    if emulate:
        print("Rehearsed: every kernel gave the CPU's answers. An emulator's times mean nothing.")
    else:
        (RESULTS / "gpu.md").write_text(text)
        print(text)


if __name__ == "__main__":
    main()
