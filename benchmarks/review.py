"""Reading and reviewing made-up hand histories, `advise`, and `Pack.lookup`, in CPU time."""

import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa

import gpueq
from benchmarks.measuring import cpu_seconds, run_gpueq, run_python, short, table
from gpueq.cards.combos import CLASS_NAMES
from gpueq.histories import answers, grades
from gpueq.histories.reading import read_hands
from tests.histories.dealer import Played, random_hand
from tests.histories.writers import WRITERS, pokerstars

HANDS = 10_000
NINE = "12,7,25,4,18,9,31,15,10"
ONE_THREAD = {"backend": "numba", "threads": 1}
READ = """
import pathlib, sys
from gpueq.histories.reading import read_hands
assert not any(record.skipped for record in read_hands([pathlib.Path(sys.argv[1])]))
"""


def dealt(count: int) -> list[Played]:
    """At six to nine seats. One in five has a decision, and no two have the same stacks."""
    rng = random.Random(1)
    return [random_hand(rng, n + 1, rng.randint(6, 9), n % 5 == 0) for n in range(count)]


def reading_rows(hands: list[Played], path: Path) -> Iterator[list[str]]:
    def read() -> None:
        assert sum(not record.skipped for record in read_hands([path])) == len(hands)

    for site, write in WRITERS.items():
        path.write_text("".join(map(write, hands)), encoding="utf-8")
        yield [site, f"{len(hands) / cpu_seconds(read, 3):,.0f}"]


def memory_rows(hands: list[Played], path: Path) -> Iterator[list[str]]:
    text = "".join(map(pokerstars, hands))
    for times in (1, 10):
        with path.open("w", encoding="utf-8") as file:
            for copy in range(times):
                file.write(text.replace("Hand #", f"Hand #{copy + 10}0"))
        peak = run_python("-c", READ, path).peak_mb
        yield [f"{times * len(hands):,}", f"{path.stat().st_size / 1e6:.0f} MB", f"{peak:.0f} MB"]


def review_rows(hands: list[Played], path: Path) -> list[list[str]]:
    path.write_text("".join(map(pokerstars, hands[:20])), encoding="utf-8")
    gpueq.review(path, audit=False, **ONE_THREAD)  # to compile
    path.write_text("".join(map(pokerstars, hands)), encoding="utf-8")
    solve_spots, solving = grades.solve_spots, []

    def timed(*arguments):
        start = time.thread_time()
        solutions = solve_spots(*arguments)
        solving.append(time.thread_time() - start)
        return solutions

    outputs = {"output": path.with_suffix(".parquet"), "html": path.with_suffix(".html")}
    with patch.object(grades, "solve_spots", timed):
        start = time.process_time()
        review = gpueq.review(path, audit=False, **outputs, **ONE_THREAD)
        whole = time.process_time() - start
    assert (len(review.hands), len(review.graded)) == (len(hands), len(hands) // 5)
    counts = len(hands), len(review.graded), len(review.all_ins)
    times = short(whole), short(sum(solving)), f"{whole / sum(solving):.2f}"
    return [[*(f"{count:,}" for count in counts), *times]]


def advise_rows() -> Iterator[list[str]]:
    asked = {"seat": "BB", "facing": "BTN", "hand": "AJo", "bb_ante": 1}
    words = [f"--{name.replace('_', '-')}={value}" for name, value in (asked | ONE_THREAD).items()]
    for label, audit in (("audited", True), ("`--no-audit`", False)):
        call = cpu_seconds(lambda: gpueq.advise(NINE, audit=audit, **asked, **ONE_THREAD), 3)  # noqa: B023
        flags = [] if audit else ["--no-audit"]
        command = min(run_gpueq("advise", NINE, *words, *flags).cpu_seconds for _ in range(3))
        yield [label, short(call), short(command)]


def lookup_rows(count: int) -> Iterator[list[str]]:
    pack, rng = gpueq.charts(6, "2:20", audit=False, **ONE_THREAD), np.random.default_rng(1)
    decisions = pack.strategy.group_by(["seat", "facing"], use_threads=False).aggregate([])
    asked = decisions.take(rng.integers(len(decisions), size=count)).combine_chunks()
    hands = pa.array(CLASS_NAMES).take(rng.integers(len(CLASS_NAMES), size=count))
    stacks = rng.uniform(2, 20, count)
    arrow = asked["seat"], hands, stacks, asked["facing"]
    found = pack.lookup(*arrow)
    assert found.select(["seat", "facing"]).equals(asked)
    assert found["hand"].combine_chunks().equals(hands)
    assert np.array_equal(found["stack_bb"], np.round(stacks))
    kinds = {
        "Arrow": arrow,
        "NumPy": [
            np.array(column.to_pylist()) if column is not stacks else stacks for column in arrow
        ],
        "lists": [pa.array(column).to_pylist() for column in arrow],
    }
    for kind, columns in kinds.items():
        yield [kind, f"{count / cpu_seconds(lambda: pack.lookup(*columns), 3):,.0f}"]  # noqa: B023


def report() -> list[str]:
    hands = dealt(HANDS)
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(answers, "kept_folder", lambda: Path(tempfile.mkdtemp(dir=scratch))),
    ):
        path = Path(scratch, "hands.txt")
        review_heading = "Hands", "Graded", "All-ins", "Whole review", "Solver alone", "Ratio"
        return [
            "Times are CPU time on one thread. The hands are made up, at six to nine seats.",
            "## A review\n\nWithout audit, with the table and the page written. The solver is "
            "timed inside the same run.",
            table(review_heading, review_rows(hands, path)),
            "## Reading alone\n\nWith each pot checked, and duplicates looked for.",
            table(("Format", "Hands a second"), reading_rows(hands[: HANDS // 5], path)),
            table(("Hands", "File", "Peak memory of the process"), memory_rows(hands, path)),
            f"## `advise`\n\nStacks {NINE} with a big-blind ante; the best of three."
            " A command's time includes imports, among them pandas and SciPy if installed.",
            table(("", "As a call", "As a warm command"), advise_rows()),
            f"## `Pack.lookup`\n\n{100 * HANDS:,} random questions to 19 six-handed spots.",
            table(("Given as", "Rows a second"), lookup_rows(100 * HANDS)),
        ]
