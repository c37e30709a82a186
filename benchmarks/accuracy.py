"""Full-size checks of sampled charts."""

import time
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

import gpueq
from benchmarks.measuring import table, verdict

FIRST_IN_WIDTHS = (9.5, 11.0, 12.5, 14.8, 18.4, 24.5, 31.1, 52.5)  # nine-handed at 10 bb


def by_decision(rows: pa.Table, column: str) -> np.ndarray:
    return rows[column].to_numpy(zero_copy_only=False).reshape(-1, 169)


def chart_rows() -> Iterator[list[str]]:
    for players in (3, 6, 9):
        for name, antes in {
            "none": {},
            "0.125 each": {"ante": 0.125},
            "big blind 1": {"bb_ante": 1},
        }.items():
            start = time.process_time()
            pack = gpueq.charts(players, "1:20", **antes)
            cpu_seconds = (time.process_time() - start) / 20
            audit = gpueq.audit(pack, seed=2)
            audited = 1000 * max(seat.exploitability for spot in audit.spots for seat in spot.seats)
            aces, overcall_margin = 1.0, 0.0
            for spot in range(1, 21):
                rows = pack.strategy_of(spot)
                overcalls = np.array(
                    [f.count(",") == 1 for f in by_decision(rows, "facing")[:, 0]], bool
                )
                margins = np.median(by_decision(rows, "margin")[overcalls], axis=1) / spot
                overcall_margin = max(overcall_margin, margins.max(initial=0))
                aces = min(aces, by_decision(rows, "frequency")[:, 0].min(initial=1))
            own = 1000 * max(pack.summary["exploitability"].to_pylist())
            met = (
                own <= 1 and audited <= 1 and aces == 1 and (players < 9 or overcall_margin < 0.03)
            )
            figures = f"{own:.2f}", f"{audited:.2f}", f"{overcall_margin:.2%}", f"{aces:.0%}"
            yield [str(players), name, *figures, f"{cpu_seconds:.1f} s", verdict(met)]


def tight_rows() -> Iterator[list[str]]:
    for players, stack, bb_ante in ((6, 10, 0), (9, 4, 1), (9, 10, 0), (9, 20, 0)):
        pack = gpueq.charts(players, stack, bb_ante=bb_ante, tolerance_mbb=0.3)
        (audit,) = gpueq.audit(pack, seed=2).spots
        own, audited = (
            max(pack.summary["exploitability"].to_pylist()),
            max(s.exploitability for s in audit.seats),
        )
        deals = f"{pack.summary['deals'][0].as_py():,}"
        yield [
            audit.description,
            deals,
            f"{1000 * own:.2f}",
            f"{1000 * audited:.2f}",
            verdict(max(own, audited) <= 3e-4),
        ]


def first_in_widths() -> str:
    rows = gpueq.charts(9, 10).strategy
    first_in = by_decision(rows, "facing")[:, 0] == ""
    widths = (by_decision(rows, "frequency") * by_decision(rows, "combos")).sum(axis=1)[
        first_in
    ] / 13.26
    met = verdict(np.abs(widths - FIRST_IN_WIDTHS).max() <= 1)
    return (
        "Nine-handed at 10 bb without antes, the first-in widths are "
        f"{', '.join(f'{width:.1f}' for width in widths)}%. "
        f"The target is within a point of {', '.join(map(str, FIRST_IN_WIDTHS))}%: {met}."
    )


def report() -> list[str]:
    chart_header = (
        "Players",
        "Ante",
        "Solver, mbb",
        "Audit, mbb",
        "Overcall margin",
        "AA all in",
        "CPU a depth",
        "Targets",
    )
    return [
        "## Charts at the default tolerance",
        "Each row is the worst of 1 to 20 bb: the most that a seat can gain, by the solver's own "
        "audit and by `gpueq audit` with another seed (target: 1 mbb); the median margin of an "
        "overcall chart, as a share of the stack (target, nine-handed: under 3%); and how often AA "
        "goes all in at any decision (target: always). CPU time is the mean, with every core busy.",
        table(chart_header, chart_rows()),
        first_in_widths(),
        "## Charts at `--tolerance-mbb 0.3`",
        table(["Spot", "Deals", "Solver, mbb", "Audit, mbb", "Target"], tight_rows()),
    ]
