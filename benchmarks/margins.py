"""Whether the margins of sampled equity are honest."""

from collections.abc import Iterator

import numpy as np

import gpueq
from benchmarks.measuring import A, B, table

SEEDS = 1000


def coverage_rows() -> Iterator[list[str]]:
    for name, ranges, board in (
        ("A v B", [A, B], ""),
        ("AhKh v QsQd", ["AhKh", "QsQd"], ""),
        ("AA,55 v AA", ["AA,55", "AA"], ""),
        ("KK v AA:0.02,55", ["KK", "AA:0.02,55"], ""),
        (
            "QQ+,AK:0.3 v KK+,A5s:0.1 v AK,AA on Kd7c2c",
            ["QQ+,AK:0.3", "KK+,A5s:0.1", "AK,AA"],
            "Kd7c2c",
        ),
        ("six times JJ+,AK", ["JJ+,AK"] * 6, ""),
    ):
        alike = len(set(ranges)) == 1
        exact = (
            1 / len(ranges)
            if alike
            else gpueq.equity(ranges, board, method="exact").players[0].equity
        )
        runs = (
            gpueq.equity(ranges, board, method="sampled", margin=0.002, seed=s)
            for s in range(SEEDS)
        )
        covered = np.mean(
            [abs(run.players[0].equity - exact) <= run.players[0].margin for run in runs]
        )
        yield [name, f"{covered:.1%}"]


def report() -> list[str]:
    return [
        f"How often the 95% margin covers the exact answer, in {SEEDS:,} seeds at `--margin 0.2%`.",
        table(["Job", "Covered"], coverage_rows()),
    ]
