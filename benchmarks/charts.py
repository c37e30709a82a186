"""The time that a nine-handed chart takes, and tight tolerances."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np

import gpueq
from benchmarks.measuring import table

# It runs in a process of its own, since the baseline is another installation.
_TIMING = """
import json, sys, time, gpueq
options = json.loads(sys.argv[1]) | {"threads": 1, "backend": "numba"}
gpueq.charts(4, 20, **options | {"tolerance_mbb": 100})
start = time.process_time()
gpueq.charts(9, sys.argv[2], **options)
print(time.process_time() - start)
"""


def speed_rows(baseline: str | None) -> Iterator[list[str]]:
    ways = [(sys.executable, {}), (sys.executable, {"audit": False})]
    ways += [(baseline, {})] if baseline else []
    for ante in (0, 0.125):
        means = np.zeros(len(ways))
        # In turns, so that a busy spell of the machine slows all alike.
        for depths in ("1:20:4", "2:20:4", "3:20:4", "4:20:4"):
            for way, (python, options) in enumerate(ways):
                command = [python, "-c", _TIMING, json.dumps(options | {"ante": ante}), depths]
                means[way] += (
                    float(subprocess.check_output(command, cwd=tempfile.gettempdir())) / 20
                )
        cells = [f"{mean:.2f} s" for mean in means]
        cells += [f"{means[2] / mean:.1f}x" for mean in means[:2]] if baseline else ["", "", ""]
        yield [f"{ante:g}", *cells]


def tolerance_rows() -> Iterator[list[str]]:
    for players, stack, bb_ante, solver, tolerance in (
        (3, 10, 0, "auto", 0.1),
        (6, 10, 0, "auto", 0.1),
        (6, 4, 1, "auto", 0.1),
        (9, 10, 0, "auto", 0.1),
        (6, 10, 0, "sampler", 1),
        (9, 10, 0, "sampler", 1),
    ):
        start = time.process_time()
        pack = gpueq.charts(players, stack, bb_ante=bb_ante, solver=solver, tolerance_mbb=tolerance)
        taken, rows = time.process_time() - start, pack.summary.to_pylist()
        asked = f"{players} players, {stack} bb" + f", big-blind ante {bb_ante}" * bool(bb_ante)
        mbb = 1000 * max(row["exploitability"] for row in rows)
        found = rows[0]["solver"], f"{rows[0]['deals']:,}", f"{mbb:.3f}", f"{taken:.1f} s"
        yield [asked, f"`{solver}`, {tolerance:g} mbb", *found]


def default_pack() -> str:
    pack, wrong = gpueq.charts(audit=False), 0
    for spot in range(1, 61):
        names = "frequency", "ev_all_in", "ev_fold", "margin"
        frequency, all_in, fold, margin = (
            pack.strategy_of(spot)[name].to_numpy() for name in names
        )
        sure = (np.abs(all_in - fold) > margin) & (margin > 0)
        wrong += int((sure & (frequency != (all_in > fold))).sum())
    return (
        f"Of the default pack's modelled cells, {wrong:,} have an edge beyond their margin and do "
        "not always take the better action."
    )


def report(baseline: str | None = None) -> list[str]:
    speed = "Ante", "Certified to 1 mbb", "`--no-audit`", "Baseline", "Ratio", "Without the audit"
    return [
        "## A nine-handed spot",
        "CPU time on one thread, as the mean of 1 to 20 bb, with the pack's rows made. The "
        "baseline is gpueq at commit 724a31d, which has only a sampler, timed in turns with it.",
        table(speed, speed_rows(baseline)),
        default_pack(),
        "## Other tolerances, and the sampler",
        table(["Spot", "Asked", "Solver", "Deals", "Found, mbb", "CPU time"], tolerance_rows()),
    ]
