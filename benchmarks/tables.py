"""Full-size checks and timings of the bulk tables.

Each function checks its answers, raises if one is wrong, and returns its figures.
"""

import subprocess
import tempfile
import time
from functools import partial
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.dataset as ds

import gpueq
from benchmarks.measuring import GPUEQ, run_gpueq, seconds
from benchmarks.measuring import table as markdown
from gpueq.arrays import Ints
from gpueq.cards.deck import cards_text
from gpueq.tables.index import BOARD_CARDS, card_names

ROWS = {"flop": 1_286_792, "turn": 13_960_050, "river": 123_156_254}
LOOKUPS = 5_000_000
CHECKED_ROWS = 20

Figures = dict[str, Any]


def street_table(street: str) -> Figures:
    """The whole command in a fresh process, with its kernels already compiled; then look-ups."""
    with tempfile.TemporaryDirectory() as scratch:
        gpueq.table("boards", Path(scratch, "warm"), hero="AA", vs="KK", backend="numba")
        folder = Path(scratch, street)
        figures: Figures = {"usage": run_gpueq(*_arguments(street, folder))}
        figures["disk_mb"] = sum(part.stat().st_size for part in folder.glob("part-*")) / 1e6
        _check_street(folder)
        return {"rows": ROWS[street]} | figures | _lookup_rates(folder)


def killed_runs(street: str = "turn", kills: int = 5) -> Figures:
    """Kill one run again and again, at moments spread over its length, and compare the bytes."""
    with tempfile.TemporaryDirectory() as scratch:
        unbroken, broken = Path(scratch, "unbroken"), Path(scratch, "broken")
        run_gpueq(*_arguments(street, unbroken))
        parts, parts_kept = _parts(unbroken), []
        for kill in range(kills):
            with subprocess.Popen(
                [*GPUEQ, *_arguments(street, broken)], stderr=subprocess.DEVNULL
            ) as process:
                while process.poll() is None and _parts(broken) <= parts * kill // kills:
                    time.sleep(0.001)
                time.sleep(0.02 * kill)  # so as not always to strike just after a rename
                process.kill()
            parts_kept.append(_parts(broken))
        run_gpueq(*_arguments(street, broken))
        for part in unbroken.glob("part-*"):
            assert part.read_bytes() == (broken / part.name).read_bytes()
        return {"parts": parts, "parts_kept": parts_kept}


def _parts(folder: Path) -> int:
    return len(list(folder.glob("part-*")))


def _arguments(kind: str, folder: Path) -> list[str]:
    return ["table", kind, "-o", str(folder), "--threads", "2", "--backend", "numba"]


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
    for deal in random_deals(CHECKED_ROWS, 2 + cards):
        hand, board = cards_text(deal[:2]), cards_text(deal[2:])
        exact = gpueq.equity([hand, "random"], board=board, method="exact").players[0]
        row = table.lookup(hand, board).to_pylist()[0]
        found = row["equity"], row["wins"] / row["total"], row["ties"] / row["total"]
        assert np.allclose(found, (exact.equity, exact.win, exact.tie), rtol=0, atol=1e-12)


def _lookup_rates(folder: Path) -> Figures:
    """Random deals on one thread, once the column is in memory."""
    table = gpueq.read_table(folder)
    deals = random_deals(LOOKUPS, 2 + BOARD_CARDS[table.kind])
    numbers = deals[:, :2], deals[:, 2:]
    hands, boards = map(card_names, numbers)
    first = seconds(partial(table.lookup, *numbers, ["equity"]))
    return {
        "first_lookup_seconds": first,
        "lookups_a_second": LOOKUPS / seconds(partial(table.lookup, *numbers, ["equity"]), 3),
        "text_lookups_a_second": LOOKUPS
        / seconds(partial(table.lookup, hands, boards, ["equity"]), 3),
        "whole_rows_a_second": LOOKUPS / seconds(partial(table.lookup, *numbers), 3),
    }


def random_deals(count: int, cards: int) -> Ints:
    drawn = np.random.default_rng(1).integers(52, size=(2 * count + 50, cards), dtype=np.int8)
    distinct: Ints = drawn[np.diff(np.sort(drawn)).all(axis=1)][:count]
    return distinct


def report() -> list[str]:
    writing, looking = [], []
    for street in ROWS:
        found = street_table(street)
        usage, disk = found["usage"], f"{found['disk_mb']:.0f} MB"
        writing.append([street, f"{found['rows']:,}", *usage.cells(), disk])
        rates = [
            found[f"{kind}_a_second"] / 1e6 for kind in ("lookups", "text_lookups", "whole_rows")
        ]
        first = f"{found['first_lookup_seconds']:.1f} s"
        looking.append([street, first, *(f"{rate:.1f}" for rate in rates)])
    killed = killed_runs()
    return [
        "Whole commands on two threads, writing included. In each, every deal counts once, the "
        f"weighted mean equity is one half, and {CHECKED_ROWS} random rows equal `gpueq equity`.",
        markdown(["Table", "Rows", "Time", "CPU time", "Peak memory", "On disk"], writing),
        f"Millions of look-ups a second, for {LOOKUPS:,} random deals on one thread. A first call "
        "also reads the column.",
        markdown(
            ["Table", "First call", "Equity, by number", "Equity, by text", "Every column"],
            looking,
        ),
        f"A run of `turn` was killed with {', '.join(map(str, killed['parts_kept']))} of its "
        f"{killed['parts']} parts written. Resumed, it equalled an unbroken run byte for byte.",
    ]
