"""The preflop table: each class against one to nine opponents, a row being one equity job."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
import pyarrow as pa

from gpueq.backends.contract import Backend
from gpueq.cards.combos import CLASS_INDEX, CLASS_NAMES, CLASS_SIZE, CLASSES
from gpueq.cards.ranges import Range
from gpueq.showdown import planner
from gpueq.showdown.equity import answer, equity_of
from gpueq.showdown.job import MOST_PLAYERS, Job
from gpueq.showdown.possible import NoDealError
from gpueq.tables.parts import Part, by_range
from gpueq.tables.request import TableRequest

OPPONENTS = range(1, MOST_PLAYERS)
FIGURES = pa.schema(
    [
        *((name, pa.float64()) for name in ("equity", "win", "tie", "margin")),
        ("method", pa.string()),
    ]
)
PART_SECONDS = 2.0
TYPICAL_CLASS = CLASS_INDEX["72o"]  # which blocks few ranges


def plan(request: TableRequest) -> list[Part]:
    plans = [planned for vs in request.vs for _, planned in _jobs(TYPICAL_CLASS, vs, request)]
    cost = sum(planned.costs[planned.algorithm] for planned in plans)
    count = min(CLASSES, max(1, ceil(CLASSES * cost / PART_SECONDS)))
    parts = []
    for first, end in pairwise(CLASSES * n // count for n in range(count + 1)):
        rows, compute = (
            (end - first) * len(OPPONENTS),
            partial(class_rows, request, range(first, end)),
        )
        parts.append(Part(compute, rows, 4000 + 40 * rows * len(request.vs), cost * (end - first)))
    return parts


def class_rows(request: TableRequest, classes: range, backend: Backend) -> pa.Table:
    figures = []
    for vs in request.vs:
        rows = [row for hand in classes for row in _figures(hand, vs, request, backend)]
        columns = pa.Table.from_pylist(rows, FIGURES).columns
        figures.append(dict(zip(FIGURES.names, columns, strict=True)))
    hands = np.repeat(classes, len(OPPONENTS))
    return pa.table(
        {
            "hand": [CLASS_NAMES[hand] for hand in hands],
            "opponents": np.tile(OPPONENTS, len(classes)).astype(np.int32),
            "weight": CLASS_SIZE[hands].astype(np.int32),
        }
        | by_range(figures)
    )


def _figures(hand: int, vs: Range, request: TableRequest, backend: Backend) -> list[dict[str, Any]]:
    assert request.seed is not None
    rows: list[dict[str, Any]] = []
    for job, planned in _jobs(hand, vs, request):
        counts = answer(job, planned.algorithm, backend, request.margin, request.seed)
        hero = equity_of(job, [""] * job.players, planned, counts, backend.name).players[0]
        rows.append(vars(hero) | {"method": planned.method})
    return rows + [{"method": "impossible"}] * (len(OPPONENTS) - len(rows))


def _jobs(hand: int, vs: Range, request: TableRequest) -> Iterator[tuple[Job, planner.Plan]]:
    """Against one opponent and then more, for as long as the deck can deal them."""
    hero = Range.from_classes(np.eye(CLASSES)[hand])
    for opponents in OPPONENTS:
        try:
            job = Job.of([hero, *[vs] * opponents])
        except NoDealError:
            return
        # The run's own estimate gives warning of a long table.
        yield job, planner.plan(job, margin=request.margin, force=True)
