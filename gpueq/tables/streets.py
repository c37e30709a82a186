"""The flop, turn and river tables: every suit-distinct hand and board, counted to the river."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import ceil

import numpy as np
import pyarrow as pa

from gpueq.arrays import Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, Backend, Sweep
from gpueq.backends.costs import sweep_cost
from gpueq.cards.combos import COMBO_MASK, COMBO_NAMES, COMBOS
from gpueq.cards.deck import DECK
from gpueq.cards.ranges import Range
from gpueq.cards.symmetry import subsets
from gpueq.tables.index import StreetIndex, board_names, street_index
from gpueq.tables.parts import Part, by_range, equity_column, is_unweighted, named
from gpueq.tables.request import TableRequest

EVERY_COMBO = np.arange(COMBOS)

# A part is small enough to hold in memory on every thread, and quick enough to lose.
PART_CELLS = 8_000_000
PART_SECONDS = 0.5
SWEEP_CELLS = 500_000  # A sweep's answer should stay in the cache until its rows are picked out.

RUNOUTS_SWEPT = {"flop": 733, "turn": 48, "river": 1}  # for a board, on average
SECONDS_A_CELL = 15e-9
# Measured against a random hand: the bytes on disk for a range's columns in a row, and for a bin.
BYTES_A_RANGE = {"flop": 11.5, "turn": 3.8, "river": 1.3}
BYTES_A_BIN = {"flop": 0.75, "turn": 0.3, "river": 0.0}


def plan(request: TableRequest) -> list[Part]:
    street, ranges = request.kind, len(request.vs)
    index = street_index(street)
    boards, rows = len(index.boards), int(index.first_rows[-1])
    row_cells = 3 + ranges * (4 + request.histogram)
    row_bytes = 1 + ranges * (BYTES_A_RANGE[street] + BYTES_A_BIN[street] * request.histogram)
    sweeps = sum(sweep_cost(COMBOS, len(hands.combos)) for hands in request.vs)
    cost = boards * RUNOUTS_SWEPT[street] * sweeps + rows * row_cells * SECONDS_A_CELL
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
    board, combo = np.nonzero(index.has_row(boards))
    tally = _flop_tallies if request.kind == "flop" else _late_tallies
    figures = [
        _columns(tally(index, boards, hands.whole_weights, request.histogram, backend), hands)
        for hands in request.vs
    ]
    return pa.table(
        {
            "board": named(board, board_names(index.boards[boards], index.board_cards)),
            "hand": named(combo, COMBO_NAMES),
            "weight": index.weights(board + boards.start, combo),
        }
        | by_range(figures)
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


def _late_tallies(
    index: StreetIndex, boards: slice, opponent: Ints, bins: int, backend: Backend
) -> Iterator[Ints]:
    """[rows, 3 + bins] for a few turns or rivers at a time."""
    masks, has_row = index.boards[boards, None], index.has_row(boards)
    to_come = subsets(DECK, 5 - index.board_cards)
    complete = (masks | to_come)[masks & to_come == 0].reshape(len(masks), -1)
    step = max(1, SWEEP_CELLS // (COMBOS * (3 + bins)))
    for first in range(0, len(masks), step):
        job = Sweep(complete[first : first + step], EVERY_COMBO, opponent, bins=bins)
        rows = np.flatnonzero(has_row[first : first + step])
        yield backend.sweep(job).reshape(-1, job.columns).take(rows, axis=0)


def _columns(pieces: Iterator[Ints], opponent: Range) -> dict[str, object]:
    whole: type[np.int32 | np.int64] = np.int32 if is_unweighted(opponent) else np.int64
    tallies = np.concatenate([piece.astype(whole) for piece in pieces])
    wins, ties, total = (np.ascontiguousarray(tallies[:, column]) for column in (WIN, TIE, TOTAL))
    columns = {"equity": equity_column(wins, ties, total)}
    if is_unweighted(opponent):
        columns |= {"wins": wins, "ties": ties, "total": total}
    if bins := tallies.shape[1] - 3:
        counts = tallies[:, 3:].astype(np.int16).ravel()
        columns["histogram"] = pa.FixedSizeListArray.from_arrays(counts, bins)
    return columns
