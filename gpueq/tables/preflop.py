"""The preflop table: each class against one to nine opponents, a row being one equity job."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa

from gpueq.arrays import Ints
from gpueq.backends.contract import Backend, Sweep
from gpueq.backends.costs import sweep_cost
from gpueq.cards.combos import (
    CLASS_FIRST_COMBO,
    CLASS_INDEX,
    CLASS_NAMES,
    CLASS_SIZE,
    CLASSES,
    COMBOS,
)
from gpueq.cards.ranges import Range
from gpueq.cards.symmetry import distinct_boards
from gpueq.errors import InputError
from gpueq.showdown import planner
from gpueq.showdown.equity import answer, equity_of
from gpueq.showdown.job import Job
from gpueq.showdown.possible import NoDealError
from gpueq.tables import ehs
from gpueq.tables.parts import Part, by_range, null_for_nan
from gpueq.tables.request import TableRequest
from gpueq.text import duration

FIGURES = pa.schema(
    [
        *((name, pa.float64()) for name in ("equity", "win", "tie", "margin")),
        ("method", pa.string()),
    ]
)
PART_SECONDS = 2.0
TYPICAL_CLASS = CLASS_INDEX["72o"]  # which blocks few ranges
RIVERS = 134_459  # suit-distinct


def plan(request: TableRequest) -> list[Part]:
    plans = [planned for vs in request.vs for _, planned in _jobs(TYPICAL_CLASS, vs, request)]
    costs = [planned.costs[planned.algorithm] for planned in plans]
    if max(costs, default=0) > planner.LONGEST_SECONDS:  # Within a row there is no resuming.
        raise InputError(
            f"at a margin of {request.margin:g}, one row of the table would take about "
            f"{duration(max(costs))} of CPU time: allow a wider --margin"
        )
    cost = sum(costs)
    if request.histogram:
        cost += len(request.vs) * RIVERS * sweep_cost(COMBOS, COMBOS) / CLASSES
    if request.ehs:
        cost += len(request.vs) * RIVERS * COMBOS * 2 * ehs.SECONDS_A_CELL / CLASSES
    count = min(CLASSES, max(1, ceil(CLASSES * cost / PART_SECONDS)))
    parts = []
    for first, end in pairwise(CLASSES * n // count for n in range(count + 1)):
        compute = partial(class_rows, request, range(first, end))
        rows = (end - first) * request.opponents
        size = 4000 + len(request.vs) * (40 * rows + 4 * request.histogram * (end - first))
        parts.append(Part(compute, rows, size, cost * (end - first)))
    return parts


def class_rows(request: TableRequest, classes: range, backend: Backend) -> pa.Table:
    figures = []
    for vs in request.vs:
        rows = [row for hand in classes for row in _figures(hand, vs, request, backend)]
        columns = pa.Table.from_pylist(rows, FIGURES).columns
        figures.append(dict(zip(FIGURES.names, columns, strict=True)))
        if request.histogram:
            figures[-1]["histogram"] = _histograms(classes, vs, request, backend)
        if request.ehs:
            figures[-1]["ehs"] = _strengths(classes, vs, request, backend)
    hands = np.repeat(classes, request.opponents)
    return pa.table(
        {
            "hand": [CLASS_NAMES[hand] for hand in hands],
            "opponents": np.tile(np.arange(request.opponents, dtype=np.int32) + 1, len(classes)),
            "weight": CLASS_SIZE[hands].astype(np.int32),
        }
        | by_range(figures)
    )


def _histograms(classes: range, vs: Range, request: TableRequest, backend: Backend) -> pa.Array:
    """Each class's boards, by its equity on them.

    A suit-distinct board counts as often as it stands for, which is right on average over a class.
    """
    (boards, times), (combos, firsts) = distinct_boards(5), _combos_of(classes)
    job = Sweep(boards[None], combos, vs.whole_weights, times[None], bins=request.histogram)
    counts = np.add.reduceat(backend.sweep(job)[0, :, -request.histogram :], firsts)
    histograms = counts // CLASS_SIZE[classes, None]
    return _heads_up_only(pa.array(histograms.tolist(), pa.list_(pa.int32())), request)


def _strengths(classes: range, vs: Range, request: TableRequest, backend: Backend) -> pa.Array:
    """Each class's E[HS], from the same boards as its histogram."""
    (boards, times), (combos, firsts) = distinct_boards(5), _combos_of(classes)
    sums = ehs.river_equities(boards, times, combos, vs.whole_weights, backend)
    means = ehs.mean_equity(np.add.reduceat(sums, firsts, axis=1))
    return _heads_up_only(null_for_nan(means), request)


def _combos_of(classes: range) -> tuple[Ints, Ints]:
    """The classes' combos, and where each class starts among them."""
    firsts = CLASS_FIRST_COMBO[classes]
    return firsts[0] + np.arange(CLASS_SIZE[classes].sum()), firsts - firsts[0]


def _heads_up_only(by_class: pa.Array, request: TableRequest) -> pa.Array:
    """A column that has each class's figure in its row for one opponent, and null in the others."""
    hand, more_opponents = np.divmod(
        np.arange(len(by_class) * request.opponents), request.opponents
    )
    return by_class.take(pa.array(hand, mask=more_opponents > 0))


def _figures(hand: int, vs: Range, request: TableRequest, backend: Backend) -> list[dict[str, Any]]:
    assert request.seed is not None
    rows: list[dict[str, Any]] = []
    for job, planned in _jobs(hand, vs, request):
        counts = answer(job, planned.algorithm, backend, request.margin, request.seed)
        hero = equity_of(job, [""] * job.players, planned, counts, backend.name).players[0]
        rows.append(vars(hero) | {"method": planned.method})
    return rows + [{"method": "impossible"}] * (request.opponents - len(rows))


def _jobs(hand: int, vs: Range, request: TableRequest) -> Iterator[tuple[Job, planner.Plan]]:
    """Against one opponent and then more, for as long as the deck can deal them."""
    hero = Range.from_classes(np.eye(CLASSES)[hand])
    for opponents in range(1, request.opponents + 1):
        try:
            job = Job.of([hero, *[vs] * opponents])
        except NoDealError:
            return
        # `plan` has its own limit, and its own words for it.
        yield job, planner.plan(job, margin=request.margin, force=True)
