"""The flop, turn and river tables: every suit-distinct hand and board, counted to the river."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import ceil, comb

import numpy as np
import pyarrow as pa

from gpueq.arrays import Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, Backend, Sweep, SweptRows
from gpueq.backends.costs import sweep_cost
from gpueq.cards.combos import COMBO_MASK, COMBO_NAMES, COMBOS
from gpueq.cards.deck import DECK
from gpueq.cards.ranges import Range
from gpueq.cards.symmetry import subsets
from gpueq.tables import ehs
from gpueq.tables.index import StreetIndex, board_names, street_index
from gpueq.tables.parts import Part, by_range, equities, is_unweighted, named, null_for_nan
from gpueq.tables.request import TableRequest

EVERY_COMBO = np.arange(COMBOS)
MOST_BLOCKED = COMBOS - comb(45, 2)  # combos that share a card with a hand and a full board

# A part is small enough to hold in memory on every thread, and quick enough to lose.
PART_CELLS = 8_000_000
PART_SECONDS = 0.5

RUNOUTS_SWEPT = {"flop": 733, "turn": 48, "river": 1}  # for a board, on average
SECONDS_A_CELL = 15e-9
# Measured against a random hand: the bytes on disk for a range's columns in a row, and for a bin.
BYTES_A_RANGE = {"flop": 11.5, "turn": 3.2, "river": 0.6}
BYTES_A_BIN = {"flop": 0.75, "turn": 0.3, "river": 0.0}
BYTES_AN_EHS = 7


def plan(request: TableRequest) -> list[Part]:
    street, ranges = request.kind, len(request.vs)
    index = street_index(street)
    boards, rows = len(index.boards), int(index.first_rows[-1])
    row_cells = 3 + ranges * (4 + request.histogram)
    row_bytes = 1 + ranges * (BYTES_A_RANGE[street] + BYTES_A_BIN[street] * request.histogram)
    sweeps = sum(sweep_cost(COMBOS, len(hands.combos)) for hands in request.vs)
    cost = boards * RUNOUTS_SWEPT[street] * sweeps + rows * row_cells * SECONDS_A_CELL
    if request.ehs:
        row_bytes += ranges * BYTES_AN_EHS
        cost += boards * RUNOUTS_SWEPT[street] * (sweeps + ranges * COMBOS * ehs.SECONDS_A_CELL)
    count = min(boards, ceil(max(rows * row_cells / PART_CELLS, cost / PART_SECONDS)))
    parts = []
    for first, end in pairwise(boards * n // count for n in range(count + 1)):
        size = int(index.first_rows[end] - index.first_rows[first])
        compute = partial(street_rows, request, slice(first, end))
        parts.append(Part(compute, size, size * row_bytes, cost / count))
    return parts


def street_rows(request: TableRequest, boards: slice, backend: Backend) -> pa.Table:
    """The rows of a stretch of the street's distinct boards."""
    index = street_index(request.kind)
    count = _flop_rows if request.kind == "flop" else _late_rows
    swept = [
        count(index, boards, hands.whole_weights, request.histogram, backend)
        for hands in request.vs
    ]
    names = board_names(index.boards[boards], index.board_cards)
    rows_a_board = index.first_rows[1:][boards] - index.first_rows[:-1][boards]
    columns = {
        "board": named(np.arange(len(names), dtype=np.int32).repeat(rows_a_board), names),
        "hand": named(swept[0].hand, COMBO_NAMES),
        "weight": swept[0].weight,
    }
    figures = list(map(_columns, swept, request.vs))
    if request.ehs:
        for group, hands in zip(figures, request.vs, strict=True):
            group["ehs"] = _ehs_column(index, boards, hands.whole_weights, backend)
    rows = pa.table(columns | by_range(figures))
    # Columns that are declared to hold no nulls are written in two thirds of the time.
    may_meet_nobody = any(len(hands.combos) <= MOST_BLOCKED for hands in request.vs)
    fields = [f.with_nullable(may_meet_nobody and f.type == pa.float64()) for f in rows.schema]
    return pa.Table.from_arrays(rows.columns, schema=pa.schema(fields))


def _weights(index: StreetIndex, boards: slice) -> Ints:
    """uint8 [boards, 1326]: how many real deals each row stands for; 0 where there is no row."""
    swaps = index.combo_weights.astype(np.uint8)[index.symmetry[boards]]
    weights: Ints = swaps * index.board_weights[boards, None].astype(np.uint8)
    weights *= index.has_row(boards)
    return weights


def _flop_rows(
    index: StreetIndex, boards: slice, opponent: Ints, bins: int, backend: Backend
) -> SweptRows:
    tallies = np.concatenate(list(_flop_tallies(index, boards, opponent, bins, backend)))
    counts = np.ascontiguousarray(tallies[:, :3].T)
    weights = _weights(index, boards)
    return SweptRows(
        hand=np.nonzero(weights)[1],
        weight=weights[weights > 0].astype(np.int32),
        equity=equities(counts[WIN], counts[TIE], counts[TOTAL]),
        counts=counts.astype(np.int32),
        histogram=tallies[:, 3:].astype(np.int16),
    )


def _flop_tallies(
    index: StreetIndex, boards: slice, opponent: Ints, bins: int, backend: Backend
) -> Iterator[Ints]:
    """[rows, 3 + bins] for each flop, from fewer than all of its runouts.

    Two cards to come are suit-distinct just as two hole cards are, so only those with a row are
    dealt, each as often as it stands for. That is right on average over the combos of a row.
    """
    flops = index.boards[boards], index.symmetry[boards], index.has_row(boards)
    for flop, symmetry, has_row in zip(*flops, strict=True):
        times = index.combo_weights[symmetry, has_row]
        live = COMBO_MASK & flop == 0
        runouts = flop | COMBO_MASK[None, has_row]
        job = Sweep(runouts, EVERY_COMBO[live], opponent * live, times[None], bins=bins)
        sums = np.zeros((COMBOS, job.columns), np.int64)
        np.add.at(sums, index.lowest_combo[symmetry][live], backend.sweep(job)[0])
        yield sums[has_row] // times[:, None]


def _late_rows(
    index: StreetIndex, boards: slice, opponent: Ints, bins: int, backend: Backend
) -> SweptRows:
    """The rows of some turns or rivers."""
    masks = index.boards[boards, None]
    to_come = subsets(DECK, 5 - index.board_cards)
    complete = (masks | to_come)[masks & to_come == 0].reshape(len(masks), -1)
    job = Sweep(complete, EVERY_COMBO, opponent, bins=bins)
    return backend.sweep_rows(job, _weights(index, boards))


def _ehs_column(index: StreetIndex, boards: slice, opponent: Ints, backend: Backend) -> pa.Array:
    to_come, means = subsets(DECK, 5 - index.board_cards), []
    for board, has_row in zip(index.boards[boards], index.has_row(boards), strict=True):
        runouts = board | to_come[to_come & board == 0]
        once = np.ones_like(runouts)
        sums = ehs.river_equities(runouts, once, EVERY_COMBO[has_row], opponent, backend)
        means.append(ehs.mean_equity(sums))
    return null_for_nan(np.concatenate(means))


def _columns(rows: SweptRows, opponent: Range) -> dict[str, object]:
    columns = {"equity": null_for_nan(rows.equity)}
    if is_unweighted(opponent):
        counts = rows.counts
        columns |= {"wins": counts[WIN], "ties": counts[TIE], "total": counts[TOTAL]}
    if bins := rows.histogram.shape[1]:
        columns["histogram"] = pa.FixedSizeListArray.from_arrays(rows.histogram.ravel(), bins)
    return columns
