"""The whole three-way table: its cost, and its counts against OMPEval and the heads-up table."""

import tempfile
from math import comb
from pathlib import Path

import numpy as np

import gpueq
from benchmarks.measuring import run_gpueq, short, table
from benchmarks.ompeval import OmpEval
from gpueq.arrays import Ints
from gpueq.backends.choice import choose_backend
from gpueq.cards.combos import CLASSES
from gpueq.showdown.preflop import class_matchups
from gpueq.showdown.three_way import PLACES
from gpueq.tables.three_way import COUNTS
from gpueq.text import duration

SAMPLE = 200


def counts_with(made: gpueq.BulkTable, hand: int) -> Ints:
    """[169, 169, 13]: the class `hand` first, and any second and third hand."""
    second, third = np.divmod(np.arange(CLASSES**2), CLASSES)
    rows = made.lookup(np.column_stack([np.full_like(second, hand), second, third]), columns=COUNTS)
    return np.column_stack(rows.columns).reshape(CLASSES, CLASSES, -1)


def check_against_heads_up(made: gpueq.BulkTable) -> None:
    heads_up = class_matchups(choose_backend("numba", 1))
    thirds = comb(43, 2)  # that two hands and a board leave
    for hand in range(CLASSES):
        against = counts_with(made, hand).sum(axis=1)
        assert (against @ (PLACES[:, 0] < PLACES[:, 1]) == thirds * heads_up.wins[hand]).all()
        assert (against @ (PLACES[:, 0] == PLACES[:, 1]) == thirds * heads_up.ties[hand]).all()
        assert (against.sum(axis=1) == thirds * heads_up.boards[hand]).all()


def ompeval_seconds(made: gpueq.BulkTable, omp: OmpEval) -> list[float]:
    """Its time for each of some rows, whose counts by winners it must confirm."""
    sample = np.random.default_rng(1).choice(made.rows, SAMPLE, replace=False)
    winners = (PLACES == 1) @ np.array([1, 2, 4])
    times = []
    for row in made.to_arrow().take(sample).to_pylist():
        taken, theirs = omp.winners([row["hand1"], row["hand2"], row["hand3"]])
        counts = np.array([row[name] for name in COUNTS])
        assert theirs == [counts[winners == mask].sum() for mask in range(1, 8)], row
        times.append(taken)
    return times


def report(ompeval: str | None, three_way: Path | None) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = three_way or Path(scratch, "whole")
        gpueq.table("three-way", Path(scratch, "warm"), hands="AA,KK", backend="numba")
        options = "--threads", 1, "--backend", "numba", "--overwrite"
        usage = run_gpueq("table", "three-way", "-o", folder, *options)
        disk = sum(part.stat().st_size for part in folder.glob("part-*")) / 1e6
        made = gpueq.read_table(folder)
        check_against_heads_up(made)
        times = ompeval_seconds(made, OmpEval(ompeval)) if ompeval else None

    figures = [f"{made.rows:,}", *usage.cells()[1:], f"{disk:.0f} MB"]
    parts = [
        "The whole command on one thread, writing included. Summing out the third hand gave the "
        "heads-up table exactly, for every two classes.",
        table(["Rows", "CPU time", "Peak memory", "On disk"], [figures]),
    ]
    if times:
        whole = np.mean(times) * made.rows
        error = 1.96 * np.std(times, ddof=1) / np.sqrt(SAMPLE) / np.mean(times)
        parts.append(
            f"OMPEval counted {SAMPLE} seeded rows on one thread, at {short(np.mean(times))} "
            f"a row. At that rate the table would take {duration(whole)} (± {error:.0%}), which is "
            f"{whole / usage.cpu_seconds:,.0f} times as long. It gives a count for each of the "
            "seven sets of winners, and not the places behind them. Every one equalled the table's."
        )
    return parts
