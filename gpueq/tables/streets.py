"""The flop, turn and river tables: every suit-distinct hand and board, counted to the river."""

from functools import partial
from itertools import pairwise
from math import ceil, comb

import numpy as np
import pyarrow as pa

from gpueq.arrays import Bools, Ints
from gpueq.backends.contract import TIE, TOTAL, WIN, Backend, Sweep
from gpueq.cards.combos import COMBO_NAMES, COMBOS
from gpueq.cards.deck import DECK
from gpueq.cards.ranges import Range
from gpueq.cards.symmetry import subsets
from gpueq.tables.index import BOARD_CARDS, board_names, street_index
from gpueq.tables.parts import Part, by_range, equity_column, is_unweighted, named
from gpueq.tables.request import TableRequest

# A part is small enough to hold in memory on every thread, and quick enough to lose.
PART_CELLS = 8_000_000
PART_SECONDS = 0.5
SWEEP_CELLS = 500_000  # A sweep's answer should stay in the cache until its rows are picked out.

SECONDS_A_BOARD = 3e-6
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
    runouts = comb(52 - index.board_cards, 5 - index.board_cards)
    cost = boards * runouts * ranges * SECONDS_A_BOARD + rows * row_cells * SECONDS_A_CELL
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
    masks, has_row = index.boards[boards], index.has_row(boards)
    board, combo = np.nonzero(has_row)
    complete = _runouts(masks, BOARD_CARDS[request.kind])
    figures = [
        _columns(_tallies(complete, has_row, hands, request.histogram, backend), hands)
        for hands in request.vs
    ]
    return pa.table(
        {
            "board": named(board, board_names(masks, index.board_cards)),
            "hand": named(combo, COMBO_NAMES),
            "weight": index.weights(board + boards.start, combo),
        }
        | by_range(figures)
    )


def _runouts(boards: Ints, cards: int) -> Ints:
    """[boards, runouts]: every way to complete each board."""
    rest = subsets(DECK, 5 - cards)
    complete: Ints = (boards[:, None] | rest)[boards[:, None] & rest == 0]
    return complete.reshape(len(boards), -1)


def _tallies(complete: Ints, has_row: Bools, opponent: Range, bins: int, backend: Backend) -> Ints:
    """[rows, 3 + bins]"""
    step = max(1, SWEEP_CELLS // (COMBOS * (3 + bins)))
    whole: type[np.int32 | np.int64] = np.int32 if is_unweighted(opponent) else np.int64
    tallies = np.empty((np.count_nonzero(has_row), 3 + bins), whole)
    done = 0
    for first in range(0, len(complete), step):
        job = Sweep(
            complete[first : first + step], np.arange(COMBOS), opponent.whole_weights, bins=bins
        )
        wanted = np.flatnonzero(has_row[first : first + step])
        tallies[done : done + len(wanted)] = (
            backend.sweep(job).reshape(-1, 3 + bins).take(wanted, 0)
        )
        done += len(wanted)
    return tallies


def _columns(tallies: Ints, opponent: Range) -> dict[str, object]:
    wins, ties, total = (np.ascontiguousarray(tallies[:, column]) for column in (WIN, TIE, TOTAL))
    columns = {"equity": equity_column(wins, ties, total)}
    if is_unweighted(opponent):
        columns |= {"wins": wins, "ties": ties, "total": total}
    if bins := tallies.shape[1] - 3:
        counts = tallies[:, 3:].astype(np.int16).ravel()
        columns["histogram"] = pa.FixedSizeListArray.from_arrays(counts, bins)
    return columns
