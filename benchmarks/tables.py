"""Full-size checks and timings of the bulk tables: `python -m benchmarks.tables`.

Each function checks its answers, raises if one is wrong, and returns its figures.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.dataset as ds

import gpueq
from gpueq.arrays import Ints
from gpueq.cards.deck import CARD_NAMES, cards_text
from gpueq.tables.index import BOARD_CARDS

ROWS = {"flop": 1_286_792, "turn": 13_960_050, "river": 123_156_254}
WIDE = "22+,A2s+,A2o+,K4s+,K8o+,Q7s+,QTo+,J8s+,JTo,T8s+,98s"
LESS_WIDE = "22+,A2s+,A5o+,K7s+,KTo+,Q9s+,QJo,J9s+,T9s"
WIDE_EQUITY = 0.47025626  # before the flop, by OMPEval
LOOKUPS = 5_000_000
CHECKED_ROWS = 20

Figures = dict[str, Any]


def street_table(street: str, threads: int = 2, backend: str = "auto") -> Figures:
    """The whole command in a fresh process, with its kernels already compiled; then look-ups."""
    with tempfile.TemporaryDirectory() as scratch:
        gpueq.table("boards", Path(scratch, "warm"), hero="AA", vs="KK", backend=backend)
        folder = Path(scratch, street)
        figures = _measure(_command(street, folder, threads, backend))
        figures["disk_mb"] = sum(part.stat().st_size for part in folder.glob("part-*")) / 1e6
        _check_street(folder)
        return {"rows": ROWS[street]} | figures | _lookup_rates(folder)


def boards_table(threads: int = 1, backend: str = "auto") -> Figures:
    """Two wide ranges on every flop, in this process, writing included."""
    with tempfile.TemporaryDirectory() as scratch:
        options: Figures = {"hero": WIDE, "vs": LESS_WIDE, "threads": threads, "backend": backend}
        rows = gpueq.table("boards", Path(scratch, "warm"), **options).to_arrow()
        seconds = _best(lambda: gpueq.table("boards", tempfile.mkdtemp(dir=scratch), **options))
    weight, wins, ties, total = (rows[c].to_numpy() for c in ("weight", "wins", "ties", "total"))
    assert abs(weight @ (wins + ties / 2) / (weight @ total) - WIDE_EQUITY) < 1e-8
    return {"seconds": seconds}


def killed_runs(street: str = "turn", kills: int = 5) -> Figures:
    """Kill one run again and again, at moments spread over its length, and compare the bytes."""
    with tempfile.TemporaryDirectory() as scratch:
        unbroken, broken = Path(scratch, "unbroken"), Path(scratch, "broken")
        _measure(_command(street, unbroken))
        parts, parts_kept = _parts(unbroken), []
        for kill in range(kills):
            with subprocess.Popen(_command(street, broken), stderr=subprocess.DEVNULL) as process:
                while process.poll() is None and _parts(broken) <= parts * kill // kills:
                    time.sleep(0.001)
                time.sleep(0.02 * kill)  # so as not always to strike just after a rename
                process.kill()
            parts_kept.append(_parts(broken))
        _measure(_command(street, broken))
        for part in unbroken.glob("part-*"):
            assert part.read_bytes() == (broken / part.name).read_bytes()
        return {"parts": parts, "parts_kept": parts_kept}


def _parts(folder: Path) -> int:
    return len(list(folder.glob("part-*")))


def _command(kind: str, folder: Path, threads: int = 2, backend: str = "auto") -> list[str]:
    options = ["-o", str(folder), "--threads", str(threads), "--backend", backend]
    return [sys.executable, "-m", "gpueq.cli", "table", kind, *options]


# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def _measure(command: list[str]) -> Figures:
    start = time.perf_counter()
    cpu, peak = subprocess.check_output([sys.executable, "-c", _MEASURE, *command]).split()
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "cpu_seconds": float(cpu), "peak_mb": int(peak) / 1e6}


def _check_street(folder: Path) -> None:
    """Every deal counts once, the mean equity is one half, and random rows equal `equity`."""
    table = gpueq.read_table(folder)
    cards = BOARD_CARDS[table.kind]
    deals = lead = 0
    for batch in ds.dataset(folder).to_batches(["weight", "wins", "ties", "total"]):
        weight, wins, ties, total = (column.to_numpy().astype(np.int64) for column in batch.columns)
        deals += int(weight.sum())
        lead += int(weight @ (2 * wins + ties - total))
    assert table.rows == ROWS[table.kind]
    assert deals == comb(52, cards) * comb(52 - cards, 2)
    assert lead == 0
    for deal in _deals(CHECKED_ROWS, 2 + cards):
        hand, board = cards_text(deal[:2]), cards_text(deal[2:])
        exact = gpueq.equity([hand, "random"], board=board, method="exact").players[0]
        row = table.lookup(hand, board).to_pylist()[0]
        found = row["equity"], row["wins"] / row["total"], row["ties"] / row["total"]
        assert np.allclose(found, (exact.equity, exact.win, exact.tie), rtol=0, atol=1e-12)


def _lookup_rates(folder: Path) -> Figures:
    """Random deals on one thread, once the column is in memory."""
    table = gpueq.read_table(folder)
    deals = _deals(LOOKUPS, 2 + BOARD_CARDS[table.kind])
    numbers = deals[:, :2], deals[:, 2:]
    hands, boards = (np.array(CARD_NAMES)[c].view(f"U{2 * c.shape[1]}").ravel() for c in numbers)
    first = _best(partial(table.lookup, *numbers, ["equity"]), 1)
    return {
        "first_lookup_seconds": first,
        "lookups_a_second": LOOKUPS / _best(partial(table.lookup, *numbers, ["equity"])),
        "text_lookups_a_second": LOOKUPS / _best(partial(table.lookup, hands, boards, ["equity"])),
        "whole_rows_a_second": LOOKUPS / _best(partial(table.lookup, *numbers)),
    }


def _deals(count: int, cards: int) -> Ints:
    drawn = np.random.default_rng(1).integers(52, size=(2 * count + 50, cards), dtype=np.int8)
    distinct: Ints = drawn[np.diff(np.sort(drawn)).all(axis=1)][:count]
    return distinct


def _best(call: Callable[[], object], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    figures = {street: street_table(street) for street in ROWS}
    print(json.dumps(figures | {"boards": boards_table(), "killed": killed_runs()}, indent=2))


if __name__ == "__main__":
    main()
