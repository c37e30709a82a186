"""The three-way table: how often each three classes finish in each order, before the flop."""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from math import comb

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from gpueq.arrays import Ints
from gpueq.backends.contract import ORDERS, Backend
from gpueq.cards.combos import CLASS_NAMES, CLASSES
from gpueq.errors import InputError
from gpueq.showdown.three_way import BOARDS, PLACES, reseated, triples_with
from gpueq.tables.deals import class_triples
from gpueq.tables.parts import Part, named
from gpueq.tables.request import TableRequest

COUNTS = tuple(f"places_{order}" for order in ORDERS)
# [13, 3]: each hand's sixths of the pot in each order.
_SIXTHS = np.where(PLACES == 1, 6 // (PLACES == 1).sum(axis=1, keepdims=True), 0)

PART_ROWS = 8000  # about half a second's work, which is little to lose
# Measured on the whole table.
SECONDS_A_ROW = 60e-6
BYTES_A_ROW = 61


def plan(request: TableRequest) -> list[Part]:
    """A part has all the rows of some first hands, since those share the most work."""
    classes = np.flatnonzero(request.hands.class_frequencies)
    parts, first, rows = [], 0, 0
    for end in range(1, len(classes) + 1):
        rows += comb(len(classes) - end + 2, 2)
        if rows >= PART_ROWS or end == len(classes):
            compute = partial(three_way_rows, classes, range(first, end))
            parts.append(Part(compute, rows, rows * BYTES_A_ROW, rows * SECONDS_A_ROW))
            first, rows = end, 0
    return parts


def three_way_rows(classes: Ints, firsts: range, backend: Backend) -> pa.Table:
    found = [triples_with(classes[first], classes[first:], backend) for first in firsts]
    return _rows(*map(np.concatenate, zip(*found, strict=True)))


def look_up_triples(hands: ArrayLike, held: Ints, counts_at: Callable[[Ints], Ints]) -> pa.Table:
    """Rows for triples in any order, from a table of the classes `held`.

    `counts_at(rows)` reads [rows, 13] from the table.
    """
    triples = class_triples(hands)
    place = np.full(CLASSES, -1)
    place[held] = np.arange(len(held))
    if (lacking := triples[place[triples] < 0]).size:
        raise InputError(f"this table was made with --hands, and without {CLASS_NAMES[lacking[0]]}")

    in_order = triples.argsort(axis=1, kind="stable")
    counts = counts_at(_row_of(place[np.sort(triples)], len(held)))
    for order in permutations(range(3)):
        some = (in_order == order).all(axis=1)
        counts[some] = counts[some][:, reseated(np.argsort(order))]
    return _rows(triples, counts)


def _row_of(places: Ints, classes: int) -> Ints:
    """The row of each ascending triple: all the rows, less those that come after it."""
    a, b, c = (classes - 1 - places).T
    after: Ints = a * (a + 1) * (a + 2) // 6 + b * (b + 1) // 2 + c
    return comb(classes + 2, 3) - 1 - after


def _rows(triples: Ints, counts: Ints) -> pa.Table:
    total = counts.sum(axis=1)
    equities = counts @ _SIXTHS / (6 * total.clip(min=1)[:, None])
    return pa.table(
        {
            **{f"hand{n + 1}": named(triples[:, n], CLASS_NAMES) for n in range(3)},
            "weight": (total // BOARDS).astype(np.int32),
            "total": total,
            **dict(zip(COUNTS, counts.T, strict=True)),
            **{f"equity{n + 1}": pa.array(equities[:, n], mask=total == 0) for n in range(3)},
        }
    )
